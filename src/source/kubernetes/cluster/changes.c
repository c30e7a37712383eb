#include "source/kubernetes/cluster/changes.h"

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

/* Any object's targets may come from a Node, a Gateway or the ingress controller's Service. */
static bool affects_other_objects(const cdns_informer *informer, const cdns_source_options *options)
{
    const cdns_changes *changes = &informer->changes;
    if (informer->state != informer->state_at_last_read ||
        informer->state == CDNS_INFORMER_FAILING || changes->overflowed)
        return true;
    const char *kept = cdns_always_kept(options, informer->kind);
    if (kept)
        return cdns_table_get(&changes->indexes, kept);
    return !cdns_kind_has_names(indexed_kind(informer)) && changes->indexes.count;
}

static clouddns_status add_by_key(const cdns_list *informers, cdns_kind_id kind, const char *key,
                                  cdns_catalog *catalog, clouddns_error **err)
{
    CDNS_EACH (const cdns_informer, informer, informers) {
        bool holds_kind = informer->kind->id == kind && informer->state == CDNS_INFORMER_CURRENT;
        cdns_object *object = holds_kind ? cdns_table_get(&informer->objects, key) : NULL;
        if (object)
            CDNS_TRY(cdns_catalog_add(catalog, kind, object, err));
    }
    return CLOUDDNS_OK;
}

static void list_keys(const cdns_list *informers, const cdns_source_options *options,
                      cdns_kind_id kind, cdns_list *keys)
{
    CDNS_EACH (const cdns_informer, informer, informers) {
        const char *const *key;
        for (size_t at = 0; indexed_kind(informer) == kind &&
                            (key = cdns_table_next(&informer->changes.indexes, &at));)
            cdns_list_push(keys, *key);
    }
    /* Other objects must find it, and every object in the catalog is converted again. */
    const char *kept = cdns_always_kept(options, cdns_kinds[kind]);
    if (kept)
        cdns_list_push(keys, kept);
    cdns_list_sort_unique(keys);
}

static clouddns_status add_changed_of_kind(const cdns_list *informers,
                                           const cdns_source_options *options, cdns_kind_id kind,
                                           cdns_catalog *catalog, cdns_list *sources,
                                           clouddns_error **err)
{
    cdns_list keys = {0};
    list_keys(informers, options, kind, &keys);
    clouddns_status status = CLOUDDNS_OK;
    CDNS_EACH (const char, key, &keys) {
        cdns_list_push(sources,
                       cdns_arena_printf(&catalog->trees, "%s/%s", cdns_kinds[kind]->key, key));
        status = status ? status : add_by_key(informers, kind, key, catalog, err);
    }
    if (!status && (keys.failed || sources->failed))
        status = cdns_no_memory(err);
    cdns_list_free(&keys);
    return status;
}

clouddns_status cdns_informers_fill_changed(const cdns_list *informers,
                                            const cdns_source_options *options,
                                            cdns_catalog *catalog, cdns_list *sources, bool *enough,
                                            clouddns_error **err)
{
    *enough = false;
    CDNS_EACH (const cdns_informer, informer, informers)
        if (affects_other_objects(informer, options))
            return CLOUDDNS_OK;
    for (cdns_kind_id kind = 0; kind < CDNS_KINDS; kind++)
        if (cdns_kind_has_names(kind))
            CDNS_TRY(add_changed_of_kind(informers, options, kind, catalog, sources, err));
    CDNS_EACH (cdns_informer, informer, informers) {
        if (!informer->kind->add_names)
            CDNS_TRY(cdns_informer_fill_catalog(informer, catalog, err));
        cdns_informer_clear_changes(informer);
    }
    *enough = true;
    return CLOUDDNS_OK;
}
