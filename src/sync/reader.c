#include "sync/reader.h"

#include "base/text.h"
#include "provider/zones.h"
#include "sync/change_log.h"
#include "sync/confirm.h"
#include "sync/zone_lock.h"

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
    READ_SUBTREE,      /* only to learn which names it has */
    READ_MISSING_SETS, /* of every missing name, out of a whole listing */
    CONFIRM_MARKER,
    CONFIRM_ALL_MARKERS,
} job_kind;

typedef struct {
    cdns_zone_state *zone;
    job_kind kind;
    const char *name;
    cdns_node *node;
    const cdns_missing_zone *missing; /* for READ_MISSING_SETS and CONFIRM_ALL_MARKERS */
    uint64_t budget;                  /* pages after which to give up; 0 for no limit */
    uint64_t pages;
    bool done;
} job;

static void add_job(cdns_list *jobs, cdns_arena *arena, job new_job)
{
    cdns_list_push(jobs, new_job.name ? cdns_arena_copy(arena, &new_job, sizeof new_job) : NULL);
}

static bool fills_snapshot(const job *work)
{
    return work->kind == READ_ZONE || work->kind == READ_ALL_MARKERS;
}

static bool note_sets_read(cdns_cycle *cycle, cdns_zone_state *zone, cdns_node *node)
{
    node->sets_stale = false;
    node->sets_read = node->sets_renewed = true;
    return cdns_table_intern(&zone->reread, &cycle->arena, node->name) != NULL;
}

static void drop_sets(cdns_snapshot *snapshot, cdns_node *node)
{
    cdns_node_invalidate_sets(snapshot, node);
    cdns_snapshot_drop_sets(snapshot, node);
}

/* Only once the first answer is in: a read that fails must leave the old marker entries. */
static void drop_old_data(const job *work)
{
    cdns_snapshot *snapshot = &work->zone->cache->snapshot;
    if (work->kind == READ_SETS)
        drop_sets(snapshot, work->node);
    if (work->kind == READ_MISSING_SETS)
        CDNS_EACH (const char, name, &work->missing->order)
            drop_sets(snapshot, cdns_snapshot_find(snapshot, name));
    if (work->kind != READ_MARKER)
        return;
    if (work->node)
        cdns_snapshot_drop_marker(snapshot, work->node);
    cdns_node *raw = cdns_snapshot_find(snapshot, work->name);
    if (raw)
        cdns_snapshot_drop_sets(snapshot, raw);
}

/* A name with a set that is not cached is read when it is next needed, together with its marker. */
static bool note_listed(cdns_snapshot *snapshot, const clouddns_record *record)
{
    const cdns_node *node = cdns_snapshot_find(snapshot, record->name);
    const clouddns_record *cached = cdns_node_set(node, record->type, cdns_record_set_id(record));
    return (cached && cdns_record_same(cached, record)) ||
           cdns_snapshot_invalidate(snapshot, record->name);
}

static bool store_page(const job *work, const clouddns_page *page)
{
    cdns_snapshot *snapshot = &work->zone->cache->snapshot;
    if (work->kind == CONFIRM_MARKER || work->kind == CONFIRM_ALL_MARKERS)
        return cdns_compare_markers(work->zone->cache, &page->records.list, work->node);
    CDNS_EACH (const clouddns_record, record, &page->records.list) {
        if (work->kind == READ_MISSING_SETS && !cdns_table_get(&work->missing->names, record->name))
            continue;
        if (work->kind == READ_SUBTREE ? !note_listed(snapshot, record)
                                       : !cdns_snapshot_put(snapshot, record))
            return false;
        if (work->kind == READ_SUBTREE)
            continue;
        cdns_node *marked =
            work->kind == READ_MARKER ? cdns_snapshot_marked_node(snapshot, record) : NULL;
        if (marked)
            cdns_node_invalidate_sets(snapshot, marked);
    }
    return true;
}

