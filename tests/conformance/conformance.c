#include <string.h>
#include <time.h>
#include <unistd.h>

#include "fixture.h"

enum {
    DELETES_PER_BATCH = 100
};

static bool clean_up(fixture *t)
{
    bool holds = fixture_read(t);
    const char *last = "";
    const clouddns_record *record;
    for (size_t i = 0; holds && (record = clouddns_records_item(t->seen, i)); i++) {
        if (!fixture_owns(t, record))
            continue;
        /* The sets of one name go together. */
        if (clouddns_records_item_count(t->deletes) >= DELETES_PER_BATCH &&
            strcmp(last, clouddns_record_name(record)) != 0)
            holds = fixture_write(t, CLOUDDNS_OK);
        last = clouddns_record_name(record);
        holds = holds && fixture_add_copy(t, &t->deletes, record);
    }
    return holds && (!t->deletes || fixture_write(t, CLOUDDNS_OK));
}

static void forget(fixture *t)
{
    clouddns_sync_free(t->sync);
    clouddns_plan_free(t->plan);
    clouddns_endpoints_free(t->wanted);
    clouddns_records_free(t->deletes);
    clouddns_records_free(t->creates);
    t->sync = NULL;
    t->plan = NULL;
    t->wanted = NULL;
    t->deletes = t->creates = NULL;
}

static bool run_check(fixture *t, const test_case *check, int number, FILE *report)
{
    t->failure[0] = '\0';
    t->skipped = NULL;
    bool holds = check->holds(t);
    forget(t);
    holds &= clean_up(t);
    forget(t);
    fprintf(report, "%sok %d - %s%s%s\n", holds ? "" : "not ", number, check->description,
            t->skipped ? " # SKIP " : "", t->skipped ? t->skipped : "");
    if (!holds)
        fprintf(report, "# %s\n", t->failure);
    fflush(report);
    return holds;
}

static bool find_zone(fixture *t, const clouddns_zones *zones, const char *wanted)
{
    size_t matches = 0;
    const clouddns_zone *zone;
    for (size_t i = 0; (zone = clouddns_zones_item(zones, i)); i++) {
        if (!strcmp(clouddns_zone_id(zone), wanted) || !strcmp(clouddns_zone_name(zone), wanted)) {
            t->zone = zone;
            matches++;
        }
    }
    snprintf(t->name, sizeof t->name, "%s", wanted);
    return fixture_expect(t, matches == 1, "exactly one zone must have this name or id");
}

bool conformance_run(clouddns_provider *provider, const char *zone, FILE *report)
{
    static const test_case *const parts[] = {batch_checks, atomicity_checks, sync_checks};
    fixture t = {.provider = provider};
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    snprintf(t.owner, sizeof t.owner, "conformance-%08x%08x", (unsigned)now.tv_sec,
             (unsigned)now.tv_nsec ^ (unsigned)getpid());
    clouddns_zones *zones = NULL;
    bool found = fixture_status(&t, clouddns_provider_list_zones(provider, NULL, &zones, &t.error),
                                CLOUDDNS_OK, "listing the zones") &&
                 find_zone(&t, zones, zone);
    bool passed = found;
    int count = 0;
    if (found)
        fprintf(report, "# working below %s.%s\n", t.owner, clouddns_zone_name(t.zone));
    for (size_t i = 0; found && i < sizeof parts / sizeof *parts; i++)
        for (const test_case *check = parts[i]; check->holds; check++)
            passed &= run_check(&t, check, ++count, report);
    if (found && clouddns_provider_is_atomic(provider))
        fputs(
            "# Not checked: a crash or a lost connection in the middle of a batch. If the service\n"
            "# needs several requests for one batch, the provider must declare atomic=false.\n",
            report);
    if (found)
        fprintf(report, "1..%d\n", count);
    else
        fprintf(report, "Bail out! %s\n", t.failure);
    clouddns_records_free(t.seen);
    clouddns_zones_free(zones);
    return passed;
}
