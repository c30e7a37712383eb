/* The objects of one kind in one namespace, or in all: listed, then kept current by a watch. */
#ifndef CDNS_SOURCE_CLUSTER_FEED_H
#define CDNS_SOURCE_CLUSTER_FEED_H

#include "source/cluster/api.h"
#include "source/cluster/changes.h"
#include "source/objects/catalog.h"

typedef struct {
    cdns_api *api;
    const cdns_source_options *options;
    const cdns_needs *needs;
    const cdns_kind *kind;
    char *namespace; /* NULL for all */
    bool lasting;    /* kept even while no object needs it */

    enum {
        CDNS_FEED_NEW,
        CDNS_FEED_CURRENT,
        CDNS_FEED_ABSENT, /* a CRD that was never there */
        CDNS_FEED_FAILING,
    } state, lent_state;
    clouddns_error *failure;
    bool changed; /* in a way that matters, since the last read */
    cdns_changes changes;
    cdns_table objects;
    const char *version; /* of the API; NULL while the CRD is not there */
    bool existed;
    cdns_buf resource_version;
    bool listed;       /* a watch may start from resource_version */
    bool lost_objects; /* so the CRD may be on its way out */
    uint64_t current_at;
    uint64_t retry_at;
    cdns_backoff backoff;

    bool watching;
    bool watch_failed; /* a list alone does not end this failure */
    bool watch_proven; /* it has lasted, or brought an event */
    unsigned short_watches;
    uint64_t watch_started_at;
    cdns_request watch;
    cdns_buf watch_url;
    cdns_buf partial_event;
} cdns_feed;

/* These fail only for what ends a whole call; any other failure goes into the feed. */
clouddns_status cdns_feed_list(cdns_feed *feed, const clouddns_context *context,
                               clouddns_error **err);
clouddns_status cdns_feed_check_crd(cdns_feed *feed, const clouddns_context *context,
                                    clouddns_error **err);
clouddns_status cdns_feed_watch(cdns_feed *feed, const clouddns_context *context,
                                clouddns_error **err);

/* Looks at the watch after a poll. */
clouddns_status cdns_feed_review(cdns_feed *feed, clouddns_error **err);

/* Takes `cause`. */
clouddns_status cdns_feed_fail(cdns_feed *feed, clouddns_status status, clouddns_error *cause,
                               clouddns_error **err);
void cdns_feed_recover(cdns_feed *feed);

/* Takes a piece of a watch's answer. A history that has expired is CLOUDDNS_ERR_STALE. */
cdns_sink_fn cdns_feed_take_events;

/* Notes that an object was added, replaced or removed; either may be NULL. */
void cdns_feed_compare(cdns_feed *feed, const cdns_object *before, const cdns_object *after);

/* Adds its objects to the catalog, unless it is failing. */
clouddns_status cdns_feed_lend(const cdns_feed *feed, cdns_catalog *catalog, clouddns_error **err);

/* Changes count from here on. */
void cdns_feed_note_lent(cdns_feed *feed);
void cdns_feed_add_url(const cdns_feed *feed, cdns_buf *url);
void cdns_feed_hang_up(cdns_feed *feed);
void cdns_feed_free(cdns_feed *feed);

#endif
