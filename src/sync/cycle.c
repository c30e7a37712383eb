#include "sync/cycle.h"

#include "base/text.h"
#include "model/lookup.h"
#include "sync/audit.h"
#include "sync/change_log.h"
#include "sync/holds.h"
#include "sync/zone_list.h"

void cdns_cycle_fail_zone(cdns_cycle *cycle, cdns_zone_state *zone, const char *action,
                          clouddns_status status, const char *cause)
{
    if (zone->failure)
        return;
    const char *kept = cdns_arena_strdup(&cycle->arena, cause);
    const char *id = zone->zone->id;
    bool plain = cdns_equal(id, zone->name);
    zone->failure = kept ? kept : cdns_out_of_memory;
    cdns_problems_add(&cycle->plan->problems, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_ZONE_FAILED,
                      zone->name, NULL, "cannot %s the zone %s%s%s%s: %s", action, zone->name,
                      plain ? "" : " (", plain ? "" : id, plain ? "" : ")", cause);
    cdns_problems_set_cause(&cycle->plan->problems, status);
}

static clouddns_status describe_providers(cdns_cycle *cycle, clouddns_error **err)
{
    bool has_zones = false;
    CDNS_EACH (clouddns_provider, provider, &cycle->sync->providers) {
        cdns_provider_info info = {provider->name, &provider->capabilities,
                                   provider->dns.create_zone != NULL,
                                   provider->dns.attach_network != NULL, provider};
        CDNS_TRY(cdns_list_add(&cycle->providers,
                               cdns_arena_copy(&cycle->arena, &info, sizeof info), err));
        has_zones |= provider->dns.list_zones != NULL;
    }
    if (has_zones)
        return CLOUDDNS_OK;
    return cdns_fail(
        err, CLOUDDNS_ERR_INVALID,
        "the provider %s holds no zones; add one that does, such as route53, google or zonefile",
        clouddns_provider_name(cycle->sync->providers.items[0]));
}

static clouddns_status index_zones(cdns_cycle *cycle, clouddns_error **err)
{
    const cdns_config *config = &cycle->sync->config;
    uint64_t now = cdns_now();
    CDNS_EACH (cdns_zone_cache, cache, &cycle->sync->zones) {
        const cdns_provider_info *provider = NULL;
        CDNS_EACH (const cdns_provider_info, info, &cycle->providers)
            provider = info->provider == cache->provider ? info : provider;
        cdns_zone_state *zone =
            cdns_zone_index_add(&cycle->zones, cache->zone, provider, &cache->snapshot);
        if (!zone)
            return cdns_no_memory(err);
        zone->cache = cache;
        zone->has_details = cache->has_details || !cache->provider->dns.get_zone;
        zone->recent_removals = cdns_window_advance(&cache->window, config->delete_window_ms, now);
        zone->young_names = &cache->window.young_names;
    }
    return cdns_zone_index_build(&cycle->zones, config) ? CLOUDDNS_OK : cdns_no_memory(err);
}

static clouddns_status look_for_changes(cdns_cycle *cycle, cdns_refresh refresh,
                                        clouddns_error **err)
{
    clouddns_sync *sync = cycle->sync;
    uint64_t now = cdns_now();
    uint64_t elapsed = now - sync->refreshed_at;
    uint64_t interval = sync->config.interval_ms;
    bool due = refresh == CDNS_REFRESH_NOW || elapsed >= interval || !sync->refreshed_at;
    bool has_local = false;
    CDNS_EACH (const clouddns_provider, provider, &sync->providers)
        has_local |= provider->capabilities.local;
    if (due || has_local || !sync->zones_known)
        CDNS_TRY(cdns_zone_list_refresh(sync, cycle->context, !due && sync->zones_known, err));
    CDNS_TRY(index_zones(cycle, err));
    CDNS_EACH (cdns_zone_state, zone, &cycle->zones.all) {
        bool local = cdns_zone_capabilities(zone)->local;
        if (zone->cache->has_hold && (due || local))
            CDNS_TRY(cdns_refresh_hold(cycle, zone, err));
        if (zone->snapshot->markers_read && (due || local))
            CDNS_TRY(cdns_change_log_follow(cycle, zone, err));
        if (zone->snapshot->markers_read && due && !local && !zone->failure)
            CDNS_TRY(
                cdns_audit_zone(cycle, zone->cache, elapsed > interval ? elapsed : interval, err));
    }
    if (due)
        sync->refreshed_at = now;
    return CLOUDDNS_OK;
}

clouddns_status cdns_cycle_begin(cdns_cycle *cycle, clouddns_sync *sync,
                                 const clouddns_context *context,
                                 const clouddns_endpoints *endpoints, cdns_refresh refresh,
                                 clouddns_error **err)
{
    static const clouddns_endpoints none = {0};
    *cycle = (cdns_cycle){.context = context};
    CDNS_REQUIRE(sync, err);
    CDNS_TRY(cdns_lock_acquire(&sync->lock, context, err));
    cycle->sync = sync;
    cycle->request =
        (cdns_plan_request){&sync->config,
                            &cycle->zones,
                            endpoints ? endpoints : &none,
                            .lookups = &cycle->lookups,
                            .contributions = &sync->contributions,
                            .allows_mass_delete = cdns_context_allows_mass_delete(context)};
    cycle->plan = cdns_plan_new(sync->config.owner, endpoints);
    if (!cycle->plan)
        return cdns_no_memory(err);
    CDNS_TRY(describe_providers(cycle, err));
    return look_for_changes(cycle, refresh, err);
}

clouddns_status cdns_cycle_end(cdns_cycle *cycle, clouddns_status status, clouddns_plan **out)
{
    clouddns_sync *sync = cycle->sync;
    clouddns_plan *plan = cycle->plan;
    if (out)
        *out = NULL;
    if (!sync)
        return status;
    if (out && plan && (!status || cycle->wrote) && !cdns_plan_check(plan, NULL)) {
        cdns_plan_sort(plan);
        *out = plan;
    } else {
        clouddns_plan_free(plan);
    }
    CDNS_EACH (cdns_zone_cache, cache, &sync->zones)
        if (status == CLOUDDNS_ERR_NO_MEMORY || !cdns_snapshot_compact(&cache->snapshot))
            cdns_zone_cache_forget(cache);
    sync->zones_known &= status != CLOUDDNS_ERR_NO_MEMORY;
    clouddns_lookup *lookup;
    for (size_t at = 0; (lookup = cdns_table_next(&cycle->lookups, &at));)
        clouddns_lookup_free(lookup);
    cdns_table_free(&cycle->lookups);
    cdns_zone_index_free(&cycle->zones);
    cdns_list_free(&cycle->providers);
    cdns_arena_free(&cycle->arena);
    cdns_lock_release(&sync->lock);
    return status;
}
