/* EndpointSlices tell which Pods are behind a Service. */
#include "source/kubernetes/kinds/fields.h"

/* clang-format off */
static const cdns_field fields[] = {
    TEXT("addressType"),
    MAPS("endpoints", TEXTS("addresses"), TEXT("hostname"), TEXT("nodeName"),
         MAP("conditions", FLAG("ready")), MAP("targetRef", TEXT("kind"), TEXT("name"))),
    {0}};
/* clang-format on */

const cdns_kind cdns_endpoint_slice_kind = {
    CDNS_KIND_ENDPOINT_SLICE,
    "EndpointSlice",
    "endpointslice",
    "discovery.k8s.io",
    "endpointslices",
    {"v1"},
    .fields = fields,
    .parent_label = "kubernetes.io/service-name",
    .parent = CDNS_KIND_SERVICE,
};
