/* Private to this folder. Keeps the list of zones that a sync object works in. */
#ifndef CDNS_SYNC_ZONE_LIST_H
#define CDNS_SYNC_ZONE_LIST_H

#include "sync/sync.h"
#include "sync/zone_cache.h"

/* Lists the zones of every provider, or only of the local ones. */
clouddns_status cdns_zone_list_refresh(clouddns_sync *sync, const clouddns_context *context,
                                       bool local_only, clouddns_error **err);

/* Adds a zone, or updates the one that is there. NULL if memory ran out. */
cdns_zone_cache *cdns_zone_list_put(clouddns_sync *sync, clouddns_provider *provider,
                                    const clouddns_zone *zone);

#endif
