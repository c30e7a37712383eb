#include "sync/refresh.h"

#include "sync/audit.h"
#include "sync/change_log.h"
#include "sync/holds.h"
#include "sync/lookups.h"
#include "sync/workers.h"
#include "sync/zone_list.h"
#include "sync/zone_lock.h"

static clouddns_status index_zones(cdns_cycle *cycle, clouddns_error **err)
{
    clouddns_sync *sync = cycle->sync;
    CDNS_EACH (clouddns_provider, provider, &sync->providers) {
        cdns_provider_info info = {provider->name, &provider->capabilities,
                                   provider->dns.create_zone != NULL,
                                   provider->dns.attach_network != NULL, provider};
        CDNS_TRY(cdns_list_add(&cycle->providers,
                               cdns_arena_copy(&cycle->arena, &info, sizeof info), err));
    }
    CDNS_EACH (cdns_zone_cache, cache, &sync->zones) {
        const cdns_provider_info *provider = NULL;
        CDNS_EACH (const cdns_provider_info, info, &cycle->providers)
            provider = info->provider == cache->provider ? info : provider;
        cdns_zone_state *zone =
            cdns_zone_index_add(&cycle->zones, cache->zone, provider, &cache->snapshot);
        if (!zone)
            return cdns_no_memory(err);
        zone->cache = cache;
        zone->has_details = cache->has_details || !cache->provider->dns.get_zone;
        zone->young_names = &cache->window.young_names;
    }
    cycle->zones.suggestions = &sync->suggestions;
    return cdns_zone_index_build(&cycle->zones, &sync->config) ? CLOUDDNS_OK : cdns_no_memory(err);
}

/* All that an interval brings which takes no request. */
static bool begin_interval(cdns_cycle *cycle, uint64_t elapsed_ms)
{
    clouddns_sync *sync = cycle->sync;
    CDNS_EACH (cdns_zone_cache, zone, &sync->zones) {
        cdns_recent_names_advance(&zone->recent, &zone->snapshot);
        cdns_rejected_names_sweep(&zone->rejected, cdns_sync_clock(sync));
        cdns_rejected_names_sweep(&zone->stale, cdns_sync_clock(sync));
    }
    cdns_zone_suggestions_sweep(&sync->suggestions);
    cdns_audit_schedule(sync, elapsed_ms);
    return cdns_expire_lookups(sync);
}

/* The snapshot of a local zone, and any snapshot for a call with `fresh`, must be up to date. */
static bool must_be_current(const cdns_cycle *cycle, const cdns_zone_cache *zone)
{
    return zone->provider->capabilities.local || cdns_context_reads_afresh(cycle->context);
}

static bool follows_log(const cdns_cycle *cycle, const cdns_zone_cache *zone)
{
    return must_be_current(cycle, zone) || (zone->log.position && cdns_zone_cache_is_in_use(zone));
}

/* Leaves *locked false if the zone is silent and can do without. */
static clouddns_status lock_zone(cdns_cycle *cycle, cdns_zone_cache *zone, bool *locked,
                                 clouddns_error **err)
{
    clouddns_status status = CLOUDDNS_OK;
    zone->lock.readers++;
    while (!status && !(*locked = cdns_zone_try_lock(zone, false)) &&
           (must_be_current(cycle, zone) || !cdns_zone_is_silent(zone)))
        status = cdns_cycle_wait(cycle, err);
    zone->lock.readers--;
    return status;
}

/* The audit gives the zone up after any page at which a write or a read is waiting. */
static clouddns_status read_log_and_pages(cdns_cycle *cycle, cdns_zone_state *state,
                                          clouddns_error **err)
{
    cdns_zone_cache *zone = state->cache;
    bool more = follows_log(cycle, zone) || cdns_audit_is_due(zone);
    for (bool first = true; more; first = false) {
        bool locked;
        CDNS_TRY(lock_zone(cycle, zone, &locked, err));
        if (!locked)
            return CLOUDDNS_OK;
        clouddns_status status = CLOUDDNS_OK;
        if (first && zone->snapshot.markers_read && follows_log(cycle, zone))
            status = cdns_change_log_follow(cycle, state, must_be_current(cycle, zone), err);
        more = false;
        if (!status && !state->failure)
            status = cdns_audit_read(cycle, state, &more, err);
        cdns_zone_unlock(cycle, zone);
        CDNS_TRY(status || !more ? status : cdns_cycle_wait(cycle, err));
    }
    return CLOUDDNS_OK;
}

