/* Private to this folder. The parts of the kind Service. */
#ifndef CDNS_SOURCE_KUBERNETES_KINDS_SERVICE_H
#define CDNS_SOURCE_KUBERNETES_KINDS_SERVICE_H

#include "source/kubernetes/converter.h"

static inline const cdns_value *cdns_service_spec(const cdns_converter *converter, const char *key)
{
    return cdns_value_get(cdns_value_get(converter->root, "spec"), key);
}

/* service_headless.c: adds the names, and a name below each for every Pod that has a host name. */
void cdns_add_headless_names(cdns_converter *converter, const cdns_list *names);

/* Whether an endpoint of one of the Service's EndpointSlices takes traffic. */
bool cdns_endpoint_is_ready(const cdns_converter *converter, const cdns_value *endpoint);

/* Whether the Service's selector matches the Pod. */
bool cdns_service_selects(const cdns_converter *converter, const cdns_value *pod);

/* service_node_port.c: adds the names with the addresses of the Nodes. */
void cdns_add_node_port_names(cdns_converter *converter, const cdns_list *names,
                              const cdns_list *settings);

/* service_compatibility.c: adds the names that the annotations of an older tool ask for. */
void cdns_add_compatibility_names(cdns_converter *converter);

#endif
