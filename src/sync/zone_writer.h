/* Private to this folder. Creates zones and attaches networks, as a plan's zone changes say. */
#ifndef CDNS_SYNC_ZONE_WRITER_H
#define CDNS_SYNC_ZONE_WRITER_H

#include "sync/cycle.h"

/* Gives each zone change its result, or a problem. Sets *created if the plan creates a zone: the
 * names must then be planned again, because their writes need its id and its records. */
clouddns_status cdns_apply_zone_changes(cdns_cycle *cycle, bool *created, clouddns_error **err);

#endif
