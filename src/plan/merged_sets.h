/* Private to this folder. Keeps the values of sources that this run does not speak for, in sets
 * that it shares with them. */
#ifndef CDNS_PLAN_MERGED_SETS_H
#define CDNS_PLAN_MERGED_SETS_H

#include "safety/proposal.h"

/* Adds those values to the desired sets. In a one-source sync it may add an item to the list, so
 * that a set passes to its other sources. */
void cdns_keep_other_sources(cdns_name_check *check, cdns_desired **all);

#endif
