#include "sync/fetch.h"

#include "plan/zone_changes.h"
#include "safety/scope.h"
#include "sync/lookups.h"
#include "sync/reader.h"

enum {
    /* Each round answers all that the step asked for, so few rounds are ever needed. */
    MOST_ROUNDS = 32,
    READ_LIMIT_OF_UNKNOWN_SIZE = 1000,
};

static bool prepare_zones(cdns_cycle *cycle)
{
    CDNS_EACH (cdns_zone_state, zone, &cycle->zones.all) {
        cdns_zone_cache *cache = zone->cache;
        if (!cache)
            continue;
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

static clouddns_status plan_names(cdns_cycle *cycle, void *request, cdns_missing *missing,
                                  clouddns_error **err)
{
    return cdns_plan_names(request, cycle->plan, missing, err);
}

clouddns_status cdns_cycle_plan_names(cdns_cycle *cycle, const cdns_plan_request *request,
                                      clouddns_error **err)
{
    return cdns_fetch_and_run(cycle, plan_names, (void *)request, err);
}

clouddns_status cdns_cycle_read_zones(cdns_cycle *cycle, clouddns_error **err)
{
    cdns_missing missing = {0};
    CDNS_EACH (const cdns_zone_state, zone, &cycle->zones.all)
        cdns_missing_add_all_records(&missing, zone);
    clouddns_status status = cdns_read_missing(cycle, &missing, err);
    cdns_missing_free(&missing);
    return status;
}
