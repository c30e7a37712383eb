#include "sync/zone_list.h"

#include "base/text.h"
#include "provider/zones.h"

cdns_zone_cache *cdns_zone_list_put(clouddns_sync *sync, clouddns_provider *provider,
                                    const clouddns_zone *zone)
{
    CDNS_EACH (cdns_zone_cache, cache, &sync->zones) {
        if (cache->provider == provider && cdns_equal(cache->zone->id, zone->id) &&
            cdns_equal(cache->name, zone->name)) {
            cache->listed = true;
            return cdns_zone_cache_update(cache, zone) ? cache : NULL;
        }
    }
    cdns_zone_cache *cache = cdns_zone_cache_new(provider, zone, sync->config.owner);
    if (!cache || cdns_list_push(&sync->zones, cache))
        return cache;
    cdns_zone_cache_free(cache);
    return NULL;
}

static void drop_unlisted(clouddns_sync *sync)
{
    size_t kept = 0;
    CDNS_EACH (cdns_zone_cache, cache, &sync->zones) {
        if (cache->listed)
            sync->zones.items[kept++] = cache;
        else
            cdns_zone_cache_free(cache);
    }
    cdns_list_truncate(&sync->zones, kept);
}

static clouddns_status take_zones(clouddns_sync *sync, clouddns_provider *provider,
                                  const clouddns_zones *zones, bool has_details,
                                  clouddns_error **err)
{
    CDNS_EACH (const clouddns_zone, zone, &zones->list) {
        if (!cdns_config_includes_zone(&sync->config, zone)) {
            CDNS_TRY(cdns_list_add(&sync->out_of_scope.list,
                                   cdns_zone_copy(&sync->out_of_scope.arena, zone), err));
            continue;
        }
        cdns_zone_cache *cache = cdns_zone_list_put(sync, provider, zone);
        if (!cache)
            return cdns_no_memory(err);
        cache->has_details = has_details;
    }
    return CLOUDDNS_OK;
}

/* A shared network's users may be denied the list, so zones given by id are fetched one by one. */
static clouddns_status fetch_by_id(clouddns_sync *sync, const clouddns_context *context,
                                   const char *id, clouddns_zones *answer, bool *found,
                                   clouddns_error **err)
{
    *found = false;
    clouddns_error *denial = NULL;
    clouddns_status status = CLOUDDNS_OK;
    for (size_t i = 0; !status && i < sync->providers.count; i++) {
        clouddns_provider *provider = sync->providers.items[i];
        clouddns_error *cause = NULL;
        status = cdns_zones_get(provider, context, id, answer, &cause);
        *found |= !status;
        /* The zone may be in the account of another provider. */
        if (status == CLOUDDNS_ERR_DENIED && provider->capabilities.unique_zone_ids) {
            cdns_error_clear(&denial);
            denial = cause;
            status = CLOUDDNS_OK;
        } else if (status) {
            status = cdns_error_pass(err, status == CLOUDDNS_ERR_NOT_FOUND ? CLOUDDNS_OK : status,
                                     cause);
        } else {
            status = take_zones(sync, provider, answer, true, err);
        }
    }
    if (!status && !*found && denial)
        return cdns_error_pass(err, clouddns_error_status(denial), denial);
    clouddns_error_free(denial);
    return status;
}

static clouddns_status list_zones(clouddns_sync *sync, const clouddns_context *context,
                                  bool local_only, clouddns_zones *answer, clouddns_error **err)
{
    const cdns_config *config = &sync->config;
    bool by_id = !local_only && config->zones.count > 0 && config->zone_tags.count == 0;
    CDNS_EACH (const char, selector, &config->zones)
        by_id &= !strchr(selector, '.');
    CDNS_EACH (const char, selector, &config->zones)
        if (by_id)
            CDNS_TRY(fetch_by_id(sync, context, selector, answer, &by_id, err));
    answer->wants_tags = config->zone_tags.count > 0;
    CDNS_EACH (clouddns_provider, provider, &sync->providers) {
        if (by_id || !provider->dns.list_zones || (local_only && !provider->capabilities.local))
            continue;
        CDNS_TRY(cdns_zones_list(provider, context, answer, err));
        CDNS_TRY(take_zones(sync, provider, answer, false, err));
    }
    return CLOUDDNS_OK;
}

clouddns_status cdns_zone_list_refresh(clouddns_sync *sync, const clouddns_context *context,
                                       bool local_only, clouddns_error **err)
{
    CDNS_EACH (cdns_zone_cache, cache, &sync->zones)
        cache->listed = local_only && !cache->provider->capabilities.local;
    cdns_zones_clear(&sync->out_of_scope);
    clouddns_zones answer = {0};
    clouddns_status status = list_zones(sync, context, local_only, &answer, err);
    cdns_zones_clear(&answer);
    /* A listing that failed says nothing of which zones are gone. */
    if (!status)
        drop_unlisted(sync);
    sync->zones_known = !status;
    return status;
}
