/* The names and targets of Istio's VirtualServices. */
#include "source/kubernetes/annotations.h"
#include "source/kubernetes/kinds/fields.h"
#include "source/kubernetes/kinds/istio.h"

/* Istio writes "*" for every namespace, and "." for the object's own. */
static bool names_namespace(const char *pattern, const char *own, const char *other)
{
    return cdns_equal(pattern, "*") || cdns_equal(cdns_equal(pattern, ".") ? own : pattern, other);
}

static bool is_exported_to(const cdns_converter *converter, const char *namespace)
{
    const cdns_value *patterns = cdns_value_find(converter->root, "spec.exportTo");
    CDNS_EACH_VALUE (pattern, patterns)
        if (names_namespace(pattern->text, converter->namespace, namespace))
            return true;
    return !cdns_value_count(patterns);
}

static bool serves_host(cdns_converter *converter, const cdns_value *gateway,
                        const char *gateway_namespace, const char *host)
{
    CDNS_EACH_VALUE (server, cdns_value_find(gateway, "spec.servers")) {
        CDNS_EACH_VALUE (each, cdns_value_get(server, "hosts")) {
            const char *namespaces = "*";
            const char *pattern = cdns_istio_split(converter, each->text, &namespaces);
            bool matches = cdns_equal(pattern, "*") || cdns_equal(pattern, host) ||
                           (cdns_after(pattern, "*.") && cdns_ends_with(host, pattern + 1));
            if (matches && names_namespace(namespaces, gateway_namespace, converter->namespace))
                return true;
        }
    }
    return false;
}

/* A host that only the mesh serves needs no record. One that no Gateway serves yet is pending. */
static void add_from_gateways(cdns_converter *converter, const char *host)
{
    CDNS_EACH_VALUE (reference, cdns_value_find(converter->root, "spec.gateways")) {
        if (cdns_equal(reference->text, "mesh"))
            continue;
        const char *namespace = converter->namespace;
        const char *name = cdns_istio_split(converter, reference->text, &namespace);
        const cdns_value *gateway =
            cdns_converter_get(converter, CDNS_KIND_ISTIO_GATEWAY, namespace, name);
        bool bound = is_exported_to(converter, namespace) &&
                     serves_host(converter, gateway, namespace, host);
        cdns_converter_add_name(
            converter, host,
            bound ? cdns_istio_gateway_targets(converter, gateway, namespace, name)
                  : &(cdns_list){0});
    }
}

static void add_hosts(cdns_converter *converter, const cdns_list *hosts, const cdns_list *targets)
{
    for (size_t i = 0; i < hosts->count && !converter->lists.failed && !converter->error; i++) {
        if (targets->count)
            cdns_converter_add_name(converter, hosts->items[i], targets);
        else
            add_from_gateways(converter, hosts->items[i]);
    }
}

static void add_names(cdns_converter *converter, const cdns_list *settings)
{
    (void)settings;
    cdns_list *hosts = cdns_annotation_hostnames(converter);
    CDNS_EACH_VALUE (host, cdns_value_find(converter->root, "spec.hosts")) {
        const char *name = cdns_istio_split(converter, host->text, &(const char *){NULL});
        /* A short name, such as "reviews", is that of a Service in the mesh. */
        cdns_add_text(
            hosts, strchr(name, '.') && !cdns_ends_with(name, ".svc.cluster.local") ? name : NULL);
    }
    const cdns_list *targets = cdns_annotation_targets(converter, converter->root);
    converter->pending = "no Gateway with an address serves this host";
    add_hosts(converter, hosts, targets);
    if (cdns_converter_uses_templates(converter))
        add_hosts(converter, cdns_template_result(converter, CDNS_FQDN_TEMPLATE),
                  converter->options->external_dns ? &(cdns_list){0} : targets);
}

/* clang-format off */
static const cdns_field fields[] = {
    MAP("spec", TEXTS("hosts"), TEXTS("gateways"), TEXTS("exportTo")),
    {0}};
/* clang-format on */

const cdns_kind cdns_virtual_service_kind = {
    CDNS_KIND_VIRTUAL_SERVICE,
    .name = "VirtualService",
    .key = "virtualservice",
    .group = ISTIO_API,
    .resource = "virtualservices",
    .versions = {"v1", "v1beta1", "v1alpha3"},
    .custom = true,
    .source_name = "istio-virtualservice",
    .opt_in = true,
    .fields = fields,
    .annotations = CDNS_USES_COMMON,
    .needs_spec = true,
    .add_names = add_names,
};
