/* Private to this folder. Follows a provider's log of changes, where it has one. */
#ifndef CDNS_SYNC_CHANGE_LOG_H
#define CDNS_SYNC_CHANGE_LOG_H

#include "sync/cycle.h"

/* Notes where the log ends, before a zone is first read. */
clouddns_status cdns_change_log_start(cdns_cycle *cycle, cdns_zone_cache *zone,
                                      clouddns_error **err);

/* Invalidates the names that others have changed since then. */
clouddns_status cdns_change_log_follow(cdns_cycle *cycle, cdns_zone_state *state,
                                       clouddns_error **err);

#endif
