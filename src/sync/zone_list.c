#include "sync/zone_list.h"

#include <stdlib.h>

#include "base/text.h"
#include "provider/zones.h"
#include "sync/workers.h"

enum {
    FIRST_RETRY_MS = 500
};

typedef struct {
    clouddns_provider *provider;
    bool due;
    bool has_list;
    clouddns_error *failure; /* of the last listing */
    clouddns_error *newest;  /* of the one that is running */
    cdns_backoff backoff;
    uint64_t retry_at;
} listing;

typedef struct {
    cdns_cycle *cycle;
    clouddns_zones answer;
    clouddns_zones out_of_scope;
} refresh;

cdns_zone_cache *cdns_zone_list_put(clouddns_sync *sync, clouddns_provider *provider,
                                    const clouddns_zone *zone)
{
    CDNS_EACH (cdns_zone_cache, cache, &sync->zones) {
        if (cache->provider == provider && cdns_equal(cache->zone->id, zone->id) &&
            cdns_equal(cache->name, zone->name)) {
            cache->listed = true;
            return cdns_zone_cache_update(sync, cache, zone) ? cache : NULL;
        }
    }
    cdns_zone_suggestions_clear(&sync->suggestions);
    cdns_zone_cache *cache = cdns_zone_cache_new(provider, zone, sync->config.owner);
    if (!cache || cdns_list_push(&sync->zones, cache))
        return cache;
    cdns_zone_cache_free(cache);
    return NULL;
}

static clouddns_status drop_unlisted(clouddns_sync *sync, const clouddns_provider *provider,
                                     clouddns_error **err)
{
    for (size_t i = sync->zones.count; i-- > 0;) {
        cdns_zone_cache *cache = sync->zones.items[i];
        if (cache->listed || cache->provider != provider)
            continue;
        if (!cdns_free_later(sync, cache, cdns_zone_cache_free))
            return cdns_no_memory(err);
        cdns_list_remove(&sync->zones, cache);
    }
    return CLOUDDNS_OK;
}

static clouddns_status take_zones(refresh *work, clouddns_provider *provider, bool has_details,
                                  clouddns_error **err)
{
    clouddns_sync *sync = work->cycle->sync;
    CDNS_EACH (const clouddns_zone, zone, &work->answer.list) {
        if (!cdns_config_includes_zone(&sync->config, zone)) {
            CDNS_TRY(cdns_list_add(&work->out_of_scope.list,
                                   cdns_zone_copy(&work->out_of_scope.arena, zone), err));
            continue;
        }
        cdns_zone_cache *cache = cdns_zone_list_put(sync, provider, zone);
        if (!cache)
            return cdns_no_memory(err);
        cache->has_details = has_details;
    }
    return CLOUDDNS_OK;
}

/* Asks for one zone, or with NULL for all. A failure that does not end the cycle goes to *cause. */
static clouddns_status ask(refresh *work, listing *each, const char *id, clouddns_error **cause,
                           clouddns_error **err)
{
    cdns_cycle *cycle = work->cycle;
    cdns_cycle_unlock(cycle);
    clouddns_status status =
        id ? cdns_zones_get(each->provider, cycle->context, id, &work->answer, cause)
           : cdns_zones_list(each->provider, cycle->context, &work->answer, cause);
    cdns_cycle_relock(cycle);
    if (!status)
        return take_zones(work, each->provider, id != NULL, err);
    if (!cdns_ends_cycle(cycle, status))
        return CLOUDDNS_OK;
    clouddns_error *fatal = *cause;
    *cause = NULL;
    return cdns_error_pass(err, status, fatal);
}

/* A shared network's users may be denied the list, so zones given by id are fetched one by one.
 * Sets *settled if the zone is found, or if it is denied. */
