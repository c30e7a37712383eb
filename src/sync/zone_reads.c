#include "sync/zone_reads.h"

#include "sync/reader.h"
#include "sync/workers.h"
#include "sync/zone_lock.h"

typedef struct {
    const cdns_missing_zone *entry;
    cdns_zone_state *zone;
    cdns_task *task;
} pending_read;

typedef struct {
    cdns_cycle *cycle;
    pending_read *open;
    size_t count;
    cdns_list locked; /* the entries that this thread reads next */
} reads;

static clouddns_status read_as_task(cdns_task *task, clouddns_error **err)
{
    return cdns_read_missing(&task->cycle, &task->missing, err);
}

static bool add_names(cdns_table *into, cdns_arena *arena, const cdns_table *names)
{
    const char *const *name;
    for (size_t at = 0; (name = cdns_table_next(names, &at));)
        if (!cdns_table_intern(into, arena, *name))
            return false;
    return true;
}

static clouddns_status take_result(cdns_cycle *cycle, const pending_read *read,
                                   clouddns_error **err)
{
    cdns_zone_state *zone = read->zone;
    const cdns_zone_state *result = read->task->zone;
    CDNS_TRY(cdns_task_result(read->task, err));
    if (result->failure)
        cdns_cycle_fail_zone(cycle, zone, "read", result->failure_status, result->failure);
    zone->zone = result->zone;
    zone->has_details |= result->has_details;
    zone->listed |= result->listed;
    return add_names(&zone->reread, &cycle->arena, &result->reread) &&
                   add_names(&zone->reread_subtrees, &cycle->arena, &result->reread_subtrees)
               ? CLOUDDNS_OK
               : cdns_no_memory(err);
}

/* Sets *done if this read needs no more waiting. */
static clouddns_status advance(reads *work, pending_read *read, bool *done, clouddns_error **err)
{
    cdns_cycle *cycle = work->cycle;
    cdns_zone_cache *cache = read->zone->cache;
    *done = read->task && read->task->stage == CDNS_TASK_DONE;
    if (*done)
        return take_result(cycle, read, err);
    /* A controller does not wait for the retry of a zone that has failed before. */
    bool retrying = read->task && !(cycle->loop && cdns_zone_is_silent(cache));
    const char *cause = retrying || cache->provider->capabilities.local
                            ? NULL
                            : cdns_zone_backoff_cause(cycle, cache);
    *done = cause != NULL;
    if (cause) {
        cdns_cycle_fail_zone(cycle, read->zone, "read", cache->backoff.status, cause);
    } else if (!read->task && cdns_workers_serve(cycle, cache->provider)) {
        CDNS_TRY(
            cdns_task_start(cycle, read->zone, CDNS_TASK_READ, read_as_task, &read->task, err));
        cdns_missing_add_copy(&read->task->missing, read->task->zone, read->entry);
    } else if (!read->task && cdns_zone_is_free(cache, false)) {
        CDNS_TRY(cdns_list_add(&work->locked, read->entry, err));
        *done = cdns_zone_try_lock(cache, false);
    }
    return CLOUDDNS_OK;
}

/* A task that has begun goes on, so that a slow zone is read in the end. */
static void close_read(pending_read *read, bool cancel)
{
    if (read->task)
        cdns_task_release(read->task, cancel || read->task->stage == CDNS_TASK_WAITING);
}

static clouddns_status advance_all(reads *work, clouddns_error **err)
{
    clouddns_status status = CLOUDDNS_OK;
    size_t kept = 0;
    for (size_t i = 0; i < work->count; i++) {
        bool done = false;
        status = status ? status : advance(work, &work->open[i], &done, err);
        if (done)
            close_read(&work->open[i], false);
        else
            work->open[kept++] = work->open[i];
    }
    work->count = kept;
    return status;
}

static bool only_silent_zones_remain(const reads *work)
{
    size_t usable = 0;
    CDNS_EACH (const cdns_zone_state, zone, &work->cycle->zones.all)
        usable += cdns_zone_is_usable(zone);
    for (size_t i = 0; i < work->count; i++)
        if (!cdns_zone_is_silent(work->open[i].zone->cache))
            return false;
    return usable > work->count;
}

static clouddns_status wait_for_zones(reads *work, clouddns_error **err)
{
    for (size_t i = 0; i < work->count; i++)
        work->open[i].zone->cache->lock.readers++;
    clouddns_status status = cdns_cycle_wait(work->cycle, err);
    for (size_t i = 0; i < work->count; i++)
        work->open[i].zone->cache->lock.readers--;
    return status;
}

static clouddns_status run_reads(reads *work, clouddns_error **err)
{
    cdns_cycle *cycle = work->cycle;
    while (work->count) {
        clouddns_status status = advance_all(work, err);
        bool has_read = work->locked.count > 0;
        if (!status && has_read)
            status = cdns_read_locked_zones(cycle, &work->locked, err);
        CDNS_EACH (const cdns_missing_zone, entry, &work->locked) {
            entry->zone->cache->must_forget |= status == CLOUDDNS_ERR_NO_MEMORY;
            cdns_zone_unlock(cycle, entry->zone->cache);
        }
        cdns_list_truncate(&work->locked, 0);
        CDNS_TRY(status);
        if (has_read || work->count == 0)
            continue;
        if (cycle->impatient && only_silent_zones_remain(work))
            break;
        CDNS_TRY(wait_for_zones(work, err));
    }
    return CLOUDDNS_OK;
}

clouddns_status cdns_read_missing(cdns_cycle *cycle, const cdns_missing *missing,
                                  clouddns_error **err)
{
    CDNS_TRY(cdns_missing_check(missing, err));
    if (missing->zones.count == 0)
        return CLOUDDNS_OK;
    cdns_arena arena = {0};
    reads work = {cycle, cdns_arena_alloc(&arena, missing->zones.count * sizeof *work.open)};
    if (!work.open)
        return cdns_no_memory(err);
    CDNS_EACH (const cdns_missing_zone, entry, &missing->zones)
        if (entry->zone->cache && (entry->details || cdns_missing_has_records(entry)))
            work.open[work.count++] = (pending_read){entry, cdns_cycle_zone(entry->zone)};
    cycle->reads = missing;
    clouddns_status status = run_reads(&work, err);
    cycle->reads = NULL;
    for (size_t i = 0; i < work.count; i++) {
        cdns_zone_state *zone = work.open[i].zone;
        close_read(&work.open[i], status != CLOUDDNS_OK);
        zone->late = !status;
        if (zone->late)
            cdns_cycle_fail_zone(cycle, zone, "yet read", CLOUDDNS_ERR_RETRY,
                                 "it is slow to answer, so the other zones go first");
    }
    cdns_list_free(&work.locked);
    cdns_arena_free(&arena);
    return status;
}
