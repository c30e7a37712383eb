#include "source/kubernetes/dependencies.h"

#include <stdio.h>

#include "base/text.h"

clouddns_status cdns_dependencies_add(cdns_dependencies *dependencies, cdns_kind_id kind,
                                      const char *namespace, const char *index,
                                      clouddns_error **err)
{
    dependencies->searched[kind] |= !*index || cdns_ends_with(index, "/");
    bool added =
        cdns_table_intern(&dependencies->namespaces[kind], &dependencies->arena, namespace) &&
        cdns_table_intern(&dependencies->indexes[kind], &dependencies->arena, index);
    return added ? CLOUDDNS_OK : cdns_no_memory(err);
}

bool cdns_dependencies_include(const cdns_dependencies *dependencies, cdns_kind_id kind,
                               const char *index)
{
    const cdns_table *indexes = &dependencies->indexes[kind];
    char namespace[80]; /* a namespace has at most 63 characters */
    (void)snprintf(namespace, sizeof namespace, "%.*s/", (int)strcspn(index, "/"), index);
    return cdns_table_get(indexes, index) || cdns_table_get(indexes, namespace) ||
           cdns_table_get(indexes, "");
}

void cdns_dependencies_free(cdns_dependencies *dependencies)
{
    for (size_t kind = 0; kind < CDNS_KINDS; kind++) {
        cdns_table_free(&dependencies->namespaces[kind]);
        cdns_table_free(&dependencies->indexes[kind]);
        dependencies->searched[kind] = false;
    }
    cdns_arena_free(&dependencies->arena);
}
