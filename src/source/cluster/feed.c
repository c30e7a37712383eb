/* A feed's state, and its paged list. */
#include "source/cluster/feed.h"

#include <stdlib.h>

#include "base/text.h"
#include "net/url.h"
#include "source/document/document.h"

#define PAGE_SIZE "500"

enum {
    MAX_PAGES = 2000,
    MAX_RESTARTS = 2,
    FIRST_RETRY_MS = 250,
    LONGEST_RETRY_MS = 10000,
    ABSENT_RETRY_MS = 15000,
};

typedef struct {
    cdns_feed *feed;
    cdns_table objects;
    cdns_arena arena;
    cdns_table tokens;
    const char *token; /* of the next page */
    size_t documents;
} listing;

static void free_objects(cdns_table *objects)
{
    void *object;
    for (size_t at = 0; (object = cdns_table_next(objects, &at));)
        free(object);
    cdns_table_free(objects);
}

void cdns_feed_compare(cdns_feed *feed, const cdns_object *before, const cdns_object *after)
{
    if (cdns_object_equal(before, after))
        return;
    /* Pods come and go all day, mostly behind Services whose records do not name them. */
    const cdns_table *sliced = &feed->needs->sliced_services;
    if (feed->kind->id != CDNS_KIND_SLICE || (before && cdns_table_get(sliced, before->index)) ||
        (after && cdns_table_get(sliced, after->index))) {
        feed->changed = true;
        cdns_changes_add(&feed->changes, before);
        cdns_changes_add(&feed->changes, after);
    }
    feed->lost_objects |= feed->kind->custom && !after;
}

clouddns_status cdns_feed_lend(const cdns_feed *feed, cdns_catalog *catalog, clouddns_error **err)
{
    cdns_object *object;
    for (size_t at = 0;
         feed->state == CDNS_FEED_CURRENT && (object = cdns_table_next(&feed->objects, &at));)
        CDNS_TRY(cdns_catalog_add(catalog, feed->kind->id, object, err));
    return CLOUDDNS_OK;
}

void cdns_feed_note_lent(cdns_feed *feed)
{
    feed->changed = false;
    feed->lent_state = feed->state;
    cdns_changes_clear(&feed->changes);
}

void cdns_feed_add_url(const cdns_feed *feed, cdns_buf *url)
{
    cdns_api_add_group_url(feed->api, feed->kind, feed->version, url);
    if (feed->namespace) {
        cdns_buf_add(url, "/namespaces/");
        cdns_url_add_encoded(url, feed->namespace);
    }
    cdns_buf_printf(url, "/%s", feed->kind->resource);
}

void cdns_feed_hang_up(cdns_feed *feed)
{
    cdns_request_clear(&feed->watch);
    cdns_buf_free(&feed->partial_event);
    feed->watching = false;
}

clouddns_status cdns_feed_fail(cdns_feed *feed, clouddns_status status, clouddns_error *cause,
                               clouddns_error **err)
{
    cdns_feed_hang_up(feed);
    feed->listed = false;
    if (cdns_status_is_fatal(status))
        return cdns_error_pass(err, status, cause);
    uint64_t delay;
    feed->backoff.first_ms = FIRST_RETRY_MS;
    feed->backoff.longest_ms = LONGEST_RETRY_MS;
    (void)cdns_backoff_next(&feed->backoff, &delay);
    feed->retry_at = cdns_now() + delay;
    feed->changed |= feed->state != CDNS_FEED_FAILING;
    feed->state = CDNS_FEED_FAILING;
    clouddns_error_free(feed->failure);
    feed->failure = cause;
    return CLOUDDNS_OK;
}

void cdns_feed_recover(cdns_feed *feed)
{
    feed->changed |= feed->state != CDNS_FEED_CURRENT;
    feed->state = CDNS_FEED_CURRENT;
    feed->watch_failed = false;
    cdns_error_clear(&feed->failure);
}

static clouddns_status take_item(void *self, const cdns_value *head, const char *key,
                                 const cdns_value *item, bool *taken, clouddns_error **err)
{
    (void)head;
    listing *list = self;
    cdns_object *object = NULL;
    *taken = cdns_equal(key, "items");
    if (*taken)
        CDNS_TRY(cdns_object_new(list->feed->options, list->feed->kind, item, &object, err));
    if (!object)
        return CLOUDDNS_OK;
    free(cdns_table_remove(&list->objects, object->key));
    if (cdns_table_put(&list->objects, object))
        return CLOUDDNS_OK;
    free(object);
    return cdns_no_memory(err);
}

/* Only what says that it is the list that we asked for may count as an empty one. */
static clouddns_status take_page(void *self, const cdns_value *root, clouddns_error **err)
{
    listing *list = self;
    cdns_feed *feed = list->feed;
    const cdns_value *items = cdns_value_get(root, "items");
    const char *version = cdns_value_find_text(root, "metadata.resourceVersion");
    const char *token = cdns_value_find_text(root, "metadata.continue");
    if (!cdns_equal(cdns_after(cdns_value_find_text(root, "kind"), feed->kind->name), "List") ||
        !(cdns_value_is(items, CDNS_VALUE_LIST) || cdns_value_is(items, CDNS_VALUE_NULL)) ||
        !version || !*version || list->documents++)
        return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "the answer is no %sList", feed->kind->name);
    cdns_buf_free(&feed->resource_version);
    cdns_buf_add(&feed->resource_version, version);
    CDNS_TRY(cdns_buf_check(&feed->resource_version, err));
    list->token = NULL;
    if (!token || !*token)
        return CLOUDDNS_OK;
    if (cdns_table_get(&list->tokens, token))
        return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "the server repeats a page's continue token");
    if (list->tokens.count >= MAX_PAGES)
        return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "the list passes the limit of %d pages",
                         MAX_PAGES);
    list->token = cdns_table_intern(&list->tokens, &list->arena, token);
    return list->token ? CLOUDDNS_OK : cdns_no_memory(err);
}

