/* The objects of one read, from files and the cluster alike. A zeroed catalog is empty. */
#ifndef CDNS_SOURCE_KUBERNETES_CATALOG_H
#define CDNS_SOURCE_KUBERNETES_CATALOG_H

#include "base/table.h"
#include "source/kubernetes/object.h"

/* A kind, in one namespace or in all, that some name depends on. A cluster is asked for no other.
 */
typedef struct {
    const char *key;
    cdns_kind_id kind;
    const char *namespace; /* NULL for all */
} cdns_dependency;

typedef struct {
    cdns_arena arena;
    cdns_table items;
    cdns_table
        parents; /* the keys of the objects whose parts, such as EndpointSlices, are needed */
} cdns_dependencies;

typedef struct {
    cdns_list objects[CDNS_KINDS]; /* borrowed */
    cdns_arena trees;
    cdns_dependencies *dependencies; /* may be NULL */
} cdns_catalog;

clouddns_status cdns_catalog_add(cdns_catalog *catalog, cdns_kind_id kind, cdns_object *object,
                                 clouddns_error **err);

/* Call it after the last object is added, and before the first lookup. */
void cdns_catalog_sort(cdns_catalog *catalog);

/* Adds the trees of the objects with this index, or of all with NULL, to `trees`. An object with an
 * error makes the rest incomplete, so then none is added. */
clouddns_status cdns_catalog_find(cdns_catalog *catalog, cdns_kind_id kind, const char *index,
                                  cdns_list *trees, clouddns_error **err);

/* Adds the Nodes as a JSON List. */
clouddns_status cdns_catalog_add_nodes(cdns_catalog *catalog, cdns_buf *out, clouddns_error **err);
void cdns_catalog_free(cdns_catalog *catalog);

/* `needs` and `index` may be NULL. */
clouddns_status cdns_dependencies_add(cdns_dependencies *dependencies, cdns_kind_id kind,
                                      const char *namespace, const char *index,
                                      clouddns_error **err);
void cdns_dependencies_free(cdns_dependencies *dependencies);

#endif
