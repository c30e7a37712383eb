/* One cycle: a single call on a sync object, or a worker's task. It holds the sync object's lock,
 * except during a request or a wait. Other cycles change the snapshots then, so it may keep no
 * pointer into one across those, unless it has locked that zone. */
#ifndef CDNS_SYNC_CYCLE_H
#define CDNS_SYNC_CYCLE_H

#include "plan/planner.h"
#include "sync/sync.h"
#include "sync/zone_cache.h"

enum {
    /* A zone that is silent for this long does not keep the others waiting. */
    CDNS_PATIENCE_MS = 800
};

typedef enum {
    CDNS_CYCLE_READS,
    CDNS_CYCLE_ONE_SOURCE,
    CDNS_CYCLE_WHOLE,
    CDNS_CYCLE_EXCLUSIVE, /* no other cycle runs beside it */
    CDNS_CYCLE_TASK,
} cdns_cycle_kind;

typedef struct cdns_cycle {
    clouddns_sync *sync;
    const clouddns_context *context;
    cdns_cycle_kind kind; /* it becomes CDNS_CYCLE_READS after the last write */
    uint64_t arrival;     /* a task has that of the call that started it */
    pthread_t thread;
    cdns_plan_request request; /* it points to `zones` and `lookups` */
    clouddns_plan *plan;
    cdns_arena arena;
    cdns_list providers; /* of cdns_provider_info, in the order of the sync object's */
    cdns_zone_index zones;
    bool zones_uncertain;      /* the last listing of some provider failed */
    const cdns_missing *reads; /* what it is waiting to read; else NULL */
    unsigned confirmations;    /* how often it has read markers again */
    cdns_table lookups;
    cdns_list lookup_providers; /* those that it has asked */
    bool wrote;                 /* some write was sent */
    bool impatient;             /* it goes on without a zone that is silent */
    uint64_t queued;            /* its part of the sync object's `queued_names` */

    /* For the order of calls. */
    bool declares_zones;      /* and has not yet created them */
    cdns_list claimed_names;  /* of a one-source sync: those that it writes to */
    cdns_table newer_sources; /* of a whole sync: the tags of the sources that later calls sync */
    cdns_table newer_names;   /* and their names */

    const cdns_loop_options *loop; /* NULL unless a controller may end it early */
    uint64_t planned_at;
    uint64_t events_seen; /* the sync object's `background_events` when it last planned */
    bool interrupted;     /* the controller's input has changed */
} cdns_cycle;

typedef enum {
    CDNS_REFRESH_IF_DUE,
    CDNS_REFRESH_NOW
} cdns_refresh;

/* Starts a cycle that writes nothing, or with CDNS_REFRESH_NOW an exclusive one. It takes the lock,
 * looks for outside changes, and makes an empty plan. It fails if some provider's zones are not
 * known. `endpoints` may be NULL. Call cdns_cycle_end() afterwards, whatever the status. */
clouddns_status cdns_cycle_begin(cdns_cycle *cycle, clouddns_sync *sync,
                                 const clouddns_context *context,
                                 const clouddns_endpoints *endpoints, cdns_refresh refresh,
                                 clouddns_error **err);

/* The same for a cycle in which the caller has set `context`, `kind`, `loop` and the request's
 * `source` and `endpoints`. One provider whose zones are known is enough. */
clouddns_status cdns_cycle_start(cdns_cycle *cycle, clouddns_sync *sync, cdns_refresh refresh,
                                 clouddns_error **err);

/* Releases the lock and returns `status`. On success, or if something was written, it hands the
 * plan to *out, which may be NULL. */
clouddns_status cdns_cycle_end(cdns_cycle *cycle, clouddns_status status, clouddns_plan **out);

/* Frees what a cycle holds, apart from its plan. The lock stays held. */
void cdns_cycle_clear(cdns_cycle *cycle, clouddns_status status);

/* Put these around each call of a provider. */
void cdns_cycle_unlock(const cdns_cycle *cycle);
void cdns_cycle_relock(const cdns_cycle *cycle);

/* Waits without the lock until another cycle has done something, but at most CDNS_POLL_MS. */
clouddns_status cdns_cycle_wait(cdns_cycle *cycle, clouddns_error **err);

/* Asks the controller, without the lock, whether its input has changed. Sets `interrupted`. */
void cdns_cycle_poll_input(cdns_cycle *cycle);

/* Frees an object once every cycle that may still use it has ended. False if memory ran out. */
bool cdns_free_later(clouddns_sync *sync, void *object, void (*release)(void *object));

/* Takes a zone out of this cycle, and reports `zone-failed`. */
void cdns_cycle_fail_zone(cdns_cycle *cycle, cdns_zone_state *zone, const char *action,
                          clouddns_status status, const char *cause);

/* The planner hands out the cycle's own zones as const. */
static inline cdns_zone_state *cdns_cycle_zone(const cdns_zone_state *zone)
{
    return (cdns_zone_state *)zone;
}

size_t cdns_count_dns_providers(const clouddns_sync *sync);

/* Whether a failure must end the cycle, and not only take one zone out. */
bool cdns_ends_cycle(const cdns_cycle *cycle, clouddns_status status);

#endif
