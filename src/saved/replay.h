/* Making a saved plan's writes anew from its changes, on what the zones hold now. The file never
 * supplies a write or a marker, so it can do nothing that its changes do not show. */
#ifndef CDNS_SAVED_REPLAY_H
#define CDNS_SAVED_REPLAY_H

#include "plan/planning.h"

/* The changes of a saved plan to one name in one zone. */
typedef struct {
    const cdns_unit *unit;
    const clouddns_change *const *changes;
    size_t count;
    cdns_site *site;
    const clouddns_endpoint *const *wanted; /* for each change; NULL for one that writes no set */
} cdns_saved_name;

typedef enum {
    CDNS_REPLAYED,      /* its unit is in the run's plan, unless the run is lacking or has failed */
    CDNS_NAME_CHANGED,  /* the zone no longer holds what the plan found */
    CDNS_NAME_FORBIDDEN /* the rules do not allow it; the plan's last problem says why */
} cdns_replay_outcome;

/* The endpoint that asks for exactly a change's new set. NULL if memory ran out. */
const clouddns_endpoint *cdns_endpoint_for_change(clouddns_endpoints *endpoints,
                                                  const clouddns_change *change);

cdns_replay_outcome cdns_replay_name(cdns_planning *run, const cdns_saved_name *saved);

#endif
