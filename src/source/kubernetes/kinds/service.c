/* The names and targets of Services. */
#include <string.h>

#include "base/text.h"
#include "source/kubernetes/kinds/fields.h"
#include "source/kubernetes/naming.h"

static const cdns_value *spec(const cdns_naming *naming, const char *key)
{
    return cdns_value_get(cdns_value_get(naming->root, "spec"), key);
}

cdns_list *cdns_balancer_targets(cdns_naming *naming, const cdns_value *object)
{
    cdns_list *targets = cdns_naming_list(naming);
    cdns_naming_add_each(targets, cdns_value_find(object, "spec.externalIPs"), NULL);
    if (!targets->count) {
        const cdns_value *points = cdns_value_find(object, "status.loadBalancer.ingress");
        cdns_naming_add_each(targets, points, "ip");
        cdns_naming_add_each(targets, points, "hostname");
    }
    return targets;
}

static bool is_headless(const cdns_naming *naming)
{
    return cdns_equal(cdns_value_text(spec(naming, "clusterIP")), "None") ||
           cdns_equal(cdns_value_text(cdns_value_at(spec(naming, "clusterIPs"), 0)), "None");
}

static cdns_list *cluster_addresses(cdns_naming *naming)
{
    cdns_list *targets = cdns_naming_list(naming);
    cdns_naming_add(targets, cdns_value_text(spec(naming, "clusterIP")));
    cdns_naming_add_each(targets, spec(naming, "clusterIPs"), NULL);
    return targets;
}

static void add_node_addresses(const cdns_value *node, const char *type, cdns_list *targets)
{
    CDNS_EACH_VALUE (address, cdns_value_find(node, "status.addresses"))
        if (cdns_equal(cdns_value_find_text(address, "type"), type))
            cdns_naming_add(targets, cdns_value_find_text(address, "address"));
}

static cdns_list *find_slices(cdns_naming *naming)
{
    return cdns_naming_find(naming, CDNS_KIND_ENDPOINT_SLICE, naming->namespace,
                            strchr(naming->object->key, '/') + 1);
}

static bool is_ready(const cdns_naming *naming, const cdns_value *endpoint)
{
    const cdns_value *ready = cdns_value_find(endpoint, "conditions.ready");
    return !ready || cdns_value_is_true(ready) ||
           cdns_value_is_true(spec(naming, "publishNotReadyAddresses"));
}

/* With the policy Local, only the Nodes that run a ready Pod answer. */
static cdns_list *serving_nodes(cdns_naming *naming)
{
    cdns_list *nodes = cdns_naming_find(naming, CDNS_KIND_NODE, NULL, NULL);
    if (!cdns_equal(cdns_value_text(spec(naming, "externalTrafficPolicy")), "Local"))
        return nodes;
    cdns_list *hosts = cdns_naming_list(naming);
    const cdns_list *slices = find_slices(naming);
    CDNS_EACH (const cdns_value, slice, slices)
        CDNS_EACH_VALUE (endpoint, cdns_value_get(slice, "endpoints"))
            if (is_ready(naming, endpoint))
                cdns_naming_add(hosts, cdns_value_find_text(endpoint, "nodeName"));
    size_t kept = 0;
    CDNS_EACH (cdns_value, node, nodes)
        if (cdns_strings_have(cdns_list_strings(hosts),
                              cdns_value_find_text(node, "metadata.name")))
            nodes->items[kept++] = node;
    cdns_list_truncate(nodes, kept);
    return nodes;
}

static cdns_list *node_port_targets(cdns_naming *naming)
{
    const char *access = cdns_naming_annotation(naming, "access");
    bool public = cdns_equal_nocase(access, "public") || naming->options->mate;
    bool private = cdns_equal_nocase(access, "private");
    if (access && !public && !private)
        naming->error =
            cdns_naming_printf(naming, "access is \"%s\"; use public or private", access);
    const cdns_list *nodes = serving_nodes(naming);
    cdns_list *external = cdns_naming_list(naming);
    cdns_list *internal = cdns_naming_list(naming);
    CDNS_EACH (const cdns_value, node, nodes) {
        if (!cdns_value_is_true(cdns_value_find(node, "spec.unschedulable"))) {
            add_node_addresses(node, "ExternalIP", external);
            add_node_addresses(node, "InternalIP", internal);
        }
    }
    naming->pending = "no Node that serves it has a fitting address";
    return public || (!private && external->count) ? external : internal;
}

/* The kind of Node address that stands for a Pod, or NULL for the Pod's own. */
static const char *pod_address_type(cdns_naming *naming)
{
    const char *type = cdns_naming_annotation(naming, "endpoints-type");
    if (cdns_equal(type, "NodeExternalIP"))
        return "ExternalIP";
    if (type && !cdns_equal(type, "HostIP"))
        naming->error = cdns_naming_printf(
            naming, "endpoints-type is \"%s\"; use NodeExternalIP or HostIP", type);
    return type ? "InternalIP" : NULL;
}

