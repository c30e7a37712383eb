/* Private to this folder. Threads that make requests for the calls, so that a call need not wait
 * for a slow zone. A thread lasts only as long as there are tasks. */
#ifndef CDNS_SYNC_WORKERS_H
#define CDNS_SYNC_WORKERS_H

#include "sync/cycle.h"

typedef struct cdns_task cdns_task;

/* Runs with the lock, like the code of any cycle. */
typedef clouddns_status cdns_task_fn(cdns_task *task, clouddns_error **err);

typedef enum {
    CDNS_TASK_LIST,
    CDNS_TASK_READ,
    CDNS_TASK_WRITE,
    CDNS_TASK_REFRESH, /* these come after all others */
} cdns_task_kind;

struct cdns_task {
    cdns_cycle cycle;
    cdns_task_fn *run;
    cdns_task_kind kind;
    cdns_zone_state *zone; /* the only one in `cycle`; NULL for a task that lists zones */
    cdns_missing missing;  /* the argument of a read */
    clouddns_context context;
    enum {
        CDNS_TASK_WAITING,
        CDNS_TASK_RUNNING,
        CDNS_TASK_DONE
    } stage;
    bool released;
    clouddns_status status;
    clouddns_error *error;
};

clouddns_status cdns_workers_new(clouddns_sync *sync, clouddns_error **err);

/* Cancels all tasks, and waits for the threads. Call it without the lock. */
void cdns_workers_free(clouddns_sync *sync);

/* Whether the cycle leaves this provider's requests to workers. */
bool cdns_workers_serve(const cdns_cycle *cycle, const clouddns_provider *provider);

/* Queues a task. It cannot start before the caller next releases the lock. */
clouddns_status cdns_task_start(const cdns_cycle *cycle, const cdns_zone_state *zone,
                                cdns_task_kind kind, cdns_task_fn *run, cdns_task **out,
                                clouddns_error **err);

/* Takes the status and the error of a task that is done. */
clouddns_status cdns_task_result(cdns_task *task, clouddns_error **err);

/* The caller no longer waits for the task. With `cancel` it is stopped; otherwise it still runs. */
void cdns_task_release(cdns_task *task, bool cancel);

/* Whether a refresh of this zone is queued or running. */
bool cdns_workers_refresh_zone(const clouddns_sync *sync, const cdns_zone_cache *zone);

/* Gives the workers' log lines and progress to the cycle's observer, on the caller's own thread.
 * Call it without the lock. */
void cdns_workers_pass_on_messages(const cdns_cycle *cycle);

#endif
