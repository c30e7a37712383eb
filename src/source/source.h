/* The source object, for its own files and the controller. */
#ifndef CDNS_SOURCE_SOURCE_H
#define CDNS_SOURCE_SOURCE_H

#include <clouddns/source.h>

#include "config.h"
#include "model/incremental_state.h"
#include "source/files/input.h"
#include "source/kubernetes/cluster/cluster.h"

struct clouddns_source {
    cdns_source_options options;
    cdns_arena arena;
    cdns_list inputs;
    cdns_cluster *cluster;
    cdns_dependencies dependencies;
    cdns_buf fingerprint; /* of the files, taken before the last read */
    bool changed;         /* an input was added, or the cluster has changed, since the last read */
    uint64_t changed_at;  /* when a wait first saw a change; whoever acts on it resets this to 0 */
    cdns_buf last_poll;   /* the files' fingerprint at the last poll */
    uint64_t poll_at;
    bool files_hold_objects;
    char *nodes; /* the last result of clouddns_source_read_nodes() */
};

/* Without the feature there is never a cluster; this lets the compiler drop the calls. */
#if CDNS_WITH_KUBERNETES
#define CDNS_WITH_CLUSTER(source, call) ((source)->cluster ? (call) : CLOUDDNS_OK)
#else
#define CDNS_WITH_CLUSTER(source, call) ((void)sizeof(call), CLOUDDNS_OK)
#endif

/* Like clouddns_source_read(), but an unreadable input is marked as failed in the result. */
clouddns_status cdns_source_read_partial(clouddns_source *source, clouddns_context *context,
                                         clouddns_endpoints **out, clouddns_error **err);

/* Updates an open incremental state, or closes it if a full read is needed. */
clouddns_status cdns_source_update_incremental(clouddns_source *source,
                                               const clouddns_context *context,
                                               cdns_incremental_state *incremental,
                                               clouddns_error **err);

/* Takes what the watches have received, without waiting. Sets *changed if a wait would end now. */
clouddns_status cdns_source_poll(clouddns_source *source, const clouddns_context *context,
                                 bool *changed, clouddns_error **err);

/* Keeps the watches running until the context ends. */
clouddns_status cdns_source_idle(clouddns_source *source, const clouddns_context *context,
                                 clouddns_error **err);

/* Replaces `out` with a text that changes whenever a file does. */
clouddns_status cdns_source_fingerprint(const clouddns_source *source, cdns_buf *out,
                                        clouddns_error **err);

/* Reads the Nodes, and leaves `source->nodes` as it is. */
clouddns_status cdns_source_nodes(clouddns_source *source, clouddns_context *context, char **out,
                                  clouddns_error **err);

#endif
