/* What a sync object remembers of one zone between calls. */
#ifndef CDNS_SYNC_ZONE_CACHE_H
#define CDNS_SYNC_ZONE_CACHE_H

#include "cache/snapshot.h"
#include "provider/page.h"
#include "safety/removal_window.h"

/* How far the audit of one zone has come. */
typedef struct {
    clouddns_page page;           /* its `zone` is NULL between passes */
    char reached[CDNS_NAME_SIZE]; /* the last name listed */
    double credit;                /* pages that are due */
    double progress;         /* from 0 to 1, through the names of a snapshot that is not complete */
    uint64_t hurry;          /* pages still to read at a higher pace */
    uint64_t expected_count; /* of record sets, by the last listing and our writes since */
    bool unordered;          /* the listing is not in the order of cdns_name_order() */
} cdns_audit;

/* How far the provider's change log has been read. */
typedef struct {
    char *position; /* NULL if there is no log */
    cdns_arena arena;
    cdns_table own_tokens; /* our writes since that position */
} cdns_log_cursor;

typedef struct cdns_zone_cache {
    const char *name;
    const clouddns_zone *zone;
    cdns_arena zone_arena;
    clouddns_provider *provider; /* borrowed from the sync object */
    cdns_snapshot snapshot;
    bool listed;        /* seen in the latest listing of zones */
    bool has_details;   /* its networks were fetched since then */
    bool prefers_whole; /* reading single names has proved more expensive */
    uint64_t size_hint; /* record sets, where the listing of zones does not tell */
    cdns_audit audit;
    cdns_log_cursor log;
    cdns_removal_window window;
    bool has_hold; /* it had our hold record at the end of the last apply */
} cdns_zone_cache;

/* Borrows `owner`. NULL if memory ran out. */
cdns_zone_cache *cdns_zone_cache_new(clouddns_provider *provider, const clouddns_zone *zone,
                                     const char *owner);

/* Replaces `zone` with a copy of this one. False if memory ran out. */
bool cdns_zone_cache_update(cdns_zone_cache *cache, const clouddns_zone *zone);

/* Forgets all records that were read. */
void cdns_zone_cache_forget(cdns_zone_cache *cache);
void cdns_zone_cache_free(cdns_zone_cache *cache);

/* How many pages a whole listing takes. */
uint64_t cdns_zone_cache_pages(const cdns_zone_cache *cache);

#endif
