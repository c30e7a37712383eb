/* Private to this folder. Turns an endpoint's targets into the record sets that it asks for in one
 * zone. */
#ifndef CDNS_PLAN_DESIRED_H
#define CDNS_PLAN_DESIRED_H

#include "ownership/rrset_change.h"
#include "plan/run.h"

/* A pending or invalid endpoint is reported, and gets no sets. NULL if it asks only for types that
 * are not managed, or if memory ran out. */
cdns_desired *cdns_desired_of(cdns_run *run, const cdns_name_state *state,
                              const clouddns_endpoint *endpoint);

/* If one routed set of a name has an AAAA alias, gives the other aliases one too. Otherwise that
 * set would get all IPv6 traffic, even at weight 0. */
void cdns_match_ipv6_siblings(cdns_run *run, const cdns_name_state *state, cdns_desired *all);

#endif
