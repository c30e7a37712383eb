/* The objects of one read, from files and the cluster alike. A zeroed catalog is empty. */
#ifndef CDNS_SOURCE_KUBERNETES_CATALOG_H
#define CDNS_SOURCE_KUBERNETES_CATALOG_H

#include "source/kubernetes/dependencies.h"
#include "source/kubernetes/object.h"

typedef struct {
    cdns_list objects[CDNS_KINDS]; /* borrowed */
    bool incremental;              /* `objects` serve lookups, and only `changed` are converted */
    cdns_list changed[CDNS_KINDS];
    cdns_arena trees;
    cdns_dependencies *dependencies;
} cdns_catalog;

clouddns_status cdns_catalog_add(cdns_catalog *catalog, cdns_kind_id kind, cdns_object *object,
                                 clouddns_error **err);

/* Call it after the last object is added, and before the first lookup. */
void cdns_catalog_sort(cdns_catalog *catalog);

/* Adds the trees of the objects with this index to `trees`. "NAMESPACE/" finds all in that
 * namespace, and "" all. An object with an error makes the rest incomplete, so then none is added.
 */
clouddns_status cdns_catalog_find(cdns_catalog *catalog, cdns_kind_id kind, const char *index,
                                  cdns_list *trees, clouddns_error **err);

/* Adds the Nodes as a JSON List. */
clouddns_status cdns_catalog_add_nodes(cdns_catalog *catalog, cdns_buf *out, clouddns_error **err);
void cdns_catalog_free(cdns_catalog *catalog);

#endif