static bool finish_job(cdns_cycle *cycle, job *work)
{
    cdns_snapshot *snapshot = &work->zone->cache->snapshot;
    work->done = true;
    if (fills_snapshot(work)) {
        snapshot->markers_read = work->zone->listed = true;
        snapshot->complete = work->kind == READ_ZONE;
        snapshot->settled_size = snapshot->arena.used;
        if (work->kind == READ_ZONE && work->pages == 1)
            cdns_confirm_all(work->zone->cache);
    } else if (work->kind == CONFIRM_MARKER) {
        cdns_confirm(work->node);
    } else if (work->kind == CONFIRM_ALL_MARKERS) {
        CDNS_EACH (const char, name, &work->missing->unconfirmed)
            cdns_confirm(cdns_snapshot_find(snapshot, name));
    } else if (work->kind == READ_MARKER && work->node) {
        work->node->marker_stale = false;
        work->node->marker_renewed = true;
        cdns_node_invalidate_sets(snapshot, work->node);
    } else if (work->kind == READ_SUBTREE) {
        return cdns_table_intern(&work->zone->reread_subtrees, &cycle->arena, work->name) != NULL;
    } else if (work->kind == READ_SETS) {
        return note_sets_read(cycle, work->zone, work->node);
    } else if (work->kind == READ_MISSING_SETS) {
        CDNS_EACH (const char, name, &work->missing->order)
            if (!note_sets_read(cycle, work->zone, cdns_snapshot_find(snapshot, name)))
                return false;
    }
    return true;
}

/* False if memory ran out. Sets *over once the job needs no more pages. */
static bool take_page(cdns_cycle *cycle, job *work, const clouddns_page *page, bool *over)
{
    cdns_zone_state *zone = work->zone;
    *over = true;
    if (!zone->failure)
        cdns_zone_note_answer(cycle, zone->cache, page->cause);
    if (page->status)
        cdns_cycle_fail_zone(cycle, zone, "read", page->status,
                             clouddns_error_message(page->cause));
    if (zone->failure)
        return true;
    if (work->pages++ == 0)
        drop_old_data(work);
    if (!store_page(work, page))
        return false;
    if (work->kind == READ_ZONE)
        cdns_progress(cycle->context, "reading", zone->snapshot->set_count,
                      zone->zone->record_count);
    if (!cdns_page_has_more(page))
        return finish_job(cycle, work);
    if (work->pages == work->budget)
        zone->cache->size_hint =
            UNSEEN_FACTOR * work->pages * cdns_zone_capabilities(zone)->page_size;
    else
        *over = false;
    return true;
}

static clouddns_range range_of(job_kind kind)
{
    if (kind == READ_ALL_MARKERS || kind == READ_SUBTREE || kind == CONFIRM_ALL_MARKERS)
        return CLOUDDNS_RANGE_SUBTREE;
    return kind == READ_MARKER || kind == READ_SETS || kind == CONFIRM_MARKER ? CLOUDDNS_RANGE_NAME
                                                                              : CLOUDDNS_RANGE_ZONE;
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
                if (work->zone->cache->provider != provider || work->zone->failure)
                    continue;
                window->jobs[i] = work;
                window->pages[i] =
                    (clouddns_page){work->zone->zone, range_of(work->kind), work->name};
            }
            if (window->jobs[i])
                active[count++] = &window->pages[i];
        }
        if (count == 0)
            return CLOUDDNS_OK;
        cdns_cycle_unlock(cycle);
        clouddns_status status = cdns_pages_read(provider, cycle->context, active, count, err);
        cdns_cycle_relock(cycle);
        CDNS_TRY(status);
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
        if (fills_snapshot(work) && !work->done)
            cdns_zone_cache_forget(work->zone->cache);
    cdns_list_free(jobs);
    return status;
}

