/* The names and targets of NodePort Services. */
#include "base/settings.h"
#include "model/record_type.h"
#include "source/kubernetes/annotations.h"
#include "source/kubernetes/kinds/fields.h"
#include "source/kubernetes/kinds/node.h"
#include "source/kubernetes/kinds/service.h"
#include "source/kubernetes/record_rules.h"

typedef enum {
    ACCESS_ANY = -1,
    ACCESS_PUBLIC,
    ACCESS_PRIVATE,
} node_access;

typedef enum {
    POD_NOT_RUNNING,
    POD_NOT_READY,
    POD_TERMINATING,
    POD_READY,
} pod_state;

static cdns_list *hosts_of_ready_endpoints(cdns_converter *converter)
{
    cdns_list *hosts = cdns_converter_list(converter);
    const cdns_list *slices = cdns_converter_find(converter, CDNS_KIND_ENDPOINT_SLICE,
                                                  converter->namespace, converter->name);
    for (size_t i = 0, count = slices->count; i < count; i++)
        CDNS_EACH_VALUE (endpoint, cdns_value_get(cdns_list_at(slices, i), "endpoints"))
            if (cdns_endpoint_is_ready(converter, endpoint))
                cdns_add_text(hosts, cdns_value_find_text(endpoint, "nodeName"));
    return hosts;
}

static pod_state state_of(const cdns_value *pod)
{
    if (!cdns_equal(cdns_value_find_text(pod, "status.phase"), "Running"))
        return POD_NOT_RUNNING;
    if (!has_condition(cdns_value_get(pod, "status"), "Ready"))
        return POD_NOT_READY;
    return cdns_value_find(pod, "metadata.deletionTimestamp") ? POD_TERMINATING : POD_READY;
}

/* external-dns takes the Nodes of those running Pods that are in the best state. */
static cdns_list *hosts_of_best_pods(cdns_converter *converter)
{
    cdns_list *hosts = cdns_converter_list(converter);
    const cdns_list *pods =
        cdns_converter_find(converter, CDNS_KIND_POD, converter->namespace, NULL);
    pod_state best = POD_NOT_READY;
    for (size_t i = 0, count = pods->count; i < count; i++) {
        const cdns_value *pod = cdns_list_at(pods, i);
        pod_state state = cdns_service_selects(converter, pod) ? state_of(pod) : POD_NOT_RUNNING;
        if (state > best)
            cdns_list_truncate(hosts, 0);
        if (state >= best) {
            cdns_add_text(hosts, cdns_value_find_text(pod, "spec.nodeName"));
            best = state;
        }
    }
    return hosts;
}

/* With the policy Local, only the Nodes that run a ready Pod answer. */
static cdns_list *serving_nodes(cdns_converter *converter)
{
    const cdns_list *hosts = NULL;
    if (cdns_equal(cdns_value_text(cdns_service_spec(converter, "externalTrafficPolicy")), "Local"))
        hosts = converter->options->external_dns ? hosts_of_best_pods(converter)
                                                 : hosts_of_ready_endpoints(converter);
    cdns_list *nodes = cdns_converter_find(converter, CDNS_KIND_NODE, NULL, NULL);
    size_t kept = 0;
    CDNS_EACH (cdns_value, node, nodes)
        if (!cdns_node_is_excluded(converter->options, node) &&
            (!hosts || cdns_strings_have(cdns_list_strings(hosts),
                                         cdns_value_find_text(node, "metadata.name"))))
            nodes->items[kept++] = node;
    cdns_list_truncate(nodes, kept);
    return nodes;
}

/* If no Node is Ready, the control plane has more likely lost contact with them all. */
static void keep_ready_nodes(cdns_list *nodes)
{
    size_t kept = 0;
    CDNS_EACH (cdns_value, node, nodes)
        if (has_condition(cdns_value_get(node, "status"), "Ready"))
            nodes->items[kept++] = node;
    if (kept)
        cdns_list_truncate(nodes, kept);
}

