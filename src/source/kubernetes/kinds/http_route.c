/* The kind HTTPRoute of the Gateway API. */
#include "source/kubernetes/kinds/route.h"

const cdns_kind cdns_http_route_kind = {
    CDNS_KIND_HTTP_ROUTE,
    "HTTPRoute",
    "httproute",
    GATEWAY_API,
    "httproutes",
    {"v1", "v1beta1"},
    .custom = true,
    .fields = cdns_route_fields,
    .keeps_annotations = true,
    .needs_spec = true,
    .add_names = cdns_route_add_names,
};
