/* Private to this folder. Keeps the list of zones that a sync object works in. */
#ifndef CDNS_SYNC_ZONE_LIST_H
#define CDNS_SYNC_ZONE_LIST_H

#include "sync/cycle.h"

/* Lists the zones of every provider, or without `all` only where that is free or necessary. A
 * provider that fails keeps its last list. The call fails if no provider has a list. */
clouddns_status cdns_zone_list_refresh(cdns_cycle *cycle, bool all, clouddns_error **err);

/* Reports the providers whose last listing failed, and notes that in the cycle. */
void cdns_report_listing_failures(cdns_cycle *cycle);

/* The first of those failures; CLOUDDNS_OK if there is none. */
clouddns_status cdns_listing_error(const clouddns_sync *sync, clouddns_error **err);

/* Between these two, no other cycle lists or creates zones. */
clouddns_status cdns_zone_list_lock(cdns_cycle *cycle, clouddns_error **err);
void cdns_zone_list_unlock(const cdns_cycle *cycle);

/* Adds a zone, or updates the one that is there. NULL if memory ran out. */
cdns_zone_cache *cdns_zone_list_put(clouddns_sync *sync, clouddns_provider *provider,
                                    const clouddns_zone *zone);
void cdns_zone_list_free(clouddns_sync *sync);

#endif
