/* Private to this folder. Fits a set with too many values into the provider's limit. */
#ifndef CDNS_PLAN_VALUE_LIMIT_H
#define CDNS_PLAN_VALUE_LIMIT_H

#include "safety/proposal.h"

/* Keeps the wanted values that are live, and fills up with the others in sorted order. So the
 * choice does not change from one sync to the next, and no value stays that is no longer wanted. */
void cdns_limit_values(const cdns_name_check *check, cdns_desired *all);

#endif
