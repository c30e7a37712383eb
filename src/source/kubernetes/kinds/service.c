/* The names and targets of Services. */
#include <string.h>

#include "base/text.h"
#include "source/kubernetes/converter.h"
#include "source/kubernetes/kinds/fields.h"

static const cdns_value *spec(const cdns_converter *converter, const char *key)
{
    return cdns_value_get(cdns_value_get(converter->root, "spec"), key);
}

cdns_list *cdns_load_balancer_targets(cdns_converter *converter, const cdns_value *object)
{
    cdns_list *targets = cdns_converter_list(converter);
    cdns_add_texts(targets, cdns_value_find(object, "spec.externalIPs"), NULL);
    if (!targets->count) {
        const cdns_value *points = cdns_value_find(object, "status.loadBalancer.ingress");
        cdns_add_texts(targets, points, "ip");
        cdns_add_texts(targets, points, "hostname");
    }
    return targets;
}

static bool is_headless(const cdns_converter *converter)
{
    return cdns_equal(cdns_value_text(spec(converter, "clusterIP")), "None") ||
           cdns_equal(cdns_value_text(cdns_value_at(spec(converter, "clusterIPs"), 0)), "None");
}

static cdns_list *cluster_addresses(cdns_converter *converter)
{
    cdns_list *targets = cdns_converter_list(converter);
    cdns_add_text(targets, cdns_value_text(spec(converter, "clusterIP")));
    cdns_add_texts(targets, spec(converter, "clusterIPs"), NULL);
    return targets;
}

static void add_node_addresses(const cdns_value *node, const char *type, cdns_list *targets)
{
    CDNS_EACH_VALUE (address, cdns_value_find(node, "status.addresses"))
        if (cdns_equal(cdns_value_find_text(address, "type"), type))
            cdns_add_text(targets, cdns_value_find_text(address, "address"));
}

static cdns_list *find_slices(cdns_converter *converter)
{
    return cdns_converter_find(converter, CDNS_KIND_ENDPOINT_SLICE, converter->namespace,
                               strchr(converter->object->key, '/') + 1);
}

static bool is_ready(const cdns_converter *converter, const cdns_value *endpoint)
{
    const cdns_value *ready = cdns_value_find(endpoint, "conditions.ready");
    return !ready || cdns_value_is_true(ready) ||
           cdns_value_is_true(spec(converter, "publishNotReadyAddresses"));
}

/* With the policy Local, only the Nodes that run a ready Pod answer. */
static cdns_list *serving_nodes(cdns_converter *converter)
{
    cdns_list *nodes = cdns_converter_find(converter, CDNS_KIND_NODE, NULL, NULL);
    if (!cdns_equal(cdns_value_text(spec(converter, "externalTrafficPolicy")), "Local"))
        return nodes;
    cdns_list *hosts = cdns_converter_list(converter);
    const cdns_list *slices = find_slices(converter);
    CDNS_EACH (const cdns_value, slice, slices)
        CDNS_EACH_VALUE (endpoint, cdns_value_get(slice, "endpoints"))
            if (is_ready(converter, endpoint))
                cdns_add_text(hosts, cdns_value_find_text(endpoint, "nodeName"));
    size_t kept = 0;
    CDNS_EACH (cdns_value, node, nodes)
        if (cdns_strings_have(cdns_list_strings(hosts),
                              cdns_value_find_text(node, "metadata.name")))
            nodes->items[kept++] = node;
    cdns_list_truncate(nodes, kept);
    return nodes;
}

static bool is_node_ready(const cdns_value *node)
{
    CDNS_EACH_VALUE (condition, cdns_value_find(node, "status.conditions"))
        if (cdns_equal(cdns_value_find_text(condition, "type"), "Ready"))
            return cdns_value_is_true(cdns_value_get(condition, "status"));
    return false;
}

