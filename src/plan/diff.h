/* Private to this folder. Compares the desired sets at a name with the live ones. */
#ifndef CDNS_PLAN_DIFF_H
#define CDNS_PLAN_DIFF_H

#include "safety/proposal.h"

/* Adds a proposal for each desired item, then one for each set of ours that nothing wants. */
void cdns_diff(cdns_name_check *check, cdns_desired *all);

#endif
