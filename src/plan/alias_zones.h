/* Which host names Route 53 can alias, and into which zone. */
#ifndef CDNS_PLAN_ALIAS_ZONES_H
#define CDNS_PLAN_ALIAS_ZONES_H

#include <clouddns/base.h>

/* NULL if the table does not know the host. */
const char *cdns_alias_zone_of(const char *host);

/* By shape alone, so also in a region that is newer than the table. */
bool cdns_host_is_load_balancer(const char *host);
bool cdns_host_is_internal_balancer(const char *host);

/* Classic and application load balancers answer AAAA queries under the prefix "dualstack.". */
bool cdns_host_needs_dualstack(const char *host);
const char *cdns_host_without_dualstack(const char *host);

#endif
