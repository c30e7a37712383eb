#include "source/kubernetes/kinds/load_balancer.h"

#include "source/kubernetes/annotations.h"

void cdns_add_load_balancer_points(cdns_list *targets, const cdns_value *points)
{
    cdns_add_texts(targets, points, "ip");
    cdns_add_texts(targets, points, "hostname");
}

cdns_list *cdns_load_balancer_targets(cdns_converter *converter, const cdns_value *object)
{
    cdns_list *targets = cdns_converter_list(converter);
    cdns_add_texts(targets, cdns_value_find(object, "spec.externalIPs"), NULL);
    if (!targets->count)
        cdns_add_load_balancer_points(targets,
                                      cdns_value_find(object, "status.loadBalancer.ingress"));
    return targets;
}

void cdns_add_load_balanced_names(cdns_converter *converter, cdns_list *hosts,
                                  const cdns_value *points)
{
    cdns_list *targets = cdns_annotation_targets(converter, converter->root);
    if (!targets->count)
        cdns_add_load_balancer_points(targets, points);
    cdns_add_all(hosts, cdns_annotation_hostnames(converter));
    converter->pending = "its load balancer has no address yet";
    cdns_converter_add_with_template(converter, hosts, targets);
}
