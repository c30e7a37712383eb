#include "sync/holds.h"

#include "base/text.h"
#include "provider/batch.h"
#include "sync/reader.h"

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

static void forget_removals(cdns_cycle *cycle)
{
    CDNS_EACH (cdns_zone_state, zone, &cycle->zones.all) {
        zone->recent_removals = 0;
        if (zone->cache)
            cdns_window_forget_removals(&zone->cache->window);
    }
}

clouddns_status cdns_refresh_hold(cdns_cycle *cycle, cdns_zone_state *zone, clouddns_error **err)
{
    CDNS_TRY(read_hold(cycle, zone, err));
    if (!zone->snapshot->markers_read || !cdns_zone_is_usable(zone) || hold_record(cycle, zone))
        return CLOUDDNS_OK;
    /* Whoever ended it has most likely removed the held names too. */
    zone->cache->has_hold = zone->listed = false;
    cdns_zone_cache_forget(zone->cache);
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

/* Fills the batch, and leaves it empty if the zone is as the change wants it. */
static void build_batch(cdns_cycle *cycle, const cdns_hold_change *change, clouddns_batch *batch)
{
    const char *owner = cycle->sync->config.owner;
    const clouddns_record *old = cdns_record_copy(&cycle->arena, hold_record(cycle, change->state));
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
    if (found != change->begins && old)
        cdns_list_push(&batch->deletes.list, old);
    if (found != change->begins && parts.targets.count)
        cdns_list_push(&batch->creates.list, cdns_record_make(&cycle->arena, &parts));
    batch->creates.list.failed |= values.failed || cycle->arena.failed;
    cdns_buf_free(&values);
}

static clouddns_status send_once(cdns_cycle *cycle, const cdns_hold_change *change,
                                 clouddns_error **cause)
{
    cdns_zone_cache *cache = change->state->cache;
    clouddns_batch batch = {.zone = cache->zone};
    build_batch(cycle, change, &batch);
    bool needed = batch.deletes.list.count || batch.creates.list.count || batch.creates.list.failed;
    clouddns_status status =
        needed ? cdns_batch_send(cache->provider, cycle->context, &batch, cause) : CLOUDDNS_OK;
    cycle->wrote |= batch.sent;
    bool stored = true;
    for (size_t i = 0; !status && i < batch.deletes.list.count; i++)
        stored &= cdns_snapshot_remove(&cache->snapshot, batch.deletes.list.items[i]);
    for (size_t i = 0; !status && i < batch.creates.list.count; i++)
        stored &= cdns_snapshot_put(&cache->snapshot, batch.creates.list.items[i]);
    char name[CDNS_NAME_SIZE];
    cdns_hold_name(cycle->sync->config.owner, cache->name, name);
    if (status)
        stored = cdns_snapshot_invalidate_sets(&cache->snapshot, name) != NULL;
    cdns_batch_clear(&batch);
    return stored ? status : cdns_no_memory(cause);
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
    if (status && !cdns_ends_cycle(status) && !zone->failure) {
        cdns_problems_add(&cycle->plan->problems, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_ZONE_FAILED,
                          zone->name, NULL,
                          change->begins
                              ? "cannot write the hold record in %s, so new names wait too: %s"
                              : "cannot remove the hold record from %s: %s",
                          zone->name, clouddns_error_message(cause));
        cdns_problems_set_cause(&cycle->plan->problems, status);
    }
    return cdns_error_pass(err, cdns_ends_cycle(status) ? status : CLOUDDNS_OK, cause);
}

clouddns_status cdns_begin_holds(cdns_cycle *cycle, clouddns_error **err)
{
    CDNS_EACH (const cdns_hold_change, change, &cycle->plan->hold_changes) {
        bool done = true;
        if (change->begins)
            CDNS_TRY(apply_change(cycle, change, &done, err));
        CDNS_EACH (cdns_zone_state, zone, &cycle->zones.all)
            zone->takes_no_names |= !done && (change->by_total || zone == change->state);
    }
    CDNS_EACH (const cdns_zone_state, zone, &cycle->zones.all)
        if (zone->cache)
            zone->cache->has_hold |= hold_record(cycle, zone) != NULL;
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
            change->state->cache->has_hold = hold_record(cycle, change->state) != NULL;
    }
    return CLOUDDNS_OK;
}
