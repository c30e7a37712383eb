/* Private to this folder. Applies a plan in rounds. Names that lost a race, or whose answer was
 * lost, are read and planned again. */
#ifndef CDNS_SYNC_APPLY_H
#define CDNS_SYNC_APPLY_H

#include "sync/cycle.h"

/* Plans the cycle's names, and applies them. Zones that were late get a second pass. */
clouddns_status cdns_plan_and_apply_names(cdns_cycle *cycle, clouddns_error **err);

/* Applies the name changes that the plan has. A name that turns out to be stale fails. */
clouddns_status cdns_apply_planned_names(cdns_cycle *cycle, clouddns_error **err);

#endif
