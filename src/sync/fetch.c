#include "sync/fetch.h"

#include "plan/zone_changes.h"
#include "safety/scope.h"
#include "sync/adjustments.h"
#include "sync/confirm.h"
#include "sync/lookups.h"
#include "sync/zone_reads.h"

enum {
    /* Each round answers all that the step asked for, so few rounds are ever needed. */
    MOST_ROUNDS = 32,
    READ_LIMIT_OF_UNKNOWN_SIZE = 1000,
};

/* Other cycles may have run since the last step. */
static bool prepare_zones(cdns_cycle *cycle)
{
    uint64_t now = cycle->planned_at = cdns_now();
    cycle->events_seen = cycle->sync->background_events;
    CDNS_EACH (cdns_zone_state, zone, &cycle->zones.all) {
        cdns_zone_cache *cache = zone->cache;
        if (!cache)
            continue;
        zone->recent_removals =
            cdns_window_advance(&cache->window, cycle->sync->config.delete_window_ms, now);
        zone->others_removals = cache->planned_removals - zone->own_removals;
        zone->uncounted_names = cache->uncounted_names;
        bool sized = cache->zone->record_count || cache->size_hint || cache->snapshot.complete;
        zone->read_limit = sized ? cdns_zone_cache_pages(cache) : READ_LIMIT_OF_UNKNOWN_SIZE;
        if (cycle->request.source && !cdns_snapshot_index_sources(&cache->snapshot))
            return false;
    }
    return true;
}

clouddns_status cdns_fetch_and_run(cdns_cycle *cycle, cdns_pure_step *step, void *argument,
                                   clouddns_error **err)
{
    for (unsigned round = 0; round < MOST_ROUNDS; round++) {
        cdns_missing missing = {0};
        clouddns_status status =
            prepare_zones(cycle) ? step(cycle, argument, &missing, err) : cdns_no_memory(err);
        bool done = missing.count == 0;
        status = status ? status : cdns_missing_check(&missing, err);
        status = status ? status : cdns_read_missing(cycle, &missing, err);
        status = status ? status : cdns_resolve_references(cycle, &missing.references, err);
        status = status ? status : cdns_fetch_adjustments(cycle, &missing, err);
        cdns_missing_free(&missing);
        if (status || done)
            return status;
    }
    return cdns_fail(err, CLOUDDNS_ERR_RETRY, "the zones kept changing while they were read");
}

typedef struct {
    cdns_zone_request request;
    cdns_list *matches;
} zone_step;

static clouddns_status plan_zones(cdns_cycle *cycle, void *argument, cdns_missing *missing,
                                  clouddns_error **err)
{
    zone_step *step = argument;
    return cdns_plan_zones(&step->request, &cycle->zones, cycle->plan, step->matches, missing, err);
}

clouddns_status cdns_cycle_plan_zones(cdns_cycle *cycle, const char *terraform_comment,
                                      cdns_list *matches, clouddns_error **err)
{
    const cdns_plan_request *request = &cycle->request;
    CDNS_TRY(cdns_scope_validate(request->config, request->endpoints, request->source, err));
    zone_step step = {{request->config, request->endpoints, &cycle->providers,
                       &cycle->sync->out_of_scope.list, terraform_comment},
                      matches};
    return cdns_fetch_and_run(cycle, plan_zones, &step, err);
}

static clouddns_status plan_names(cdns_cycle *cycle, void *argument, cdns_missing *missing,
                                  clouddns_error **err)
{
    const cdns_plan_request *request = argument;
    cdns_plan_mark start = cdns_plan_mark_now(cycle->plan);
    CDNS_TRY(cdns_plan_names(request, cycle->plan, missing, err));
    if (missing->count)
        return CLOUDDNS_OK;
    cdns_find_unconfirmed(cycle, request->zones, start.problems, missing);
    if (missing->count)
        cdns_plan_rewind(cycle->plan, start);
    /* Other registries' markers are not counted in a snapshot. */
    for (size_t i = 0;
         request->config->registry != CDNS_REGISTRY_CLOUDDNS && i < request->zones->all.count;
         i++) {
        const cdns_zone_state *zone = request->zones->all.items[i];
        if (zone->cache)
            zone->cache->in_use |= cycle->plan->removal_counts[zone->position].owned > 0;
    }
    return CLOUDDNS_OK;
}

clouddns_status cdns_cycle_plan_names(cdns_cycle *cycle, const cdns_plan_request *request,
                                      clouddns_error **err)
{
    return cdns_fetch_and_run(cycle, plan_names, (void *)request, err);
}

/* While one zone is read, another cycle may drop the snapshot of another. */
static clouddns_status ask_for_all_records(cdns_cycle *cycle, void *argument, cdns_missing *missing,
                                           clouddns_error **err)
{
    (void)err;
    bool *first = argument;
    CDNS_EACH (const cdns_zone_state, zone, &cycle->zones.all)
        if (zone->cache && cdns_zone_is_usable(zone) && (*first || !zone->snapshot->complete))
            cdns_missing_add_all_records(missing, zone);
    *first = false;
    return CLOUDDNS_OK;
}

clouddns_status cdns_cycle_read_zones(cdns_cycle *cycle, clouddns_error **err)
{
    return cdns_fetch_and_run(cycle, ask_for_all_records, &(bool){true}, err);
}
