#include "sync/change_log.h"

#include <stdlib.h>

#include "sync/reader.h"

static clouddns_status move_to(cdns_log_cursor *log, const char *position, clouddns_error **err)
{
    char *copy = position ? strdup(position) : NULL;
    free(log->position);
    log->position = copy;
    return copy || !position ? CLOUDDNS_OK : cdns_no_memory(err);
}

/* Gives back a failure that ends the cycle. Any other leaves its status in the page. */
static clouddns_status read_log(cdns_cycle *cycle, cdns_zone_cache *zone, clouddns_page *page,
                                clouddns_error **err)
{
    *page = (clouddns_page){zone->zone, CLOUDDNS_RANGE_ZONE, zone->name, zone->log.position};
    clouddns_error *cause = NULL;
    cdns_cycle_unlock(cycle);
    clouddns_status status = cdns_page_read_changes(zone->provider, cycle->context, page, &cause);
    cdns_cycle_relock(cycle);
    zone->lock.active_at = cdns_now();
    if (status && status != CLOUDDNS_ERR_STALE)
        cdns_log(cycle->context, CLOUDDNS_LEVEL_DEBUG, "no change log for %s: %s", zone->name,
                 clouddns_error_message(cause));
    page->status = status;
    return cdns_error_pass(err, cdns_ends_cycle(cycle, status) ? status : CLOUDDNS_OK, cause);
}

clouddns_status cdns_change_log_start(cdns_cycle *cycle, cdns_zone_cache *zone,
                                      clouddns_error **err)
{
    if (!zone->provider->dns.read_changes)
        return CLOUDDNS_OK;
    clouddns_page page;
    clouddns_status status = read_log(cycle, zone, &page, err);
    if (!status && !page.status)
        status = move_to(&zone->log, page.next, err);
    cdns_page_clear(&page);
    return status;
}

/* Other names are read when they are next needed. Markers are read now, since one of them may be
 * ours, at a name that nothing else would lead to. */
static clouddns_status take_changes(cdns_cycle *cycle, cdns_zone_state *state,
                                    const clouddns_page *page, cdns_list *markers,
                                    clouddns_error **err)
{
    cdns_zone_cache *zone = state->cache;
    cdns_snapshot *snapshot = &zone->snapshot;
    CDNS_EACH (const cdns_logged_change, change, &page->changes) {
        if (cdns_table_get(&zone->log.own_tokens, change->token))
            continue;
        if (cdns_is_marker_name(change->name, zone->name))
            CDNS_TRY(cdns_list_add(markers, change->name, err));
        else if ((snapshot->complete || cdns_name_is_reserved(change->name) ||
                  cdns_snapshot_find(snapshot, change->name)) &&
                 !cdns_snapshot_invalidate_sets(snapshot, change->name))
            return cdns_no_memory(err);
    }
    cdns_list_sort_unique(markers);
    if (markers->count &&
        (markers->count > cdns_zone_cache_pages(zone) || !zone->provider->capabilities.read_name)) {
        cdns_zone_cache_forget(zone);
        return CLOUDDNS_OK;
    }
    CDNS_TRY(cdns_read_markers(cycle, state, markers, err));
    if (state->failure)
        return CLOUDDNS_OK;
    cdns_table_free(&zone->log.own_tokens);
    cdns_arena_free(&zone->log.arena);
    return page->next ? move_to(&zone->log, page->next, err) : CLOUDDNS_OK;
}

clouddns_status cdns_change_log_follow(cdns_cycle *cycle, cdns_zone_state *state, bool strict,
                                       clouddns_error **err)
{
    cdns_zone_cache *zone = state->cache;

    if (!zone->log.position) {
        if (strict)
            cdns_zone_cache_forget(zone);
        return CLOUDDNS_OK;
    }
    clouddns_page page;
    cdns_list markers = {0};
    clouddns_status status = read_log(cycle, zone, &page, err);
    if (!status && !page.status)
        status = take_changes(cycle, state, &page, &markers, err);
    else if (!status && (strict || page.status != CLOUDDNS_ERR_RETRY))
        cdns_zone_cache_forget(zone);
    cdns_list_free(&markers);
    cdns_page_clear(&page);
    return status;
}
