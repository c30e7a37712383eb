/* Private to this folder. Objects whose targets are a load balancer. */
#ifndef CDNS_SOURCE_KUBERNETES_KINDS_LOAD_BALANCER_H
#define CDNS_SOURCE_KUBERNETES_KINDS_LOAD_BALANCER_H

#include "source/kubernetes/converter.h"

/* Adds the `ip` and the `hostname` of each item of a list in a status. */
void cdns_add_load_balancer_points(cdns_list *targets, const cdns_value *points);

/* A Service's external addresses, else what a Service's or an Ingress's status gives. */
cdns_list *cdns_load_balancer_targets(cdns_converter *converter, const cdns_value *object);

/* Adds `hosts`, the annotated names and the template's. They point to the annotated targets, or
 * else to the load balancer in the list `points`. */
void cdns_add_load_balanced_names(cdns_converter *converter, cdns_list *hosts,
                                  const cdns_value *points);

#endif
