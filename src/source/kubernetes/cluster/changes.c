#include "source/kubernetes/cluster/changes.h"

#include "base/text.h"
#include "source/kubernetes/cluster/informer.h"

enum {
    MAX_CHANGES = 1000
};

void cdns_changes_add(cdns_changes *changes, const cdns_object *object)
{
    if (object && !changes->overflowed)
        changes->overflowed = changes->indexes.count >= MAX_CHANGES ||
                              !cdns_table_intern(&changes->indexes, &changes->arena, object->index);
}

void cdns_changes_clear(cdns_changes *changes)
{
    cdns_table_free(&changes->indexes);
    cdns_arena_free(&changes->arena);
    changes->overflowed = false;
}

/* The kind whose objects an informer's indexes are the keys of. */
static cdns_kind_id indexed_kind(const cdns_informer *informer)
{
    return informer->kind->parent_label ? informer->kind->parent : informer->kind->id;
}

/* A change to a part, such as an EndpointSlice, counts as a change to its parent. */
static bool affects_other_objects(const cdns_informer *informer)
{
    const cdns_changes *changes = &informer->changes;
    if (informer->state != informer->state_at_last_read ||
        informer->state == CDNS_INFORMER_FAILING || changes->overflowed)
        return true;
    const char *const *index;
    for (size_t at = 0;
         !informer->kind->parent_label && (index = cdns_table_next(&changes->indexes, &at));)
        if (cdns_dependencies_include(informer->dependencies, informer->kind->id, *index))
            return true;
    return false;
}

static cdns_object *find_object(const cdns_informer *informer, const char *key)
{
    return informer->state == CDNS_INFORMER_CURRENT ? cdns_table_get(&informer->objects, key)
                                                    : NULL;
}

/* Kinds of two API groups can have one source key, and all its endpoints are replaced together. */
static void add_source(const cdns_list *informers, const cdns_kind *kind, const char *key,
                       cdns_catalog *catalog, cdns_list *sources)
{
    cdns_list_push(sources, cdns_arena_printf(&catalog->trees, "%s/%s", kind->key, key));
    CDNS_EACH (const cdns_informer, informer, informers) {
        bool matches = informer->kind->add_names && cdns_equal(informer->kind->key, kind->key);
        cdns_object *object = matches ? find_object(informer, key) : NULL;
        if (object)
            sources->failed |= !cdns_list_push(&catalog->changed[informer->kind->id], object);
    }
}

static clouddns_status add_changed_of_kind(const cdns_list *informers, cdns_kind_id kind,
                                           cdns_catalog *catalog, cdns_list *sources,
                                           clouddns_error **err)
{
    cdns_list keys = {0};
    CDNS_EACH (const cdns_informer, informer, informers) {
        const char *const *key;
        for (size_t at = 0; indexed_kind(informer) == kind &&
                            (key = cdns_table_next(&informer->changes.indexes, &at));)
            cdns_list_push(&keys, *key);
    }
    cdns_list_sort_unique(&keys);
    CDNS_EACH (const char, key, &keys)
        add_source(informers, cdns_kinds[kind], key, catalog, sources);
    bool failed = keys.failed || sources->failed;
    cdns_list_free(&keys);
    return failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

/* A kind that gives names can be large, so only the objects that were looked up are added. */
static clouddns_status add_suppliers(const cdns_informer *informer, cdns_catalog *catalog,
                                     clouddns_error **err)
{
    cdns_kind_id kind = informer->kind->id;
    if (!informer->options->reads[kind] || informer->dependencies->searched[kind])
        return cdns_informer_fill_catalog(informer, catalog, err);
    const char *const *key;
    for (size_t at = 0; (key = cdns_table_next(&informer->dependencies->indexes[kind], &at));) {
        cdns_object *object = find_object(informer, *key);
        if (object)
            CDNS_TRY(cdns_catalog_add(catalog, kind, object, err));
    }
    return CLOUDDNS_OK;
}

clouddns_status cdns_informers_fill_changed(const cdns_list *informers,
                                            const cdns_source_options *options,
                                            cdns_catalog *catalog, cdns_list *sources, bool *enough,
                                            clouddns_error **err)
{
    *enough = false;
    CDNS_EACH (const cdns_informer, informer, informers)
        if (affects_other_objects(informer))
            return CLOUDDNS_OK;
    for (cdns_kind_id kind = 0; kind < CDNS_KINDS; kind++)
        if (options->reads[kind])
            CDNS_TRY(add_changed_of_kind(informers, kind, catalog, sources, err));
    CDNS_EACH (cdns_informer, informer, informers) {
        CDNS_TRY(add_suppliers(informer, catalog, err));
        cdns_informer_clear_changes(informer);
    }
    *enough = true;
    return CLOUDDNS_OK;
}
