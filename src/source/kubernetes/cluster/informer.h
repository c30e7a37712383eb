/* The objects of one kind in one namespace, or in all: listed, then kept current by a watch. */
#ifndef CDNS_SOURCE_KUBERNETES_CLUSTER_INFORMER_H
#define CDNS_SOURCE_KUBERNETES_CLUSTER_INFORMER_H

#include "source/kubernetes/catalog.h"
#include "source/kubernetes/cluster/api.h"
#include "source/kubernetes/cluster/changes.h"

typedef struct {
    cdns_api *api;
    const cdns_source_options *options;
    const cdns_dependencies *dependencies;
    const cdns_kind *kind;
    char *namespace; /* NULL for all */
    bool permanent;  /* kept even while no object needs it */

    enum {
        CDNS_INFORMER_NEW,
        CDNS_INFORMER_CURRENT,
        CDNS_INFORMER_ABSENT, /* a CRD that was never there, or a kind that we can do without */
        CDNS_INFORMER_FAILING,
    } state, state_at_last_read;
    clouddns_error *failure;
    bool changed; /* in a way that matters, since the last read */
    cdns_changes changes;
    cdns_table objects;
    const char *version;               /* of the API; NULL while the CRD is not there */
    char resource[CDNS_RESOURCE_SIZE]; /* of a CRD, as the server names it */
    bool existed;
    cdns_buf resource_version;
    bool listed;       /* a watch may start from resource_version */
    bool lost_objects; /* so the CRD may be being deleted */
    uint64_t current_at;
    uint64_t retry_at;
    cdns_backoff backoff;

    bool watching;
    bool watch_failed;      /* a list alone does not end this failure */
    bool watch_established; /* it has lasted, or brought an event */
    unsigned short_watches;
    uint64_t throttled_since;   /* of an unbroken series of 429s; 0 for none */
    uint64_t throttle_delay_ms; /* not 0 if the watch ended with a 429 */
    uint64_t watch_started_at;
    cdns_request watch;
    cdns_buf watch_url;
    cdns_buf partial_event;
} cdns_informer;

/* These fail only for what ends a whole call; any other failure goes into the informer. */
clouddns_status cdns_informer_list(cdns_informer *informer, const clouddns_context *context,
                                   clouddns_error **err);
clouddns_status cdns_informer_check_crd(cdns_informer *informer, const clouddns_context *context,
                                        clouddns_error **err);
clouddns_status cdns_informer_watch(cdns_informer *informer, const clouddns_context *context,
                                    clouddns_error **err);

/* Checks after a poll whether the watch is established, has ended or has stalled. */
clouddns_status cdns_informer_check_watch(cdns_informer *informer, clouddns_error **err);

/* Takes `cause`. */
clouddns_status cdns_informer_fail(cdns_informer *informer, clouddns_status status,
                                   clouddns_error *cause, clouddns_error **err);
void cdns_informer_recover(cdns_informer *informer);

/* Takes a piece of a watch's answer. A history that has expired is CLOUDDNS_ERR_STALE. */
cdns_sink_fn cdns_informer_take_events;

/* Notes that an object was added, replaced or removed; either may be NULL. */
void cdns_informer_compare(cdns_informer *informer, const cdns_object *before,
                           const cdns_object *after);

/* Adds its objects to the catalog, unless it is failing. */
clouddns_status cdns_informer_fill_catalog(const cdns_informer *informer, cdns_catalog *catalog,
                                           clouddns_error **err);

/* Starts a new list of changes. */
void cdns_informer_clear_changes(cdns_informer *informer);
void cdns_informer_add_url(const cdns_informer *informer, cdns_buf *url);
void cdns_informer_stop_watch(cdns_informer *informer);
void cdns_informer_free(cdns_informer *informer);

#endif
