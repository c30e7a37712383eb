#include "sync/confirm.h"

enum {
    MOST_CONFIRMATIONS = 3
};

static bool can_confirm(const cdns_zone_state *zone)
{
    const cdns_capabilities *can = cdns_zone_capabilities(zone);
    return zone->cache && cdns_zone_is_usable(zone) && can->read_name && !can->local;
}

static void ask_for_marker(const cdns_cycle *cycle, const cdns_zone_index *zones, const char *name,
                           cdns_missing *missing)
{
    bool asks = cycle->sync->config.registry == CDNS_REGISTRY_CLOUDDNS &&
                cycle->confirmations < MOST_CONFIRMATIONS;
    cdns_list containing = {0};
    cdns_zones_containing(zones, name, &containing);
    CDNS_EACH (const cdns_zone_state, zone, &containing) {
        const cdns_node *node = can_confirm(zone) ? cdns_snapshot_find(zone->snapshot, name) : NULL;
        if (!node || !node->sets || !cdns_snapshot_knows(zone->snapshot, node))
            continue;
        zone->cache->in_use = true;
        if (asks && !node->confirmed)
            cdns_missing_add_unconfirmed(missing, zone, name);
    }
    missing->arena.failed |= containing.failed;
    cdns_list_free(&containing);
}

void cdns_find_unconfirmed(cdns_cycle *cycle, const cdns_zone_index *zones, size_t first_problem,
                           cdns_missing *missing)
{
    const cdns_list *problems = &cycle->plan->problems.list;
    for (size_t i = first_problem; i < problems->count; i++) {
        const clouddns_problem *problem = problems->items[i];
        if (problem->id == CDNS_CODE_NOT_OWNED || problem->id == CDNS_CODE_DRIFT)
            ask_for_marker(cycle, zones, problem->name, missing);
    }
    /* A value may only look unclaimed because the cached marker is older than its set. */
    CDNS_EACH (const char, name, &cycle->plan->joined_names)
        ask_for_marker(cycle, zones, name, missing);
    cdns_list_truncate(&cycle->plan->joined_names, 0);
    cycle->confirmations += missing->count > 0;
}

static bool note_changed(cdns_zone_cache *zone, const char *name)
{
    cdns_recent_names_note_other_writer(&zone->recent);
    cdns_recent_names_add(&zone->recent, name);
    return cdns_snapshot_invalidate(&zone->snapshot, name) != NULL;
}

bool cdns_compare_markers(cdns_zone_cache *zone, const cdns_list *listed, const cdns_node *node)
{
    cdns_snapshot *snapshot = &zone->snapshot;
    if (node && node->entries && listed->count == 0)
        return note_changed(zone, node->name);
    CDNS_EACH (const clouddns_record, record, listed) {
        const cdns_node *marked = cdns_snapshot_marked_node(snapshot, record);
        const clouddns_record *cached =
            marked ? cdns_snapshot_marker(snapshot, marked->name, &snapshot->scratch) : NULL;
        if (marked && !(cached && cdns_record_same(cached, record)) &&
            !(cdns_snapshot_put(snapshot, record) && note_changed(zone, marked->name)))
            return false;
    }
    return true;
}

void cdns_confirm(cdns_node *node)
{
    if (node)
        node->confirmed = !node->sets_stale && !node->marker_stale;
}

void cdns_confirm_all(cdns_zone_cache *zone)
{
    cdns_node *node;
    for (size_t at = 0; (node = cdns_table_next(&zone->snapshot.nodes, &at));)
        cdns_confirm(node);
}
