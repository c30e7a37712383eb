/* Filling snapshots: the whole zone, its markers, or single names, whichever costs least. */
#include <stdlib.h>

#include "base/text.h"
#include "sync/sync.h"

enum {
    AT_ONCE = 8,
    /* A zone this small is read whole, so that later changes need no read at all. */
    SMALL_ZONE_PAGES = 4,
    /* How much larger than what was seen a zone of unknown size is taken to be. */
    UNSEEN_FACTOR = 8,
};

typedef enum {
    READ_ZONE,
    READ_ALL_MARKERS,
    READ_MARKER,
    READ_SETS,
    READ_MISSED_SETS, /* of every missed name, out of a whole listing */
} job_kind;

typedef struct {
    cdns_tracked *zone;
    job_kind kind;
    const char *name;
    cdns_node *node;
    uint64_t budget; /* pages after which to give up; 0 for no limit */
    uint64_t pages;
    bool done;
} job;

static void add_job(cdns_list *jobs, cdns_arena *arena, job new_job)
{
    cdns_list_push(jobs, new_job.name ? cdns_arena_copy(arena, &new_job, sizeof new_job) : NULL);
}

static bool settle_sets(cdns_tracked *zone, cdns_node *node)
{
    node->sets_stale = false;
    node->sets_read = node->rewritten = true;
    node->fresh = cdns_list_push(&zone->fresh, node);
    return node->fresh;
}

/* Not before the first answer is in: a read that fails must leave the old claims standing. */
static void make_way(const job *work)
{
    cdns_site *site = &work->zone->site;
    if (work->kind == READ_MARKER && work->node)
        cdns_snapshot_drop_marker(&site->snapshot, work->node);
    CDNS_EACH (cdns_node, node, &site->misses) {
        if (work->kind != READ_MISSED_SETS)
            break;
        cdns_node_doubt_sets(&site->snapshot, node);
        cdns_snapshot_drop_sets(&site->snapshot, node);
    }
    cdns_node *node =
        work->kind == READ_MARKER ? cdns_snapshot_find(&site->snapshot, work->name) : work->node;
    if (node && work->kind == READ_SETS)
        cdns_node_doubt_sets(&site->snapshot, node);
    if (node)
        cdns_snapshot_drop_sets(&site->snapshot, node);
}

static bool store_page(const job *work, const clouddns_page *page)
{
    cdns_snapshot *snapshot = &work->zone->site.snapshot;
    CDNS_EACH (const clouddns_record, record, &page->records.list) {
        const cdns_node *node =
            work->kind == READ_MISSED_SETS ? cdns_snapshot_find(snapshot, record->name) : NULL;
        if (work->kind == READ_MISSED_SETS && !(node && node->missed))
            continue;
        if (!cdns_snapshot_put(snapshot, record))
            return false;
        cdns_node *marked =
            work->kind == READ_MARKER ? cdns_snapshot_marked_node(snapshot, record) : NULL;
        if (marked)
            cdns_node_doubt_sets(snapshot, marked);
    }
    return true;
}

static bool finish_job(job *work)
{
    cdns_snapshot *snapshot = &work->zone->site.snapshot;
    work->done = true;
    if (work->kind <= READ_ALL_MARKERS) {
        snapshot->markers_read = true;
        snapshot->complete = work->kind == READ_ZONE;
        snapshot->settled_size = snapshot->arena.used;
    } else if (work->kind == READ_MARKER && work->node) {
        work->node->marker_stale = false;
        cdns_node_doubt_sets(snapshot, work->node);
    } else if (work->kind == READ_SETS) {
        return settle_sets(work->zone, work->node);
    } else if (work->kind == READ_MISSED_SETS) {
        CDNS_EACH (cdns_node, node, &work->zone->site.misses)
            if (!settle_sets(work->zone, node))
                return false;
    }
    return true;
}

/* False if memory ran out. Sets *over once the job needs no more pages. */
static bool take_page(cdns_cycle *cycle, job *work, const clouddns_page *page, bool *over)
{
    cdns_tracked *zone = work->zone;
    *over = true;
    if (page->status)
        cdns_cycle_fail_zone(cycle, zone, "read", clouddns_error_message(page->cause));
    if (zone->site.failure)
        return true;
    if (work->pages++ == 0)
        make_way(work);
    if (!store_page(work, page))
        return false;
    if (work->kind == READ_ZONE)
        cdns_progress(cycle->context, "reading", zone->site.snapshot.set_count,
                      zone->site.zone->record_count);
    if (!cdns_page_has_more(page))
        return finish_job(work);
    if (work->pages == work->budget)
        zone->size_hint = UNSEEN_FACTOR * work->pages * zone->site.capabilities.page_size;
    else
        *over = false;
    return true;
}

static clouddns_range range_of(job_kind kind)
{
    if (kind == READ_ALL_MARKERS)
        return CLOUDDNS_RANGE_SUBTREE;
    return kind == READ_MARKER || kind == READ_SETS ? CLOUDDNS_RANGE_NAME : CLOUDDNS_RANGE_ZONE;
}

typedef struct {
    clouddns_page pages[AT_ONCE];
    job *jobs[AT_ONCE]; /* NULL where a page is free */
} job_window;

