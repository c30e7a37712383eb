#include "sync/zone_cache.h"

#include <stdlib.h>

#include "sync/cycle.h"

cdns_zone_cache *cdns_zone_cache_new(clouddns_provider *provider, const clouddns_zone *zone,
                                     const char *owner)
{
    size_t size = strlen(zone->name) + 1;
    cdns_zone_cache *cache = calloc(1, sizeof *cache + size);
    if (!cache)
        return NULL;
    cache->name = memcpy(cache + 1, zone->name, size);
    cache->provider = provider;
    cache->listed = true;
    cache->snapshot = (cdns_snapshot){cache->name, owner};
    if (cdns_zone_cache_update(NULL, cache, zone))
        return cache;
    cdns_zone_cache_free(cache);
    return NULL;
}

static void free_arena(void *arena)
{
    if (arena)
        cdns_arena_free(arena);
    free(arena);
}

bool cdns_zone_cache_update(clouddns_sync *sync, cdns_zone_cache *cache, const clouddns_zone *zone)
{
    cdns_arena *arena = calloc(1, sizeof *arena);
    const clouddns_zone *copy = arena ? cdns_zone_copy(arena, zone) : NULL;
    if (!copy || (cache->zone_arena && !cdns_free_later(sync, cache->zone_arena, free_arena))) {
        free_arena(arena);
        return false;
    }
    cache->zone_arena = arena;
    cache->zone = copy;
    return true;
}

void cdns_zone_cache_forget(cdns_zone_cache *cache)
{
    cdns_snapshot_clear(&cache->snapshot);
    cdns_page_clear(&cache->audit.page);
    cache->audit = (cdns_audit){0};
    cache->must_forget = false;
    free(cache->log.position);
    cdns_table_free(&cache->log.own_tokens);
    cdns_arena_free(&cache->log.arena);
    cache->log = (cdns_log_cursor){0};
}

void cdns_zone_cache_free(void *zone_cache)
{
    cdns_zone_cache *cache = zone_cache;
    cdns_zone_cache_forget(cache);
    free_arena(cache->zone_arena);
    cdns_window_free(&cache->window);
    cdns_list_free(&cache->queue.waiting);
    cdns_list_free(&cache->queue.sending);
    cdns_rejected_names_free(&cache->rejected);
    cdns_rejected_names_free(&cache->stale);
    cdns_recent_names_free(&cache->recent);
    free(cache->backoff.cause);
    free(cache);
}

bool cdns_zone_cache_is_in_use(const cdns_zone_cache *cache)
{
    return cache->in_use || cache->snapshot.owned || cache->has_hold;
}

uint64_t cdns_zone_cache_pages(const cdns_zone_cache *cache)
{
    uint64_t sets = cache->zone->record_count ? cache->zone->record_count : cache->size_hint;
    if (cache->snapshot.complete || cache->snapshot.set_count > sets)
        sets = cache->snapshot.set_count;
    return sets ? (sets - 1) / cache->provider->capabilities.page_size + 1 : 1;
}
