/* The kind TCPRoute of the Gateway API. */
#include "source/kubernetes/kinds/route.h"

static void add_names(cdns_converter *converter, const cdns_list *settings)
{
    (void)settings;
    cdns_route_add_names(converter, (const char *const[]){"TCP", "TLS", NULL});
}

const cdns_kind cdns_tcp_route_kind = {
    CDNS_KIND_TCP_ROUTE,
    .name = "TCPRoute",
    .key = "tcproute",
    .group = GATEWAY_API,
    .resource = "tcproutes",
    .versions = {"v1", "v1alpha2"},
    .custom = true,
    .source_name = "gateway-tcproute",
    .opt_in = true,
    .fields = cdns_route_fields,
    .annotations = ROUTE_ANNOTATIONS,
    .needs_spec = true,
    .add_names = add_names,
};
