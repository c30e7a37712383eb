#include "sync/backlog.h"

#include <stdlib.h>

#include "plan/batching.h"

typedef struct {
    const char *name;
    uint64_t digest;
    uint32_t waited;
} waiting_name;

typedef struct cdns_backlog {
    cdns_arena arena;
    cdns_table names;
    size_t count;           /* of name changes */
    size_t queued;          /* its part of `queued_names`, until a cycle plans them again */
    clouddns_plan *applied; /* may be NULL */
} backlog;

/* The writes to one name differ from zone to zone, so each zone has its own entry. */
static const char *key_of(const cdns_name_change *name_change, cdns_arena *arena)
{
    return cdns_arena_printf(arena, "%s %s", name_change->name, name_change->zone->id);
}

static void stop_counting(clouddns_sync *sync)
{
    sync->queued_names -= sync->backlog->queued;
    sync->backlog->queued = 0;
}

void cdns_backlog_set_ages(const cdns_cycle *cycle)
{
    const backlog *left = cycle->sync->backlog;
    if (left)
        stop_counting(cycle->sync);
    cdns_arena scratch = {0};
    for (size_t i = 0; left && left->count && i < cycle->plan->name_changes.count; i++) {
        cdns_name_change *name_change = cycle->plan->name_changes.items[i];
        cdns_arena_reset(&scratch);
        const char *key = key_of(name_change, &scratch);
        const waiting_name *old = key ? cdns_table_get(&left->names, key) : NULL;
        if (old && old->digest == cdns_name_change_digest(name_change))
            name_change->waited = old->waited;
    }
    cdns_arena_free(&scratch);
}

void cdns_backlog_add_applied(clouddns_sync *sync, const cdns_list *changes)
{
    backlog *left = sync->backlog;
    if (!left || changes->count == 0)
        return;
    left->applied = left->applied ? left->applied : cdns_plan_new(sync->config.owner, NULL);
    if (left->applied)
        cdns_plan_add_applied(left->applied, changes);
}

static void forget_names(clouddns_sync *sync)
{
    backlog *left = sync->backlog;
    cdns_table_free(&left->names);
    cdns_arena_free(&left->arena);
    stop_counting(sync);
    left->count = 0;
}

clouddns_status cdns_backlog_hand_over(cdns_cycle *cycle, clouddns_error **err)
{
    clouddns_sync *sync = cycle->sync;
    if (!sync->backlog && !(sync->backlog = calloc(1, sizeof *sync->backlog)))
        return cdns_no_memory(err);
    backlog *left = sync->backlog;
    forget_names(sync);
    CDNS_EACH (const cdns_name_change, name_change, &cycle->plan->name_changes) {
        if (!name_change->withdrawn)
            continue;
        waiting_name entry = {key_of(name_change, &left->arena),
                              cdns_name_change_digest(name_change), name_change->waited + 1};
        if (!entry.name ||
            !cdns_table_put(&left->names, cdns_arena_copy(&left->arena, &entry, sizeof entry)))
            return cdns_no_memory(err);
        left->count++;
        left->queued++;
        sync->queued_names++;
    }
    if (left->applied)
        cdns_plan_add_applied(cycle->plan, &left->applied->changes);
    clouddns_plan_free(left->applied);
    left->applied = NULL;
    return CLOUDDNS_OK;
}

void cdns_backlog_free(clouddns_sync *sync)
{
    if (!sync->backlog)
        return;
    forget_names(sync);
    clouddns_plan_free(sync->backlog->applied);
    free(sync->backlog);
}
