/* Choosing a zone's subnet for a load balancer, as Kubernetes' AWS cloud provider does. */
#ifndef CDNS_LOADBALANCER_SUBNETS_H
#define CDNS_LOADBALANCER_SUBNETS_H

#include "loadbalancer/balancers.h"

#define CDNS_CLUSTER_TAG "kubernetes.io/cluster/"

typedef struct {
    const clouddns_backends *backends;
    const char *vpc;
    const char *cluster; /* NULL if it is not known */
    bool internal;
    bool needs_ipv6;
    bool will_tag; /* another cluster's subnet then qualifies, as the last choice */
} cdns_subnet_criteria;

/* Returns NULL if no subnet qualifies; the cause is then appended to `reason`. */
const clouddns_part *cdns_subnet_choose(const cdns_subnet_criteria *criteria, const char *zone,
                                        cdns_buf *reason);
bool cdns_subnet_is_tagged_for(const clouddns_part *subnet, const char *cluster);

/* The one cluster that a load balancer's subnets are tagged for, or NULL. */
const char *cdns_subnets_cluster(const clouddns_backends *backends, const clouddns_part *balancer,
                                 cdns_arena *arena);

#endif