static clouddns_status refresh_zone(cdns_cycle *cycle, cdns_zone_state *zone, clouddns_error **err)
{
    if (zone->cache->has_hold)
        CDNS_TRY(cdns_refresh_hold(cycle, zone, err));
    return read_log_and_pages(cycle, zone, err);
}

static clouddns_status refresh_as_task(cdns_task *task, clouddns_error **err)
{
    return refresh_zone(&task->cycle, task->zone, err);
}

static clouddns_status start_refresh(cdns_cycle *cycle, cdns_zone_state *state, bool due,
                                     cdns_list *tasks, clouddns_error **err)
{
    const cdns_zone_cache *zone = state->cache;
    if (must_be_current(cycle, zone))
        return refresh_zone(cycle, state, err);
    if (!due || cdns_zone_backoff_cause(cycle, zone) ||
        !(zone->has_hold || follows_log(cycle, zone) || cdns_audit_is_due(zone)))
        return CLOUDDNS_OK;
    if (!cdns_workers_serve(cycle, zone->provider) || cycle->kind == CDNS_CYCLE_EXCLUSIVE)
        return refresh_zone(cycle, state, err);
    if (cdns_workers_refresh_zone(cycle->sync, zone))
        return CLOUDDNS_OK;
    cdns_task *task;
    CDNS_TRY(cdns_task_start(cycle, state, CDNS_TASK_REFRESH, refresh_as_task, &task, err));
    if (cdns_list_push(tasks, task))
        return CLOUDDNS_OK;
    cdns_task_release(task, true);
    return cdns_no_memory(err);
}

/* Waits while some zone answers and no fresh change is waiting. The rest goes on unattended, and
 * the next whole cycle acts on what it finds. */
static clouddns_status wait_for_tasks(cdns_cycle *cycle, const cdns_list *tasks,
                                      clouddns_error **err)
{
    for (uint64_t active_at = cdns_now();
         !cycle->interrupted && cdns_now() - active_at < CDNS_PATIENCE_MS;) {
        bool running = false;
        CDNS_EACH (cdns_task, task, tasks) {
            uint64_t answered_at = task->zone->cache->lock.active_at;
            active_at = answered_at > active_at ? answered_at : active_at;
            if (task->stage == CDNS_TASK_DONE)
                CDNS_TRY(cdns_task_result(task, err));
            running |= task->stage != CDNS_TASK_DONE;
        }
        if (!running)
            break;
        CDNS_TRY(cdns_cycle_wait(cycle, err));
    }
    return CLOUDDNS_OK;
}

static clouddns_status refresh_zones(cdns_cycle *cycle, bool due, clouddns_error **err)
{
    cdns_list tasks = {0};
    clouddns_status status = CLOUDDNS_OK;
    CDNS_EACH (cdns_zone_state, zone, &cycle->zones.all)
        status = status ? status : start_refresh(cycle, zone, due, &tasks, err);
    status = status ? status : wait_for_tasks(cycle, &tasks, err);
    CDNS_EACH (cdns_task, task, &tasks)
        cdns_task_release(task, status != CLOUDDNS_OK);
    cdns_list_free(&tasks);
    return status;
}

clouddns_status cdns_look_for_changes(cdns_cycle *cycle, cdns_refresh refresh, clouddns_error **err)
{
    clouddns_sync *sync = cycle->sync;
    uint64_t interval = sync->config.interval_ms;
    uint64_t before = sync->refreshed_at;
    uint64_t elapsed = before ? cdns_sync_clock(sync) - before : interval;
    if (refresh == CDNS_REFRESH_NOW && elapsed < interval) {
        sync->skipped_ms += interval - elapsed;
        elapsed = interval;
    }
    bool due = elapsed >= interval;
    /* Set at once, so that the calls which arrive meanwhile do not repeat the work. */
    sync->refreshed_at = due ? cdns_sync_clock(sync) : before;
    clouddns_status status = cdns_zone_list_refresh(cycle, due, err);
    if (status) {
        sync->refreshed_at = due ? before : sync->refreshed_at;
        return status;
    }
    cdns_report_listing_failures(cycle);
    CDNS_TRY(index_zones(cycle, err));
    if (due && !begin_interval(cycle, elapsed))
        return cdns_no_memory(err);
    return refresh_zones(cycle, due, err);
}
