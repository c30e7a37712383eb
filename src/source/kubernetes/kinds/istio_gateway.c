/* The names and targets of Istio's Gateways. */
#include "source/kubernetes/annotations.h"
#include "source/kubernetes/kinds/fields.h"
#include "source/kubernetes/kinds/istio.h"
#include "source/kubernetes/kinds/load_balancer.h"

typedef struct {
    const char *gateway; /* NAMESPACE/NAME */
    const char **targets;
} cached_targets;

bool cdns_supplies_istio(const cdns_source_options *options, const char *key)
{
    (void)key;
    return options->reads[CDNS_KIND_ISTIO_GATEWAY] || options->reads[CDNS_KIND_VIRTUAL_SERVICE];
}

const char *cdns_istio_split(cdns_converter *converter, const char *text, const char **namespace)
{
    const char *slash = strchr(text, '/');
    if (!slash)
        return text;
    if (slash > text)
        *namespace = cdns_converter_printf(converter, "%.*s", (int)(slash - text), text);
    return slash + 1;
}

/* The Gateway selects Pods. Their Service is one that selects them by at least the same labels. */
static void add_service_targets(cdns_converter *converter, const cdns_value *selector,
                                cdns_list *targets)
{
    const cdns_list *namespaces = &converter->options->namespaces;
    for (size_t i = 0; i == 0 || i < namespaces->count; i++) {
        const cdns_list *services =
            cdns_converter_find(converter, CDNS_KIND_SERVICE, cdns_list_at(namespaces, i), NULL);
        for (size_t j = 0; j < services->count && !converter->lists.failed; j++)
            if (cdns_labels_include(cdns_value_find(services->items[j], "spec.selector"), selector))
                cdns_add_all(targets, cdns_load_balancer_targets(converter, services->items[j]));
    }
}

static cdns_list *find_targets(cdns_converter *converter, const cdns_value *gateway,
                               const char *namespace)
{
    cdns_list *targets = cdns_annotation_targets(converter, gateway);
    if (targets->count)
        return targets;
    const char *ingress = cdns_annotation(
        converter->options, cdns_value_find(gateway, "metadata.annotations"), "ingress");
    if (ingress && *ingress) {
        const char *name = cdns_istio_split(converter, ingress, &namespace);
        return cdns_load_balancer_targets(
            converter, cdns_converter_get(converter, CDNS_KIND_INGRESS, namespace, name));
    }
    add_service_targets(converter, cdns_value_find(gateway, "spec.selector"), targets);
    return targets;
}

/* Thousands of VirtualServices can share one Gateway, and each search reads every Service. */
cdns_list *cdns_istio_gateway_targets(cdns_converter *converter, const cdns_value *gateway,
                                      const char *namespace, const char *name)
{
    cdns_arena *arena = &converter->catalog->trees;
    cached_targets *cached = cdns_table_obtain(
        &converter->cache, arena, cdns_converter_printf(converter, "%s/%s", namespace, name),
        sizeof *cached);
    if (cached && !cached->targets) {
        const cdns_list *found = find_targets(converter, gateway, namespace);
        cached->targets =
            converter->lists.failed ? NULL : cdns_arena_strings(arena, cdns_list_strings(found));
    }
    cdns_list *targets = cdns_converter_list(converter);
    converter->scratch.failed |= !cached || !cached->targets || arena->failed;
    for (size_t i = 0;
         !converter->scratch.failed && cached && cached->targets && cached->targets[i]; i++)
        cdns_list_push(targets, cached->targets[i]);
    return targets;
}

static void add_names(cdns_converter *converter, const cdns_list *settings)
{
    (void)settings;
    cdns_list *names = cdns_annotation_hostnames(converter);
    CDNS_EACH_VALUE (server, cdns_value_find(converter->root, "spec.servers")) {
        CDNS_EACH_VALUE (host, cdns_value_get(server, "hosts")) {
            const char *name = cdns_istio_split(converter, host->text, &(const char *){NULL});
            cdns_add_text(names, cdns_equal(name, "*") ? NULL : name);
        }
    }
    converter->pending = "the Gateway's Service or Ingress has no load balancer yet";
    cdns_converter_add_with_template(converter, names,
                                     cdns_istio_gateway_targets(converter, converter->root,
                                                                converter->namespace,
                                                                converter->name));
}

/* clang-format off */
static const cdns_field fields[] = {
    MAP("spec", PAIRS("selector"), MAPS("servers", TEXTS("hosts"))),
    {0}};
/* clang-format on */

const cdns_kind cdns_istio_gateway_kind = {
    CDNS_KIND_ISTIO_GATEWAY,
    .name = "Gateway",
    .key = "gateway",
    .group = ISTIO_API,
    .resource = "gateways",
    .versions = {"v1", "v1beta1", "v1alpha3"},
    .custom = true,
    .source_name = "istio-gateway",
    .opt_in = true,
    .fields = fields,
    .annotations = CDNS_USES_COMMON | CDNS_USES_INGRESS,
    .needs_spec = true,
    .add_names = add_names,
    .is_supplier = cdns_supplies_istio,
    .supplies_annotations = true,
};
