/* The names and targets of Ingresses. */
#include <string.h>

#include "base/text.h"
#include "source/kubernetes/converter.h"
#include "source/kubernetes/kinds/fields.h"

static cdns_list *hosts(cdns_converter *converter)
{
    cdns_list *defined = cdns_converter_list(converter);
    cdns_add_texts(defined, cdns_value_find(converter->root, "spec.rules"), "host");
    if (converter->options->mate)
        return defined;
    CDNS_EACH_VALUE (tls, cdns_value_find(converter->root, "spec.tls"))
        cdns_add_texts(defined, cdns_value_get(tls, "hosts"), NULL);
    cdns_list *names = cdns_select_hostnames(converter, defined, "ingress-hostname-source");
    return names->count ? names : cdns_template_hostnames(converter);
}

static cdns_list *controller_targets(cdns_converter *converter)
{
    const char *key = converter->options->ingress_service;
    const cdns_list *found =
        cdns_converter_find(converter, CDNS_KIND_SERVICE,
                            converter->options->ingress_service_namespace, strchr(key, '/') + 1);
    converter->pending =
        cdns_converter_printf(converter, "the ingress Service %s %s", key,
                              found->count ? "has no load balancer yet" : "is not there");
    if (!found->count)
        cdns_converter_warn(converter, "no-ingress-service", converter->pending);
    return cdns_load_balancer_targets(converter, cdns_list_at(found, 0));
}

static void add_names(cdns_converter *converter, const cdns_list *settings)
{
    (void)settings;
    const cdns_list *names = hosts(converter);
    if (!names->count)
        return;
    converter->pending = "its load balancer has no address yet";
    const cdns_list *targets =
        cdns_converter_split(converter, cdns_converter_annotation(converter, "target"));
    if (!targets->count)
        targets = converter->options->ingress_service
                      ? controller_targets(converter)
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
    .keeps_annotations = true,
    .add_names = add_names,
    .needs_spec = true,
    .is_selected = is_selected,
    .private_address_hint = "if the ingress controller reports a node's address, name its Service "
                            "with `ingress_service`",
};
