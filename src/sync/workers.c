#include "sync/workers.h"

#include <stdlib.h>

#include "base/os.h"
#include "sync/zone_lock.h"

enum {
    MOST_MESSAGES = 1000
};

typedef struct {
    clouddns_level level;
    bool is_progress;
    uint64_t done;
    uint64_t total;
    char text[];
} message;

typedef struct {
    clouddns_sync *sync;
    pthread_t thread;
    bool running;
    bool joinable;
} worker;

typedef struct cdns_workers {
    cdns_list tasks; /* waiting or running, in order of arrival */
    pthread_mutex_t messages_mutex;
    cdns_list messages;
    worker threads[];
} workers;

static void keep_message(workers *all, const message *head, const char *text)
{
    size_t size = strlen(text) + 1;
    message *kept = malloc(sizeof *kept + size);
    if (!kept)
        return;
    *kept = *head;
    memcpy(kept->text, text, size);
    pthread_mutex_lock(&all->messages_mutex);
    if (all->messages.count >= MOST_MESSAGES || !cdns_list_push(&all->messages, kept))
        free(kept);
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the list owns the message. */
    pthread_mutex_unlock(&all->messages_mutex);
}

static void keep_log_line(void *self, clouddns_level level, const char *text)
{
    keep_message(self, &(message){level}, text);
}

static void keep_progress(void *self, const char *task, uint64_t done, uint64_t total)
{
    keep_message(self, &(message){.is_progress = true, done, total}, task);
}

static void pass_on_messages(workers *all, const clouddns_context *context)
{
    pthread_mutex_lock(&all->messages_mutex);
    cdns_list messages = all->messages;
    all->messages = (cdns_list){0};
    pthread_mutex_unlock(&all->messages_mutex);
    CDNS_EACH (message, each, &messages) {
        if (each->is_progress)
            cdns_progress(context, each->text, each->done, each->total);
        else
            clouddns_context_log(context, each->level, each->text);
        free(each);
    }
    cdns_list_free(&messages);
}

void cdns_workers_pass_on_messages(const cdns_cycle *cycle)
{
    if (cycle->sync->workers && cycle->kind != CDNS_CYCLE_TASK)
        pass_on_messages(cycle->sync->workers, cycle->context);
}

clouddns_status cdns_workers_new(clouddns_sync *sync, clouddns_error **err)
{
    if (!sync->config.workers)
        return CLOUDDNS_OK;
    sync->workers = calloc(1, sizeof *sync->workers + sync->config.workers * sizeof(worker));
    if (!sync->workers)
        return cdns_no_memory(err);
    sync->workers->messages_mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    return CLOUDDNS_OK;
}

bool cdns_workers_serve(const cdns_cycle *cycle, const clouddns_provider *provider)
{
    return cycle->sync->workers && cycle->kind != CDNS_CYCLE_TASK && !provider->capabilities.local;
}

bool cdns_workers_refresh_zone(const clouddns_sync *sync, const cdns_zone_cache *zone)
{
    for (size_t i = 0; sync->workers && i < sync->workers->tasks.count; i++) {
        const cdns_task *task = sync->workers->tasks.items[i];
        if (task->kind == CDNS_TASK_REFRESH && task->zone && task->zone->cache == zone)
            return true;
    }
    return false;
}

static void free_task(cdns_task *task)
{
    cdns_list_remove(&task->cycle.sync->workers->tasks, task);
    cdns_missing_free(&task->missing);
    cdns_cycle_clear(&task->cycle, task->status);
    clouddns_error_free(task->error);
    free(task);
}

/* A task that could only wait for its zone or its provider would keep a thread from the others. */
static bool can_start(const workers *all, const cdns_task *task)
{
    const cdns_zone_cache *zone = task->zone ? task->zone->cache : NULL;
    if (task->stage != CDNS_TASK_WAITING || (zone && zone->lock.held))
        return false;
    for (size_t i = 0; zone && !cdns_provider_is_concurrent(zone->provider) && i < all->tasks.count;
         i++) {
        const cdns_task *other = all->tasks.items[i];
        if (other->stage == CDNS_TASK_RUNNING && other->zone &&
            other->zone->cache->provider == zone->provider)
            return false;
    }
    return true;
}

static cdns_task *next_task(const workers *all)
{
    cdns_task *refresh = NULL;
    CDNS_EACH (cdns_task, task, &all->tasks) {
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): a task leaves the list before it is freed. */
        if ((refresh && task->kind == CDNS_TASK_REFRESH) || !can_start(all, task))
            continue;
        if (task->kind != CDNS_TASK_REFRESH)
            return task;
        refresh = task;
    }
    return refresh;
}

