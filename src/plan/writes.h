/* Private to this folder. Turns the checked changes at a name into writes, and adds them to the
 * plan. */
#ifndef CDNS_PLAN_WRITES_H
#define CDNS_PLAN_WRITES_H

#include "plan/run.h"
#include "safety/proposal.h"

/* Returns NULL if nothing changes, and if the writes are refused or cannot be made yet. */
cdns_name_change *cdns_add_name_change(cdns_run *run, const cdns_name_check *check,
                                       const cdns_rrset_change *changes);

#endif
