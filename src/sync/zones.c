/* Which zones a sync object works in. */
#include <stdlib.h>

#include "base/text.h"
#include "provider/zones.h"
#include "sync/sync.h"

void cdns_tracked_forget(cdns_tracked *tracked)
{
    cdns_list_truncate(&tracked->fresh, 0);
    cdns_list_truncate(&tracked->site.misses, 0);
    tracked->site.misses_all = false;
    cdns_snapshot_clear(&tracked->site.snapshot);
    cdns_audit_clear(&tracked->audit);
}

void cdns_tracked_free(cdns_tracked *tracked)
{
    cdns_tracked_forget(tracked);
    cdns_list_free(&tracked->fresh);
    cdns_list_free(&tracked->site.misses);
    cdns_arena_free(&tracked->facts);
    free(tracked);
}

uint64_t cdns_tracked_pages(const cdns_tracked *tracked)
{
    const cdns_site *site = &tracked->site;
    uint64_t sets = site->zone->record_count ? site->zone->record_count : tracked->size_hint;
    if (site->snapshot.complete || site->snapshot.set_count > sets)
        sets = site->snapshot.set_count;
    return sets ? (sets - 1) / site->capabilities.page_size + 1 : 1;
}

bool cdns_tracked_update(cdns_tracked *tracked, const clouddns_zone *zone)
{
    cdns_arena facts = {0};
    const clouddns_zone *copy = cdns_zone_copy(&facts, zone);
    cdns_arena_free(copy ? &tracked->facts : &facts);
    if (!copy)
        return false;
    tracked->facts = facts;
    tracked->site.zone = copy;
    if (tracked->audit.page.zone)
        tracked->audit.page.zone = copy;
    return true;
}

static cdns_tracked *add_tracked(clouddns_sync *sync, clouddns_provider *provider,
                                 const clouddns_zone *zone)
{
    size_t size = strlen(zone->name) + 1;
    cdns_tracked *tracked = calloc(1, sizeof *tracked + size);
    if (!tracked)
        return NULL;
    const char *name = memcpy(tracked + 1, zone->name, size);
    tracked->provider = provider;
    tracked->listed = true;
    tracked->site = (cdns_site){.name = name,
                                .provider_name = provider->name,
                                .capabilities = provider->capabilities,
                                .snapshot = {name, sync->rules.owner}};
    if (cdns_tracked_update(tracked, zone) && cdns_list_push(&sync->sites.all, tracked))
        return tracked;
    cdns_tracked_free(tracked);
    return NULL;
}

cdns_tracked *cdns_track(clouddns_sync *sync, clouddns_provider *provider,
                         const clouddns_zone *zone)
{
    CDNS_EACH (cdns_tracked, tracked, &sync->sites.all) {
        const clouddns_zone *known = tracked->site.zone;
        if (tracked->provider == provider && cdns_equal(known->id, zone->id) &&
            cdns_equal(known->name, zone->name)) {
            tracked->listed = true;
            return cdns_tracked_update(tracked, zone) ? tracked : NULL;
        }
    }
    return add_tracked(sync, provider, zone);
}

cdns_tracked *cdns_track_temporary(clouddns_sync *sync, clouddns_provider *provider,
                                   const clouddns_zone *zone)
{
    cdns_tracked *tracked = add_tracked(sync, provider, zone);
    if (tracked)
        tracked->temporary = tracked->site.snapshot.complete = tracked->site.snapshot.markers_read =
            true;
    return tracked;
}

bool cdns_untrack_gone(clouddns_sync *sync)
{
    size_t kept = 0;
    CDNS_EACH (cdns_tracked, tracked, &sync->sites.all) {
        if (tracked->listed && !tracked->temporary)
            sync->sites.all.items[kept++] = tracked;
        else
            cdns_tracked_free(tracked);
    }
    cdns_list_truncate(&sync->sites.all, kept);
    return cdns_sites_index(&sync->sites, &sync->rules);
}

static clouddns_status take_zones(clouddns_sync *sync, clouddns_provider *provider,
                                  const clouddns_zones *zones, bool detailed, clouddns_error **err)
{
    CDNS_EACH (const clouddns_zone, zone, &zones->list) {
        if (!cdns_rules_admit_zone(&sync->rules, zone)) {
            CDNS_TRY(cdns_list_add(&sync->out_of_scope.list,
                                   cdns_zone_copy(&sync->out_of_scope.arena, zone), err));
            continue;
        }
        cdns_tracked *tracked = cdns_track(sync, provider, zone);
        if (!tracked)
            return cdns_no_memory(err);
        tracked->detailed = detailed;
    }
    return CLOUDDNS_OK;
}

/* A shared network's users may be denied the list, so zones given by id are fetched one by one. */
static clouddns_status fetch_by_id(cdns_cycle *cycle, const char *id, clouddns_zones *answer,
                                   bool *found, clouddns_error **err)
{
    *found = false;
    CDNS_EACH (clouddns_provider, provider, &cycle->sync->providers) {
        clouddns_error *cause = NULL;
        clouddns_status status = cdns_zones_get(provider, cycle->context, id, answer, &cause);
        CDNS_TRY(
            cdns_error_pass(err, status == CLOUDDNS_ERR_NOT_FOUND ? CLOUDDNS_OK : status, cause));
        *found |= !status;
        if (!status)
            CDNS_TRY(take_zones(cycle->sync, provider, answer, true, err));
    }
    return CLOUDDNS_OK;
}

static clouddns_status list_zones(cdns_cycle *cycle, bool local_only, clouddns_zones *answer,
                                  clouddns_error **err)
{
    const cdns_rules *rules = &cycle->sync->rules;
    bool by_id = !local_only && rules->zones.count > 0 && rules->zone_tags.count == 0;
    CDNS_EACH (const char, selector, &rules->zones)
        by_id &= !strchr(selector, '.');
    CDNS_EACH (const char, selector, &rules->zones)
        if (by_id)
            CDNS_TRY(fetch_by_id(cycle, selector, answer, &by_id, err));
    answer->wants_tags = rules->zone_tags.count > 0;
    CDNS_EACH (clouddns_provider, provider, &cycle->sync->providers) {
        if (by_id || !provider->dns.list_zones || (local_only && !provider->capabilities.local))
            continue;
        CDNS_TRY(cdns_zones_list(provider, cycle->context, answer, err));
        CDNS_TRY(take_zones(cycle->sync, provider, answer, false, err));
    }
    return CLOUDDNS_OK;
}

clouddns_status cdns_zones_refresh(cdns_cycle *cycle, bool local_only, clouddns_error **err)
{
    clouddns_sync *sync = cycle->sync;
    CDNS_EACH (cdns_tracked, tracked, &sync->sites.all)
        tracked->listed = local_only && !tracked->site.capabilities.local;
    cdns_zones_clear(&sync->out_of_scope);
    clouddns_zones answer = {0};
    clouddns_status status = list_zones(cycle, local_only, &answer, err);
    cdns_zones_clear(&answer);
    /* A listing that failed says nothing of which zones are gone. */
    CDNS_EACH (cdns_tracked, tracked, &sync->sites.all)
        tracked->listed |= status != CLOUDDNS_OK;
    if (!cdns_untrack_gone(sync) && !status)
        status = cdns_no_memory(err);
    sync->zones_known = !status;
    return status;
}
