/* One cycle: a single call on a sync object, from taking its lock to releasing it. */
#ifndef CDNS_SYNC_CYCLE_H
#define CDNS_SYNC_CYCLE_H

#include "plan/planner.h"
#include "sync/sync.h"
#include "sync/zone_cache.h"

typedef struct {
    clouddns_sync *sync;
    const clouddns_context *context;
    cdns_plan_request request; /* it points to `zones` and `lookups` */
    clouddns_plan *plan;
    cdns_arena arena;
    cdns_list providers; /* of cdns_provider_info, in the order of the sync object's */
    cdns_zone_index zones;
    cdns_table lookups;
    bool lookups_begun;
    bool wrote; /* some write was sent */
} cdns_cycle;

typedef enum {
    CDNS_REFRESH_IF_DUE,
    CDNS_REFRESH_NOW
} cdns_refresh;

/* Takes the lock, looks for outside changes, and makes an empty plan. `endpoints` may be NULL. Call
 * cdns_cycle_end() afterwards, whatever the status. */
clouddns_status cdns_cycle_begin(cdns_cycle *cycle, clouddns_sync *sync,
                                 const clouddns_context *context,
                                 const clouddns_endpoints *endpoints, cdns_refresh refresh,
                                 clouddns_error **err);

/* Releases the lock and returns `status`. On success, or if something was written, it hands the
 * plan to *out, which may be NULL. */
clouddns_status cdns_cycle_end(cdns_cycle *cycle, clouddns_status status, clouddns_plan **out);

/* Takes a zone out of this cycle, and reports `zone-failed`. */
void cdns_cycle_fail_zone(cdns_cycle *cycle, cdns_zone_state *zone, const char *action,
                          clouddns_status status, const char *cause);

/* The planner hands out the cycle's own zones as const. */
static inline cdns_zone_state *cdns_cycle_zone(const cdns_zone_state *zone)
{
    return (cdns_zone_state *)zone;
}

/* Whether a failure must end the cycle, and not only take one zone out. */
static inline bool cdns_ends_cycle(clouddns_status status)
{
    return cdns_status_is_fatal(status) || status == CLOUDDNS_ERR_CREDENTIALS;
}

#endif
