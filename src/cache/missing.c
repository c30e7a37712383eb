#include "cache/missing.h"

#include <string.h>

static bool make_room(cdns_missing *missing, size_t position)
{
    if (position < missing->positions)
        return true;
    size_t count = 2 * position + 1;
    cdns_missing_zone **grown = cdns_arena_alloc(&missing->arena, count * sizeof *grown);
    if (!grown)
        return false;
    if (missing->positions)
        memcpy(grown, missing->by_position, missing->positions * sizeof *grown);
    missing->by_position = grown;
    missing->positions = count;
    return true;
}

/* Counts one request. NULL if memory ran out. */
static cdns_missing_zone *entry_for(cdns_missing *missing, const cdns_zone_state *zone)
{
    missing->count++;
    if (!make_room(missing, zone->position))
        return NULL;
    cdns_missing_zone **entry = &missing->by_position[zone->position];
    if (!*entry) {
        cdns_missing_zone *made =
            cdns_arena_copy(&missing->arena, &(cdns_missing_zone){zone}, sizeof *made);
        *entry = cdns_list_push(&missing->zones, made) ? made : NULL;
    }
    return *entry;
}

void cdns_missing_add_name(cdns_missing *missing, const cdns_zone_state *zone, const char *name)
{
    cdns_missing_zone *entry = entry_for(missing, zone);
    if (!entry || entry->all_records || cdns_table_get(&entry->names, name))
        return;
    bool known = cdns_snapshot_knows(zone->snapshot, cdns_snapshot_find(zone->snapshot, name));
    /* A known name that is only read again is no reason to list the zone. */
    entry->all_records = entry->order.count >= zone->read_limit && !known;
    entry->rereads |= known || (entry->all_records && zone->snapshot->complete);
    if (!entry->all_records &&
        !cdns_list_push(&entry->order, cdns_table_intern(&entry->names, &missing->arena, name)))
        missing->arena.failed = true;
}

const cdns_node *cdns_zone_node(const cdns_zone_state *zone, const char *name,
                                cdns_missing *missing)
{
    const cdns_node *node = cdns_snapshot_find(zone->snapshot, name);
    if (cdns_snapshot_knows(zone->snapshot, node))
        return node;
    cdns_missing_add_name(missing, zone, name);
    return NULL;
}

void cdns_missing_add_subtree(cdns_missing *missing, const cdns_zone_state *zone, const char *name)
{
    cdns_missing_zone *entry = entry_for(missing, zone);
    if (!entry || entry->all_records)
        return;
    entry->rereads = true;
    if (entry->subtrees.count + 1 >= zone->read_limit ||
        !cdns_zone_capabilities(zone)->read_subtree)
        entry->all_records = true;
    else if (!cdns_list_push(&entry->subtrees, cdns_arena_strdup(&missing->arena, name)))
        missing->arena.failed = true;
}

void cdns_missing_add_unconfirmed(cdns_missing *missing, const cdns_zone_state *zone,
                                  const char *name)
{
    cdns_missing_zone *entry = entry_for(missing, zone);
    if (entry && !cdns_list_push(&entry->unconfirmed, cdns_arena_strdup(&missing->arena, name)))
        missing->arena.failed = true;
}

void cdns_missing_add_markers(cdns_missing *missing, const cdns_zone_state *zone)
{
    cdns_missing_zone *entry = entry_for(missing, zone);
    if (entry)
        entry->markers = true;
}

void cdns_missing_add_all_records(cdns_missing *missing, const cdns_zone_state *zone)
{
    cdns_missing_zone *entry = entry_for(missing, zone);
    if (entry) {
        entry->all_records = true;
        entry->rereads |= zone->snapshot->complete;
    }
}

void cdns_missing_add_details(cdns_missing *missing, const cdns_zone_state *zone)
{
    cdns_missing_zone *entry = entry_for(missing, zone);
    if (entry)
        entry->details = true;
}

void cdns_missing_add_adjustment(cdns_missing *missing, const cdns_zone_state *zone,
                                 const void *item)
{
    cdns_missing_zone *entry = entry_for(missing, zone);
    missing->arena.failed |= entry && !cdns_list_push(&entry->adjustments, item);
}

void cdns_missing_add_reference(cdns_missing *missing, const char *reference)
{
    missing->count++;
    cdns_list_push(&missing->references, reference);
}

bool cdns_missing_has_records(const cdns_missing_zone *entry)
{
    return cdns_zone_is_usable(entry->zone) &&
           (entry->order.count || entry->subtrees.count || entry->unconfirmed.count ||
            entry->markers || entry->all_records);
}

void cdns_missing_add_copy(cdns_missing *missing, const cdns_zone_state *zone,
                           const cdns_missing_zone *entry)
{
    CDNS_EACH (const char, name, &entry->order)
        cdns_missing_add_name(missing, zone, name);
    CDNS_EACH (const char, name, &entry->subtrees)
        cdns_missing_add_subtree(missing, zone, name);
    CDNS_EACH (const char, name, &entry->unconfirmed)
        cdns_missing_add_unconfirmed(missing, zone, name);
    cdns_missing_zone *copy = entry_for(missing, zone);
    if (!copy)
        return;
    copy->rereads = entry->rereads;
    copy->markers = entry->markers;
    copy->all_records |= entry->all_records;
    copy->details = entry->details;
}

clouddns_status cdns_missing_check(const cdns_missing *missing, clouddns_error **err)
{
    bool failed = missing->arena.failed || missing->zones.failed || missing->references.failed;
    return failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

void cdns_missing_free(cdns_missing *missing)
{
    CDNS_EACH (cdns_missing_zone, entry, &missing->zones) {
        cdns_list_free(&entry->adjustments);
        cdns_table_free(&entry->names);
        cdns_list_free(&entry->order);
        cdns_list_free(&entry->subtrees);
        cdns_list_free(&entry->unconfirmed);
    }
    cdns_list_free(&missing->zones);
    cdns_list_free(&missing->references);
    cdns_arena_free(&missing->arena);
    *missing = (cdns_missing){0};
}
