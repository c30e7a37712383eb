/* Private to this folder. Merges what several endpoints want at one name in one zone, or picks one
 * of them. The result does not depend on their order. */
#ifndef CDNS_PLAN_CONFLICTS_H
#define CDNS_PLAN_CONFLICTS_H

#include "safety/proposal.h"

/* Returns those that are left, each with its sets, and reports the others. Those without sets
 * go to `check->unusable`. */
cdns_desired *cdns_resolve_conflicts(cdns_name_check *check, cdns_desired *all);

#endif
