/* Pods refine the targets of headless and NodePort Services, and can have names of their own. */
#include "source/kubernetes/annotations.h"
#include "source/kubernetes/kinds/fields.h"
#include "source/kubernetes/kinds/node.h"

static void add_at_node(cdns_converter *converter, const cdns_list *names)
{
    if (!names->count)
        return;
    const cdns_value *node = cdns_converter_get(
        converter, CDNS_KIND_NODE, NULL, cdns_value_find_text(converter->root, "spec.nodeName"));
    cdns_list *targets = cdns_converter_list(converter);
    cdns_add_node_addresses(node, "ExternalIP", targets);
    cdns_add_internal_ipv6(node, targets);
    cdns_converter_add_names(converter, names, targets);
}

static void add_own_names(cdns_converter *converter)
{
    const cdns_source_options *options = converter->options;
    const cdns_list *annotated = cdns_annotation_targets(converter, converter->root);
    cdns_list *own = cdns_converter_list(converter);
    cdns_add_text(own, cdns_value_find_text(converter->root, "status.podIP"));
    cdns_list *internal = cdns_annotation_internal_hostnames(converter);
    if (options->pod_source_domain)
        cdns_add_text(internal, cdns_converter_printf(converter, "%s.%s", converter->name,
                                                      options->pod_source_domain));
    cdns_converter_add_names(converter, internal, annotated->count ? annotated : own);
    if (annotated->count)
        cdns_converter_add_names(converter, cdns_annotation_hostnames(converter), annotated);
    else
        add_at_node(converter, cdns_annotation_hostnames(converter));
    if (options->compatibility != CDNS_COMPATIBILITY_KOPS)
        return;
    cdns_converter_add_names(converter,
                             cdns_annotation_list(converter, CDNS_KOPS_INTERNAL_ANNOTATION), own);
    add_at_node(converter, cdns_annotation_list(converter, CDNS_KOPS_EXTERNAL_ANNOTATION));
}

static void add_names(cdns_converter *converter, const cdns_list *settings)
{
    (void)settings;
    converter->pending = "the Pod, or its Node, has no address yet";
    if (!converter->options->ignore_non_host_network_pods ||
        cdns_value_is_true(cdns_value_find(converter->root, "spec.hostNetwork")))
        add_own_names(converter);
    cdns_converter_add_template_pairs(converter);
    if (!cdns_converter_uses_templates(converter))
        return;
    cdns_list *targets = cdns_converter_list(converter);
    cdns_add_texts(targets, cdns_value_find(converter->root, "status.podIPs"), "ip");
    cdns_converter_add_names(converter, cdns_template_result(converter, CDNS_FQDN_TEMPLATE),
                             targets);
}

/* external-dns finds the Pods of a Service by their labels, and judges their state itself. */
static bool needs_state(const cdns_source_options *options)
{
    return options->external_dns;
}

/* clang-format off */
#define SPEC MAP("spec", TEXT("hostname"), TEXT("nodeName"), FLAG("hostNetwork"))
#define ADDRESSES TEXT("hostIP"), TEXT("podIP"), MAPS("podIPs", TEXT("ip"))
static const cdns_field fields[] = {SPEC, MAP("status", ADDRESSES), {0}};
static const cdns_field more_fields[] = {SPEC, MAP("status", ADDRESSES, TEXT("phase"), CONDITIONS), {0}};
/* clang-format on */

const cdns_kind cdns_pod_kind = {
    CDNS_KIND_POD,
    .name = "Pod",
    .key = "pod",
    .group = "",
    .resource = "pods",
    .versions = {"v1"},
    .source_name = "pod",
    .opt_in = true,
    .fields = fields,
    .more_fields = more_fields,
    .needs_more_fields = needs_state,
    .annotations = CDNS_USES_HOSTNAME | CDNS_USES_INTERNAL_HOSTNAME | CDNS_USES_TARGET |
                   CDNS_USES_TTL | CDNS_USES_CONTROLLER,
    .keeps_deletion = true,
    .add_names = add_names,
    .is_supplier = cdns_always_supplies,
    .supplies_annotations = true,
    .may_be_forbidden = true,
};
