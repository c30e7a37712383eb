/* The frame of one cycle. */
#include "base/text.h"
#include "sync/sync.h"

enum {
    /* Each round of reading answers all that the planner asked, so few are ever needed. */
    MOST_READING_ROUNDS = 32,
    MISSES_IN_UNKNOWN_ZONE = 1000,
};

bool cdns_ends_cycle(clouddns_status status)
{
    return cdns_status_is_fatal(status) || status == CLOUDDNS_ERR_CREDENTIALS;
}

void cdns_cycle_fail_zone(cdns_cycle *cycle, cdns_tracked *zone, const char *action,
                          const char *cause)
{
    if (zone->site.failure)
        return;
    const char *kept = cdns_arena_strdup(&cycle->arena, cause);
    const clouddns_zone *facts = zone->site.zone;
    bool plain = cdns_equal(facts->id, facts->name);
    zone->site.failure = kept ? kept : cdns_flaw_no_memory;
    cdns_problems_add(&cycle->run.plan->problems, CLOUDDNS_SEVERITY_ERROR, "zone-failed",
                      facts->name, NULL, "cannot %s the zone %s%s%s%s: %s", action, facts->name,
                      plain ? "" : " (", plain ? "" : facts->id, plain ? "" : ")", cause);
}

static clouddns_status refresh(cdns_cycle *cycle, bool forced, clouddns_error **err)
{
    clouddns_sync *sync = cycle->sync;
    uint64_t now = cdns_now();
    uint64_t elapsed = now - sync->refreshed_at;
    bool timed = forced || elapsed >= sync->rules.interval_ms || !sync->refreshed_at;
    bool has_local = false;
    CDNS_EACH (const clouddns_provider, provider, &sync->providers)
        has_local |= provider->capabilities.local;
    if (!timed && !has_local && sync->zones_known)
        return CLOUDDNS_OK;
    CDNS_TRY(cdns_zones_refresh(cycle, !timed && sync->zones_known, err));
    CDNS_EACH (cdns_tracked, zone, &sync->sites.all) {
        bool local = zone->site.capabilities.local;
        if (zone->site.snapshot.markers_read && (timed || local))
            CDNS_TRY(cdns_change_log_follow(cycle, zone, err));
        if (zone->site.snapshot.markers_read && timed && !local && !zone->site.failure)
            CDNS_TRY(cdns_audit_zone(
                cycle, zone, elapsed > sync->rules.interval_ms ? elapsed : sync->rules.interval_ms,
                err));
    }
    if (timed)
        sync->refreshed_at = now;
    return CLOUDDNS_OK;
}

static clouddns_status begin(cdns_cycle *cycle, clouddns_sync *sync,
                             const clouddns_context *context, const clouddns_endpoints *endpoints,
                             bool forced, clouddns_error **err)
{
    static const clouddns_endpoints none = {0};
    *cycle = (cdns_cycle){.context = context};
    CDNS_REQUIRE(sync, err);
    CDNS_TRY(cdns_turn_take(&sync->turn, context, err));
    cycle->sync = sync;
    cycle->run = (cdns_planning){&sync->rules, &sync->sites, endpoints ? endpoints : &none,
                                 .lookups = &cycle->lookups,
                                 .plan = cdns_plan_new(sync->rules.owner, endpoints)};
    if (!cycle->run.plan)
        return cdns_no_memory(err);
    bool has_zones = false;
    CDNS_EACH (const clouddns_provider, provider, &sync->providers)
        has_zones |= provider->dns.list_zones != NULL;
    if (!has_zones)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "the provider %s holds no zones; add one that does, such as route53, "
                         "google or zonefile",
                         clouddns_provider_name(sync->providers.items[0]));
    return refresh(cycle, forced, err);
}

clouddns_status cdns_cycle_begin(cdns_cycle *cycle, clouddns_sync *sync,
                                 const clouddns_context *context,
                                 const clouddns_endpoints *endpoints, clouddns_error **err)
{
    return begin(cycle, sync, context, endpoints, false, err);
}

clouddns_status cdns_cycle_begin_afresh(cdns_cycle *cycle, clouddns_sync *sync,
                                        const clouddns_context *context,
                                        const clouddns_endpoints *endpoints, clouddns_error **err)
{
    return begin(cycle, sync, context, endpoints, true, err);
}

clouddns_status clouddns_sync_refresh(clouddns_sync *sync, clouddns_context *context,
                                      clouddns_error **err)
{
    cdns_cycle cycle;
    return cdns_cycle_end(&cycle, begin(&cycle, sync, context, NULL, true, err), NULL);
}