/* If no Node is Ready, the control plane has more likely lost contact with them all. */
static cdns_list *usable_nodes(cdns_converter *converter)
{
    const cdns_list *nodes = serving_nodes(converter);
    cdns_list *schedulable = cdns_converter_list(converter);
    cdns_list *ready = cdns_converter_list(converter);
    for (size_t i = 0, count = nodes->count; i < count; i++) {
        const cdns_value *node = cdns_list_at(nodes, i);
        if (cdns_value_is_true(cdns_value_find(node, "spec.unschedulable")))
            continue;
        cdns_list_push(schedulable, node);
        if (is_node_ready(node))
            cdns_list_push(ready, node);
    }
    return ready->count ? ready : schedulable;
}

/* A node port is open only in the Service's own IP families. */
static void keep_own_families(const cdns_converter *converter, cdns_list *addresses)
{
    const cdns_value *families = spec(converter, "ipFamilies");
    size_t kept = 0;
    CDNS_EACH (char, address, addresses) {
        bool open = !cdns_value_count(families);
        CDNS_EACH_VALUE (family, families)
            open |= cdns_equal_nocase(family->text, strchr(address, ':') ? "IPv6" : "IPv4");
        if (open)
            addresses->items[kept++] = address;
    }
    cdns_list_truncate(addresses, kept);
}

static cdns_list *node_port_targets(cdns_converter *converter)
{
    const char *access = cdns_converter_annotation(converter, "access");
    bool public = cdns_equal_nocase(access, "public") || converter->options->mate;
    bool private = cdns_equal_nocase(access, "private");
    if (access && !public && !private)
        converter->error =
            cdns_converter_printf(converter, "access is \"%s\"; use public or private", access);
    const cdns_list *nodes = usable_nodes(converter);
    cdns_list *external = cdns_converter_list(converter);
    cdns_list *internal = cdns_converter_list(converter);
    CDNS_EACH (const cdns_value, node, nodes) {
        add_node_addresses(node, "ExternalIP", external);
        add_node_addresses(node, "InternalIP", internal);
    }
    keep_own_families(converter, external);
    keep_own_families(converter, internal);
    converter->pending = "no Node that serves it has an address of the right type";
    return public || (!private && external->count) ? external : internal;
}

/* The kind of Node address that stands for a Pod, or NULL for the Pod's own. */
static const char *pod_address_type(cdns_converter *converter)
{
    const char *type = cdns_converter_annotation(converter, "endpoints-type");
    if (cdns_equal(type, "NodeExternalIP"))
        return "ExternalIP";
    if (type && !cdns_equal(type, "HostIP"))
        converter->error = cdns_converter_printf(
            converter, "endpoints-type is \"%s\"; use NodeExternalIP or HostIP", type);
    return type ? "InternalIP" : NULL;
}

static void add_pod(cdns_converter *converter, const cdns_list *names, const cdns_value *endpoint,
                    const char *address_type)
{
    cdns_list *targets = cdns_converter_list(converter);
    const char *node = cdns_value_find_text(endpoint, "nodeName");
    if (is_ready(converter, endpoint) && !address_type)
        cdns_add_text(targets,
                      cdns_value_text(cdns_value_at(cdns_value_get(endpoint, "addresses"), 0)));
    else if (is_ready(converter, endpoint) && node)
        add_node_addresses(
            cdns_list_at(cdns_converter_find(converter, CDNS_KIND_NODE, NULL, node), 0),
            address_type, targets);
    const char *hostname = cdns_value_find_text(endpoint, "hostname");
    for (size_t i = 0, count = names->count; i < count && !converter->error; i++) {
        const char *name = names->items[i];
        cdns_converter_add_name(converter, name, targets);
        if (hostname && *name != '*')
            cdns_converter_add_name(
                converter, cdns_converter_printf(converter, "%s.%s", hostname, name), targets);
    }
}

