/* Plans NAMES names, of which 1% have changed: planner NAMES ROUNDS ZONES plain|colliding
 *
 * It prints one JSON object. `load` is the time to take in the endpoints, the records and their
 * markers from text, and `plan` the median time of a plan. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/digest.h"
#include "measure.h"

enum {
    PAGE_NAMES = 150,
    ZONE_SIZE = 40,
    COLLIDING_PAIRS = 20
};

typedef struct {
    size_t names;
    size_t zones;
    bool colliding;
    clouddns_planner *planner;
    clouddns_endpoints *wanted;
    clouddns_error *err;
    double load;
} input;

typedef struct {
    char name[TEXT_SIZE];
    char live[TEXT_SIZE];
    char marker_name[TEXT_SIZE];
    char marker[2 * TEXT_SIZE];
    bool changed;
} texts;

/* Half of these names share one value of the hash h * 31 + c, and half one of h * 33 + c. */
static void make_colliding_name(size_t index, const char *zone, char out[TEXT_SIZE])
{
    static const char pairs[2][2][3] = {{"an", "c0"}, {"az", "c8"}};
    for (size_t i = 0; i < COLLIDING_PAIRS; i++, out += 2)
        memcpy(out, pairs[index & 1][index >> (i + 1) & 1], 2);
    (void)snprintf(out, TEXT_SIZE - 2 * COLLIDING_PAIRS, ".%s", zone);
}

static void make_texts(const input *in, size_t index, const char *zone, texts *out)
{
    char label[21];
    char sum[9];
    (in->colliding ? make_colliding_name : make_name)(index, zone, out->name);
    make_address(index, out->live);
    cdns_digest(out->name, strlen(out->name), sizeof label - 1, label);
    cdns_digest(out->live, strlen(out->live), sizeof sum - 1, sum);
    (void)snprintf(out->marker_name, sizeof out->marker_name, "%s._clouddns.%s", label, zone);
    (void)snprintf(out->marker, sizeof out->marker,
                   "\"v=1 name=%s type=A owner=bench rev=1 sum=%s source=file\"", out->name, sum);
    out->changed = index % 100 == 0;
}

static void load_page(input *in, const char *zone, const texts *page, size_t count)
{
    clouddns_error **err = &in->err;
    double began = cpu_seconds();
    clouddns_records *records;
    check(clouddns_records_new(&records, err), err);
    for (const texts *each = page; each < page + count; each++) {
        const char *live[] = {each->live, NULL};
        const char *marker[] = {each->marker, NULL};
        const char *wanted[] = {each->changed ? "192.0.2.1" : each->live, NULL};
        check(clouddns_records_add(records, each->name, "A", 300, live, NULL, err), err);
        check(clouddns_records_add(records, each->marker_name, "TXT", 300, marker, NULL, err), err);
        check(clouddns_endpoints_add(in->wanted, each->name, wanted, NULL, err), err);
    }
    check(clouddns_planner_add_records(in->planner, zone, records, err), err);
    clouddns_records_free(records);
    in->load += cpu_seconds() - began;
}

static void load_zone(input *in, size_t number)
{
    static texts page[PAGE_NAMES];
    char zone[ZONE_SIZE] = "example.com";
    if (in->zones > 1)
        (void)snprintf(zone, sizeof zone, "example-%zu.com", number);
    check(clouddns_planner_add_zone(in->planner, zone, zone, CLOUDDNS_VISIBILITY_PUBLIC, NULL,
                                    &in->err),
          &in->err);
    for (size_t index = number; index < in->names;) {
        size_t count = 0;
        for (; count < PAGE_NAMES && index < in->names; index += in->zones)
            make_texts(in, index, zone, &page[count++]);
        load_page(in, zone, page, count);
    }
}

int main(int argc, char **argv)
{
    if (argc != 5)
        return fputs("usage: planner NAMES ROUNDS ZONES plain|colliding\n", stderr), 2;
    input in = {parse_count(argv[1]), parse_count(argv[3]), strcmp(argv[4], "colliding") == 0};
    size_t rounds = parse_count(argv[2]);
    size_t memory_before = peak_memory();
    check(clouddns_planner_new("bench", NULL, &in.planner, &in.err), &in.err);
    check(clouddns_endpoints_new(&in.wanted, &in.err), &in.err);
    for (size_t zone = 0; zone < in.zones; zone++)
        load_zone(&in, zone);
    double *seconds = allocate(rounds, sizeof *seconds);
    size_t changes = 0;
    size_t problems = 0;
    for (size_t round = 0; round < rounds; round++) {
        clouddns_plan *plan;
        double began = cpu_seconds();
        check(clouddns_planner_plan(in.planner, in.wanted, &plan, &in.err), &in.err);
        seconds[round] = cpu_seconds() - began;
        changes = clouddns_plan_change_count(plan);
        problems += clouddns_plan_problem_count(plan);
        clouddns_plan_free(plan);
    }
    printf("{\"load\": %f, \"plan\": %f, \"changes\": %zu, \"peak\": %zu, \"grown\": %zu}\n",
           in.load, median(seconds, rounds), changes, peak_memory(), peak_memory() - memory_before);
    free(seconds);
    clouddns_endpoints_free(in.wanted);
    clouddns_planner_free(in.planner);
    return problems > 0;
}
