/* Private to this folder. Takes one name through all steps of the planner, in each of its zones. */
#ifndef CDNS_PLAN_NAME_H
#define CDNS_PLAN_NAME_H

#include "plan/prefetch.h"
#include "plan/run.h"

/* `prefetched` may be NULL. */
void cdns_plan_current_name(cdns_run *run, const cdns_prefetched *prefetched);

#endif