/* A node port is open only in the Service's own IP families. */
static void keep_own_families(const cdns_converter *converter, cdns_list *addresses)
{
    const cdns_value *families = cdns_service_spec(converter, "ipFamilies");
    size_t kept = 0;
    CDNS_EACH (char, address, addresses) {
        bool open = !cdns_value_count(families) || converter->options->external_dns;
        CDNS_EACH_VALUE (family, families)
            open |= cdns_equal_nocase(family->text, strchr(address, ':') ? "IPv6" : "IPv4");
        if (open)
            addresses->items[kept++] = address;
    }
    cdns_list_truncate(addresses, kept);
}

static cdns_list *addresses_of(cdns_converter *converter, const cdns_list *nodes, const char *type)
{
    cdns_list *addresses = cdns_converter_list(converter);
    for (size_t i = 0; addresses != nodes && i < nodes->count; i++)
        cdns_add_node_addresses(nodes->items[i], type, addresses);
    keep_own_families(converter, addresses);
    return addresses;
}

static cdns_list *node_port_targets(cdns_converter *converter)
{
    static const char *const choices[] = {"public", "private", NULL};
    const cdns_source_options *options = converter->options;
    node_access access = options->mate
                             ? ACCESS_PUBLIC
                             : (node_access)cdns_annotation_choice(converter, "access", choices);
    cdns_list *nodes = serving_nodes(converter);
    if (!options->external_dns)
        keep_ready_nodes(nodes);
    cdns_list *external = addresses_of(converter, nodes, "ExternalIP");
    if (access == ACCESS_PRIVATE || (access == ACCESS_ANY && !external->count))
        return addresses_of(converter, nodes, "InternalIP");
    for (size_t i = 0; options->expose_internal_ipv6 && external != nodes && i < nodes->count; i++)
        cdns_add_internal_ipv6(nodes->items[i], external);
    keep_own_families(converter, external);
    return external;
}

/* The ports of one protocol share the name _SERVICE._PROTOCOL.NAME. */
static void add_srv_records(cdns_converter *converter, const char *name, const cdns_list *common)
{
    static const char *const protocols[] = {"tcp", "udp", "sctp"};
    for (size_t i = 0; i < CDNS_COUNT(protocols) && *name != '*'; i++) {
        cdns_list *targets = cdns_converter_list(converter);
        CDNS_EACH_VALUE (port, cdns_service_spec(converter, "ports"))
            if (!cdns_equal(text_or(port, "nodePort", "0"), "0") &&
                cdns_equal_nocase(text_or(port, "protocol", "tcp"), protocols[i]))
                cdns_add_text(targets,
                              cdns_converter_printf(converter, "0 50 %s %s",
                                                    cdns_value_find_text(port, "nodePort"), name));
        cdns_list *settings = cdns_converter_list(converter);
        for (size_t j = 0, count = common->count; j < count && j < common->count; j++)
            if (!cdns_setting_value(common->items[j], "alias"))
                cdns_list_push(settings, common->items[j]);
        cdns_list_push(settings, "type=SRV");
        if (targets->count)
            cdns_add_record(
                converter,
                cdns_converter_printf(converter, "_%s._%s.%s", converter->name, protocols[i], name),
                targets, settings);
    }
}

void cdns_add_node_port_names(cdns_converter *converter, const cdns_list *names,
                              const cdns_list *settings)
{
    const cdns_source_options *options = converter->options;
    converter->pending = "no Node that serves it has an address of the right type";
    cdns_converter_add_names(converter, names, node_port_targets(converter));
    bool has_srv = options->external_dns && !(options->unmanaged_types >> CDNS_SRV & 1U);
    for (size_t i = 0; has_srv && i < names->count && !converter->lists.failed; i++)
        add_srv_records(converter, names->items[i], settings);
}
