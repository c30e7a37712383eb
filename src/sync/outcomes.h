/* Private to this folder. Turns a plan into a report once its writes have ended. The planner's
 * verdicts take every write to work, so they are corrected here. */
#ifndef CDNS_SYNC_OUTCOMES_H
#define CDNS_SYNC_OUTCOMES_H

#include "sync/zone_round.h"

/* Gives each name change its last result, and takes out those that are left to a later call. It
 * fails if memory ran out, or if some answers stay unknown. */
clouddns_status cdns_close_outcomes(cdns_writer *writer, bool failed, clouddns_error **err);

/* Prepares a second pass. All that the first has planned since `start` goes, unless it was applied,
 * and the late zones are usable again. */
void cdns_keep_only_applied(cdns_writer *writer, cdns_plan_mark start);

#endif
