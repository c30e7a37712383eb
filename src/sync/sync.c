#include "sync/sync.h"

#include <stdlib.h>

#include "plan/preconditions.h"
#include "sync/apply.h"
#include "sync/fetch.h"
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
    CDNS_EACH (cdns_zone_cache, zone, &sync->zones)
        cdns_zone_cache_free(zone);
    cdns_list_free(&sync->zones);
    cdns_contributions_clear(&sync->contributions);
    cdns_zones_clear(&sync->out_of_scope);
    free_providers(&sync->opened);
    free_providers(&sync->providers);
    cdns_config_clear(&sync->config);
    cdns_lock_destroy(&sync->lock);
    free(sync);
}

static clouddns_status remember_contributions(const cdns_cycle *cycle, clouddns_error **err)
{
    cdns_contributions *store = &cycle->sync->contributions;
    if (cycle->request.source) {
        char tag[CDNS_TAG_SIZE];
        cdns_source_tag(cycle->request.source, tag);
        cdns_contributions_forget(store, tag);
    } else {
        cdns_contributions_clear(store);
    }
    CDNS_EACH (const cdns_contribution, contribution, &cycle->plan->contributions) {
        if (!cdns_contributions_add(store, contribution)) {
            /* A source that is remembered in part would lose its other values. */
            cdns_contributions_forget(store, contribution->source_tag);
            return cdns_no_memory(err);
        }
    }
    return CLOUDDNS_OK;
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

static clouddns_status apply(cdns_cycle *cycle, cdns_plan_mark before_names, clouddns_error **err)
{
    bool created;
    CDNS_TRY(cdns_apply_zone_changes(cycle, &created, err));
    if (created) {
        cdns_plan_rewind_names(cycle->plan, before_names);
        CDNS_TRY(cdns_cycle_plan_names(cycle, &cycle->request, err));
    }
    CDNS_TRY(remember_contributions(cycle, err));
    CDNS_TRY(cdns_apply_name_changes(cycle, true, err));
    cycle->sync->has_synced = true;
    return CLOUDDNS_OK;
}

static clouddns_status plan_and_apply(cdns_cycle *cycle, clouddns_error **err)
{
    CDNS_TRY(cdns_cycle_plan_zones(cycle, NULL, NULL, err));
    cdns_plan_mark before_names = cdns_plan_mark_now(cycle->plan);
    CDNS_TRY(cdns_cycle_plan_names(cycle, &cycle->request, err));
    if (!cycle->request.writing)
        return cdns_fetch_and_run(cycle, find_preconditions, NULL, err);
    clouddns_status status = apply(cycle, before_names, err);
    cdns_plan_skip_unsent(cycle->plan);
    return status;
}

static clouddns_status run_cycle(clouddns_sync *sync, const clouddns_context *context,
                                 const char *source, const clouddns_endpoints *endpoints,
                                 const cdns_table *changed_names, bool writing, clouddns_plan **out,
                                 clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = NULL;
    /* NULL must never pass for "nothing is wanted" in a whole sync. */
    if (!source && !endpoints)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "a sync needs endpoints, or the source that is gone");
    cdns_cycle cycle;
    clouddns_status status =
        cdns_cycle_begin(&cycle, sync, context, endpoints, CDNS_REFRESH_IF_DUE, err);
    cycle.request.source = source;
    cycle.request.changed_names = changed_names;
    cycle.request.writing = writing;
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

clouddns_status cdns_sync_apply_names(clouddns_sync *sync, const clouddns_context *context,
                                      const clouddns_endpoints *endpoints, const cdns_table *names,
                                      clouddns_plan **out, clouddns_error **err)
{
    return run_cycle(sync, context, NULL, endpoints, names, true, out, err);
}

clouddns_status clouddns_sync_refresh(clouddns_sync *sync, clouddns_context *context,
                                      clouddns_error **err)
{
    cdns_cycle cycle;
    clouddns_status status = cdns_cycle_begin(&cycle, sync, context, NULL, CDNS_REFRESH_NOW, err);
    return cdns_cycle_end(&cycle, status, NULL);
}
