#include "sync/audit.h"

#include <stdio.h>

#include "base/text.h"
#include "sync/zone_lock.h"

enum {
    HURRY_FACTOR = 8,
    STALE_NODES_ALLOWED = 100
};

static bool check_marker(cdns_snapshot *snapshot, cdns_node *node, const clouddns_record *listed)
{
    const clouddns_record *stored = cdns_snapshot_marker(snapshot, node->name, &snapshot->scratch);
    node->marker_audited = true;
    if (stored && cdns_record_same(stored, listed))
        return true;
    return cdns_snapshot_put(snapshot, listed) && cdns_snapshot_invalidate(snapshot, node->name);
}

static bool check_record(cdns_snapshot *snapshot, const clouddns_record *listed)
{
    cdns_node *marked = cdns_snapshot_marked_node(snapshot, listed);
    /* Nothing would ever ask for a name among the markers, so what is there is taken as listed. */
    bool reserved = !marked && cdns_name_is_reserved(listed->name);
    if (marked ? !check_marker(snapshot, marked, listed)
               : reserved && !cdns_snapshot_put(snapshot, listed))
        return false;
    cdns_node *node = cdns_snapshot_find(snapshot, listed->name);
    const clouddns_record *set = node ? node->sets : NULL;
    while (set && !cdns_record_same(set, listed))
        set = set->next;
    if (set)
        node->audited++;
    return set || marked || cdns_snapshot_invalidate_sets(snapshot, listed->name);
}

/* Where a wildcard or an escaped name sorts is not promised. */
static bool has_defined_order(const char *name)
{
    return !strpbrk(name, "*\\/");
}

static bool check_page(cdns_zone_cache *zone)
{
    cdns_audit *audit = &zone->audit;
    CDNS_EACH (const clouddns_record, record, &audit->page.records.list) {
        if (!check_record(&zone->snapshot, record))
            return false;
        if (!has_defined_order(record->name))
            continue;
        audit->unordered |= cdns_name_order(record->name, audit->reached) < 0;
        (void)snprintf(audit->reached, sizeof audit->reached, "%s", record->name);
    }
    return true;
}

static bool is_ordered(const cdns_zone_cache *zone)
{
    return zone->provider->capabilities.read_subtree && !zone->provider->dns.read_changes &&
           !zone->audit.unordered;
}

static bool is_between(const char *name, const char *from, const char *to)
{
    return cdns_name_order(name, from) >= 0 && cdns_name_order(name, to) < 0;
}

/* Only the start of a marker's label is kept, so both ends of what it may be are tried. */
static bool marker_is_between(const cdns_node *node, const char *zone, const char *from,
                              const char *to)
{
    char name[CDNS_NAME_SIZE];
    (void)snprintf(name, sizeof name, "%.4s0." CDNS_MARKER_LABEL ".%s", node->label_start, zone);
    if (!is_between(name, from, to))
        return false;
    name[sizeof node->label_start] = '~';
    return is_between(name, from, to);
}

static size_t count_sets(const cdns_node *node)
{
    size_t count = 0;
    for (const clouddns_record *set = node->sets; set; set = set->next)
        count++;
    return count;
}

/* Invalidates what the listing has gone past without showing: in a range, or with NULLs anywhere.
 */
static void invalidate_unseen(cdns_snapshot *snapshot, const char *from, const char *to)
{
    cdns_node *node;
    for (size_t at = 0; (node = cdns_table_next(&snapshot->nodes, &at));) {
        bool reserved = cdns_name_is_reserved(node->name);
        bool sets_unseen = (snapshot->complete || reserved) && node->audited < count_sets(node) &&
                           (from ? has_defined_order(node->name) && is_between(node->name, from, to)
                                 : !node->sets_renewed);
        bool marker_unseen =
            node->entries && !node->marker_audited &&
            (from ? marker_is_between(node, snapshot->zone, from, to) : !node->marker_renewed);
        if (sets_unseen && reserved && !from)
            cdns_snapshot_drop_sets(snapshot, node);
        node->sets_stale |= (sets_unseen && !reserved) || marker_unseen;
        node->marker_stale |= marker_unseen;
        snapshot->has_stale |= node->sets_stale;
    }
}

