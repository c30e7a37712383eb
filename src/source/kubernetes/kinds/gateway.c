/* Gateways supply the targets of routes. */
#include "source/kubernetes/kinds/fields.h"

/* clang-format off */
static const cdns_field fields[] = {
    MAP("spec", MAPS("listeners", TEXT("name"), TEXT("hostname"), TEXT("port"), TEXT("protocol"),
        MAP("allowedRoutes", MAPS("kinds", TEXT("kind")),
            MAP("namespaces", TEXT("from"),
                MAP("selector", PAIRS("matchLabels"),
                    MAPS("matchExpressions", TEXT("key"), TEXT("operator"), TEXTS("values"))))))),
    MAP("status", MAPS("addresses", TEXT("type"), TEXT("value"))),
    {0}};
/* clang-format on */

const cdns_kind cdns_gateway_kind = {
    CDNS_KIND_GATEWAY, "Gateway",        "gateway",
    GATEWAY_API,       "gateways",       {"v1", "v1beta1"},
    .custom = true,    .fields = fields, .keeps_annotations = true,
};
