/* Private to this folder. Gets missing records read: by this thread or by workers, as each zone
 * becomes free. */
#ifndef CDNS_SYNC_ZONE_READS_H
#define CDNS_SYNC_ZONE_READS_H

#include "sync/cycle.h"

/* A zone that cannot be read is taken out of the cycle. If the cycle is `impatient`, so is one that
 * is silent while others are ready; that zone is marked as `late`. */
clouddns_status cdns_read_missing(cdns_cycle *cycle, const cdns_missing *missing,
                                  clouddns_error **err);

#endif