static void end_pass(cdns_zone_cache *zone)
{
    cdns_snapshot *snapshot = &zone->snapshot;
    invalidate_unseen(snapshot, NULL, NULL);
    cdns_page_clear(&zone->audit.page);
    size_t stale = 0;
    cdns_node *node;
    for (size_t at = 0; (node = cdns_table_next(&snapshot->nodes, &at));) {
        node->audited = 0;
        node->marker_audited = false;
        stale += node->sets_stale;
    }
    snapshot->has_stale = stale > 0;
    /* Stale names that are not ours are never read again, and would pile up. */
    if (snapshot->complete && stale > STALE_NODES_ALLOWED + snapshot->nodes.count / 4)
        cdns_zone_cache_forget(zone);
}

static clouddns_status begin_pass(cdns_zone_cache *zone, clouddns_error **err)
{
    clouddns_page *page = &zone->audit.page;
    *page = (clouddns_page){zone->zone, CLOUDDNS_RANGE_ZONE, zone->name};
    *zone->audit.reached = '\0';
    zone->audit.pages_read = 0;
    /* The listing must show whatever was written before it began. */
    cdns_node *node;
    for (size_t at = 0; (node = cdns_table_next(&zone->snapshot.nodes, &at));)
        node->sets_renewed = node->marker_renewed = false;
    if (!zone->snapshot.complete) {
        page->range = CLOUDDNS_RANGE_SUBTREE;
        page->name = cdns_arena_printf(&page->arena, CDNS_MARKER_LABEL ".%s", zone->name);
    }
    return page->name ? CLOUDDNS_OK : cdns_no_memory(err);
}

bool cdns_audit_is_due(const cdns_zone_cache *zone)
{
    return zone->snapshot.markers_read && zone->audit.credit >= 1;
}

clouddns_status cdns_audit_read(cdns_cycle *cycle, const cdns_zone_state *state, bool *more,
                                clouddns_error **err)
{
    cdns_zone_cache *zone = state->cache;
    cdns_audit *audit = &zone->audit;
    clouddns_page *page = &audit->page;
    if (!cdns_audit_is_due(zone))
        return CLOUDDNS_OK;
    if (!page->zone)
        CDNS_TRY(begin_pass(zone, err));
    page->zone = state->zone;
    char from[CDNS_NAME_SIZE];
    memcpy(from, audit->reached, sizeof from);
    clouddns_status status;
    do {
        *more = false;
        cdns_cycle_unlock(cycle);
        status = cdns_pages_read(zone->provider, cycle->context, &page, 1, err);
        cdns_cycle_relock(cycle);
        if (status || page->status)
            break;
        cdns_zone_note_answer(cycle, zone, NULL);
        audit->read_at = cdns_sync_clock(cycle->sync);
        audit->credit -= 1;
        audit->pages_read++;
        audit->hurry -= audit->hurry > 0;
        if (!check_page(zone))
            return cdns_no_memory(err);
        *more = audit->credit >= 1 && cdns_page_has_more(page);
    } while (*more && !zone->queue.waiting.count && !zone->lock.readers);
    bool over = !status && !page->status && !page->cursor;
    /* "~" sorts after every name. */
    if (is_ordered(zone))
        invalidate_unseen(&zone->snapshot, from, over ? "~" : audit->reached);
    if (over)
        end_pass(zone);
    else if (!status && page->status && page->status != CLOUDDNS_ERR_RETRY)
        cdns_zone_cache_forget(zone);
    cdns_records_clear(&page->records);
    return status;
}

