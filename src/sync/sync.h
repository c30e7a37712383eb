/* The sync object. */
#ifndef CDNS_SYNC_SYNC_H
#define CDNS_SYNC_SYNC_H

#include <clouddns/sync.h>

#include "base/lock.h"
#include "base/table.h"
#include "cache/contributions.h"
#include "cache/zone_index.h"
#include "model/sync_config.h"

/* `lock` guards all of it, and all that the running cycles hold. It is released during each request
 * and each wait. */
struct clouddns_sync {
    cdns_lock lock;
    cdns_config config;
    const char *const *recorded_settings; /* for saved plans */
    cdns_list providers;                  /* as given */
    cdns_list opened;                     /* providers of lookups that opened by themselves */
    cdns_table lookups;                   /* the results that are still trusted */

    cdns_list zones;             /* of cdns_zone_cache */
    cdns_list listings;          /* how the last listing of each provider went */
    clouddns_zones out_of_scope; /* to suggest one for a misspelt `zone` */
    cdns_zone_suggestions suggestions;
    bool zones_known;
    bool changing_zones; /* a cycle is listing or creating zones */

    uint64_t refreshed_at; /* by cdns_sync_clock() */
    uint64_t skipped_ms;
    cdns_contributions contributions;
    bool has_synced; /* the names that the first sync creates count as old in the window */

    cdns_list cycles; /* those that are running, in order of arrival */
    uint64_t arrivals;
    struct cdns_garbage *garbage;
    struct cdns_workers *workers; /* NULL without the setting `workers` */
    struct cdns_backlog *backlog; /* NULL until a controller leaves work to its next cycle */

    /* Any thread may read these. */
    _Atomic uint64_t queued_names;      /* planned, and neither written nor failed yet */
    _Atomic uint64_t background_events; /* rises when a request that no call waits for has ended */
};

/* cdns_now(), but each clouddns_sync_refresh() counts as a whole interval. */
static inline uint64_t cdns_sync_clock(const clouddns_sync *sync)
{
    return cdns_now() + sync->skipped_ms;
}

/* How a controller's cycle differs from clouddns_sync_apply(). */
typedef struct {
    const cdns_table
        *changed_names; /* the only ones that can differ from the zones; NULL for all */
    /* May be NULL. Otherwise it is polled while the cycle waits. The cycle then ends early if this
     * returns true, or if it has results to report and the rest takes long. Its plan is then
     * `unfinished`, and the next cycle must be a whole one. */
    bool (*input_changed)(void *self);
    void *self;
    const char *removed_tag; /* see cdns_plan_request */
} cdns_loop_options;

clouddns_status cdns_sync_apply_in_loop(clouddns_sync *sync, const clouddns_context *context,
                                        const clouddns_endpoints *endpoints,
                                        const cdns_loop_options *options, clouddns_plan **out,
                                        clouddns_error **err);

/* Like clouddns_sync_refresh(), but it leaves failures for the next cycle to report. */
clouddns_status cdns_sync_refresh_in_loop(clouddns_sync *sync, const clouddns_context *context,
                                          const cdns_loop_options *options, clouddns_error **err);

#endif
