/* Private to this folder. Looks up the references that the planner asks for, once each in a cycle.
 */
#ifndef CDNS_SYNC_LOOKUPS_H
#define CDNS_SYNC_LOOKUPS_H

#include "sync/cycle.h"

clouddns_status cdns_resolve_references(cdns_cycle *cycle, const cdns_list *references,
                                        clouddns_error **err);

#endif
