/* Private to this folder. Applies a plan in rounds. Names that lost a race, or whose answer was
 * lost, are read and planned again. */
#ifndef CDNS_SYNC_APPLY_H
#define CDNS_SYNC_APPLY_H

#include "sync/cycle.h"

/* Without `replan`, a name that turns out to be stale fails. */
clouddns_status cdns_apply_name_changes(cdns_cycle *cycle, bool replan, clouddns_error **err);

#endif
