/* Builds a saved plan's writes again from its changes, on what the zones hold now. The file never
 * supplies a write or a marker, so it can do nothing that its changes do not show. An undo plan
 * is the exception: see replay_undo.h. */
#ifndef CDNS_PLAN_REPLAY_H
#define CDNS_PLAN_REPLAY_H

#include "plan/planner.h"

/* The changes of a saved plan to one name in one zone. */
typedef struct {
    const cdns_name_change *name_change;
    const clouddns_change *const *changes;
    size_t count;
    const cdns_zone_state *zone;
    const clouddns_endpoint *const *wanted; /* for each change; NULL for one that writes no set */
} cdns_saved_name;

/* Adds the endpoint that asks for exactly a change's new set. NULL if memory ran out. */
const clouddns_endpoint *cdns_endpoint_for_change(clouddns_endpoints *endpoints,
                                                  const clouddns_change *change);

/* Passes a list of cdns_saved_name through the safety check, and adds their writes to `plan`. Those
 * whose zone has changed are added to `stale`. A change that the check refuses fails the call. If
 * `missing` grows, nothing is added. */
clouddns_status cdns_replay(const cdns_plan_request *request, const cdns_list *names,
                            clouddns_plan *plan, cdns_list *stale, cdns_missing *missing,
                            clouddns_error **err);

#endif
