#include "plan/prefetch.h"

/* Each is a little under 64 bytes, and so as a rule lies across two cache lines. */
static void fetch(const void *record)
{
    if (!record)
        return;
    __builtin_prefetch(record);
    __builtin_prefetch((const char *)record + 56);
}

size_t cdns_prefetch(const cdns_zone_index *zones, const cdns_list *endpoints, size_t *position,
                     cdns_list *scratch, cdns_prefetched out[CDNS_PREFETCH_COUNT])
{
    uint32_t hashes[CDNS_PREFETCH_COUNT];
    size_t count = 0;
    while (count < CDNS_PREFETCH_COUNT && *position < endpoints->count) {
        const clouddns_endpoint *endpoint = endpoints->items[(*position)++];
        if (!endpoint->leads)
            continue;
        cdns_zones_containing(zones, endpoint->name, scratch);
        const cdns_zone_state *zone =
            scratch->count == 1 && !scratch->failed ? scratch->items[0] : NULL;
        hashes[count] = zone ? cdns_table_prefetch(&zone->snapshot->nodes, endpoint->name) : 0;
        out[count++] = (cdns_prefetched){endpoint, zone};
    }
    for (size_t i = 0; i < count; i++) {
        if (!out[i].zone)
            continue;
        const cdns_table *nodes = &out[i].zone->snapshot->nodes;
        out[i].slot = cdns_table_likely_slot(nodes, hashes[i]);
        out[i].node = cdns_table_at(nodes, out[i].slot);
        fetch(out[i].node);
    }
    for (size_t i = 0; i < count; i++) {
        fetch(out[i].node ? out[i].node->sets : NULL);
        fetch(out[i].node ? out[i].node->entries : NULL);
    }
    return count;
}
