/* Private to this folder. The members of a live cluster. */
#ifndef CDNS_SOURCE_KUBERNETES_CLUSTER_CLUSTER_STATE_H
#define CDNS_SOURCE_KUBERNETES_CLUSTER_CLUSTER_STATE_H

#include "source/kubernetes/cluster/api_queue.h"
#include "source/kubernetes/cluster/cluster_id.h"
#include "source/kubernetes/cluster/informer.h"

struct cdns_cluster {
    cdns_api api;
    const cdns_source_options *options;
    const cdns_dependencies *dependencies;
    cdns_list informers;
    cdns_cluster_id id;
    cdns_api_queue writes;
    bool watching;
};

#endif
