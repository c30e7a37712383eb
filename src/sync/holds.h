/* Private to this folder. Writes and removes the hold records that keep a mass delete held. */
#ifndef CDNS_SYNC_HOLDS_H
#define CDNS_SYNC_HOLDS_H

#include "sync/cycle.h"

/* Writes the holds that the plan begins. If one cannot be written, the changes that add names are
 * skipped, because the added names would make the removals look like a small share. */
clouddns_status cdns_begin_holds(cdns_cycle *cycle, clouddns_error **err);

/* Removes the holds that the plan ends. Call it after the removals. */
clouddns_status cdns_end_holds(cdns_cycle *cycle, clouddns_error **err);

/* Reads a zone's hold record again, because someone else may have ended the hold. */
clouddns_status cdns_refresh_hold(cdns_cycle *cycle, cdns_zone_state *zone, clouddns_error **err);

#endif
