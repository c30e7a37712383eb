/* Private to this folder. The guards against removing too many members. */
#ifndef CDNS_LOADBALANCER_GROUPS_GUARD_H
#define CDNS_LOADBALANCER_GROUPS_GUARD_H

#include "loadbalancer/membership.h"

/* Takes what must be held back out of each zone's `to_remove` and `to_add`, and reports it. */
void cdns_groups_guard(const clouddns_groups *groups, cdns_membership *membership,
                       cdns_problems *problems);

#endif
