/* Private to this folder. What a controller has done, for any thread to read. */
#ifndef CDNS_CONTROLLER_METRICS_H
#define CDNS_CONTROLLER_METRICS_H

#include <clouddns/controller.h>

#include "controller/external_dns_metrics.h"
#include "controller/name_status.h"
#include "controller/sync_delay.h"

enum {
    CDNS_ACTIONS = CLOUDDNS_ACTION_RELEASE + 1,
    CDNS_COUNTED_CODES = 48,
    CDNS_CODE_SIZE = 48,
};

/* Plain data, so that a reader takes a copy under the lock. */
typedef struct {
    bool ready;
    bool has_errors;
    uint64_t cycles;
    uint64_t failures;
    uint64_t last_success;
    uint64_t last_cycle_ms;
    uint64_t all_cycles_ms;
    uint64_t failing_zones;
    uint64_t holds;
    uint64_t queue_depth;
    cdns_delay_metrics delay;
    uint64_t changes[CDNS_ACTIONS];
    uint64_t names[CDNS_OUTCOMES];
    struct cdns_code_count {
        char code[CDNS_CODE_SIZE]; /* "" ends the list; one that was seen stays, at zero */
        uint64_t count;
    } problems[CDNS_COUNTED_CODES];
    cdns_external_dns_metrics external_dns;
} cdns_metrics;

/* One cycle. Times are on the monotonic clock. */
typedef struct {
    const clouddns_plan *plan; /* may be NULL if it failed */
    bool failed;
    uint64_t began;
    uint64_t changed_at; /* when its changes were first seen */
    /* Both are NULL unless the plan is about a few names. */
    const cdns_table *planned;
    const cdns_name_status *name_status;
} cdns_cycle_summary;

void cdns_metrics_update(clouddns_controller *controller, cdns_sync_delay *delay,
                         const cdns_cycle_summary *cycle);

/* The depth changes during a cycle, so it is read in place until this is called with NULL. */
void cdns_metrics_watch_queue(clouddns_controller *controller, const _Atomic uint64_t *depth);

#endif
