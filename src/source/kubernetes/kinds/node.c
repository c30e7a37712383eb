/* Nodes supply the addresses of NodePort Services and the members of instance groups, and can have
 * names of their own. */
#include "source/kubernetes/kinds/node.h"

#include "source/kubernetes/annotations.h"
#include "source/kubernetes/kinds/fields.h"

void cdns_add_node_addresses(const cdns_value *node, const char *type, cdns_list *targets)
{
    CDNS_EACH_VALUE (address, cdns_value_find(node, "status.addresses"))
        if (cdns_equal(cdns_value_find_text(address, "type"), type))
            cdns_add_text(targets, cdns_value_find_text(address, "address"));
}

void cdns_add_internal_ipv6(const cdns_value *node, cdns_list *targets)
{
    CDNS_EACH_VALUE (address, cdns_value_find(node, "status.addresses"))
        if (cdns_equal(cdns_value_find_text(address, "type"), "InternalIP") &&
            strchr(text_or(address, "address", ""), ':'))
            cdns_add_text(targets, cdns_value_find_text(address, "address"));
}

bool cdns_node_is_excluded(const cdns_source_options *options, const cdns_value *node)
{
    return options->exclude_unschedulable &&
           cdns_value_is_true(cdns_value_find(node, "spec.unschedulable"));
}

static cdns_list *node_targets(cdns_converter *converter)
{
    cdns_list *targets = cdns_annotation_targets(converter, converter->root);
    if (targets->count)
        return targets;
    cdns_add_node_addresses(converter->root, "ExternalIP", targets);
    if (!targets->count)
        cdns_add_node_addresses(converter->root, "InternalIP", targets);
    else if (converter->options->expose_internal_ipv6)
        cdns_add_internal_ipv6(converter->root, targets);
    return targets;
}

static void add_names(cdns_converter *converter, const cdns_list *settings)
{
    (void)settings;
    const cdns_source_options *options = converter->options;
    if (cdns_node_is_excluded(options, converter->root))
        return;
    const cdns_list *targets = node_targets(converter);
    converter->pending = "the Node has no address yet";
    if (options->combine_fqdn_annotation ||
        (!options->templates[CDNS_FQDN_TEMPLATE] && !options->templates[CDNS_FQDN_TARGET_TEMPLATE]))
        cdns_converter_add_name(converter, converter->name, targets);
    cdns_converter_add_template_pairs(converter);
    if (cdns_converter_uses_templates(converter))
        cdns_converter_add_names(converter, cdns_template_result(converter, CDNS_FQDN_TEMPLATE),
                                 targets);
}

/* clang-format off */
static const cdns_field fields[] = {
    MAP("spec", TEXT("providerID"), FLAG("unschedulable"),
        MAPS("taints", TEXT("key"), TEXT("value"), TEXT("effect"))),
    MAP("status", MAPS("addresses", TEXT("type"), TEXT("address")), CONDITIONS),
    {0}};
/* clang-format on */

const cdns_kind cdns_node_kind = {
    CDNS_KIND_NODE,
    .name = "Node",
    .key = "node",
    .group = "",
    .resource = "nodes",
    .versions = {"v1"},
    .cluster_wide = true,
    .source_name = "node",
    .opt_in = true,
    .fields = fields,
    .annotations = CDNS_USES_TARGET | CDNS_USES_TTL | CDNS_USES_CONTROLLER,
    .keeps_labels = true,
    .keeps_identity = true,
    .add_names = add_names,
    .is_supplier = cdns_always_supplies,
};
