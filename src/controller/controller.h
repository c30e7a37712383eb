/* Private to this folder. The controller object. */
#ifndef CDNS_CONTROLLER_CONTROLLER_H
#define CDNS_CONTROLLER_CONTROLLER_H

#include <clouddns/controller.h>

#include "base/lock.h"
#include "controller/health.h"
#include "controller/metrics.h"
#include "controller/object_store.h"
#include "controller/problem_log.h"
#include "controller/result_queue.h"
#include "controller/undo_folder.h"

struct clouddns_controller {
    uint64_t interval_ms;
    bool once;
    bool dry_run;
    bool timed_only;
    bool emit_events;
    bool write_status;
    bool external_dns_metrics;
    clouddns_controller_ops listener;
    void *self;
    cdns_lock lock;
    cdns_problem_log problem_log;
    pthread_mutex_t metrics_mutex;
    cdns_metrics metrics;
    const _Atomic uint64_t *queue_depth; /* under that mutex too; NULL while it does not run */
    cdns_health health;
    cdns_undo_folder undo_folder;
    atomic_bool runs_source;
    cdns_object_store store;
    cdns_result_queue *result_queue; /* NULL without `queue_results` */
};

#endif
