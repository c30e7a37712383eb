/* Private to this folder. The audit: a slow pass that finds what was changed by hand. It only marks
 * names as stale. They are read again when the planner next needs them. */
#ifndef CDNS_SYNC_AUDIT_H
#define CDNS_SYNC_AUDIT_H

#include "sync/cycle.h"

/* Decides how many pages of each zone are due after `elapsed_ms`. It makes no request. */
void cdns_audit_schedule(const clouddns_sync *sync, uint64_t elapsed_ms);
bool cdns_audit_is_due(const cdns_zone_cache *zone);

/* Reads the due pages of a locked zone. It sets *more if it stops because another cycle waits. */
clouddns_status cdns_audit_read(cdns_cycle *cycle, const cdns_zone_state *state, bool *more,
                                clouddns_error **err);

#endif
