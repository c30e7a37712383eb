#include "sync/sync.h"

#include <stdlib.h>

#include "plan/preconditions.h"
#include "sync/apply.h"
#include "sync/backlog.h"
#include "sync/fetch.h"
#include "sync/lookups.h"
#include "sync/workers.h"
#include "sync/zone_list.h"
#include "sync/zone_writer.h"

clouddns_status clouddns_sync_new(clouddns_provider *provider, const char *owner,
                                  const char *const *settings, clouddns_sync **out,
                                  clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = NULL;
    CDNS_REQUIRE(provider, err);
    clouddns_sync *sync = calloc(1, sizeof *sync);
    if (!sync || cdns_lock_init(&sync->lock, err)) {
        free(sync);
        return cdns_no_memory(err);
    }
    clouddns_status status = cdns_config_parse(&sync->config, owner, settings, err);
    sync->recorded_settings = cdns_recorded_settings(&sync->config.arena, settings);
    if (!status && !sync->recorded_settings)
        status = cdns_no_memory(err);
    if (!status)
        status = cdns_workers_new(sync, err);
    if (!status)
        status = clouddns_sync_add_provider(sync, NULL, provider, err);
    if (status)
        clouddns_sync_free(sync);
    else
        *out = sync;
    return status;
}

clouddns_status clouddns_sync_add_provider(clouddns_sync *sync, clouddns_context *context,
                                           clouddns_provider *provider, clouddns_error **err)
{
    CDNS_REQUIRE(sync, err);
    CDNS_REQUIRE(provider, err);
    CDNS_TRY(cdns_lock_acquire(&sync->lock, context, err));
    clouddns_status status = CLOUDDNS_OK;
    if (!cdns_list_has(&sync->providers, provider)) {
        status = cdns_list_add(&sync->providers, provider, err);
        if (!status)
            cdns_provider_retain(provider);
        sync->zones_known = false;
    }
    cdns_lock_release(&sync->lock);
    return status;
}

static void free_providers(cdns_list *providers)
{
    CDNS_EACH (clouddns_provider, provider, providers)
        clouddns_provider_free(provider);
    cdns_list_free(providers);
}

void clouddns_sync_free(clouddns_sync *sync)
{
    if (!sync)
        return;
    cdns_workers_free(sync);
    cdns_backlog_free(sync);
    cdns_zone_list_free(sync);
    cdns_free_lookups(sync);
    cdns_list_free(&sync->cycles);
    cdns_contributions_clear(&sync->contributions, NULL);
    free_providers(&sync->opened);
    free_providers(&sync->providers);
    cdns_config_clear(&sync->config);
    cdns_lock_destroy(&sync->lock);
    free(sync);
}

static clouddns_status find_preconditions(cdns_cycle *cycle, void *unused, cdns_missing *missing,
                                          clouddns_error **err)
{
    (void)unused;
    CDNS_TRY(cdns_plan_add_found_names(cycle->plan, &cycle->zones, missing, err));
    return missing->count ? CLOUDDNS_OK
                          : cdns_plan_add_preconditions(cycle->plan, &cycle->zones,
                                                        cycle->sync->recorded_settings, err);
}

/* The names are planned first, so that a plan which fails creates no zone. */
static clouddns_status change_zones(cdns_cycle *cycle, clouddns_error **err)
{
    cdns_plan_mark before_names = cdns_plan_mark_now(cycle->plan);
    bool created;
    CDNS_TRY(cdns_cycle_plan_names(cycle, &cycle->request, err));
    CDNS_TRY(cdns_apply_zone_changes(cycle, &created, err));
    cdns_plan_rewind_names(cycle->plan, before_names);
    return CLOUDDNS_OK;
}

