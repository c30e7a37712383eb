/* Nodes supply the addresses of NodePort Services, and the members of instance groups. */
#include "source/kubernetes/kinds/fields.h"

/* clang-format off */
static const cdns_field fields[] = {
    MAP("spec", TEXT("providerID"), FLAG("unschedulable"),
        MAPS("taints", TEXT("key"), TEXT("value"), TEXT("effect"))),
    MAP("status", MAPS("addresses", TEXT("type"), TEXT("address")), CONDITIONS),
    {0}};
/* clang-format on */

const cdns_kind cdns_node_kind = {
    CDNS_KIND_NODE,
    "Node",
    "node",
    "",
    "nodes",
    {"v1"},
    .cluster_wide = true,
    .fields = fields,
    .keeps_labels = true,
    .keeps_identity = true,
};
