/* Private to this folder. What identifies a cluster: the UID of its namespace kube-system. */
#ifndef CDNS_SOURCE_KUBERNETES_CLUSTER_CLUSTER_ID_H
#define CDNS_SOURCE_KUBERNETES_CLUSTER_CLUSTER_ID_H

#include "source/kubernetes/cluster/api.h"

/* A zeroed one has not been read yet. */
typedef struct {
    bool is_optional; /* the RBAC rules of external-dns lack it, and so do its markers */
    bool done;
    cdns_buf uid;            /* stays empty if we may not read it */
    clouddns_error *failure; /* of the last try, while it is not done */
    uint64_t retry_at;
    cdns_backoff backoff;
} cdns_cluster_id;

/* Does nothing once it is done. Fails only for what ends a whole call. */
clouddns_status cdns_cluster_id_read(cdns_cluster_id *id, cdns_api *api,
                                     const clouddns_context *context, clouddns_error **err);
void cdns_cluster_id_free(cdns_cluster_id *id);

#endif
