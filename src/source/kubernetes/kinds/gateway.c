/* Gateways supply the listeners and the targets of routes. */
#include "source/kubernetes/kinds/gateway.h"

#include "source/kubernetes/annotations.h"
#include "source/kubernetes/kinds/fields.h"

cdns_route_parent cdns_find_gateway(cdns_converter *converter, const char *namespace,
                                    const char *name)
{
    const cdns_source_options *options = converter->options;
    cdns_route_parent parent = {
        CDNS_PARENT_IGNORED, cdns_converter_printf(converter, "the Gateway %s/%s", namespace, name),
        namespace};
    if ((options->gateway_name && !cdns_equal(name, options->gateway_name)) ||
        (options->gateway_namespace && !cdns_equal(namespace, options->gateway_namespace)))
        return parent;
    parent.object = parent.gateway =
        cdns_converter_get(converter, CDNS_KIND_GATEWAY, namespace, name);
    if (!cdns_value_get(parent.gateway, "ignored"))
        parent.state = parent.gateway ? CDNS_PARENT_FOUND : CDNS_PARENT_MISSING;
    return parent;
}

cdns_list *cdns_parent_targets(cdns_converter *converter, const cdns_route_parent *parent)
{
    cdns_list *targets = cdns_annotation_targets(converter, parent->object);
    if (!targets->count)
        targets = cdns_annotation_targets(converter, parent->gateway);
    if (targets->count)
        return targets;
    /* A NamedAddress, or a controller's own type, is the name of a cloud resource. */
    CDNS_EACH_VALUE (address, cdns_value_find(parent->gateway, "status.addresses")) {
        const char *type = text_or(address, "type", "IPAddress");
        if (cdns_equal(type, "IPAddress") || cdns_equal(type, "Hostname"))
            cdns_add_text(targets, cdns_value_find_text(address, "value"));
    }
    return targets;
}

bool cdns_allows_namespace(cdns_converter *converter, const cdns_value *rule, const char *usual,
                           const char *own, const char *other)
{
    const char *from = text_or(rule, "from", usual);
    if (!cdns_equal(from, "Selector"))
        return cdns_equal(from, "All") || (cdns_equal(from, "Same") && cdns_equal(own, other));
    const cdns_value *namespace = cdns_converter_get(converter, CDNS_KIND_NAMESPACE, NULL, other);
    /* Without the Namespace's labels, the acceptance in the status has to do. */
    if (!namespace)
        return !converter->options->external_dns;
    return cdns_selector_value_matches(cdns_value_get(rule, "selector"),
                                       cdns_value_find(namespace, "metadata.labels"));
}

static bool is_selected(const cdns_source_options *options, const cdns_value *root)
{
    return cdns_selector_matches(options->gateway_label_filter,
                                 cdns_value_find(root, "metadata.labels"));
}

/* clang-format off */
static const cdns_field fields[] = {
    MAP("spec", LISTENERS, MAP("allowedListeners", NAMESPACES)),
    MAP("status", MAPS("addresses", TEXT("type"), TEXT("value"))),
    {0}};
/* clang-format on */

const cdns_kind cdns_gateway_kind = {
    CDNS_KIND_GATEWAY,
    .name = "Gateway",
    .key = "gateway",
    .group = GATEWAY_API,
    .resource = "gateways",
    .versions = {"v1", "v1beta1"},
    .custom = true,
    .fields = fields,
    .annotations = CDNS_USES_TARGET | CDNS_USES_CONTROLLER,
    .is_selected = is_selected,
};
