/* The kind GRPCRoute of the Gateway API. */
#include "source/kubernetes/kinds/route.h"

const cdns_kind cdns_grpc_route_kind = {
    CDNS_KIND_GRPC_ROUTE,
    "GRPCRoute",
    "grpcroute",
    GATEWAY_API,
    "grpcroutes",
    {"v1", "v1alpha2"},
    .custom = true,
    .fields = cdns_route_fields,
    .keeps_annotations = true,
    .needs_spec = true,
    .add_names = cdns_route_add_names,
};
