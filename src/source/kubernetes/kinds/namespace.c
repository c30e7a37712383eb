/* The labels of a Namespace decide whether a Gateway accepts its routes. */
#include "source/kubernetes/kinds/fields.h"

static const cdns_field fields[] = {{0}};

const cdns_kind cdns_namespace_kind = {
    CDNS_KIND_NAMESPACE,  "Namespace",      "namespace",          "", "namespaces", {"v1"},
    .cluster_wide = true, .fields = fields, .keeps_labels = true,
};
