/* A live cluster: an informer for each kind that is read, and for each that names depend on. */
#ifndef CDNS_SOURCE_KUBERNETES_CLUSTER_CLUSTER_H
#define CDNS_SOURCE_KUBERNETES_CLUSTER_CLUSTER_H

#include <clouddns/endpoint.h>

#include "base/context.h"
#include "source/kubernetes/catalog.h"

typedef struct cdns_cluster cdns_cluster;

/* `options` and `dependencies` must outlive the cluster. */
clouddns_status cdns_cluster_new(const cdns_source_options *options,
                                 const cdns_dependencies *dependencies, const char *const *settings,
                                 cdns_cluster **out, clouddns_error **err);

/* Brings the Nodes, or the kinds that ask for names, up to date. A kind's failure is noted, and
 * does not fail the call. */
clouddns_status cdns_cluster_refresh(cdns_cluster *cluster, const clouddns_context *context,
                                     bool nodes, clouddns_error **err);

/* Lists the dependencies that have no informer yet; *grew tells whether there were any. If not,
 * it stops the informers that are no longer needed. */
clouddns_status cdns_cluster_list_dependencies(cdns_cluster *cluster,
                                               const clouddns_context *context, bool *grew,
                                               clouddns_error **err);

/* Adds the objects of the kinds that are not failing. They are valid until the next call that
 * takes a context. */
clouddns_status cdns_cluster_fill_catalog(cdns_cluster *cluster, cdns_catalog *catalog,
                                          clouddns_error **err);

/* Adds only the objects that have changed since the last read, and those that supply targets.
 * `sources` gets the keys of the changed and deleted objects, which live in the catalog. If other
 * objects are affected too, *enough is false and nothing is added. */
clouddns_status cdns_cluster_fill_changed(cdns_cluster *cluster, cdns_catalog *catalog,
                                          cdns_list *sources, bool *enough, clouddns_error **err);

/* Marks each kind as covered or as failed. */
clouddns_status cdns_cluster_report(const cdns_cluster *cluster, clouddns_endpoints *endpoints,
                                    clouddns_error **err);

/* *id is NULL if the cluster's id is not known. If that is temporary, the endpoints are marked as
 * incomplete: without the id, another cluster's records would look like ours. */
clouddns_status cdns_cluster_get_id(const cdns_cluster *cluster, clouddns_endpoints *endpoints,
                                    const char **id, clouddns_error **err);

/* Fails if the Nodes cannot be read. */
clouddns_status cdns_cluster_check_nodes(const cdns_cluster *cluster, clouddns_error **err);

/* Runs the watches for at most `milliseconds`. Sets *changed, or leaves it alone. */
clouddns_status cdns_cluster_watch(cdns_cluster *cluster, const clouddns_context *context,
                                   uint64_t milliseconds, bool *changed, clouddns_error **err);

/* Whether some kind fails for lack of an answer, and not because the server refuses it. */
bool cdns_cluster_is_stalled(const cdns_cluster *cluster);
void cdns_cluster_free(cdns_cluster *cluster);

#endif