static clouddns_status run_for_provider(cdns_cycle *cycle, clouddns_provider *provider,
                                        const cdns_list *jobs, job_window *window,
                                        clouddns_error **err)
{
    for (size_t next = 0;;) {
        clouddns_page *active[AT_ONCE];
        size_t count = 0;
        for (size_t i = 0; i < AT_ONCE; i++) {
            for (job *work; !window->jobs[i] && (work = cdns_list_at(jobs, next)); next++) {
                if (work->zone->provider != provider || work->zone->site.failure)
                    continue;
                window->jobs[i] = work;
                window->pages[i] =
                    (clouddns_page){work->zone->site.zone, range_of(work->kind), work->name};
            }
            if (window->jobs[i])
                active[count++] = &window->pages[i];
        }
        if (count == 0)
            return CLOUDDNS_OK;
        CDNS_TRY(cdns_pages_read(provider, cycle->context, active, count, err));
        for (size_t i = 0; i < AT_ONCE; i++) {
            bool over = false;
            if (window->jobs[i] && !take_page(cycle, window->jobs[i], &window->pages[i], &over))
                return cdns_no_memory(err);
            if (over) {
                cdns_page_clear(&window->pages[i]);
                window->jobs[i] = NULL;
            }
        }
    }
}

static clouddns_status run_jobs(cdns_cycle *cycle, cdns_list *jobs, clouddns_error **err)
{
    job_window window = {0};
    clouddns_status status = jobs->failed ? cdns_no_memory(err) : CLOUDDNS_OK;
    CDNS_EACH (clouddns_provider, provider, &cycle->sync->providers)
        if (!status)
            status = run_for_provider(cycle, provider, jobs, &window, err);
    for (size_t i = 0; i < AT_ONCE; i++)
        cdns_page_clear(&window.pages[i]);
    /* Half a listing must never pass for a zone. */
    CDNS_EACH (const job, work, jobs)
        if (work->kind <= READ_ALL_MARKERS && !work->done)
            cdns_tracked_forget(work->zone);
    cdns_list_free(jobs);
    return status;
}

static bool size_is_known(const cdns_tracked *zone)
{
    return zone->site.zone->record_count || zone->size_hint;
}

static clouddns_status start_cold(cdns_cycle *cycle, cdns_tracked *zone, cdns_list *jobs,
                                  cdns_arena *arena, clouddns_error **err)
{
    cdns_site *site = &zone->site;
    uint64_t by_name = site->misses.count + 1;
    uint64_t pages = cdns_tracked_pages(zone);
    bool can_be_partial = !site->misses_all && !zone->wants_whole && site->capabilities.read_name &&
                          site->capabilities.read_subtree && !site->capabilities.local;
    job work = {zone, READ_ZONE, site->name};
    if (can_be_partial && !size_is_known(zone))
        work.budget = by_name > SMALL_ZONE_PAGES ? by_name : SMALL_ZONE_PAGES;
    else if (can_be_partial && pages > SMALL_ZONE_PAGES && pages > by_name)
        work = (job){zone, READ_ALL_MARKERS,
                     cdns_arena_printf(arena, CDNS_MARKER_LABEL ".%s", site->name)};
    cdns_tracked_forget(zone);
    add_job(jobs, arena, work);
    zone->audit.expected_count = site->zone->record_count;
    return cdns_change_log_start(cycle, zone, err);
}

/* A name's marker is read before its sets: the swap of the marker then vouches for both. */
static clouddns_status choose_jobs(cdns_cycle *cycle, cdns_tracked *zone, cdns_list jobs[2],
                                   cdns_arena *arena, clouddns_error **err)
{
    cdns_site *site = &zone->site;
    size_t requests = site->misses.count;
    bool all_known = true;
    CDNS_EACH (const cdns_node, node, &site->misses) {
        requests += node->marker_stale;
        all_known &= cdns_snapshot_knows(&site->snapshot, node);
    }
    bool listing_is_cheaper =
        requests && (!site->capabilities.read_name || requests > cdns_tracked_pages(zone));
    site->misses_all |= listing_is_cheaper && !all_known && site->snapshot.markers_read;
    if (site->misses_all || !site->snapshot.markers_read)
        return start_cold(cycle, zone, &jobs[0], arena, err);
    if (listing_is_cheaper) {
        add_job(&jobs[1], arena, (job){zone, READ_MISSED_SETS, site->name});
        return CLOUDDNS_OK;
    }
    CDNS_EACH (cdns_node, node, &site->misses) {
        char marker[CDNS_NAME_SIZE];
        cdns_marker_name(node->name, site->name, marker);
        if (node->marker_stale)
            add_job(&jobs[0], arena,
                    (job){zone, READ_MARKER, cdns_arena_strdup(arena, marker), node});
        add_job(&jobs[1], arena, (job){zone, READ_SETS, node->name, node});
    }
    return CLOUDDNS_OK;
}

clouddns_status cdns_read_misses(cdns_cycle *cycle, clouddns_error **err)
{
    cdns_arena arena = {0};
    cdns_list jobs[2] = {{0}};
    clouddns_status status = CLOUDDNS_OK;
    CDNS_EACH (cdns_tracked, zone, &cycle->sync->sites.all)
        if (!status && cdns_site_is_usable(&zone->site))
            status = choose_jobs(cycle, zone, jobs, &arena, err);
    for (size_t i = 0; i < CDNS_COUNT(jobs); i++) {
        if (!status)
            status = run_jobs(cycle, &jobs[i], err);
        cdns_list_free(&jobs[i]);
    }
    CDNS_EACH (cdns_site, site, &cycle->sync->sites.all)
        cdns_site_clear_misses(site);
    cdns_arena_free(&arena);
    return status;
}

clouddns_status cdns_read_markers(cdns_cycle *cycle, cdns_tracked *zone,
                                  const cdns_list *marker_names, clouddns_error **err)
{
    cdns_snapshot *snapshot = &zone->site.snapshot;
    cdns_arena arena = {0};
    cdns_list jobs = {0};
    CDNS_EACH (const char, name, marker_names)
        add_job(&jobs, &arena,
                (job){zone, READ_MARKER, name, cdns_snapshot_node_of_marker(snapshot, name)});
    clouddns_status status = run_jobs(cycle, &jobs, err);
    cdns_arena_free(&arena);
    return status;
}
