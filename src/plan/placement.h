/* Private to this folder. Decides which zones the endpoints of the current name go to. */
#ifndef CDNS_PLAN_PLACEMENT_H
#define CDNS_PLAN_PLACEMENT_H

#include "plan/run.h"

/* Whether the endpoint's own settings allow this zone. */
bool cdns_zone_suits(const clouddns_endpoint *endpoint, const cdns_zone_state *zone);

/* Whether an endpoint goes to this zone, which is one of `run->zones`. */
bool cdns_belongs_in(cdns_run *run, const clouddns_endpoint *endpoint, const cdns_zone_state *zone);

/* The same for any endpoint of the name. */
bool cdns_name_belongs_in(cdns_run *run, const cdns_zone_state *zone);

/* The name at or above an endpoint that the zone delegates to other servers, or will delegate once
 * this plan is applied. NULL if there is none, and for glue. */
const char *cdns_delegation_over(cdns_run *run, const clouddns_endpoint *endpoint,
                                 const cdns_zone_state *zone);

/* Reports what keeps an endpoint out of the zones that it belongs in. */
void cdns_check_placement(cdns_run *run, const clouddns_endpoint *endpoint);

#endif
