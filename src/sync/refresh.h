/* Private to this folder. The start of a cycle: it finds the zones, and looks for outside changes.
 */
#ifndef CDNS_SYNC_REFRESH_H
#define CDNS_SYNC_REFRESH_H

#include "sync/cycle.h"

clouddns_status cdns_look_for_changes(cdns_cycle *cycle, cdns_refresh refresh,
                                      clouddns_error **err);

#endif
