/* Syncs one changed source among NAMES, in the memory provider: one_source NAMES ROUNDS
 *
 * It prints one JSON object, with the median and the longest time of a cycle. */
#include <stdio.h>
#include <stdlib.h>

#include "measure.h"

#define SOURCE_KEY "source="

static void add(clouddns_endpoints *wanted, size_t index, const char *target,
                char setting[TEXT_SIZE])
{
    clouddns_error *err = NULL;
    char name[TEXT_SIZE];
    make_name(index, "example.com", name);
    (void)snprintf(setting, TEXT_SIZE, SOURCE_KEY "service/shop/svc-%zu", index);
    check(clouddns_endpoints_add(wanted, name, (const char *[]){target, NULL},
                                 (const char *[]){setting, NULL}, &err),
          &err);
}

static void sync_all(clouddns_sync *sync, size_t names)
{
    clouddns_error *err = NULL;
    clouddns_endpoints *wanted;
    clouddns_plan *plan;
    check(clouddns_endpoints_new(&wanted, &err), &err);
    for (size_t index = 0; index < names; index++) {
        char setting[TEXT_SIZE];
        char address[TEXT_SIZE];
        make_address(index, address);
        add(wanted, index, address, setting);
    }
    check(clouddns_sync_apply(sync, NULL, wanted, &plan, &err), &err);
    clouddns_plan_free(plan);
    check(clouddns_sync_apply(sync, NULL, wanted, &plan, &err), &err);
    clouddns_plan_free(plan);
    clouddns_endpoints_free(wanted);
}

static size_t sync_one(clouddns_sync *sync, size_t index, const char *target)
{
    clouddns_error *err = NULL;
    clouddns_endpoints *wanted;
    clouddns_plan *plan;
    char setting[TEXT_SIZE];
    check(clouddns_endpoints_new(&wanted, &err), &err);
    add(wanted, index, target, setting);
    const char *source = setting + sizeof SOURCE_KEY - 1;
    check(clouddns_sync_apply_source(sync, NULL, source, wanted, &plan, &err), &err);
    size_t changes = clouddns_plan_has_errors(plan) ? 0 : clouddns_plan_change_count(plan);
    clouddns_plan_free(plan);
    clouddns_endpoints_free(wanted);
    return changes;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return fputs("usage: one_source NAMES ROUNDS\n", stderr), 2;
    size_t names = parse_count(argv[1]);
    size_t rounds = parse_count(argv[2]);
    clouddns_error *err = NULL;
    clouddns_provider *provider;
    clouddns_sync *sync;
    check(clouddns_provider_open("memory:zone=example.com", NULL, &provider, &err), &err);
    check(clouddns_sync_new(provider, "bench", NULL, &sync, &err), &err);
    sync_all(sync, names);
    double *seconds = allocate(rounds, sizeof *seconds);
    size_t changes = 0;
    for (size_t round = 0; round < rounds; round++) {
        char target[TEXT_SIZE];
        (void)snprintf(target, sizeof target, "198.19.%zu.%zu", round >> 8 & 255, round & 255);
        double began = cpu_seconds();
        /* A prime stride, so that no name is in the processor's cache from the round before. */
        changes += sync_one(sync, round * 7919 % names, target);
        seconds[round] = cpu_seconds() - began;
    }
    double usual = median(seconds, rounds);
    printf("{\"cycle\": %.9f, \"longest\": %.9f, \"changes\": %zu}\n", usual, seconds[rounds - 1],
           changes);
    free(seconds);
    clouddns_sync_free(sync);
    clouddns_provider_free(provider);
    return 0;
}