/* Forgets the zone, and lists its markers or all of it. */
static clouddns_status start_cold(cdns_cycle *cycle, cdns_zone_state *zone, uint64_t by_name,
                                  bool whole, cdns_list *jobs, cdns_arena *arena,
                                  clouddns_error **err)
{
    cdns_zone_cache *cache = zone->cache;
    const cdns_capabilities *can = cdns_zone_capabilities(zone);

    uint64_t pages = cdns_zone_cache_pages(cache);
    bool can_be_partial =
        !whole && !cache->prefers_whole && can->read_name && can->read_subtree && !can->local;
    job work = {zone, READ_ZONE, zone->name};
    if (can_be_partial && !zone->zone->record_count && !cache->size_hint)
        work.budget = by_name > SMALL_ZONE_PAGES ? by_name : SMALL_ZONE_PAGES;
    else if (can_be_partial && pages > SMALL_ZONE_PAGES && pages > by_name)
        work = (job){zone, READ_ALL_MARKERS,
                     cdns_arena_printf(arena, CDNS_MARKER_LABEL ".%s", zone->name)};
    cdns_zone_cache_forget(cache);
    cdns_table_free(&zone->reread);
    cdns_table_free(&zone->reread_subtrees);
    add_job(jobs, arena, work);
    cache->audit.expected_count = zone->zone->record_count;
    return cdns_change_log_start(cycle, cache, err);
}

static void add_unknown_names(const cdns_missing_zone *missing, bool also_known, cdns_arena *arena,
                              cdns_list *names)
{
    const cdns_snapshot *snapshot = missing->zone->snapshot;
    CDNS_EACH (const char, name, &missing->order)
        if (also_known || !cdns_snapshot_knows(snapshot, cdns_snapshot_find(snapshot, name)))
            cdns_list_push(names, cdns_arena_strdup(arena, name));
}

/* Another cycle may have read some of the names since they were asked for. The names that other
 * cycles wait for are read too, because that may make one listing the cheaper way. */
static void collect_names(const cdns_cycle *cycle, const cdns_missing_zone *missing,
                          cdns_arena *arena, cdns_list *names)
{
    add_unknown_names(missing, missing->rereads, arena, names);
    size_t own = names->count;
    CDNS_EACH (const cdns_cycle, other, &cycle->sync->cycles)
        for (size_t i = 0; own && other->reads && other->arrival != cycle->arrival &&
                           i < other->reads->zones.count;
             i++) {
            const cdns_missing_zone *entry = other->reads->zones.items[i];
            if (entry->zone->cache == missing->zone->cache && !entry->all_records)
                add_unknown_names(entry, false, arena, names);
        }
    if (names->count > own)
        cdns_list_sort_unique(names);
}

static void add_confirmations(const cdns_missing_zone *missing, cdns_list *jobs, cdns_arena *arena)
{
    cdns_zone_state *zone = cdns_cycle_zone(missing->zone);
    if (missing->unconfirmed.count > cdns_zone_cache_pages(zone->cache) &&
        cdns_zone_capabilities(zone)->read_subtree) {
        add_job(jobs, arena,
                (job){zone, CONFIRM_ALL_MARKERS,
                      cdns_arena_printf(arena, CDNS_MARKER_LABEL ".%s", zone->name),
                      .missing = missing});
        return;
    }
    CDNS_EACH (const char, name, &missing->unconfirmed) {
        char marker[CDNS_NAME_SIZE];
        cdns_marker_name(name, zone->name, marker);
        cdns_node *node = cdns_snapshot_find(zone->snapshot, name);
        if (node && !node->confirmed)
            add_job(jobs, arena,
                    (job){zone, CONFIRM_MARKER, cdns_arena_strdup(arena, marker), node});
    }
}

