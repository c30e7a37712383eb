/* The annotations that mate, Molecule and the dns-controller of kOps put on Services. */
#include "source/kubernetes/annotations.h"
#include "source/kubernetes/kinds/fields.h"
#include "source/kubernetes/kinds/load_balancer.h"
#include "source/kubernetes/kinds/node.h"
#include "source/kubernetes/kinds/service.h"

static void add_at_load_balancer(cdns_converter *converter, const char *annotation)
{
    cdns_list *targets = cdns_converter_list(converter);
    cdns_add_load_balancer_points(targets,
                                  cdns_value_find(converter->root, "status.loadBalancer.ingress"));
    converter->pending = "its load balancer has no address yet";
    cdns_converter_add_names(converter, cdns_annotation_list(converter, annotation), targets);
}

/* kOps publishes only worker Nodes, and nothing for a Service that has both annotations. */
static void add_at_kops_nodes(cdns_converter *converter)
{
    const cdns_list *external = cdns_annotation_list(converter, CDNS_KOPS_EXTERNAL_ANNOTATION);
    const cdns_list *internal = cdns_annotation_list(converter, CDNS_KOPS_INTERNAL_ANNOTATION);
    if (external->count && internal->count)
        cdns_converter_warn(
            converter, "unsupported-annotation",
            "a NodePort Service gets no name if it has both annotations of kOps; remove one");
    if (!external->count == !internal->count)
        return;
    const cdns_list *nodes = cdns_converter_find(converter, CDNS_KIND_NODE, NULL, NULL);
    cdns_list *targets = cdns_converter_list(converter);
    for (size_t i = 0; targets != nodes && i < nodes->count; i++) {
        const cdns_value *node = nodes->items[i];
        if (!cdns_value_get(cdns_value_find(node, "metadata.labels"),
                            "node-role.kubernetes.io/node"))
            continue;
        cdns_add_node_addresses(node, external->count ? "ExternalIP" : "InternalIP", targets);
        if (external->count && converter->options->expose_internal_ipv6)
            cdns_add_internal_ipv6(node, targets);
    }
    converter->pending = "no worker Node has an address of the right type";
    cdns_converter_add_names(converter, external->count ? external : internal, targets);
}

void cdns_add_compatibility_names(cdns_converter *converter)
{
    cdns_compatibility tool = converter->options->compatibility;
    const char *type = cdns_value_text(cdns_service_spec(converter, "type"));
    converter->ignores_settings = converter->options->external_dns;
    if (tool == CDNS_COMPATIBILITY_MATE)
        add_at_load_balancer(converter, CDNS_MATE_ANNOTATION);
    if (tool == CDNS_COMPATIBILITY_MOLECULE &&
        cdns_equal(cdns_value_find_text(converter->root, "metadata.labels.dns"), "route53"))
        add_at_load_balancer(converter, CDNS_MOLECULE_ANNOTATION);
    if (tool == CDNS_COMPATIBILITY_KOPS && cdns_equal(type, "NodePort"))
        add_at_kops_nodes(converter);
    if (tool == CDNS_COMPATIBILITY_KOPS && cdns_equal(type, "LoadBalancer")) {
        add_at_load_balancer(converter, CDNS_KOPS_EXTERNAL_ANNOTATION);
        add_at_load_balancer(converter, CDNS_KOPS_INTERNAL_ANNOTATION);
    }
    converter->ignores_settings = false;
}