static clouddns_status fetch_by_id(refresh *work, const char *id, bool *settled,
                                   clouddns_error **err)
{
    *settled = false;
    listing *denied = NULL;
    clouddns_error *denial = NULL;
    clouddns_status status = CLOUDDNS_OK;
    CDNS_EACH (listing, each, &work->cycle->sync->listings) {
        clouddns_error *cause = NULL;
        if (status || each->newest || (status = ask(work, each, id, &cause, err)))
            continue;
        *settled |= !cause;
        /* The zone may be in the account of another provider. */
        if (clouddns_error_status(cause) == CLOUDDNS_ERR_DENIED &&
            each->provider->capabilities.unique_zone_ids) {
            clouddns_error_free(denial);
            denial = cause;
            denied = each;
        } else if (clouddns_error_status(cause) == CLOUDDNS_ERR_NOT_FOUND) {
            clouddns_error_free(cause);
        } else {
            each->newest = cause;
        }
    }
    if (denied && !*settled)
        denied->newest = denial;
    else
        clouddns_error_free(denial);
    *settled |= denied != NULL;
    return status;
}

static clouddns_status list_zones(refresh *work, clouddns_error **err)
{
    const clouddns_sync *sync = work->cycle->sync;
    const cdns_config *config = &sync->config;
    bool by_id = config->zones.count > 0 && config->zone_tags.count == 0;
    CDNS_EACH (const listing, each, &sync->listings)
        by_id &= each->due;
    CDNS_EACH (const char, selector, &config->zones)
        by_id &= !strchr(selector, '.');
    CDNS_EACH (const char, selector, &config->zones)
        if (by_id)
            CDNS_TRY(fetch_by_id(work, selector, &by_id, err));
    work->answer.wants_tags = config->zone_tags.count > 0;
    CDNS_EACH (listing, each, &sync->listings)
        if (!by_id && each->due && !each->newest)
            CDNS_TRY(ask(work, each, NULL, &each->newest, err));
    return CLOUDDNS_OK;
}

/* A listing that failed says nothing of which zones are gone. A local one is never trusted for
 * longer than a call. */
static clouddns_status conclude(clouddns_sync *sync, listing *each, clouddns_error **err)
{
    clouddns_error_free(each->failure);
    each->failure = each->newest;
    each->newest = NULL;
    each->has_list = !each->failure || (each->has_list && !each->provider->capabilities.local);
    if (!each->failure) {
        each->backoff.tries = 0;
        return drop_unlisted(sync, each->provider, err);
    }
    uint64_t delay;
    (void)cdns_backoff_next(&each->backoff, &delay);
    each->retry_at = cdns_sync_clock(sync) + delay;
    return CLOUDDNS_OK;
}

/* The caller has locked the list, and this unlocks it. */
static clouddns_status list_due_providers(cdns_cycle *cycle, clouddns_error **err)
{
    clouddns_sync *sync = cycle->sync;
    refresh work = {cycle};
    CDNS_EACH (cdns_zone_cache, cache, &sync->zones)
        cache->listed = false;
    clouddns_status status = list_zones(&work, err);
    bool has_list = false;
    CDNS_EACH (listing, each, &sync->listings) {
        if (!status && each->due)
            status = conclude(sync, each, err);
        cdns_error_clear(&each->newest);
        has_list |= each->has_list;
    }
    cdns_zones_clear(&work.answer);
    cdns_zones_clear(status ? &work.out_of_scope : &sync->out_of_scope);
    if (!status) {
        sync->out_of_scope = work.out_of_scope;
        sync->zones_known = has_list && sync->listings.count == cdns_count_dns_providers(sync);
    }
    cdns_zone_list_unlock(cycle);
    return status || has_list ? status : cdns_listing_error(sync, err);
}

static clouddns_status list_as_task(cdns_task *task, clouddns_error **err)
{
    return list_due_providers(&task->cycle, err);
}

/* A provider that is slow to answer keeps its last list meanwhile. */
static clouddns_status list_on_worker(cdns_cycle *cycle, clouddns_error **err)
{
    cdns_task *task;
    clouddns_status status = cdns_task_start(cycle, NULL, CDNS_TASK_LIST, list_as_task, &task, err);
    if (status) {
        cdns_zone_list_unlock(cycle);
        return status;
    }
    for (uint64_t began = cdns_now();
         !status && task->stage != CDNS_TASK_DONE && cdns_now() - began < CDNS_PATIENCE_MS;)
        status = cdns_cycle_wait(cycle, err);
    if (!status && task->stage == CDNS_TASK_DONE)
        status = cdns_task_result(task, err);
    cdns_task_release(task, false);
    return status;
}

