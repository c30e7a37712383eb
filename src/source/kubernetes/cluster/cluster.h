/* A live cluster: an informer for each kind that is read, and for each that names turn out to need.
 */
#ifndef CDNS_SOURCE_KUBERNETES_CLUSTER_CLUSTER_H
#define CDNS_SOURCE_KUBERNETES_CLUSTER_CLUSTER_H

#include <clouddns/endpoint.h>

#include "base/context.h"
#include "source/kubernetes/catalog.h"

typedef struct cdns_cluster cdns_cluster;

/* `options` and `needs` must outlive the cluster. */
clouddns_status cdns_cluster_new(const cdns_source_options *options, const cdns_needs *needs,
                                 const char *const *settings, cdns_cluster **out,
                                 clouddns_error **err);

/* Brings the Nodes, or the kinds that ask for names, up to date. A kind's failure is noted, and
 * does not fail the call. */
clouddns_status cdns_cluster_refresh(cdns_cluster *cluster, const clouddns_context *context,
                                     bool nodes, clouddns_error **err);

/* Lists what the needs ask for and is not yet there; *grew tells whether there was any. If not,
 * it drops what they no longer ask for. */
clouddns_status cdns_cluster_meet_needs(cdns_cluster *cluster, const clouddns_context *context,
                                        bool *grew, clouddns_error **err);

/* Lends the objects of the kinds that are not failing, until the next call with a context. */
clouddns_status cdns_cluster_lend(cdns_cluster *cluster, cdns_catalog *catalog,
                                  clouddns_error **err);

/* Lends only the objects whose names may differ since the last loan, and those that supply targets.
 * Lists the former's source keys, those of deleted objects too; they live in the catalog. If that
 * is not *enough, since other objects are concerned as well, it lends nothing. */
clouddns_status cdns_cluster_lend_changed(cdns_cluster *cluster, cdns_catalog *catalog,
                                          cdns_list *sources, bool *enough, clouddns_error **err);

/* Marks each kind as covered or as failed. */
clouddns_status cdns_cluster_report(const cdns_cluster *cluster, clouddns_endpoints *endpoints,
                                    clouddns_error **err);

/* Fails if the Nodes cannot be read. */
clouddns_status cdns_cluster_check_nodes(const cdns_cluster *cluster, clouddns_error **err);

/* Runs the watches for at most `milliseconds`. Sets *changed, or leaves it alone. */
clouddns_status cdns_cluster_follow(cdns_cluster *cluster, const clouddns_context *context,
                                    uint64_t milliseconds, bool *changed, clouddns_error **err);
void cdns_cluster_free(cdns_cluster *cluster);

#endif
