/* What a sync object remembers of one zone between calls. */
#ifndef CDNS_SYNC_ZONE_CACHE_H
#define CDNS_SYNC_ZONE_CACHE_H

#include <clouddns/sync.h>

#include "cache/snapshot.h"
#include "provider/page.h"
#include "safety/removal_window.h"
#include "sync/recent_names.h"
#include "sync/rejected_names.h"

/* How far the audit of one zone has come. */
typedef struct {
    clouddns_page page;           /* its `zone` is NULL between passes */
    char reached[CDNS_NAME_SIZE]; /* the last name listed */
    double credit;                /* pages that are due */
    double progress;         /* from 0 to 1, through the names of a snapshot that is not complete */
    uint64_t hurry;          /* pages still to read at a higher pace */
    uint64_t expected_count; /* of record sets, by the last listing and our writes since */
    bool started;            /* it has been given its place among the zones */
    uint64_t read_at;        /* when its last page was read */
    bool unordered;          /* the listing is not in the order of cdns_name_order() */
    uint64_t pages_read;     /* in this pass */
} cdns_audit;

/* How far the provider's change log has been read. */
typedef struct {
    char *position; /* NULL if there is no log */
    cdns_arena arena;
    cdns_table own_tokens; /* our writes since that position */
} cdns_log_cursor;

/* One cycle at a time reads a zone or writes to it, so that no answer is older than the snapshot.
 */
typedef struct {
    bool held;
    bool after_write;   /* the last holder wrote, so a waiting reader comes next */
    unsigned readers;   /* cycles that wait to read */
    uint64_t active_at; /* when the holder began, or last got an answer */
} cdns_zone_lock;

/* A zone that keeps failing is left alone for a growing time. */
typedef struct {
    unsigned failures;
    uint64_t retry_at;
    clouddns_status status;
    char *cause;
} cdns_zone_backoff;

typedef struct {
    cdns_list waiting;       /* of cdns_submission, in order of arrival */
    cdns_list sending;       /* those in the batch that is in flight */
    clouddns_context *batch; /* that batch's context */
    bool has_task;           /* a worker is about to send the next batch */
    bool bulk_was_passed;    /* the last batch left a whole sync's changes behind */
    size_t split_size;       /* where an interrupted split goes on; else 0 */
    unsigned groups;         /* how many have been made by splitting */
    cdns_backoff busy_backoff;
    uint64_t busy_since; /* 0 unless the provider says that the zone is busy */
    uint64_t not_before;
} cdns_write_queue;

typedef struct cdns_zone_cache {
    const char *name;
    const clouddns_zone *zone;
    cdns_arena *zone_arena;
    clouddns_provider *provider; /* borrowed from the sync object */
    cdns_snapshot snapshot;
    bool listed;        /* seen in the latest listing of zones */
    bool has_details;   /* its networks were fetched since then */
    bool prefers_whole; /* reading single names has proved more expensive */
    uint64_t size_hint; /* record sets, where the listing of zones does not tell */
    bool in_use;        /* we have or want names here that its markers may not show */
    bool must_forget;   /* the snapshot is dropped as soon as the zone is not locked */
    cdns_zone_lock lock;
    cdns_zone_backoff backoff;
    cdns_write_queue queue;
    cdns_rejected_names rejected;
    cdns_rejected_names stale; /* `tries` counts how often the same writes were stale */
    bool accepts_writes;       /* some write has succeeded */
    cdns_recent_names recent;
    uint64_t planned_removals; /* by the running cycles */
    uint64_t uncounted_names;  /* see cdns_zone_state */
    cdns_audit audit;
    cdns_log_cursor log;
    cdns_removal_window window;
    bool has_hold; /* it had a hold of this cluster at the end of the last apply */
} cdns_zone_cache;

/* Borrows `owner`. NULL if memory ran out. */
cdns_zone_cache *cdns_zone_cache_new(clouddns_provider *provider, const clouddns_zone *zone,
                                     const char *owner);

/* Replaces `zone` with a copy of this one. Running cycles keep the old one. False if memory ran
 * out. */
bool cdns_zone_cache_update(clouddns_sync *sync, cdns_zone_cache *cache, const clouddns_zone *zone);

/* Forgets all records that were read. The caller has locked the zone, or nobody has. */
void cdns_zone_cache_forget(cdns_zone_cache *cache);
void cdns_zone_cache_free(void *zone_cache);

/* Whether changes by others matter to us, so that they are looked for in every interval. */
bool cdns_zone_cache_is_in_use(const cdns_zone_cache *cache);

/* How many pages a whole listing takes. */
uint64_t cdns_zone_cache_pages(const cdns_zone_cache *cache);

#endif
