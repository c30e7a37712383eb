/* Adds NAMES endpoints, and plans them into an empty zone: adding NAMES
 *
 * binding/ has the same in Go and Python. Each prints its CPU times as one JSON object. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "measure.h"

int main(int argc, char **argv)
{
    if (argc != 2)
        return fputs("usage: adding NAMES\n", stderr), 2;
    size_t count = parse_count(argv[1]);
    /* Close together, as the other languages keep their strings. */
    struct {
        char name[48];
        char address[16];
    } *texts = allocate(count, sizeof *texts);
    for (size_t i = 0; i < count; i++) {
        char text[TEXT_SIZE] = {0};
        make_name(i, "example.com", text);
        memcpy(texts[i].name, text, sizeof texts[i].name);
        make_address(i, text);
        memcpy(texts[i].address, text, sizeof texts[i].address);
    }
    clouddns_error *err = NULL;
    clouddns_planner *planner;
    clouddns_endpoints *wanted;
    clouddns_plan *plan;
    check(clouddns_planner_new("bench", NULL, &planner, &err), &err);
    check(clouddns_planner_add_zone(planner, "Z", "example.com", CLOUDDNS_VISIBILITY_PUBLIC, NULL,
                                    &err),
          &err);
    check(clouddns_endpoints_new(&wanted, &err), &err);
    double began = cpu_seconds();
    for (size_t i = 0; i < count; i++)
        check(clouddns_endpoints_add(wanted, texts[i].name,
                                     (const char *[]){texts[i].address, NULL}, NULL, &err),
              &err);
    double added = cpu_seconds();
    check(clouddns_planner_plan(planner, wanted, &plan, &err), &err);
    printf("{\"add\": %f, \"both\": %f, \"changes\": %zu}\n", added - began, cpu_seconds() - began,
           clouddns_plan_change_count(plan));
    clouddns_plan_free(plan);
    clouddns_endpoints_free(wanted);
    clouddns_planner_free(planner);
    free(texts);
    return 0;
}
