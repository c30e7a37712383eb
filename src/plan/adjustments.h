/* Private to this folder. What a provider changes about a wanted set before it is compared. */
#ifndef CDNS_PLAN_ADJUSTMENTS_H
#define CDNS_PLAN_ADJUSTMENTS_H

#include "plan/run.h"

/* Replaces *set with the set as the zone's provider would list it. Returns NULL, or why the
 * provider does not take it. */
const char *cdns_adjust_set(cdns_run *run, const cdns_name_state *state,
                            const clouddns_endpoint *endpoint, clouddns_record **set);

/* With the capability `default_ttl`, a TTL of 0 is no difference. If it is wanted, the provider
 * chooses. If a set that we wrote is listed with it, the provider keeps no TTLs. */
void cdns_keep_live_ttl(const cdns_name_state *state, clouddns_record *set);

#endif
