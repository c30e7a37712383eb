/* For a report: the zones that a name belongs in, and the sets that are live there. */
#ifndef CDNS_PLAN_LIVE_H
#define CDNS_PLAN_LIVE_H

#include <clouddns/plan.h>

#include "cache/zone_state.h"

struct clouddns_placement {
    clouddns_placement *next;
    const clouddns_zone *zone;
    const cdns_zone_state *state; /* valid during the call that planned it */
    const clouddns_record *sets;  /* a chain, sorted by type and set id */
};

/* If memory runs out in one of these, the arena says so. */

/* Replaces the placement's sets with copies of the node's. `node` may be NULL. */
void cdns_placement_set_live(clouddns_placement *placement, const cdns_node *node,
                             cdns_arena *arena);

/* Copies a chain of placements, with their zones. */
clouddns_placement *cdns_placements_copy(const clouddns_placement *placements, cdns_arena *arena);

#endif
