/* Private to this folder. The audit: a slow pass that finds what was changed by hand. It only marks
 * names as stale. They are read again when the planner next needs them. */
#ifndef CDNS_SYNC_AUDIT_H
#define CDNS_SYNC_AUDIT_H

#include "sync/cycle.h"

/* Does the part of a pass that is due after `elapsed_ms`. */
clouddns_status cdns_audit_zone(cdns_cycle *cycle, cdns_zone_cache *zone, uint64_t elapsed_ms,
                                clouddns_error **err);

#endif