static clouddns_status read_page(listing *list, const clouddns_context *context,
                                 clouddns_error **err)
{
    cdns_buf url = {0};
    cdns_feed_add_url(list->feed, &url);
    cdns_url_add_query(&url, "limit", PAGE_SIZE);
    cdns_url_add_query(&url, "continue", list->token);
    cdns_request request = {.url = url.data};
    cdns_visitor visitor = {"the answer", context, take_item, take_page, list};
    list->documents = 0;
    clouddns_status status = cdns_buf_check(&url, err);
    if (status == CLOUDDNS_OK)
        status = cdns_api_get(list->feed->api, context, &request, err);
    if (status == CLOUDDNS_OK)
        status = cdns_document_read_json(&visitor, cdns_buf_text(&request.answer),
                                         request.answer.length, 1, err);
    if (status == CLOUDDNS_OK && !list->documents)
        status = cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "the answer is empty");
    cdns_request_clear(&request);
    cdns_buf_free(&url);
    return status;
}

static void replace_objects(cdns_feed *feed, cdns_table *fresh)
{
    const cdns_object *object;
    for (size_t at = 0; (object = cdns_table_next(fresh, &at));)
        cdns_feed_compare(feed, cdns_table_get(&feed->objects, object->key), object);
    for (size_t at = 0; (object = cdns_table_next(&feed->objects, &at));)
        if (!cdns_table_get(fresh, object->key))
            cdns_feed_compare(feed, object, NULL);
    cdns_table old = feed->objects;
    feed->objects = *fresh;
    *fresh = old;
}

static clouddns_status read_pages(cdns_feed *feed, const clouddns_context *context,
                                  clouddns_error **err)
{
    listing list = {.feed = feed};
    clouddns_status status;
    do
        status = read_page(&list, context, err);
    while (status == CLOUDDNS_OK && list.token);
    if (status == CLOUDDNS_OK)
        replace_objects(feed, &list.objects);
    free_objects(&list.objects);
    cdns_table_free(&list.tokens);
    cdns_arena_free(&list.arena);
    return status;
}

static clouddns_status find_version(cdns_feed *feed, const clouddns_context *context,
                                    clouddns_error **err)
{
    const cdns_kind *kind = feed->kind;
    const char *version = kind->versions[0];
    if (kind->custom)
        CDNS_TRY(cdns_api_discover(feed->api, context, kind, &version, err));
    feed->version = version;
    feed->lost_objects = false;
    bool required = kind->id < CDNS_NAMING_KINDS && feed->options->kinds_named;
    if (!version && (feed->existed || required))
        return cdns_fail(err, CLOUDDNS_ERR_NOT_FOUND,
                         "the CRD %s.%s is %s; install it, or leave this kind out of the sources",
                         kind->resource, kind->group, feed->existed ? "gone" : "not installed");
    feed->existed = version;
    return CLOUDDNS_OK;
}

clouddns_status cdns_feed_check_crd(cdns_feed *feed, const clouddns_context *context,
                                    clouddns_error **err)
{
    clouddns_error *cause = NULL;
    clouddns_status status = find_version(feed, context, &cause);
    return status == CLOUDDNS_OK ? status : cdns_feed_fail(feed, status, cause, err);
}

clouddns_status cdns_feed_list(cdns_feed *feed, const clouddns_context *context,
                               clouddns_error **err)
{
    cdns_feed_hang_up(feed);
    clouddns_error *cause = NULL;
    clouddns_status status = find_version(feed, context, &cause);
    if (status == CLOUDDNS_OK && feed->version)
        status = read_pages(feed, context, &cause);
    for (int i = 0; i < MAX_RESTARTS && status == CLOUDDNS_ERR_STALE; i++) {
        cdns_error_clear(&cause);
        status = read_pages(feed, context, &cause);
    }
    if (status != CLOUDDNS_OK)
        return cdns_feed_fail(feed, status, cause, err);
    feed->listed = feed->version;
    feed->current_at = cdns_now();
    feed->retry_at = feed->version ? 0 : feed->current_at + ABSENT_RETRY_MS;
    if (!feed->version) {
        feed->changed |= feed->state != CDNS_FEED_ABSENT;
        feed->state = CDNS_FEED_ABSENT;
    } else if (!feed->watch_failed) {
        cdns_feed_recover(feed);
    }
    return CLOUDDNS_OK;
}

void cdns_feed_free(cdns_feed *feed)
{
    cdns_feed_hang_up(feed);
    free_objects(&feed->objects);
    cdns_changes_clear(&feed->changes);
    clouddns_error_free(feed->failure);
    cdns_buf_free(&feed->resource_version);
    cdns_buf_free(&feed->watch_url);
    free(feed->namespace);
    free(feed);
}
