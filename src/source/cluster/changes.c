#include "source/cluster/changes.h"

#include "source/cluster/feed.h"

enum {
    MOST_CHANGES = 1000
};

void cdns_changes_add(cdns_changes *changes, const cdns_object *object)
{
    if (object && !changes->countless)
        changes->countless = changes->indexes.count >= MOST_CHANGES ||
                             !cdns_table_intern(&changes->indexes, &changes->arena, object->index);
}

void cdns_changes_clear(cdns_changes *changes)
{
    cdns_table_free(&changes->indexes);
    cdns_arena_free(&changes->arena);
    changes->countless = false;
}

/* The kind whose objects a feed's indexes are the keys of. */
static cdns_kind_id indexed_kind(const cdns_feed *feed)
{
    return feed->kind->id == CDNS_KIND_SLICE ? CDNS_KIND_SERVICE : feed->kind->id;
}

/* Any object's targets may come from a Node, a Gateway or the ingress controller's Service. */
static bool concerns_others(const cdns_feed *feed, const cdns_source_options *options)
{
    const cdns_changes *changes = &feed->changes;
    if (feed->state != feed->lent_state || feed->state == CDNS_FEED_FAILING || changes->countless)
        return true;
    if (feed->kind->id == CDNS_KIND_SERVICE && options->ingress_service)
        return cdns_table_get(&changes->indexes, options->ingress_service);
    return indexed_kind(feed) >= CDNS_NAMING_KINDS && changes->indexes.count;
}

static clouddns_status lend_by_key(const cdns_list *feeds, cdns_kind_id kind, const char *key,
                                   cdns_catalog *catalog, clouddns_error **err)
{
    CDNS_EACH (const cdns_feed, feed, feeds) {
        bool holds_kind = feed->kind->id == kind && feed->state == CDNS_FEED_CURRENT;
        cdns_object *object = holds_kind ? cdns_table_get(&feed->objects, key) : NULL;
        if (object)
            CDNS_TRY(cdns_catalog_add(catalog, kind, object, err));
    }
    return CLOUDDNS_OK;
}

static void list_keys(const cdns_list *feeds, const cdns_source_options *options, cdns_kind_id kind,
                      cdns_list *keys)
{
    CDNS_EACH (const cdns_feed, feed, feeds) {
        const char *const *key;
        for (size_t at = 0;
             indexed_kind(feed) == kind && (key = cdns_table_next(&feed->changes.indexes, &at));)
            cdns_list_push(keys, *key);
    }
    /* Ingresses must find it, and whatever is lent is also named. */
    if (kind == CDNS_KIND_SERVICE && options->ingress_service)
        cdns_list_push(keys, options->ingress_service);
    cdns_list_sort_unique(keys);
}

static clouddns_status lend_kind(const cdns_list *feeds, const cdns_source_options *options,
                                 cdns_kind_id kind, cdns_catalog *catalog, cdns_list *sources,
                                 clouddns_error **err)
{
    cdns_list keys = {0};
    list_keys(feeds, options, kind, &keys);
    clouddns_status status = CLOUDDNS_OK;
    CDNS_EACH (const char, key, &keys) {
        cdns_list_push(sources,
                       cdns_arena_printf(&catalog->trees, "%s/%s", cdns_kinds[kind].key, key));
        status = status ? status : lend_by_key(feeds, kind, key, catalog, err);
    }
    if (!status && (keys.failed || sources->failed))
        status = cdns_no_memory(err);
    cdns_list_free(&keys);
    return status;
}

clouddns_status cdns_feeds_lend_changed(const cdns_list *feeds, const cdns_source_options *options,
                                        cdns_catalog *catalog, cdns_list *sources, bool *enough,
                                        clouddns_error **err)
{
    *enough = false;
    CDNS_EACH (const cdns_feed, feed, feeds)
        if (concerns_others(feed, options))
            return CLOUDDNS_OK;
    for (cdns_kind_id kind = 0; kind < CDNS_NAMING_KINDS; kind++)
        CDNS_TRY(lend_kind(feeds, options, kind, catalog, sources, err));
    CDNS_EACH (cdns_feed, feed, feeds) {
        if (feed->kind->id >= CDNS_NAMING_KINDS)
            CDNS_TRY(cdns_feed_lend(feed, catalog, err));
        cdns_feed_note_lent(feed);
    }
    *enough = true;
    return CLOUDDNS_OK;
}
