/* The names and targets of Services. */
#include "source/kubernetes/kinds/service.h"

#include "model/endpoint.h"
#include "source/kubernetes/annotations.h"
#include "source/kubernetes/kinds/fields.h"
#include "source/kubernetes/kinds/istio.h"
#include "source/kubernetes/kinds/load_balancer.h"

typedef enum {
    CLUSTER_IP,
    NODE_PORT,
    LOAD_BALANCER,
    EXTERNAL_NAME,
    HEADLESS,
} service_type;

static service_type read_type(cdns_converter *converter)
{
    static const char *const types[] = {"ClusterIP", "NodePort", "LoadBalancer", "ExternalName"};
    const char *name = text_or(converter->root, "spec.type", types[CLUSTER_IP]);
    for (service_type type = NODE_PORT; type <= EXTERNAL_NAME; type++)
        if (cdns_equal_nocase(name, types[type]))
            return type;
    if (!cdns_equal_nocase(name, types[CLUSTER_IP]))
        converter->error =
            cdns_converter_printf(converter, "spec.type is \"%s\", which no Service has", name);
    const cdns_value *first = cdns_value_at(cdns_service_spec(converter, "clusterIPs"), 0);
    bool headless =
        cdns_equal(cdns_value_text(cdns_service_spec(converter, "clusterIP")), "None") ||
        cdns_equal(cdns_value_text(first), "None");
    return headless ? HEADLESS : CLUSTER_IP;
}

/* Whether a Service of this type is published without asking for it. */
static bool is_exposed(const cdns_source_options *options, service_type type)
{
    if (type == CLUSTER_IP || type == HEADLESS)
        return options->publish_internal_services || options->external_dns;
    if (type == NODE_PORT)
        return options->publish_node_ports || options->external_dns;
    return type == LOAD_BALANCER || !options->mate;
}

static cdns_list *cluster_addresses(cdns_converter *converter)
{
    cdns_list *targets = cdns_converter_list(converter);
    const char *first = cdns_value_text(cdns_service_spec(converter, "clusterIP"));
    if (cdns_equal(first, "None"))
        return targets;
    cdns_add_text(targets, first);
    if (!converter->options->external_dns)
        cdns_add_texts(targets, cdns_service_spec(converter, "clusterIPs"), NULL);
    return targets;
}

/* If one host name cannot be resolved, the other addresses alone would be too few. */
static cdns_list *resolve_hosts(cdns_converter *converter, const cdns_list *targets)
{
    cdns_list *addresses = cdns_converter_list(converter);
    for (size_t i = 0; addresses != targets && i < targets->count; i++) {
        const char *target = targets->items[i];
        const cdns_resolved_host *resolved = NULL;
        if (cdns_target_kind_of(target) != CDNS_TARGET_HOST)
            cdns_add_text(addresses, target);
        else if (converter->status == CLOUDDNS_OK)
            cdns_converter_check(converter,
                                 cdns_hostname_resolve(&converter->resolver, converter->context,
                                                       target, &resolved, converter->err));
        if (!resolved)
            continue;
        converter->pending = cdns_converter_printf(converter, "%s has no address yet", target);
        if (resolved->error) {
            converter->pending =
                cdns_converter_printf(converter, "cannot resolve %s: %s", target, resolved->error);
            cdns_converter_warn(converter, "unresolved-target", converter->pending);
            return cdns_converter_list(converter);
        }
        cdns_add_all(addresses, &resolved->addresses);
    }
    return addresses;
}

static cdns_list *load_balancer_targets(cdns_converter *converter)
{
    cdns_list *targets = cdns_load_balancer_targets(converter, converter->root);
    converter->pending = "its load balancer has no address yet";
    return converter->options->resolve_service_load_balancer_hostname
               ? resolve_hosts(converter, targets)
               : targets;
}

