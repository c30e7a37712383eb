/* Writes Events, and the status of DNSEndpoints. The requests wait in a queue and run beside the
 * watches, so they delay no DNS change. A request that fails is at most a warning. */
#ifndef CDNS_SOURCE_KUBERNETES_CLUSTER_STATUS_WRITER_H
#define CDNS_SOURCE_KUBERNETES_CLUSTER_STATUS_WRITER_H

#include "source/kubernetes/cluster/cluster.h"

typedef struct {
    const char *source; /* the object's key */
    const char *reason; /* such as "Published" */
    const char *message;
    /* Tells one state of the object from another. Every replica must give the same text, because
     * the Event is named after it. */
    const char *state;
    bool is_warning;
    bool is_news; /* the state began just now, so an Event from an earlier time gets a new date */
} cdns_event;

/* Does nothing for an object that is not in the cluster. */
clouddns_status cdns_cluster_add_event(cdns_cluster *cluster, const cdns_event *event,
                                       clouddns_error **err);

/* Queues an observedGeneration for each DNSEndpoint that lacks that of the last read. */
clouddns_status cdns_cluster_add_generations(cdns_cluster *cluster, clouddns_error **err);

/* Sends what is queued, for a run that is about to end. It waits as long as for one request. */
clouddns_status cdns_cluster_flush_writes(cdns_cluster *cluster, const clouddns_context *context,
                                          clouddns_error **err);

#endif
