/* Private to this folder. Turns an endpoint's targets into the record sets that it asks for in one
 * zone. */
#ifndef CDNS_PLAN_DESIRED_H
#define CDNS_PLAN_DESIRED_H

#include "ownership/rrset_change.h"
#include "plan/run.h"

/* A pending or invalid endpoint is reported, and gets no sets. NULL if memory ran out. */
cdns_desired *cdns_desired_of(cdns_run *run, const cdns_name_state *state,
                              const clouddns_endpoint *endpoint);

#endif
