#include "controller/sync_delay.h"

#include "base/context.h"

const uint64_t cdns_delay_bounds_ms[CDNS_DELAY_BUCKETS] = {250,   500,   1000,   2500,   5000,
                                                           15000, 60000, 300000, 900000, 3600000};

typedef struct {
    const char *name;
    uint64_t since;
} delayed_name;

static uint64_t since_when(const cdns_sync_delay *delay, const char *name, uint64_t changed_at)
{
    const delayed_name *known = cdns_table_get(&delay->names, name);
    return known ? known->since : changed_at;
}

static void add_name(cdns_sync_delay *delay, const char *name, uint64_t since)
{
    delayed_name *entry = cdns_table_obtain(&delay->names, &delay->arena, name, sizeof *entry);
    if (entry)
        entry->since = since;
}

static void count_writes(const cdns_sync_delay *delay, const clouddns_plan *plan,
                         uint64_t changed_at, cdns_delay_metrics *metrics)
{
    uint64_t now = cdns_now();
    CDNS_EACH (const cdns_name_change, change, &plan->name_changes) {
        if (change->result != CLOUDDNS_RESULT_APPLIED)
            continue;
        uint64_t milliseconds = now - since_when(delay, change->name, changed_at);
        for (size_t i = 0; i < CDNS_DELAY_BUCKETS; i++)
            metrics->buckets[i] += milliseconds <= cdns_delay_bounds_ms[i];
        metrics->writes++;
        metrics->sum_ms += milliseconds;
    }
}

/* A name that waits for its targets is in sync, and so is one that the policy keeps. */
static void add_out_of_sync(cdns_sync_delay *next, const cdns_sync_delay *last,
                            const clouddns_plan *plan, uint64_t changed_at)
{
    for (size_t i = 0; i < plan->verdict_count; i++) {
        const char *name = plan->verdicts[i].name;
        if (plan->verdicts[i].outcome == CLOUDDNS_OUTCOME_FAILED || plan->verdicts[i].waiting)
            add_name(next, name, since_when(last, name, changed_at));
    }
    CDNS_EACH (const clouddns_problem, problem, &plan->problems.list)
        if (problem->id == CDNS_CODE_HELD && cdns_table_get(&plan->endpoints->names, problem->name))
            add_name(next, problem->name, since_when(last, problem->name, changed_at));
}

void cdns_sync_delay_update(cdns_sync_delay *delay, const clouddns_plan *plan,
                            const cdns_table *planned, uint64_t changed_at,
                            cdns_delay_metrics *metrics)
{
    count_writes(delay, plan, changed_at, metrics);
    cdns_sync_delay next = {0};
    const delayed_name *entry;
    for (size_t at = 0; planned && (entry = cdns_table_next(&delay->names, &at));)
        if (!cdns_table_get(planned, entry->name))
            add_name(&next, entry->name, entry->since);
    add_out_of_sync(&next, delay, plan, changed_at);
    cdns_sync_delay_free(delay);
    *delay = next;
    metrics->out_of_sync = delay->names.count;
    metrics->oldest_since = 0;
    for (size_t at = 0; (entry = cdns_table_next(&delay->names, &at));)
        if (!metrics->oldest_since || entry->since < metrics->oldest_since)
            metrics->oldest_since = entry->since;
}

void cdns_sync_delay_free(cdns_sync_delay *delay)
{
    cdns_table_free(&delay->names);
    cdns_arena_free(&delay->arena);
}
