/* The objects of one read, from files and the cluster alike. A zeroed catalog is empty. */
#ifndef CDNS_SOURCE_KUBERNETES_CATALOG_H
#define CDNS_SOURCE_KUBERNETES_CATALOG_H

#include "base/table.h"
#include "source/kubernetes/object.h"

/* Objects that names turned out to depend on, so that a cluster is asked for no others. */
typedef struct {
    const char *key;
    cdns_kind_id kind;
    const char *namespace; /* NULL for all */
} cdns_need;

typedef struct {
    cdns_arena arena;
    cdns_table needs;
    cdns_table sliced_services; /* the keys of those whose EndpointSlices matter */
} cdns_needs;

typedef struct {
    cdns_list objects[CDNS_KINDS]; /* borrowed */
    cdns_arena trees;
    cdns_needs *needs; /* may be NULL */
} cdns_catalog;

clouddns_status cdns_catalog_add(cdns_catalog *catalog, cdns_kind_id kind, cdns_object *object,
                                 clouddns_error **err);

/* Once all are added. */
void cdns_catalog_sort(cdns_catalog *catalog);

/* Adds the trees of the objects with this index, or of all with NULL, to `trees`. An object with an
 * error makes the rest incomplete, so then none is added. */
clouddns_status cdns_catalog_find(cdns_catalog *catalog, cdns_kind_id kind, const char *index,
                                  cdns_list *trees, clouddns_error **err);

/* Adds the Nodes as a JSON List. */
clouddns_status cdns_catalog_add_nodes(cdns_catalog *catalog, cdns_buf *out, clouddns_error **err);
void cdns_catalog_free(cdns_catalog *catalog);

/* `needs` and `index` may be NULL. */
clouddns_status cdns_needs_add(cdns_needs *needs, cdns_kind_id kind, const char *namespace,
                               const char *index, clouddns_error **err);
void cdns_needs_free(cdns_needs *needs);

#endif
