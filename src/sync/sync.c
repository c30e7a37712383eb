/* The sync object, and its calls that plan and apply. */
#include "sync/sync.h"

#include <stdlib.h>

#include "plan/basis.h"

clouddns_status clouddns_sync_new(clouddns_provider *provider, const char *owner,
                                  const char *const *settings, clouddns_sync **out,
                                  clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = NULL;
    CDNS_REQUIRE(provider, err);
    clouddns_sync *sync = calloc(1, sizeof *sync);
    if (!sync || cdns_turn_init(&sync->turn, err)) {
        free(sync);
        return cdns_no_memory(err);
    }
    clouddns_status status = cdns_rules_parse(&sync->rules, owner, settings, err);
    sync->recorded_settings = cdns_recorded_settings(&sync->rules.arena, settings);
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
    CDNS_TRY(cdns_turn_take(&sync->turn, context, err));
    clouddns_status status = CLOUDDNS_OK;
    if (!cdns_list_has(&sync->providers, provider)) {
        status = cdns_list_add(&sync->providers, provider, err);
        if (!status)
            cdns_provider_retain(provider);
        sync->zones_known = false;
    }
    cdns_turn_release(&sync->turn);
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
    CDNS_EACH (cdns_tracked, zone, &sync->sites.all)
        cdns_tracked_free(zone);
    cdns_sites_clear(&sync->sites);
    cdns_zones_clear(&sync->out_of_scope);
    free_providers(&sync->opened);
    free_providers(&sync->providers);
    cdns_rules_clear(&sync->rules);
    cdns_turn_destroy(&sync->turn);
    free(sync);
}

static clouddns_status run_cycle(clouddns_sync *sync, const clouddns_context *context,
                                 const char *source, const clouddns_endpoints *endpoints,
                                 const cdns_table *scope, bool writing, clouddns_plan **out,
                                 clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = NULL;
    /* NULL must never pass for "nothing is wanted" in a whole sync. */
    if (!source && !endpoints)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "a sync needs endpoints, or the source that is gone");
    cdns_cycle cycle;
    clouddns_status status = cdns_cycle_begin(&cycle, sync, context, endpoints, err);
    cycle.run.source = source;
    cycle.run.scope = scope;
    cycle.run.writing = writing;
    if (!status)
        status = cdns_cycle_settle_zones(&cycle, err);
    if (!status)
        status = cdns_cycle_plan(&cycle, err);
    if (!status && writing)
        status = cdns_apply_units(&cycle, true, err);
    if (!status && !writing)
        status = cdns_plan_note_basis(&cycle.run, sync->recorded_settings, err);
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
