/* The other objects that names were found to depend on. A cluster is asked for no other kinds, and
 * a change to no other object affects them. A zeroed one is empty. */
#ifndef CDNS_SOURCE_KUBERNETES_DEPENDENCIES_H
#define CDNS_SOURCE_KUBERNETES_DEPENDENCIES_H

#include "base/table.h"
#include "source/kubernetes/kind.h"

/* Each table is a set of texts. */
typedef struct {
    cdns_arena arena;
    cdns_table namespaces[CDNS_KINDS]; /* in which the kind must be listed */
    cdns_table indexes[CDNS_KINDS];    /* that were looked up, as for cdns_catalog_find() */
    bool searched[CDNS_KINDS];         /* some lookup was for more than one index */
} cdns_dependencies;

/* `namespace` and `index` are "" for all. */
clouddns_status cdns_dependencies_add(cdns_dependencies *dependencies, cdns_kind_id kind,
                                      const char *namespace, const char *index,
                                      clouddns_error **err);

/* Whether some lookup would find an object with this index. */
bool cdns_dependencies_include(const cdns_dependencies *dependencies, cdns_kind_id kind,
                               const char *index);
void cdns_dependencies_free(cdns_dependencies *dependencies);

#endif