static void add_headless(cdns_converter *converter, const cdns_list *names)
{
    const char *address_type = pod_address_type(converter);
    const cdns_list *slices = find_slices(converter);
    converter->pending = "no Pod behind it is ready";
    cdns_converter_add_names(converter, names, &(cdns_list){0});
    CDNS_EACH (const cdns_value, slice, slices)
        if (!cdns_equal(cdns_value_find_text(slice, "addressType"), "FQDN"))
            CDNS_EACH_VALUE (endpoint, cdns_value_get(slice, "endpoints"))
                add_pod(converter, names, endpoint, address_type);
}

typedef enum {
    CLUSTER_IP,
    NODE_PORT,
    LOAD_BALANCER,
    EXTERNAL_NAME,
} service_type;

static service_type read_type(cdns_converter *converter)
{
    static const char *const types[] = {"ClusterIP", "NodePort", "LoadBalancer", "ExternalName"};
    const char *type = cdns_value_text(spec(converter, "type"));
    for (size_t i = 0; i < CDNS_COUNT(types); i++)
        if (cdns_equal_nocase(type, types[i]))
            return (service_type)i;
    if (type && *type)
        converter->error =
            cdns_converter_printf(converter, "spec.type is \"%s\", which no Service has", type);
    return CLUSTER_IP;
}

/* Whether a Service of this type is published without asking for it. */
static bool is_exposed(const cdns_source_options *options, service_type type)
{
    return type == LOAD_BALANCER || (type == EXTERNAL_NAME && !options->mate) ||
           (type == NODE_PORT && options->node_ports) ||
           (type == CLUSTER_IP && options->internal_services);
}

static void add_with_targets(cdns_converter *converter, service_type type, const cdns_list *names,
                             bool internal)
{
    if (!names->count)
        return;
    cdns_list *targets =
        cdns_converter_split(converter, cdns_converter_annotation(converter, "target"));
    if (targets->count) {
        cdns_converter_add_names(converter, names, targets);
    } else if (type == EXTERNAL_NAME) {
        cdns_add_texts(targets, spec(converter, "externalIPs"), NULL);
        if (!targets->count)
            cdns_add_text(targets, cdns_value_text(spec(converter, "externalName")));
        cdns_converter_add_names(converter, names, targets);
    } else if (is_headless(converter)) {
        add_headless(converter, names);
    } else if (internal || (type == CLUSTER_IP && converter->options->internal_services)) {
        cdns_converter_add_names(converter, names, cluster_addresses(converter));
    } else if (type == NODE_PORT) {
        cdns_converter_add_names(converter, names, node_port_targets(converter));
    } else if (type == LOAD_BALANCER) {
        converter->pending = "its load balancer has no address yet";
        cdns_converter_add_names(converter, names,
                                 cdns_load_balancer_targets(converter, converter->root));
    }
}

static void add_names(cdns_converter *converter, const cdns_list *settings)
{
    (void)settings;
    service_type type = read_type(converter);
    bool exposed = is_exposed(converter->options, type);
    if (converter->options->mate && !exposed)
        return;
    const cdns_list *names = cdns_annotation_hostnames(converter);
    const cdns_list *internal =
        cdns_converter_split(converter, cdns_converter_annotation(converter, "internal-hostname"));
    if (exposed && !names->count && !internal->count)
        names = cdns_template_hostnames(converter);
    add_with_targets(converter, type, names, false);
    add_with_targets(converter, type, internal, true);
}

static const char *ingress_service(const cdns_source_options *options)
{
    return options->ingress_service;
}

/* clang-format off */
static const cdns_field fields[] = {
    MAP("spec", TEXT("type"), TEXT("clusterIP"), TEXTS("clusterIPs"), TEXTS("externalIPs"),
        TEXT("externalName"), TEXT("externalTrafficPolicy"), FLAG("publishNotReadyAddresses"),
        TEXTS("ipFamilies")),
    BALANCER_STATUS,
    {0}};
/* clang-format on */

const cdns_kind cdns_service_kind = {
    CDNS_KIND_SERVICE,
    "Service",
    "service",
    "",
    "services",
    {"v1"},
    .fields = fields,
    .keeps_annotations = true,
    .add_names = add_names,
    .needs_spec = true,
    .always_kept = ingress_service,
};