static clouddns_status add_listings(clouddns_sync *sync, clouddns_error **err)
{
    size_t position = 0;
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the sync object owns the listings. */
    CDNS_EACH (clouddns_provider, provider, &sync->providers) {
        if (!provider->dns.list_zones || position++ < sync->listings.count)
            continue;
        listing *added = calloc(1, sizeof *added);
        if (!cdns_list_push(&sync->listings, added) || !added) {
            free(added);
            return cdns_no_memory(err);
        }
        added->provider = provider;
        added->backoff =
            (cdns_backoff){.first_ms = FIRST_RETRY_MS, .longest_ms = sync->config.interval_ms};
    }
    if (sync->listings.count)
        return CLOUDDNS_OK;
    return cdns_fail(
        err, CLOUDDNS_ERR_INVALID,
        "the provider %s holds no zones; add one that does, such as route53, google or zonefile",
        clouddns_provider_name(sync->providers.items[0]));
}

clouddns_status cdns_zone_list_refresh(cdns_cycle *cycle, bool all, clouddns_error **err)
{
    clouddns_sync *sync = cycle->sync;
    bool needs_own =
        cycle->kind == CDNS_CYCLE_EXCLUSIVE || cdns_context_reads_afresh(cycle->context);
    while (sync->changing_zones && (needs_own || !sync->zones_known))
        CDNS_TRY(cdns_cycle_wait(cycle, err));
    if (sync->changing_zones)
        return CLOUDDNS_OK;
    CDNS_TRY(add_listings(sync, err));
    all |= needs_own || !sync->zones_known;
    CDNS_EACH (const listing, each, &sync->listings)
        all |= each->failure && cdns_sync_clock(sync) >= each->retry_at;
    bool any_due = false;
    bool on_worker = !needs_own && sync->zones_known;
    CDNS_EACH (listing, each, &sync->listings) {
        each->due = all || each->provider->capabilities.local;
        any_due |= each->due;
        on_worker &= cdns_workers_serve(cycle, each->provider);
    }
    if (!any_due)
        return CLOUDDNS_OK;
    sync->changing_zones = true;
    return on_worker ? list_on_worker(cycle, err) : list_due_providers(cycle, err);
}

void cdns_report_listing_failures(cdns_cycle *cycle)
{
    CDNS_EACH (const listing, each, &cycle->sync->listings) {
        if (!each->failure)
            continue;
        cycle->zones_uncertain = true;
        cycle->zones.incomplete |= !each->has_list;
        cdns_problems_add(&cycle->plan->problems,
                          each->has_list ? CLOUDDNS_SEVERITY_WARNING : CLOUDDNS_SEVERITY_ERROR,
                          CDNS_CODE_ZONE_FAILED, NULL, NULL,
                          "cannot list the zones of %s, so %s: %s", each->provider->name,
                          each->has_list ? "its last list is used" : "nothing is removed",
                          clouddns_error_message(each->failure));
        cdns_problems_set_cause(&cycle->plan->problems, clouddns_error_status(each->failure));
    }
}

clouddns_status cdns_listing_error(const clouddns_sync *sync, clouddns_error **err)
{
    CDNS_EACH (const listing, each, &sync->listings)
        if (each->failure)
            return clouddns_error_set(err, clouddns_error_status(each->failure),
                                      clouddns_error_message(each->failure));
    return CLOUDDNS_OK;
}

clouddns_status cdns_zone_list_lock(cdns_cycle *cycle, clouddns_error **err)
{
    while (cycle->sync->changing_zones)
        CDNS_TRY(cdns_cycle_wait(cycle, err));
    cycle->sync->changing_zones = true;
    return CLOUDDNS_OK;
}

void cdns_zone_list_unlock(const cdns_cycle *cycle)
{
    cycle->sync->changing_zones = false;
    cdns_lock_notify(&cycle->sync->lock);
}

void cdns_zone_list_free(clouddns_sync *sync)
{
    CDNS_EACH (cdns_zone_cache, zone, &sync->zones)
        cdns_zone_cache_free(zone);
    CDNS_EACH (listing, each, &sync->listings) {
        clouddns_error_free(each->failure);
        free(each);
    }
    cdns_list_free(&sync->zones);
    cdns_list_free(&sync->listings);
    cdns_zones_clear(&sync->out_of_scope);
    cdns_zone_suggestions_clear(&sync->suggestions);
}