static void want_pod(cdns_naming *naming, const cdns_list *names, const cdns_value *endpoint,
                     const char *address_type)
{
    cdns_list *targets = cdns_naming_list(naming);
    const char *node = cdns_value_find_text(endpoint, "nodeName");
    if (is_ready(naming, endpoint) && !address_type)
        cdns_naming_add(targets,
                        cdns_value_text(cdns_value_at(cdns_value_get(endpoint, "addresses"), 0)));
    else if (is_ready(naming, endpoint) && node)
        add_node_addresses(cdns_list_at(cdns_naming_find(naming, CDNS_KIND_NODE, NULL, node), 0),
                           address_type, targets);
    const char *hostname = cdns_value_find_text(endpoint, "hostname");
    for (size_t i = 0, count = names->count; i < count && !naming->error; i++) {
        const char *name = names->items[i];
        cdns_naming_want(naming, name, targets);
        if (hostname && *name != '*')
            cdns_naming_want(naming, cdns_naming_printf(naming, "%s.%s", hostname, name), targets);
    }
}

static void want_headless(cdns_naming *naming, const cdns_list *names)
{
    const char *address_type = pod_address_type(naming);
    const cdns_list *slices = find_slices(naming);
    naming->pending = "no Pod behind it is ready";
    cdns_naming_want_each(naming, names, &(cdns_list){0});
    CDNS_EACH (const cdns_value, slice, slices)
        if (!cdns_equal(cdns_value_find_text(slice, "addressType"), "FQDN"))
            CDNS_EACH_VALUE (endpoint, cdns_value_get(slice, "endpoints"))
                want_pod(naming, names, endpoint, address_type);
}

typedef enum {
    CLUSTER_IP,
    NODE_PORT,
    LOAD_BALANCER,
    EXTERNAL_NAME,
} service_type;

static service_type read_type(cdns_naming *naming)
{
    static const char *const types[] = {"ClusterIP", "NodePort", "LoadBalancer", "ExternalName"};
    const char *type = cdns_value_text(spec(naming, "type"));
    for (size_t i = 0; i < CDNS_COUNT(types); i++)
        if (cdns_equal_nocase(type, types[i]))
            return (service_type)i;
    if (type && *type)
        naming->error =
            cdns_naming_printf(naming, "spec.type is \"%s\", which no Service has", type);
    return CLUSTER_IP;
}

/* Whether a Service of this type is published without asking for it. */
static bool is_exposed(const cdns_source_options *options, service_type type)
{
    return type == LOAD_BALANCER || (type == EXTERNAL_NAME && !options->mate) ||
           (type == NODE_PORT && options->node_ports) ||
           (type == CLUSTER_IP && options->internal_services);
}

static void want_names(cdns_naming *naming, service_type type, const cdns_list *names,
                       bool internal)
{
    if (!names->count)
        return;
    cdns_list *targets = cdns_naming_split(naming, cdns_naming_annotation(naming, "target"));
    if (targets->count) {
        cdns_naming_want_each(naming, names, targets);
    } else if (type == EXTERNAL_NAME) {
        cdns_naming_add_each(targets, spec(naming, "externalIPs"), NULL);
        if (!targets->count)
            cdns_naming_add(targets, cdns_value_text(spec(naming, "externalName")));
        cdns_naming_want_each(naming, names, targets);
    } else if (is_headless(naming)) {
        want_headless(naming, names);
    } else if (internal || (type == CLUSTER_IP && naming->options->internal_services)) {
        cdns_naming_want_each(naming, names, cluster_addresses(naming));
    } else if (type == NODE_PORT) {
        cdns_naming_want_each(naming, names, node_port_targets(naming));
    } else if (type == LOAD_BALANCER) {
        naming->pending = "its load balancer has no address yet";
        cdns_naming_want_each(naming, names, cdns_balancer_targets(naming, naming->root));
    }
}

static void add_names(cdns_naming *naming, const cdns_list *settings)
{
    (void)settings;
    service_type type = read_type(naming);
    bool exposed = is_exposed(naming->options, type);
    if (naming->options->mate && !exposed)
        return;
    const cdns_list *names = cdns_naming_annotated(naming);
    const cdns_list *internal =
        cdns_naming_split(naming, cdns_naming_annotation(naming, "internal-hostname"));
    if (exposed && !names->count && !internal->count)
        names = cdns_naming_templated(naming);
    want_names(naming, type, names, false);
    want_names(naming, type, internal, true);
}

/* clang-format off */
static const cdns_field fields[] = {
    MAP("spec", TEXT("type"), TEXT("clusterIP"), TEXTS("clusterIPs"), TEXTS("externalIPs"),
        TEXT("externalName"), TEXT("externalTrafficPolicy"), FLAG("publishNotReadyAddresses")),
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
};
