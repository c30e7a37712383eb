/* Looking several names up at once. One at a time, a large plan mostly waits for memory. */
#ifndef CDNS_PLAN_FORESIGHT_H
#define CDNS_PLAN_FORESIGHT_H

#include "model/endpoint.h"
#include "plan/site.h"

enum {
    CDNS_FORESIGHT = 32
};

typedef struct {
    const clouddns_endpoint *wanted; /* it leads its name's chain */
    cdns_site *site;                 /* NULL unless exactly one zone holds the name */
    cdns_node *node;                 /* most likely the name's there, so compare; may be NULL */
} cdns_foresight;

/* Fills `out` from the endpoints at *position on, and returns how many it holds. */
size_t cdns_foresee(const cdns_sites *sites, const cdns_list *endpoints, size_t *position,
                    cdns_list *scratch, cdns_foresight out[CDNS_FORESIGHT]);

#endif
