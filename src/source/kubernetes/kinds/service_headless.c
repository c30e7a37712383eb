/* The names and targets of headless Services. */
#include "source/kubernetes/annotations.h"
#include "source/kubernetes/kinds/fields.h"
#include "source/kubernetes/kinds/node.h"
#include "source/kubernetes/kinds/service.h"

typedef enum {
    POD_ADDRESS = -1,
    NODE_EXTERNAL_IP,
    HOST_IP,
} address_source;

bool cdns_endpoint_is_ready(const cdns_converter *converter, const cdns_value *endpoint)
{
    const cdns_value *ready = cdns_value_find(endpoint, "conditions.ready");
    return !ready || cdns_value_is_true(ready) ||
           cdns_value_is_true(cdns_service_spec(converter, "publishNotReadyAddresses"));
}

bool cdns_service_selects(const cdns_converter *converter, const cdns_value *pod)
{
    return cdns_labels_include(cdns_value_find(pod, "metadata.labels"),
                               cdns_service_spec(converter, "selector"));
}

static const cdns_value *find_pod(cdns_converter *converter, const cdns_value *endpoint)
{
    if (!cdns_equal(cdns_value_find_text(endpoint, "targetRef.kind"), "Pod"))
        return NULL;
    return cdns_converter_get(converter, CDNS_KIND_POD, converter->namespace,
                              cdns_value_find_text(endpoint, "targetRef.name"));
}

/* `pod` may be NULL; then the endpoint tells the Node. */
static cdns_list *pod_targets(cdns_converter *converter, const cdns_value *endpoint,
                              const cdns_value *pod, address_source source)
{
    cdns_list *targets = cdns_annotation_targets(converter, pod);
    if (targets->count)
        return targets;
    if (source == POD_ADDRESS) {
        cdns_add_text(targets,
                      cdns_value_text(cdns_value_at(cdns_value_get(endpoint, "addresses"), 0)));
        return targets;
    }
    const char *host_ip = cdns_value_find_text(pod, "status.hostIP");
    const char *node_name =
        text_or(pod, "spec.nodeName", cdns_value_find_text(endpoint, "nodeName"));
    /* A dual-stack Node has a second internal address, which only the Node itself tells. */
    if (source == HOST_IP && host_ip && (converter->options->external_dns || !node_name)) {
        cdns_add_text(targets, host_ip);
        return targets;
    }
    const cdns_value *node = cdns_converter_get(converter, CDNS_KIND_NODE, NULL, node_name);
    cdns_add_node_addresses(node, source == HOST_IP ? "InternalIP" : "ExternalIP", targets);
    if (source == HOST_IP && !targets->count)
        cdns_add_text(targets, host_ip);
    if (source == NODE_EXTERNAL_IP && converter->options->expose_internal_ipv6)
        cdns_add_internal_ipv6(node, targets);
    return targets;
}

static void add_pod(cdns_converter *converter, const cdns_list *names, const cdns_value *endpoint,
                    address_source source)
{
    const cdns_source_options *options = converter->options;
    const cdns_value *pod = find_pod(converter, endpoint);
    /* external-dns skips an endpoint that is not one of the Service's Pods. */
    bool skipped = options->external_dns && (!pod || !cdns_service_selects(converter, pod));
    bool ready =
        options->always_publish_not_ready_addresses || cdns_endpoint_is_ready(converter, endpoint);
    const cdns_list *targets =
        ready && !skipped ? pod_targets(converter, endpoint, pod, source) : &(cdns_list){0};
    const char *hostname =
        text_or(pod, "spec.hostname",
                options->external_dns && pod ? NULL : text_or(endpoint, "hostname", NULL));
    for (size_t i = 0, count = names->count; i < count && i < names->count && !converter->error;
         i++) {
        const char *name = names->items[i];
        cdns_converter_add_name(converter, name, targets);
        if (hostname && *name != '*')
            cdns_converter_add_name(
                converter, cdns_converter_printf(converter, "%s.%s", hostname, name), targets);
    }
}

void cdns_add_headless_names(cdns_converter *converter, const cdns_list *names)
{
    static const char *const choices[] = {"NodeExternalIP", "HostIP", NULL};
    address_source source =
        (address_source)cdns_annotation_choice(converter, "endpoints-type", choices);
    if (source == POD_ADDRESS && converter->options->publish_host_ip)
        source = HOST_IP;
    const cdns_list *types = &converter->options->service_types;
    if (source == NODE_EXTERNAL_IP && converter->options->external_dns && types->count &&
        !cdns_strings_have(cdns_list_strings(types), "NodePort")) {
        cdns_warn_of_unused(converter, CDNS_USES_HOSTNAME,
                            "external-dns reads Nodes for endpoints-type only if "
                            "`service_type_filter` includes NodePort");
        return;
    }
    const cdns_list *slices = cdns_converter_find(converter, CDNS_KIND_ENDPOINT_SLICE,
                                                  converter->namespace, converter->name);
    converter->pending = "no Pod behind it is ready";
    cdns_converter_add_names(converter, names, &(cdns_list){0});
    CDNS_EACH (const cdns_value, slice, slices)
        if (!cdns_equal(cdns_value_find_text(slice, "addressType"), "FQDN"))
            CDNS_EACH_VALUE (endpoint, cdns_value_get(slice, "endpoints"))
                add_pod(converter, names, endpoint, source);
}
