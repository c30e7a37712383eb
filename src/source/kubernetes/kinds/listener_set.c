/* ListenerSets add listeners to a Gateway. */
#include "source/kubernetes/kinds/fields.h"
#include "source/kubernetes/kinds/gateway.h"

cdns_route_parent cdns_find_listener_set(cdns_converter *converter, const char *namespace,
                                         const char *name)
{
    const char *description =
        cdns_converter_printf(converter, "the ListenerSet %s/%s", namespace, name);
    const cdns_value *set = cdns_converter_get(converter, CDNS_KIND_LISTENER_SET, namespace, name);
    if (!set || cdns_value_get(set, "ignored"))
        return (cdns_route_parent){set ? CDNS_PARENT_IGNORED : CDNS_PARENT_MISSING, description};
    const cdns_value *reference = cdns_value_find(set, "spec.parentRef");
    cdns_route_parent parent = cdns_find_gateway(
        converter, text_or(reference, "namespace", namespace), text_or(reference, "name", ""));
    if (parent.state != CDNS_PARENT_FOUND)
        return parent;
    const cdns_value *rule = cdns_value_find(parent.gateway, "spec.allowedListeners.namespaces");
    bool attached = has_condition(cdns_value_get(set, "status"), "Accepted") &&
                    cdns_allows_namespace(converter, rule, "None", parent.namespace, namespace);
    return (cdns_route_parent){attached ? CDNS_PARENT_FOUND : CDNS_PARENT_DETACHED, description,
                               namespace, set, parent.gateway};
}

bool cdns_listener_is_accepted(const cdns_route_parent *parent, const cdns_value *listener)
{
    CDNS_EACH_VALUE (status, cdns_value_find(parent->object, "status.listeners"))
        if (cdns_equal(cdns_value_find_text(status, "name"),
                       cdns_value_find_text(listener, "name")))
            return has_condition(status, "Accepted");
    return parent->object == parent->gateway;
}

static bool is_selected(const cdns_source_options *options, const cdns_value *root)
{
    return options->gateway_listener_sets &&
           cdns_selector_matches(options->annotation_filter,
                                 cdns_value_find(root, "metadata.annotations"));
}

/* clang-format off */
static const cdns_field fields[] = {
    MAP("spec", MAP("parentRef", TEXT("namespace"), TEXT("name")), LISTENERS),
    MAP("status", CONDITIONS, MAPS("listeners", TEXT("name"), CONDITIONS)),
    {0}};
/* clang-format on */

const cdns_kind cdns_listener_set_kind = {
    CDNS_KIND_LISTENER_SET,
    .name = "ListenerSet",
    .key = "listenerset",
    .group = GATEWAY_API,
    .resource = "listenersets",
    .versions = {"v1"},
    .custom = true,
    .fields = fields,
    .annotations = CDNS_USES_TARGET | CDNS_USES_CONTROLLER,
    .is_selected = is_selected,
};
