/* The kind GRPCRoute of the Gateway API. */
#include "source/kubernetes/kinds/route.h"

static void add_names(cdns_converter *converter, const cdns_list *settings)
{
    (void)settings;
    cdns_route_add_names(converter, (const char *const[]){"HTTP", "HTTPS", NULL});
}

const cdns_kind cdns_grpc_route_kind = {
    CDNS_KIND_GRPC_ROUTE,
    .name = "GRPCRoute",
    .key = "grpcroute",
    .group = GATEWAY_API,
    .resource = "grpcroutes",
    .versions = {"v1", "v1alpha2"},
    .custom = true,
    .source_name = "gateway-grpcroute",
    .fields = cdns_route_fields,
    .annotations = ROUTE_ANNOTATIONS,
    .needs_spec = true,
    .add_names = add_names,
};
