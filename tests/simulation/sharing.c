/* Owners and their sources add values to a few shared sets, with stale caches and lost answers. No
 * contributor may lose a value that it wants, or remove another's. */
#include <stdlib.h>
#include <string.h>

#include "world.h"

enum {
    STEPS = 60,
    SETS = 2, /* a person has made the last one */
    VALUES = 6,
    BY_HAND = 1 << 0 | 1 << 1,
};

/* Each is a bit for each value. */
typedef struct {
    unsigned wanted;
    unsigned certain;  /* these must be live */
    unsigned possible; /* a call that failed may have left these too */
} contribution;

static const char *const set_names[SETS] = {"_acme-challenge.example.com", "example.com"};

static struct {
    clouddns_provider *provider;
    clouddns_zones *zones;
    clouddns_sync *syncs[OWNERS];
    contribution of[OWNERS][SOURCES][SETS];
} shared;

static unsigned read_values(size_t set)
{
    clouddns_records *records;
    must(clouddns_provider_read_name(shared.provider, NULL, clouddns_zones_item(shared.zones, 0),
                                     set_names[set], &records, NULL));
    unsigned live = 0;
    const clouddns_record *record;
    for (size_t i = 0; (record = clouddns_records_item(records, i)); i++)
        for (size_t at = 0; strcmp(clouddns_record_type(record), "TXT") == 0 &&
                            at < clouddns_record_target_count(record);
             at++)
            live |= 1U << strtoul(clouddns_record_target(record, at), NULL, 10);
    clouddns_records_free(records);
    return live;
}

static void check_values(void)
{
    for (size_t set = 0; set < SETS; set++) {
        unsigned certain = set == SETS - 1 ? BY_HAND : 0;
        unsigned possible = certain;
        for (size_t i = 0; i < (size_t)OWNERS * SOURCES; i++) {
            certain |= shared.of[i / SOURCES][i % SOURCES][set].certain;
            possible |= shared.of[i / SOURCES][i % SOURCES][set].possible;
        }
        unsigned live = read_values(set);
        if (certain & ~live)
            broken("the shared set %s lost a wanted value: %#x of %#x", set_names[set], live,
                   certain);
        if (live & ~possible)
            broken("the shared set %s keeps a value that nobody wants: %#x of %#x", set_names[set],
                   live, possible);
    }
}

static void add_endpoints(clouddns_endpoints *endpoints, int owner, int source, bool invalid)
{
    for (size_t set = 0; set < SETS; set++) {
        const char *targets[VALUES + 1] = {NULL};
        size_t count = 0;
        for (unsigned value = 0; value < VALUES; value++)
            if (shared.of[owner][source][set].wanted >> value & 1U)
                targets[count++] = text("%u", value);
        if (count || invalid)
            must(clouddns_endpoints_add(endpoints, set_names[set], targets,
                                        STRINGS("type=TXT", "shared=true",
                                                text("source=%s", sources[source]),
                                                invalid ? "invalid=a typo" : NULL),
                                        NULL));
    }
}

static void note_outcome(contribution *own, bool applied)
{
    for (contribution *each = own; each < own + SETS; each++) {
        each->certain = applied ? each->wanted : each->certain & each->wanted;
        each->possible = applied ? each->wanted : each->possible | each->wanted;
    }
}

/* Syncs one source, or with -1 all of them. */
static void sync_owner(int owner, int only)
{
    static const clouddns_status faults[] = {CLOUDDNS_ERR_UNKNOWN, CLOUDDNS_ERR_TIMEOUT,
                                             CLOUDDNS_ERR_STALE};
    int invalid = chance(15) ? (int)roll(SOURCES) : -1;
    trace("%s shares source %d, with %d invalid", owners[owner], only, invalid);
    clouddns_endpoints *endpoints;
    must(clouddns_endpoints_new(&endpoints, NULL));
    for (int source = 0; source < SOURCES; source++)
        if (only < 0 || source == only)
            add_endpoints(endpoints, owner, source, source == invalid);
    bool faulty = chance(15);
    if (faulty)
        must(clouddns_provider_inject_fault(shared.provider, CLOUDDNS_OPERATION_WRITE,
                                            faults[roll(3)], STRINGS("times=1"), NULL));
    clouddns_plan *report;
    clouddns_sync *sync = shared.syncs[owner];
    clouddns_status status =
        only < 0 ? clouddns_sync_apply(sync, NULL, endpoints, &report, NULL)
                 : clouddns_sync_apply_source(sync, NULL, sources[only], endpoints, &report, NULL);
    must(clouddns_provider_clear_faults(shared.provider, NULL));
    if (!faulty && (status || (invalid < 0 && clouddns_plan_problem_count(report))))
        broken("no convergence: a sync of shared sets failed: %s",
               clouddns_problem_message(clouddns_plan_problem(report, 0)));
    for (int source = 0; source < SOURCES; source++)
        if ((only < 0 || source == only) && source != invalid)
            note_outcome(shared.of[owner][source], status == CLOUDDNS_OK);
    clouddns_plan_free(report);
    clouddns_endpoints_free(endpoints);
    check_values();
}

static void restart_owner(int owner)
{
    clouddns_sync_free(shared.syncs[owner]);
    must(clouddns_sync_new(shared.provider, owners[owner], STRINGS("join=TXT"),
                           &shared.syncs[owner], NULL));
}

static void build_sharing_world(void)
{
    memset(&shared, 0, sizeof shared);
    clouddns_records *by_hand;
    must(clouddns_provider_open("memory:zone=example.com", NULL, &shared.provider, NULL));
    must(clouddns_provider_list_zones(shared.provider, NULL, &shared.zones, NULL));
    must(clouddns_records_new(&by_hand, NULL));
    must(clouddns_records_add(by_hand, set_names[SETS - 1], "TXT", 3600, STRINGS("\"0\"", "\"1\""),
                              NULL, NULL));
    must(clouddns_provider_write_unguarded(
        shared.provider, NULL, clouddns_zones_item(shared.zones, 0), NULL, by_hand, NULL));
    clouddns_records_free(by_hand);
    for (int owner = 0; owner < OWNERS; owner++)
        restart_owner(owner);
}

/* Each value has a chance of one in four. */
static unsigned some_values(void)
{
    unsigned half = roll(1 << VALUES);
    return half & roll(1 << VALUES);
}

void run_sharing_world(uint64_t seed)
{
    begin_world(seed);
    build_sharing_world();
    for (; the.step < STEPS; the.step++, run.steps++) {
        int owner = (int)roll(OWNERS);
        unsigned deed = roll(100);
        if (deed < 45)
            shared.of[owner][roll(SOURCES)][roll(SETS)].wanted = chance(40) ? 0 : some_values();
        else if (deed < 90)
            sync_owner(owner, chance(50) ? -1 : (int)roll(SOURCES));
        else if (deed < 95)
            restart_owner(owner);
        else
            pass_time(roll(2 * INTERVAL_MS));
    }
    for (int owner = 0; owner < OWNERS; owner++)
        clouddns_sync_free(shared.syncs[owner]);
    clouddns_zones_free(shared.zones);
    clouddns_provider_free(shared.provider);
    end_world();
}