static void run_task(cdns_task *task)
{
    clouddns_sync *sync = task->cycle.sync;
    task->stage = CDNS_TASK_RUNNING;
    task->cycle.thread = pthread_self();
    task->status = task->run(task, &task->error);
    task->stage = CDNS_TASK_DONE;
    task->cycle.thread = (pthread_t){0};
    cdns_list_remove(&sync->workers->tasks, task);
    cdns_lock_notify(&sync->lock);
    sync->background_events += task->released && task->kind == CDNS_TASK_READ;
    if (task->released)
        free_task(task);
}

static size_t count_threads(const clouddns_sync *sync)
{
    size_t count = 0;
    for (size_t i = 0; i < sync->config.workers; i++)
        count += sync->workers->threads[i].running;
    return count;
}

/* A thread stays while some task waits for its zone, but never more threads than tasks. */
static void *work(void *argument)
{
    worker *self = argument;
    clouddns_sync *sync = self->sync;
    (void)cdns_lock_acquire(&sync->lock, NULL, NULL);
    for (;;) {
        cdns_task *task = next_task(sync->workers);
        if (task) {
            run_task(task);
        } else if (count_threads(sync) <= sync->workers->tasks.count) {
            cdns_lock_release_and_wait(&sync->lock, CDNS_POLL_MS);
            (void)cdns_lock_acquire(&sync->lock, NULL, NULL);
        } else {
            break;
        }
    }
    self->running = false;
    cdns_lock_release(&sync->lock);
    return NULL;
}

/* Returns whether some thread is running. */
static bool add_thread(clouddns_sync *sync)
{
    size_t running = count_threads(sync);
    if (running == sync->config.workers || running >= sync->workers->tasks.count)
        return true;
    worker *idle = sync->workers->threads;
    while (idle->running)
        idle++;
    if (idle->joinable)
        pthread_join(idle->thread, NULL);
    /* The host's signal handlers must not run on our threads. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    idle->sync = sync;
    idle->running = idle->joinable = cdns_thread_start(&idle->thread, work, idle);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return running || idle->running;
}

static bool add_zone(cdns_task *task, const cdns_zone_state *zone)
{
    cdns_cycle *cycle = &task->cycle;
    const cdns_provider_info *provider =
        cdns_arena_copy(&cycle->arena, zone->provider, sizeof *provider);
    task->zone =
        provider ? cdns_zone_index_add(&cycle->zones, zone->zone, provider, zone->snapshot) : NULL;
    if (task->zone) {
        task->zone->cache = zone->cache;
        task->zone->in_scope = true;
        task->zone->read_limit = zone->read_limit;
    }
    return task->zone != NULL;
}

clouddns_status cdns_task_start(const cdns_cycle *cycle, const cdns_zone_state *zone,
                                cdns_task_kind kind, cdns_task_fn *run, cdns_task **out,
                                clouddns_error **err)
{
    clouddns_sync *sync = cycle->sync;
    cdns_task *task = *out = calloc(1, sizeof *task);
    if (!task)
        return cdns_no_memory(err);
    *task = (cdns_task){{sync, &task->context, CDNS_CYCLE_TASK, cycle->arrival}, run, kind};
    task->context.observer =
        (clouddns_observer_ops){.log = keep_log_line, .progress = keep_progress};
    task->context.self = sync->workers;
    task->context.reads_afresh = cdns_context_reads_afresh(cycle->context);
    clouddns_status status = CLOUDDNS_OK;
    if ((zone && !add_zone(task, zone)) || !cdns_list_push(&sync->cycles, &task->cycle) ||
        !cdns_list_push(&sync->workers->tasks, task))
        status = cdns_no_memory(err);
    else if (!add_thread(sync))
        status = cdns_fail(err, CLOUDDNS_ERR_NO_MEMORY, "cannot start a thread for `workers`");
    if (status) {
        free_task(task);
        *out = NULL;
    }
    cdns_lock_notify(&sync->lock);
    return status;
}

clouddns_status cdns_task_result(cdns_task *task, clouddns_error **err)
{
    clouddns_error *cause = task->error;
    task->error = NULL;
    return cdns_error_pass(err, task->status, cause);
}

void cdns_task_release(cdns_task *task, bool cancel)
{
    task->released = true;
    task->context.cancelled = cancel;
    if (task->stage == CDNS_TASK_DONE || (cancel && task->stage == CDNS_TASK_WAITING))
        free_task(task);
}

void cdns_workers_free(clouddns_sync *sync)
{
    workers *all = sync->workers;
    if (!all)
        return;
    (void)cdns_lock_acquire(&sync->lock, NULL, NULL);
    for (size_t i = all->tasks.count; i-- > 0;)
        cdns_task_release(all->tasks.items[i], true);
    cdns_lock_release(&sync->lock);
    for (size_t i = 0; i < sync->config.workers; i++)
        if (all->threads[i].joinable)
            pthread_join(all->threads[i].thread, NULL);
    pass_on_messages(all, NULL);
    pthread_mutex_destroy(&all->messages_mutex);
    cdns_list_free(&all->tasks);
    free(all);
}
