/* Private to this folder. For how long names have been out of sync, and how long writes took. */
#ifndef CDNS_CONTROLLER_SYNC_DELAY_H
#define CDNS_CONTROLLER_SYNC_DELAY_H

#include "plan/plan.h"

enum {
    CDNS_DELAY_BUCKETS = 10
};

/* The buckets' upper bounds. */
extern const uint64_t cdns_delay_bounds_ms[CDNS_DELAY_BUCKETS];

/* Plain data. Times are on the monotonic clock. */
typedef struct {
    uint64_t out_of_sync;  /* names */
    uint64_t oldest_since; /* of those; 0 if there is none */
    /* A histogram of the time from a change to its write. Each bucket includes those before it. */
    uint64_t buckets[CDNS_DELAY_BUCKETS];
    uint64_t writes;
    uint64_t sum_ms;
} cdns_delay_metrics;

/* The names that are out of sync, each with the time at which that began. Zeroed, it is empty. */
typedef struct {
    cdns_arena arena;
    cdns_table names;
} cdns_sync_delay;

/* One cycle's plan. `planned` has the names that it covers, or is NULL for all. `changed_at` is
 * when the cycle's changes were first seen. If memory runs out, some names are counted
 * only from a later cycle on. */
void cdns_sync_delay_update(cdns_sync_delay *delay, const clouddns_plan *plan,
                            const cdns_table *planned, uint64_t changed_at,
                            cdns_delay_metrics *metrics);
void cdns_sync_delay_free(cdns_sync_delay *delay);

#endif
