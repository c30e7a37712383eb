/* Which objects have changed since the last read. */
#ifndef CDNS_SOURCE_KUBERNETES_CLUSTER_CHANGES_H
#define CDNS_SOURCE_KUBERNETES_CLUSTER_CHANGES_H

#include "source/kubernetes/catalog.h"

/* A zeroed one is empty. */
typedef struct {
    cdns_arena arena;
    cdns_table indexes; /* of the objects */
    bool overflowed;    /* too many to list */
} cdns_changes;

/* `object` may be NULL. */
void cdns_changes_add(cdns_changes *changes, const cdns_object *object);
void cdns_changes_clear(cdns_changes *changes);

/* As cdns_cluster_fill_changed(), for a list of informers. */
clouddns_status cdns_informers_fill_changed(const cdns_list *informers,
                                            const cdns_source_options *options,
                                            cdns_catalog *catalog, cdns_list *sources, bool *enough,
                                            clouddns_error **err);

#endif
