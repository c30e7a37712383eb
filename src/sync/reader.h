/* Private to this folder. Fills the snapshots of locked zones: with the whole zone, its markers or
 * single names, whichever costs least. */
#ifndef CDNS_SYNC_READER_H
#define CDNS_SYNC_READER_H

#include "sync/cycle.h"

/* `entries` is a list of cdns_missing_zone. A zone that cannot be read is taken out of the cycle.
 */
clouddns_status cdns_read_locked_zones(cdns_cycle *cycle, const cdns_list *entries,
                                       clouddns_error **err);

/* Reads markers by their own names. */
clouddns_status cdns_read_markers(cdns_cycle *cycle, cdns_zone_state *zone,
                                  const cdns_list *marker_names, clouddns_error **err);

#endif