static clouddns_status plan_and_apply(cdns_cycle *cycle, clouddns_error **err)
{
    CDNS_TRY(cdns_cycle_plan_zones(cycle, NULL, NULL, err));
    if (!cycle->request.writing) {
        CDNS_TRY(cdns_cycle_plan_names(cycle, &cycle->request, err));
        return cdns_fetch_and_run(cycle, find_preconditions, NULL, err);
    }
    clouddns_status status =
        cycle->plan->zone_changes.count ? change_zones(cycle, err) : CLOUDDNS_OK;
    cycle->declares_zones = false;
    status = status ? status : cdns_plan_and_apply_names(cycle, err);
    cdns_plan_skip_unsent(cycle->plan);
    return status;
}

static clouddns_status run_cycle(clouddns_sync *sync, const clouddns_context *context,
                                 const char *source, const clouddns_endpoints *endpoints,
                                 const cdns_loop_options *loop, bool writing, clouddns_plan **out,
                                 clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = NULL;
    /* NULL must never pass for "nothing is wanted" in a whole sync. */
    if (!source && !endpoints)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "a sync needs endpoints, or the source that is gone");
    cdns_cycle cycle = {.context = context,
                        .kind = !writing ? CDNS_CYCLE_READS
                                : source ? CDNS_CYCLE_ONE_SOURCE
                                         : CDNS_CYCLE_WHOLE,
                        .request = {.endpoints = endpoints,
                                    .source = source,
                                    .changed_names = loop ? loop->changed_names : NULL,
                                    .removed_tag = loop ? loop->removed_tag : NULL,
                                    .writing = writing},
                        .loop = loop && loop->input_changed ? loop : NULL};
    clouddns_status status = cdns_cycle_start(&cycle, sync, CDNS_REFRESH_IF_DUE, err);
    if (!status)
        status = plan_and_apply(&cycle, err);
    return cdns_cycle_end(&cycle, status, out);
}

clouddns_status clouddns_sync_plan(clouddns_sync *sync, clouddns_context *context,
                                   const clouddns_endpoints *endpoints, clouddns_plan **out,
                                   clouddns_error **err)
{
    return run_cycle(sync, context, NULL, endpoints, NULL, false, out, err);
}

clouddns_status clouddns_sync_apply(clouddns_sync *sync, clouddns_context *context,
                                    const clouddns_endpoints *endpoints, clouddns_plan **out,
                                    clouddns_error **err)
{
    return run_cycle(sync, context, NULL, endpoints, NULL, true, out, err);
}

clouddns_status clouddns_sync_plan_source(clouddns_sync *sync, clouddns_context *context,
                                          const char *source, const clouddns_endpoints *endpoints,
                                          clouddns_plan **out, clouddns_error **err)
{
    return run_cycle(sync, context, source ? source : "", endpoints, NULL, false, out, err);
}

clouddns_status clouddns_sync_apply_source(clouddns_sync *sync, clouddns_context *context,
                                           const char *source, const clouddns_endpoints *endpoints,
                                           clouddns_plan **out, clouddns_error **err)
{
    return run_cycle(sync, context, source ? source : "", endpoints, NULL, true, out, err);
}

clouddns_status cdns_sync_apply_in_loop(clouddns_sync *sync, const clouddns_context *context,
                                        const clouddns_endpoints *endpoints,
                                        const cdns_loop_options *options, clouddns_plan **out,
                                        clouddns_error **err)
{
    return run_cycle(sync, context, NULL, endpoints, options, true, out, err);
}

clouddns_status cdns_sync_refresh_in_loop(clouddns_sync *sync, const clouddns_context *context,
                                          const cdns_loop_options *options, clouddns_error **err)
{
    cdns_cycle cycle = {.context = context, .loop = options->input_changed ? options : NULL};
    return cdns_cycle_end(&cycle, cdns_cycle_start(&cycle, sync, CDNS_REFRESH_NOW, err), NULL);
}

clouddns_status clouddns_sync_refresh(clouddns_sync *sync, clouddns_context *context,
                                      clouddns_error **err)
{
    cdns_cycle cycle = {.context = context};
    clouddns_status status = cdns_cycle_start(&cycle, sync, CDNS_REFRESH_NOW, err);
    return cdns_cycle_end(&cycle, status ? status : cdns_listing_error(sync, err), NULL);
}