/* A name's marker is read before its sets, so that a later swap of the marker confirms both. */
static clouddns_status choose_jobs(cdns_cycle *cycle, const cdns_missing_zone *missing,
                                   const cdns_list *names, cdns_list jobs[2], cdns_arena *arena,
                                   clouddns_error **err)
{
    cdns_zone_state *zone = cdns_cycle_zone(missing->zone);
    cdns_snapshot *snapshot = &zone->cache->snapshot;
    bool whole = missing->all_records && (missing->rereads || !snapshot->complete);
    if (whole || !snapshot->markers_read)
        return start_cold(cycle, zone, names->count + 1, whole, &jobs[0], arena, err);
    size_t requests = names->count;
    bool all_known = true;
    CDNS_EACH (const char, name, names) {
        const cdns_node *node = cdns_snapshot_obtain(snapshot, name);
        if (!node)
            return cdns_no_memory(err);
        requests += node->marker_stale;
        all_known &= cdns_snapshot_knows(snapshot, node);
    }
    if (requests && (!cdns_zone_capabilities(zone)->read_name ||
                     requests > cdns_zone_cache_pages(zone->cache))) {
        if (!all_known)
            return start_cold(cycle, zone, requests, true, &jobs[0], arena, err);
        add_job(&jobs[1], arena, (job){zone, READ_MISSING_SETS, zone->name, .missing = missing});
        return CLOUDDNS_OK;
    }
    CDNS_EACH (const char, name, names) {
        cdns_node *node = cdns_snapshot_find(snapshot, name);
        char marker[CDNS_NAME_SIZE];
        cdns_marker_name(name, zone->name, marker);
        if (node->marker_stale)
            add_job(&jobs[0], arena,
                    (job){zone, READ_MARKER, cdns_arena_strdup(arena, marker), node});
        add_job(&jobs[1], arena, (job){zone, READ_SETS, name, node});
    }
    CDNS_EACH (const char, name, &missing->subtrees)
        add_job(&jobs[0], arena, (job){zone, READ_SUBTREE, name});
    add_confirmations(missing, &jobs[1], arena);
    return CLOUDDNS_OK;
}

/* A listing of zones may leave the networks out. A zone that cannot tell them has failed. */
static clouddns_status read_details(cdns_cycle *cycle, cdns_zone_state *zone, clouddns_error **err)
{
    cdns_zone_cache *cache = zone->cache;
    clouddns_zones answer = {0};
    clouddns_error *cause = NULL;
    cdns_cycle_unlock(cycle);
    clouddns_status status =
        cdns_zones_get(cache->provider, cycle->context, zone->zone->id, &answer, &cause);
    cdns_cycle_relock(cycle);
    if (!status && !cdns_zone_cache_update(cycle->sync, cache, answer.list.items[0]))
        status = cdns_no_memory(&cause);
    cdns_zones_clear(&answer);
    zone->zone = cache->zone;
    zone->has_details = cache->has_details = !status;
    if (status && !cdns_ends_cycle(cycle, status))
        cdns_cycle_fail_zone(cycle, zone, "read", status, clouddns_error_message(cause));
    return cdns_error_pass(err, cdns_ends_cycle(cycle, status) ? status : CLOUDDNS_OK, cause);
}

clouddns_status cdns_read_locked_zones(cdns_cycle *cycle, const cdns_list *entries,
                                       clouddns_error **err)
{
    cdns_arena arena = {0};
    cdns_list jobs[2] = {{0}};
    cdns_list names = {0};
    clouddns_status status = CLOUDDNS_OK;
    CDNS_EACH (const cdns_missing_zone, entry, entries) {
        cdns_zone_state *zone = cdns_cycle_zone(entry->zone);
        if (!status && entry->details)
            status = read_details(cycle, zone, err);
        if (status || !cdns_missing_has_records(entry))
            continue;
        cdns_list_truncate(&names, 0);
        collect_names(cycle, entry, &arena, &names);
        status = names.failed ? cdns_no_memory(err)
                              : choose_jobs(cycle, entry, &names, jobs, &arena, err);
    }
    cdns_list_free(&names);
    for (size_t i = 0; i < CDNS_COUNT(jobs); i++) {
        if (!status)
            status = run_jobs(cycle, &jobs[i], err);
        cdns_list_free(&jobs[i]);
    }
    cdns_arena_free(&arena);
    return status;
}

clouddns_status cdns_read_markers(cdns_cycle *cycle, cdns_zone_state *zone,
                                  const cdns_list *marker_names, clouddns_error **err)
{
    cdns_arena arena = {0};
    cdns_list jobs = {0};
    CDNS_EACH (const char, name, marker_names)
        add_job(&jobs, &arena,
                (job){zone, READ_MARKER, name, cdns_snapshot_node_of_marker(zone->snapshot, name)});
    clouddns_status status = run_jobs(cycle, &jobs, err);
    cdns_arena_free(&arena);
    return status;
}
