/* The names and targets of Ingresses. */
#include "source/kubernetes/annotations.h"
#include "source/kubernetes/kinds/fields.h"
#include "source/kubernetes/kinds/istio.h"
#include "source/kubernetes/kinds/load_balancer.h"

static cdns_list *hosts(cdns_converter *converter)
{
    const cdns_source_options *options = converter->options;
    cdns_list *names = cdns_converter_list(converter);
    cdns_hostname_source source =
        cdns_annotation_hostname_source(converter, "ingress-hostname-source");
    if (options->external_dns && source == CDNS_HOSTS_BOTH &&
        cdns_converter_annotation(converter, "ingress-hostname-source"))
        return names;
    if (source != CDNS_HOSTS_ANNOTATION_ONLY && !options->ignore_ingress_rules_spec)
        cdns_add_texts(names, cdns_value_find(converter->root, "spec.rules"), "host");
    if (options->mate)
        return names;
    if (source != CDNS_HOSTS_ANNOTATION_ONLY && !options->ignore_ingress_tls_spec)
        CDNS_EACH_VALUE (tls, cdns_value_find(converter->root, "spec.tls"))
            cdns_add_texts(names, cdns_value_get(tls, "hosts"), NULL);
    if (source != CDNS_HOSTS_DEFINED_ONLY)
        cdns_add_all(names, cdns_annotation_hostnames(converter));
    return names;
}

static cdns_list *controller_targets(cdns_converter *converter)
{
    const char *key = converter->options->ingress_service;
    const cdns_value *service =
        cdns_converter_get(converter, CDNS_KIND_SERVICE,
                           converter->options->ingress_service_namespace, strchr(key, '/') + 1);
    converter->pending =
        cdns_converter_printf(converter, "the ingress Service %s %s", key,
                              service ? "has no load balancer yet" : "is not there");
    if (!service)
        cdns_converter_warn(converter, "no-ingress-service", converter->pending);
    return cdns_load_balancer_targets(converter, service);
}

static void add_names(cdns_converter *converter, const cdns_list *settings)
{
    (void)settings;
    const cdns_source_options *options = converter->options;
    cdns_list *names = hosts(converter);
    if (!options->mate && (!names->count || options->combine_fqdn_annotation))
        cdns_add_all(names, cdns_template_result(converter, CDNS_FQDN_TEMPLATE));
    if (!names->count)
        return;
    converter->pending = "its load balancer has no address yet";
    const cdns_list *targets = cdns_annotation_targets(converter, converter->root);
    if (!targets->count)
        targets = options->ingress_service ? controller_targets(converter)
                                           : cdns_load_balancer_targets(converter, converter->root);
    cdns_converter_add_names(converter, names, targets);
}

static bool is_selected(const cdns_source_options *options, const cdns_value *root)
{
    const char *class = cdns_value_find_text(root, "spec.ingressClassName");
    if (!class || !*class)
        class = cdns_value_text(cdns_value_get(cdns_value_find(root, "metadata.annotations"),
                                               "kubernetes.io/ingress.class"));
    return !options->ingress_classes.count ||
           cdns_strings_have(cdns_list_strings(&options->ingress_classes), class);
}

/* clang-format off */
static const cdns_field fields[] = {
    MAP("spec", MAPS("rules", TEXT("host")), MAPS("tls", TEXTS("hosts"))),
    BALANCER_STATUS,
    {0}};
/* clang-format on */

const cdns_kind cdns_ingress_kind = {
    CDNS_KIND_INGRESS,
    "Ingress",
    "ingress",
    "networking.k8s.io",
    "ingresses",
    {"v1"},
    .old_group = "extensions",
    .fields = fields,
    .source_name = "ingress",
    .annotations = CDNS_USES_COMMON | CDNS_USES_INGRESS_HOSTNAME_SOURCE,
    .is_supplier = cdns_supplies_istio,
    .add_names = add_names,
    .needs_spec = true,
    .is_selected = is_selected,
    .private_address_hint = "if the ingress controller reports a node's address, name its Service "
                            "with `ingress_service`",
};
