/* Private to this folder. Looks up several names at once. One at a time, a large plan spends most
 * of its time waiting for memory. */
#ifndef CDNS_PLAN_PREFETCH_H
#define CDNS_PLAN_PREFETCH_H

#include "cache/zone_index.h"
#include "model/endpoint.h"

enum {
    CDNS_PREFETCH_COUNT = 32
};

typedef struct {
    const clouddns_endpoint *wanted; /* the first of its name */
    const cdns_zone_state *zone;     /* NULL unless exactly one zone contains the name */
    const cdns_node *node;           /* most likely the name's, so compare; may be NULL */
    size_t slot;                     /* of `node` in the snapshot's table */
} cdns_prefetched;

/* Fills `out` from the endpoints at *position and after, and returns how many it filled. */
size_t cdns_prefetch(const cdns_zone_index *zones, const cdns_list *endpoints, size_t *position,
                     cdns_list *scratch, cdns_prefetched out[CDNS_PREFETCH_COUNT]);

#endif
