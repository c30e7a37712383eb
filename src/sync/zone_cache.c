#include "sync/zone_cache.h"

#include <stdlib.h>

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
    if (cdns_zone_cache_update(cache, zone))
        return cache;
    cdns_zone_cache_free(cache);
    return NULL;
}

bool cdns_zone_cache_update(cdns_zone_cache *cache, const clouddns_zone *zone)
{
    cdns_arena arena = {0};
    const clouddns_zone *copy = cdns_zone_copy(&arena, zone);
    cdns_arena_free(copy ? &cache->zone_arena : &arena);
    if (!copy)
        return false;
    cache->zone_arena = arena;
    cache->zone = copy;
    if (cache->audit.page.zone)
        cache->audit.page.zone = copy;
    return true;
}

void cdns_zone_cache_forget(cdns_zone_cache *cache)
{
    cdns_snapshot_clear(&cache->snapshot);
    cdns_page_clear(&cache->audit.page);
    cache->audit = (cdns_audit){0};
    free(cache->log.position);
    cdns_table_free(&cache->log.own_tokens);
    cdns_arena_free(&cache->log.arena);
    cache->log = (cdns_log_cursor){0};
}

void cdns_zone_cache_free(cdns_zone_cache *cache)
{
    cdns_zone_cache_forget(cache);
    cdns_arena_free(&cache->zone_arena);
    cdns_window_free(&cache->window);
    free(cache);
}

uint64_t cdns_zone_cache_pages(const cdns_zone_cache *cache)
{
    uint64_t sets = cache->zone->record_count ? cache->zone->record_count : cache->size_hint;
    if (cache->snapshot.complete || cache->snapshot.set_count > sets)
        sets = cache->snapshot.set_count;
    return sets ? (sets - 1) / cache->provider->capabilities.page_size + 1 : 1;
}
