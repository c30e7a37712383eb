/* The names and targets of Ingresses. */
#include <string.h>

#include "base/text.h"
#include "source/kubernetes/kinds/fields.h"
#include "source/kubernetes/naming.h"

static cdns_list *hosts(cdns_naming *naming)
{
    cdns_list *defined = cdns_naming_list(naming);
    cdns_naming_add_each(defined, cdns_value_find(naming->root, "spec.rules"), "host");
    if (naming->options->mate)
        return defined;
    CDNS_EACH_VALUE (tls, cdns_value_find(naming->root, "spec.tls"))
        cdns_naming_add_each(defined, cdns_value_get(tls, "hosts"), NULL);
    cdns_list *names = cdns_naming_hosts(naming, defined, "ingress-hostname-source");
    return names->count ? names : cdns_naming_templated(naming);
}

static cdns_list *controller_targets(cdns_naming *naming)
{
    const char *key = naming->options->ingress_service;
    const cdns_list *found =
        cdns_naming_find(naming, CDNS_KIND_SERVICE, naming->options->ingress_service_namespace,
                         strchr(key, '/') + 1);
    naming->pending =
        cdns_naming_printf(naming, "the ingress Service %s %s", key,
                           found->count ? "has no load balancer yet" : "is not there");
    if (!found->count)
        cdns_naming_warn(naming, "no-ingress-service", naming->pending);
    return cdns_balancer_targets(naming, cdns_list_at(found, 0));
}

static void add_names(cdns_naming *naming, const cdns_list *settings)
{
    (void)settings;
    const cdns_list *names = hosts(naming);
    if (!names->count)
        return;
    naming->pending = "its load balancer has no address yet";
    const cdns_list *targets = cdns_naming_split(naming, cdns_naming_annotation(naming, "target"));
    if (!targets->count)
        targets = naming->options->ingress_service ? controller_targets(naming)
                                                   : cdns_balancer_targets(naming, naming->root);
    cdns_naming_want_each(naming, names, targets);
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
