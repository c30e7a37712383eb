/* Private to this folder. Follows a provider's log of changes, where it has one. The caller has
 * locked the zone. */
#ifndef CDNS_SYNC_CHANGE_LOG_H
#define CDNS_SYNC_CHANGE_LOG_H

#include "sync/cycle.h"

/* Notes where the log ends, before a zone is first read. */
clouddns_status cdns_change_log_start(cdns_cycle *cycle, cdns_zone_cache *zone,
                                      clouddns_error **err);

/* Invalidates the names that others have changed since then. With `strict`, the snapshot is dropped
 * if the log cannot tell. */
clouddns_status cdns_change_log_follow(cdns_cycle *cycle, cdns_zone_state *state, bool strict,
                                       clouddns_error **err);

#endif
