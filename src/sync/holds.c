#include "sync/holds.h"

#include "base/text.h"
#include "sync/write_queue.h"
#include "sync/zone_lock.h"
#include "sync/zone_reads.h"

enum {
    MOST_TRIES = 4
};

static const clouddns_record *hold_record(const cdns_cycle *cycle, const cdns_zone_state *zone)
{
    return cdns_hold_record(zone->snapshot, cycle->sync->config.owner);
}

static clouddns_status read_hold(cdns_cycle *cycle, const cdns_zone_state *zone,
                                 clouddns_error **err)
{
    char name[CDNS_NAME_SIZE];
    cdns_hold_name(cycle->sync->config.owner, zone->name, name);
    cdns_missing missing = {0};
    cdns_missing_add_name(&missing, zone, name);
    clouddns_status status = cdns_read_missing(cycle, &missing, err);
    cdns_missing_free(&missing);
    return status;
}

static void forget_removals(const cdns_cycle *cycle)
{
    CDNS_EACH (cdns_zone_cache, zone, &cycle->sync->zones)
        cdns_window_forget_removals(&zone->window);
}

clouddns_status cdns_refresh_hold(cdns_cycle *cycle, cdns_zone_state *zone, clouddns_error **err)
{
    CDNS_TRY(read_hold(cycle, zone, err));
    if (!zone->snapshot->markers_read || !cdns_zone_is_usable(zone) || hold_record(cycle, zone))
        return CLOUDDNS_OK;
    /* Whoever ended it has most likely removed the held names too. */
    zone->cache->has_hold = zone->listed = false;
    zone->cache->must_forget = true;
    cdns_zone_tidy(zone->cache);
    forget_removals(cycle);
    return CLOUDDNS_OK;
}

/* Whether a stored value is the hold that a change is about. Any hold of the same cluster serves
 * for one that begins. */
static bool is_same_hold(const char *owner, const char *text, const cdns_hold_change *change)
{
    cdns_hold stored;
    cdns_hold planned;
    if (!cdns_hold_parse(text, owner, &stored) || !cdns_hold_parse(change->value, owner, &planned))
        return false;
    return cdns_equal(stored.cluster, planned.cluster) &&
           (change->begins || (memcmp(&stored.zone, &planned.zone, sizeof stored.zone) == 0 &&
                               cdns_equal(stored.scope, planned.scope)));
}

static const clouddns_record **list_of(cdns_arena *arena, const clouddns_record *record)
{
    return cdns_arena_copy(arena, (const clouddns_record *[]){record, NULL}, 2 * sizeof record);
}

/* NULL if the zone is as the change wants it, or if memory ran out. */
static cdns_name_change *make_writes(cdns_cycle *cycle, const cdns_hold_change *change)
{
    cdns_arena *arena = &cycle->plan->arena;
    const char *owner = cycle->sync->config.owner;
    const clouddns_record *old = cdns_record_copy(arena, hold_record(cycle, change->state));
    cdns_buf values = {0};
    bool found = false;
    for (size_t i = 0; old && i < old->count; i++) {
        const char *text = clouddns_record_target(old, i);
        bool same = is_same_hold(owner, text, change);
        found |= same;
        if (!same)
            cdns_packed_add(&values, text);
    }
    if (change->begins)
        cdns_packed_add(&values, change->value);
    char name[CDNS_NAME_SIZE];
    cdns_hold_name(owner, change->state->name, name);
    cdns_record_parts parts = {name, CDNS_TXT, CDNS_MARKER_TTL, cdns_packed_sort(&values)};
    cdns_name_change writes = {
        cdns_arena_strdup(arena, name), change->zone, change->state, list_of(arena, old),
        list_of(arena, parts.targets.count ? cdns_record_make(arena, &parts) : NULL)};
    arena->failed |= values.failed;
    cdns_buf_free(&values);
    return found == change->begins || arena->failed
               ? NULL
               : cdns_arena_copy(arena, &writes, sizeof writes);
}

static clouddns_status send_once(cdns_cycle *cycle, const cdns_hold_change *change,
                                 clouddns_error **cause)
{
    cdns_name_change *writes = make_writes(cycle, change);
    if (!writes)
        return cdns_plan_check(cycle->plan, cause);
    clouddns_status status = cdns_queue_write(cycle, change->state, writes, cause);
    if (status && !cdns_snapshot_invalidate_sets(&change->state->cache->snapshot, writes->name))
        return cdns_no_memory(cause);
    return status;
}

/* Sets *done once the zone is as the change wants it. Otherwise it reports why not. */
static clouddns_status apply_change(cdns_cycle *cycle, const cdns_hold_change *change, bool *done,
                                    clouddns_error **err)
{
    const cdns_zone_state *zone = change->state;
    clouddns_error *cause = NULL;
    clouddns_status status = CLOUDDNS_ERR_STALE;
    for (unsigned tries = 0;
         tries < MOST_TRIES && (status == CLOUDDNS_ERR_STALE || status == CLOUDDNS_ERR_UNKNOWN);
         tries++) {
        cdns_error_clear(&cause);
        if (tries || !zone->snapshot->markers_read)
            CDNS_TRY(read_hold(cycle, zone, err));
        if (zone->failure)
            break;
        status = send_once(cycle, change, &cause);
    }
    *done = status == CLOUDDNS_OK;
    if (status && !cdns_ends_cycle(cycle, status) && !zone->failure) {
        cdns_problems_add(&cycle->plan->problems, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_ZONE_FAILED,
                          zone->name, NULL,
                          change->begins
                              ? "cannot write the hold record in %s, so new names wait too: %s"
                              : "cannot remove the hold record from %s: %s",
                          zone->name, clouddns_error_message(cause));
        cdns_problems_set_cause(&cycle->plan->problems, status);
    }
    return cdns_error_pass(err, cdns_ends_cycle(cycle, status) ? status : CLOUDDNS_OK, cause);
}

clouddns_status cdns_begin_holds(cdns_cycle *cycle, clouddns_error **err)
{
    CDNS_EACH (const cdns_hold_change, change, &cycle->plan->hold_changes) {
        bool done = true;
        if (change->begins)
            CDNS_TRY(apply_change(cycle, change, &done, err));
        if (change->begins && done)
            change->state->cache->has_hold = true;
        CDNS_EACH (cdns_zone_state, zone, &cycle->zones.all)
            zone->takes_no_names |= !done && (change->by_total || zone == change->state);
    }
    /* The record alone does not tell, because its value may be that of another cluster. */
    const cdns_removal_count *counts = cycle->plan->removal_counts;
    CDNS_EACH (const cdns_zone_state, zone, &cycle->zones.all)
        if (zone->cache && counts)
            zone->cache->has_hold |= counts[zone->position].had_hold;
    return CLOUDDNS_OK;
}

clouddns_status cdns_end_holds(cdns_cycle *cycle, clouddns_error **err)
{
    const cdns_plan_request *request = &cycle->request;
    /* Removals that a person has allowed must not hold the next ones. */
    if (request->allows_mass_delete)
        forget_removals(cycle);
    CDNS_EACH (const cdns_hold_change, change, &cycle->plan->hold_changes) {
        bool done = false;
        if (!change->begins)
            CDNS_TRY(apply_change(cycle, change, &done, err));
        if (done)
            change->state->cache->has_hold = false;
    }
    return CLOUDDNS_OK;
}