/* False if a Service of this type has no targets for such names. */
static bool add_with_targets(cdns_converter *converter, service_type type, const cdns_list *names,
                             bool internal, const cdns_list *settings)
{
    const cdns_source_options *options = converter->options;
    if (!names->count)
        return true;
    cdns_list *targets = cdns_annotation_targets(converter, converter->root);
    if (targets->count) {
        cdns_converter_add_names(converter, names, targets);
    } else if (type == EXTERNAL_NAME) {
        cdns_add_texts(targets, cdns_service_spec(converter, "externalIPs"), NULL);
        if (!targets->count)
            cdns_add_text(targets, cdns_value_text(cdns_service_spec(converter, "externalName")));
        cdns_converter_add_names(converter, names, targets);
    } else if (type == HEADLESS) {
        cdns_add_headless_names(converter, names);
    } else if (type == NODE_PORT && (!internal || options->external_dns)) {
        cdns_add_node_port_names(converter, names, settings);
    } else if (internal || (type == CLUSTER_IP && options->publish_internal_services)) {
        cdns_converter_add_names(converter, names, cluster_addresses(converter));
    } else if (type == LOAD_BALANCER) {
        cdns_converter_add_names(converter, names, load_balancer_targets(converter));
    } else {
        return false;
    }
    return true;
}

static void add_names(cdns_converter *converter, const cdns_list *settings)
{
    service_type type = read_type(converter);
    bool exposed = is_exposed(converter->options, type);
    if (converter->options->mate && !exposed)
        return;
    if (type != NODE_PORT)
        cdns_warn_of_unused(converter, CDNS_USES_ACCESS, "the Service is not of the type NodePort");
    if (type != HEADLESS)
        cdns_warn_of_unused(converter, CDNS_USES_ENDPOINTS_TYPE, "the Service is not headless");
    if (!add_with_targets(converter, type, cdns_annotation_hostnames(converter), false, settings) &&
        !converter->error)
        cdns_warn_of_unused(converter, CDNS_USES_HOSTNAME,
                            "a ClusterIP Service needs `publish_internal_services`, or the "
                            "annotation internal-hostname or target");
    add_with_targets(converter, type, cdns_annotation_internal_hostnames(converter), true,
                     settings);
    if (converter->options->compatibility && !cdns_converter_has_names(converter))
        cdns_add_compatibility_names(converter);
    cdns_converter_add_template_pairs(converter);
    if (exposed && cdns_converter_uses_templates(converter))
        add_with_targets(converter, type, cdns_template_result(converter, CDNS_FQDN_TEMPLATE),
                         false, settings);
}

static bool is_selected(const cdns_source_options *options, const cdns_value *root)
{
    return !options->service_types.count ||
           cdns_strings_have(cdns_list_strings(&options->service_types),
                             text_or(root, "spec.type", "ClusterIP"));
}

static bool is_supplier(const cdns_source_options *options, const char *key)
{
    return cdns_equal(key, options->ingress_service) || cdns_supplies_istio(options, key);
}

static bool needs_more_fields(const cdns_source_options *options)
{
    return options->external_dns || options->compatibility == CDNS_COMPATIBILITY_MOLECULE ||
           cdns_supplies_istio(options, "");
}

/* clang-format off */
#define SPEC TEXT("type"), TEXT("clusterIP"), TEXTS("clusterIPs"), TEXTS("externalIPs"), \
    TEXT("externalName"), TEXT("externalTrafficPolicy"), FLAG("publishNotReadyAddresses"), \
    TEXTS("ipFamilies")
static const cdns_field fields[] = {MAP("spec", SPEC), BALANCER_STATUS, {0}};
static const cdns_field more_fields[] = {
    MAP("spec", SPEC, PAIRS("selector"), MAPS("ports", TEXT("protocol"), TEXT("nodePort"))),
    BALANCER_STATUS,
    {0}};
/* clang-format on */

const cdns_kind cdns_service_kind = {
    CDNS_KIND_SERVICE,
    .name = "Service",
    .key = "service",
    .group = "",
    .resource = "services",
    .versions = {"v1"},
    .source_name = "service",
    .fields = fields,
    .more_fields = more_fields,
    .needs_more_fields = needs_more_fields,
    .annotations = CDNS_USES_COMMON | CDNS_USES_INTERNAL_HOSTNAME | CDNS_USES_ACCESS |
                   CDNS_USES_ENDPOINTS_TYPE,
    .needs_spec = true,
    .add_names = add_names,
    .is_selected = is_selected,
    .is_supplier = is_supplier,
};