/* A position from 0 to 1 that a name keeps for good. */
static double position_of(const char *name)
{
    uint32_t hash = 0;
    for (; *name; name++)
        hash = (hash + (unsigned char)*name) * 2654435761U;
    return hash / 4294967296.0;
}

/* Where only some names were read, each is read again once in a pass. Returns how many there are.
 */
static size_t invalidate_due_names(cdns_zone_cache *zone, double share)
{
    cdns_snapshot *snapshot = &zone->snapshot;
    double from = zone->audit.progress;
    double to = from + (share < 1 ? share : 1);
    size_t count = 0;
    cdns_node *node;
    for (size_t at = 0; (node = cdns_table_next(&snapshot->nodes, &at));) {
        count += (node->sets_read && !node->sets_stale) || cdns_node_is_ours(node);
        double position = node->sets_read ? position_of(node->name) : 2;
        if ((position >= from && position < to && position < 1) || position < to - 1)
            node->sets_read = false;
    }
    zone->audit.progress = to >= 1 ? to - 1 : to;
    return count;
}

static void forget_soon(cdns_zone_cache *zone)
{
    zone->must_forget = true;
    cdns_zone_tidy(zone);
}

static void schedule_zone(const cdns_config *config, cdns_zone_cache *zone, uint64_t elapsed_ms)
{
    cdns_audit *audit = &zone->audit;
    cdns_snapshot *snapshot = &zone->snapshot;
    uint64_t pages = snapshot->complete
                         ? cdns_zone_cache_pages(zone)
                         : snapshot->set_count / zone->provider->capabilities.page_size + 1;
    /* The pass is longer than the snapshot suggests, so it is late already. */
    if (audit->page.zone && audit->pages_read >= pages) {
        pages = audit->pages_read + 1;
        audit->hurry += !audit->hurry;
    }
    /* The margin covers rounding to whole cycles. Where order does not show that a record is gone,
     * only the end of a pass does, and that can take two. */
    double pass_ms = ((double)config->audit_ms * 0.9 - 2.0 * (double)config->interval_ms) /
                     (is_ordered(zone) || (snapshot->complete && pages == 1) ? 1 : 2);
    if ((double)elapsed_ms >= pass_ms) {
        forget_soon(zone);
        return;
    }
    uint64_t count = zone->zone->record_count;
    if (count && audit->expected_count && count != audit->expected_count && !zone->log.position &&
        cdns_zone_cache_is_in_use(zone))
        audit->hurry = pages + 1;
    audit->expected_count = count;
    double share = (double)elapsed_ms / pass_ms * (audit->hurry ? HURRY_FACTOR : 1);
    audit->credit += share * (double)pages;
    audit->credit = audit->credit > (double)pages + 1 ? (double)pages + 1 : audit->credit;
    if (!snapshot->complete && invalidate_due_names(zone, share) > cdns_zone_cache_pages(zone)) {
        /* So many names are in use by now that listing the zone is the cheaper audit. */
        zone->prefers_whole = true;
        forget_soon(zone);
    }
}

void cdns_audit_schedule(const clouddns_sync *sync, uint64_t elapsed_ms)
{
    cdns_zone_cache *longest_unread = NULL;
    bool reads_a_page = false;
    CDNS_EACH (cdns_zone_cache, zone, &sync->zones) {
        cdns_audit *audit = &zone->audit;
        if (!zone->snapshot.markers_read || zone->provider->capabilities.local)
            continue;
        /* Zones that were first read together must not all come due together. */
        audit->credit += audit->started ? 0 : (double)zone_at / (double)sync->zones.count;
        audit->started = true;
        schedule_zone(&sync->config, zone, elapsed_ms);
        if (!cdns_zone_cache_is_in_use(zone))
            continue;
        reads_a_page |= cdns_audit_is_due(zone) || !zone->snapshot.markers_read;
        if (!longest_unread || audit->read_at < longest_unread->audit.read_at)
            longest_unread = zone;
    }
    if (longest_unread && !reads_a_page)
        longest_unread->audit.credit = 1;
}
