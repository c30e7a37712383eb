/* Private to this folder. Orders writes so that an alias always finds its target in the same zone.
 */
#ifndef CDNS_PLAN_ALIAS_ORDER_H
#define CDNS_PLAN_ALIAS_ORDER_H

#include "ownership/rrset_change.h"
#include "plan/plan.h"

/* Sets `rank` and `has_alias`. Targets are made before their aliases, and removed after them. */
void cdns_rank_by_aliases(cdns_name_change *name_change, const clouddns_endpoints *endpoints,
                          const cdns_rrset_change *changes);

#endif
