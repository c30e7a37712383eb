#include "plan/foresight.h"

/* Each is a little under 64 bytes, and so as a rule lies across two cache lines. */
static void fetch(const void *record)
{
    if (!record)
        return;
    __builtin_prefetch(record);
    __builtin_prefetch((const char *)record + 56);
}

size_t cdns_foresee(const cdns_sites *sites, const cdns_list *endpoints, size_t *position,
                    cdns_list *scratch, cdns_foresight out[CDNS_FORESIGHT])
{
    uint32_t aims[CDNS_FORESIGHT];
    size_t count = 0;
    while (count < CDNS_FORESIGHT && *position < endpoints->count) {
        const clouddns_endpoint *endpoint = endpoints->items[(*position)++];
        if (!endpoint->leads)
            continue;
        cdns_sites_holding(sites, endpoint->name, scratch);
        cdns_site *site = scratch->count == 1 && !scratch->failed ? scratch->items[0] : NULL;
        aims[count] = site ? cdns_table_aim(&site->snapshot.nodes, endpoint->name) : 0;
        out[count++] = (cdns_foresight){endpoint, site};
    }
    for (size_t i = 0; i < count; i++) {
        if (out[i].site)
            out[i].node = cdns_table_guess(&out[i].site->snapshot.nodes, aims[i]);
        fetch(out[i].node);
    }
    for (size_t i = 0; i < count; i++) {
        fetch(out[i].node ? out[i].node->sets : NULL);
        fetch(out[i].node ? out[i].node->claims : NULL);
    }
    return count;
}
