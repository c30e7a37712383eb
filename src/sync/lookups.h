/* Private to this folder. Looks up the references that the planner asks for. A result is trusted
 * until the next interval begins, and a failure only for one cycle. */
#ifndef CDNS_SYNC_LOOKUPS_H
#define CDNS_SYNC_LOOKUPS_H

#include "sync/cycle.h"

clouddns_status cdns_resolve_references(cdns_cycle *cycle, const cdns_list *references,
                                        clouddns_error **err);

/* Drops the trusted results. False if memory ran out. */
bool cdns_expire_lookups(clouddns_sync *sync);
void cdns_free_lookups(clouddns_sync *sync);

#endif