/* A misspelt zone must not pass in silence, nor let its names land in a parent. */
static clouddns_status check_selector(cdns_cycle *cycle, const char *selector, clouddns_error **err)
{
    clouddns_sync *sync = cycle->sync;
    CDNS_EACH (const cdns_site, site, &sync->sites.all)
        if (cdns_zone_selector_matches(selector, site->zone))
            return CLOUDDNS_OK;
    const char *nearest = NULL;
    size_t least = SIZE_MAX;
    CDNS_EACH (const clouddns_zone, zone, &sync->out_of_scope.list) {
        const char *spelling = strchr(selector, '.') ? zone->name : zone->id;
        size_t distance =
            cdns_zone_selector_matches(selector, zone) ? 0 : cdns_edit_distance(selector, spelling);
        nearest = distance < least ? spelling : nearest;
        least = distance < least ? distance : least;
    }
    if (least == 0)
        cdns_problems_add(&cycle->run.plan->problems, CLOUDDNS_SEVERITY_ERROR, "no-zone", selector,
                          NULL, "--zone %s is left out again by --zone-type or --zone-tag",
                          selector);
    else
        cdns_problems_add(&cycle->run.plan->problems, CLOUDDNS_SEVERITY_ERROR, "no-zone", selector,
                          NULL, "--zone %s matches no zone%s%s", selector,
                          nearest ? "; the nearest is " : "", nearest ? nearest : "");
    char name[CDNS_NAME_SIZE];
    if (!strchr(selector, '.') || cdns_name_from_user(selector, name))
        return CLOUDDNS_OK;
    cdns_tracked *stand_in =
        cdns_track_temporary(sync, sync->providers.items[0], &(clouddns_zone){"", name});
    if (!stand_in)
        return cdns_no_memory(err);
    stand_in->site.failure = "it does not exist";
    return CLOUDDNS_OK;
}

clouddns_status cdns_cycle_settle_zones(cdns_cycle *cycle, clouddns_error **err)
{
    clouddns_sync *sync = cycle->sync;
    size_t listed = sync->sites.all.count;
    CDNS_TRY(cdns_planning_check(&cycle->run, err));
    cycle->reshaped = true;
    CDNS_TRY(cdns_settle_declared_zones(cycle, err));
    CDNS_EACH (const char, selector, &sync->rules.zones)
        CDNS_TRY(check_selector(cycle, selector, err));
    cycle->reshaped = cycle->run.endpoints->zones.count || sync->sites.all.count != listed;
    return !cycle->reshaped || cdns_sites_index(&sync->sites, &sync->rules) ? CLOUDDNS_OK
                                                                            : cdns_no_memory(err);
}

clouddns_status cdns_cycle_plan(cdns_cycle *cycle, clouddns_error **err)
{
    for (unsigned round = 0; round < MOST_READING_ROUNDS; round++) {
        uint64_t now = cdns_now();
        CDNS_EACH (cdns_tracked, zone, &cycle->sync->sites.all) {
            bool sized =
                zone->site.zone->record_count || zone->size_hint || zone->site.snapshot.complete;
            zone->site.miss_limit = sized ? cdns_tracked_pages(zone) : MISSES_IN_UNKNOWN_ZONE;
            /* Later rounds of an apply must not count its own removals a second time. */
            if (!cycle->run.only)
                zone->site.recent_removals =
                    cdns_removals_recent(&zone->removed, cycle->sync->rules.delete_window_ms, now);
        }
        CDNS_TRY(cdns_planning_run(&cycle->run, err));
        if (!cycle->run.lacking)
            return CLOUDDNS_OK;
        CDNS_TRY(cdns_read_misses(cycle, err));
        CDNS_TRY(cdns_resolve_references(cycle, err));
    }
    return cdns_fail(err, CLOUDDNS_ERR_RETRY, "the zones kept changing while they were read");
}

static void end_for_zone(cdns_tracked *zone, bool ran_out)
{
    cdns_site *site = &zone->site;
    CDNS_EACH (cdns_node, node, &zone->fresh)
        node->fresh = false;
    cdns_site_clear_misses(site);
    cdns_list_free(&zone->fresh);
    site->declared = false;
    site->failure = NULL;
    site->held_removals = 0;
    if (ran_out || !cdns_snapshot_tidy(&site->snapshot))
        cdns_tracked_forget(zone);
}

clouddns_status cdns_cycle_end(cdns_cycle *cycle, clouddns_status status, clouddns_plan **out)
{
    clouddns_sync *sync = cycle->sync;
    clouddns_plan *plan = cycle->run.plan;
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
    CDNS_EACH (cdns_tracked, zone, &sync->sites.all)
        end_for_zone(zone, status == CLOUDDNS_ERR_NO_MEMORY);
    if ((cycle->reshaped && !cdns_untrack_gone(sync)) || status == CLOUDDNS_ERR_NO_MEMORY)
        sync->zones_known = false;
    clouddns_lookup *lookup;
    for (size_t at = 0; (lookup = cdns_table_next(&cycle->lookups, &at));)
        clouddns_lookup_free(lookup);
    cdns_table_free(&cycle->lookups);
    cdns_planning_clear(&cycle->run);
    cdns_arena_free(&cycle->arena);
    cdns_turn_release(&sync->turn);
    return status;
}
