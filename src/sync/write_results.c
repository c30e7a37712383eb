#include "sync/write_results.h"

bool cdns_invalidate_names(cdns_zone_cache *zone, const cdns_name_change *name_change)
{
    cdns_list names = {0};
    cdns_name_change_names(name_change, &names);
    bool done = !names.failed;
    CDNS_EACH (const char, name, &names)
        done =
            done && (cdns_name_is_reserved(name) ? cdns_snapshot_invalidate_sets
                                                 : cdns_snapshot_invalidate)(&zone->snapshot, name);
    cdns_list_free(&names);
    return done;
}

static void note_rewritten(cdns_snapshot *snapshot, const char *name)
{
    cdns_node *node = cdns_snapshot_find(snapshot, name);
    if (node && !cdns_name_is_reserved(name))
        node->sets_renewed = node->marker_renewed = true;
}

static void count_in_window(const clouddns_sync *sync, const cdns_submission *submission,
                            const cdns_name_change *name_change)
{
    cdns_zone_cache *zone = submission->cache;
    uint64_t window_ms = sync->config.delete_window_ms;
    cdns_zone_state *state = submission->owner ? cdns_cycle_zone(name_change->state) : NULL;
    if (name_change->removes && state && state->own_removals &&
        !cdns_table_get(&zone->window.young_names, name_change->name)) {
        state->own_removals--;
        zone->planned_removals--;
    }
    if (name_change->removes)
        cdns_window_add_removal(&zone->window, window_ms, cdns_now(), name_change->name);
    else if (name_change->adds_name && !name_change->adopts && sync->has_synced)
        cdns_window_add_creation(&zone->window, window_ms, cdns_now(), name_change->name);
}

static bool store_writes(cdns_zone_cache *zone, const cdns_name_change *name_change)
{
    cdns_snapshot *snapshot = &zone->snapshot;
    bool stored = true;
    for (const clouddns_record *const *record = name_change->deletes; *record; record++) {
        stored = stored && cdns_snapshot_remove(snapshot, *record);
        note_rewritten(snapshot, (*record)->name);
        zone->audit.expected_count -= zone->audit.expected_count > 0;
    }
    for (const clouddns_record *const *record = name_change->creates; *record; record++) {
        stored = stored && cdns_snapshot_put(snapshot, *record);
        note_rewritten(snapshot, (*record)->name);
        zone->audit.expected_count += zone->audit.expected_count > 0;
    }
    note_rewritten(snapshot, name_change->name);
    return stored &&
           (!name_change->folded || cdns_snapshot_invalidate_sets(snapshot, name_change->name));
}

bool cdns_note_applied(const clouddns_sync *sync, const cdns_submission *submission)
{
    cdns_zone_cache *zone = submission->cache;
    bool stored = true;
    zone->accepts_writes = true;
    zone->in_use |= sync->config.registry != CDNS_REGISTRY_CLOUDDNS;
    for (size_t i = 0; i < submission->count; i++) {
        const cdns_name_change *name_change = submission->name_changes[i];
        count_in_window(sync, submission, name_change);
        cdns_rejected_names_remove(&zone->rejected, name_change->name);
        cdns_rejected_names_remove(&zone->stale, name_change->name);
        if (!cdns_name_is_reserved(name_change->name))
            cdns_recent_names_add(&zone->recent, name_change->name);
        stored = stored && store_writes(zone, name_change);
    }
    return stored;
}

/* A new marker is taken as written, so that the name is looked at again even if it is not wanted
 * by then; the name is invalidated, so nothing else relies on it. */
bool cdns_note_unknown(const clouddns_sync *sync, const cdns_submission *submission)
{
    cdns_snapshot *snapshot = &submission->cache->snapshot;
    bool noted = true;
    for (size_t i = 0; i < submission->count; i++) {
        const cdns_name_change *name_change = submission->name_changes[i];
        count_in_window(sync, submission, name_change);
        for (const clouddns_record *const *record = name_change->creates; *record; record++)
            if (cdns_is_marker_name((*record)->name, snapshot->zone) &&
                !cdns_node_is_ours(cdns_snapshot_find(snapshot, name_change->name)))
                noted = noted && cdns_snapshot_put(snapshot, *record);
        noted = noted && cdns_invalidate_names(submission->cache, name_change);
    }
    return noted;
}
