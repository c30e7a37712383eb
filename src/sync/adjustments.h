/* Private to this folder. Fetches the adjusted record sets that the planner asked for. */
#ifndef CDNS_SYNC_ADJUSTMENTS_H
#define CDNS_SYNC_ADJUSTMENTS_H

#include "sync/cycle.h"

/* The answers last for this cycle. A zone whose provider cannot answer has failed. */
clouddns_status cdns_fetch_adjustments(cdns_cycle *cycle, const cdns_missing *missing,
                                       clouddns_error **err);

#endif
