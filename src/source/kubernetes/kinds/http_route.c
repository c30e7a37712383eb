/* The kind HTTPRoute of the Gateway API. */
#include "source/kubernetes/kinds/route.h"

static void add_names(cdns_converter *converter, const cdns_list *settings)
{
    (void)settings;
    cdns_route_add_names(converter, (const char *const[]){"HTTP", "HTTPS", NULL});
}

const cdns_kind cdns_http_route_kind = {
    CDNS_KIND_HTTP_ROUTE,
    .name = "HTTPRoute",
    .key = "httproute",
    .group = GATEWAY_API,
    .resource = "httproutes",
    .versions = {"v1", "v1beta1"},
    .custom = true,
    .source_name = "gateway-httproute",
    .fields = cdns_route_fields,
    .annotations = ROUTE_ANNOTATIONS,
    .needs_spec = true,
    .add_names = add_names,
};
