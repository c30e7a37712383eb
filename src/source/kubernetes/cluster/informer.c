/* An informer's state, and its paged list. */
#include "source/kubernetes/cluster/informer.h"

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
    FORBIDDEN_RETRY_MS = 300000,
};

typedef struct {
    cdns_informer *informer;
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

void cdns_informer_compare(cdns_informer *informer, const cdns_object *before,
                           const cdns_object *after)
{
    if (cdns_object_equal(before, after))
        return;
    /* Pods come and go all day, mostly behind Services whose records do not name them. */
    cdns_kind_id kind = informer->kind->id;
    if (informer->permanent ||
        (before && cdns_dependencies_include(informer->dependencies, kind, before->index)) ||
        (after && cdns_dependencies_include(informer->dependencies, kind, after->index))) {
        informer->changed = true;
        cdns_changes_add(&informer->changes, before);
        cdns_changes_add(&informer->changes, after);
    }
    informer->lost_objects |= informer->kind->custom && !after;
}

clouddns_status cdns_informer_fill_catalog(const cdns_informer *informer, cdns_catalog *catalog,
                                           clouddns_error **err)
{
    cdns_object *object;
    for (size_t at = 0; informer->state == CDNS_INFORMER_CURRENT &&
                        (object = cdns_table_next(&informer->objects, &at));)
        CDNS_TRY(cdns_catalog_add(catalog, informer->kind->id, object, err));
    return CLOUDDNS_OK;
}

void cdns_informer_clear_changes(cdns_informer *informer)
{
    informer->changed = false;
    informer->state_at_last_read = informer->state;
    cdns_changes_clear(&informer->changes);
}

void cdns_informer_add_url(const cdns_informer *informer, cdns_buf *url)
{
    cdns_api_add_group_url(informer->api, informer->kind, informer->version, url);
    if (informer->namespace) {
        cdns_buf_add(url, "/namespaces/");
        cdns_url_add_encoded(url, informer->namespace);
    }
    cdns_buf_printf(url, "/%s",
                    *informer->resource ? informer->resource : informer->kind->resource);
}

void cdns_informer_stop_watch(cdns_informer *informer)
{
    cdns_request_clear(&informer->watch);
    cdns_buf_free(&informer->partial_event);
    informer->watching = false;
}

clouddns_status cdns_informer_fail(cdns_informer *informer, clouddns_status status,
                                   clouddns_error *cause, clouddns_error **err)
{
    cdns_informer_stop_watch(informer);
    informer->listed = false;
    if (cdns_status_is_fatal(status))
        return cdns_error_pass(err, status, cause);
    uint64_t delay;
    informer->backoff.first_ms = FIRST_RETRY_MS;
    informer->backoff.longest_ms = LONGEST_RETRY_MS;
    (void)cdns_backoff_next(&informer->backoff, &delay);
    informer->retry_at = cdns_time_after(delay);
    informer->changed |= informer->state != CDNS_INFORMER_FAILING;
    informer->state = CDNS_INFORMER_FAILING;
    clouddns_error_free(informer->failure);
    informer->failure = cause;
    return CLOUDDNS_OK;
}

void cdns_informer_recover(cdns_informer *informer)
{
    informer->changed |= informer->state != CDNS_INFORMER_CURRENT;
    informer->state = CDNS_INFORMER_CURRENT;
    informer->watch_failed = false;
    cdns_error_clear(&informer->failure);
}

static clouddns_status take_item(void *self, const cdns_value *head, const char *key,
                                 const cdns_value *item, bool *taken, clouddns_error **err)
{
    (void)head;
    listing *list = self;
    cdns_object *object = NULL;
    *taken = cdns_equal(key, "items");
    if (*taken)
        CDNS_TRY(
            cdns_object_new(list->informer->options, list->informer->kind, item, &object, err));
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
    cdns_informer *informer = list->informer;
    const cdns_value *items = cdns_value_get(root, "items");
    const char *version = cdns_value_find_text(root, "metadata.resourceVersion");
    const char *token = cdns_value_find_text(root, "metadata.continue");
    if (!cdns_equal(cdns_after(cdns_value_find_text(root, "kind"), informer->kind->name), "List") ||
        !(cdns_value_is(items, CDNS_VALUE_LIST) || cdns_value_is(items, CDNS_VALUE_NULL)) ||
        !version || !*version || list->documents++)
        return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "the answer is not a %sList",
                         informer->kind->name);
    cdns_buf_free(&informer->resource_version);
    cdns_buf_add(&informer->resource_version, version);
    CDNS_TRY(cdns_buf_check(&informer->resource_version, err));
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
    cdns_informer_add_url(list->informer, &url);
    cdns_url_add_query(&url, "limit", PAGE_SIZE);
    cdns_url_add_query(&url, "continue", list->token);
    cdns_request request = {.url = url.data};
    cdns_visitor visitor = {"the answer", context, take_item, take_page, list};
    list->documents = 0;
    clouddns_status status = cdns_buf_check(&url, err);
    if (status == CLOUDDNS_OK)
        status = cdns_api_get(list->informer->api, context, &request, err);
    if (status == CLOUDDNS_OK)
        status = cdns_document_read_json(&visitor, cdns_buf_text(&request.response),
                                         request.response.length, 1, err);
    if (status == CLOUDDNS_OK && !list->documents)
        status = cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "the answer is empty");
    cdns_request_clear(&request);
    cdns_buf_free(&url);
    return status;
}

static void replace_objects(cdns_informer *informer, cdns_table *fresh)
{
    const cdns_object *object;
    for (size_t at = 0; (object = cdns_table_next(fresh, &at));)
        cdns_informer_compare(informer, cdns_table_get(&informer->objects, object->key), object);
    for (size_t at = 0; (object = cdns_table_next(&informer->objects, &at));)
        if (!cdns_table_get(fresh, object->key))
            cdns_informer_compare(informer, object, NULL);
    cdns_table old = informer->objects;
    informer->objects = *fresh;
    *fresh = old;
}

static clouddns_status read_pages(cdns_informer *informer, const clouddns_context *context,
                                  clouddns_error **err)
{
    listing list = {.informer = informer};
    clouddns_status status;
    do
        status = read_page(&list, context, err);
    while (status == CLOUDDNS_OK && list.token);
    if (status == CLOUDDNS_OK)
        replace_objects(informer, &list.objects);
    free_objects(&list.objects);
    cdns_table_free(&list.tokens);
    cdns_arena_free(&list.arena);
    return status;
}

static clouddns_status find_version(cdns_informer *informer, const clouddns_context *context,
                                    clouddns_error **err)
{
    const cdns_kind *kind = informer->kind;
    const char *version = kind->versions[0];
    if (kind->custom)
        CDNS_TRY(
            cdns_api_discover(informer->api, context, kind, &version, informer->resource, err));
    informer->version = version;
    informer->lost_objects = false;
    bool required = informer->options->reads[kind->id] && informer->options->kinds_named;
    if (!version && (informer->existed || required))
        return cdns_fail(err, CLOUDDNS_ERR_NOT_FOUND,
                         "the CRD %s.%s is %s; install it, or leave this kind out of the sources",
                         kind->resource, kind->group, informer->existed ? "gone" : "not installed");
    informer->existed = version;
    return CLOUDDNS_OK;
}

clouddns_status cdns_informer_check_crd(cdns_informer *informer, const clouddns_context *context,
                                        clouddns_error **err)
{
    clouddns_error *cause = NULL;
    clouddns_status status = find_version(informer, context, &cause);
    return status == CLOUDDNS_OK ? status : cdns_informer_fail(informer, status, cause, err);
}

/* RBAC rules that were written for 1.0 lack Pods, and must keep working. */
static bool can_do_without(const cdns_informer *informer, clouddns_status status)
{
    return status == CLOUDDNS_ERR_DENIED && informer->kind->may_be_forbidden &&
           !informer->permanent && !informer->options->external_dns &&
           !informer->resource_version.length;
}

static void do_without(cdns_informer *informer, const clouddns_context *context)
{
    const cdns_kind *kind = informer->kind;
    if (informer->state != CDNS_INFORMER_ABSENT)
        cdns_log(context, CLOUDDNS_LEVEL_WARNING,
                 "cannot read %s, so their host names and annotations are not used; add the RBAC "
                 "rule {apiGroups: [\"%s\"], resources: [%s], verbs: [list, watch]}",
                 kind->resource, kind->group, kind->resource);
    informer->changed |= informer->state != CDNS_INFORMER_ABSENT;
    informer->state = CDNS_INFORMER_ABSENT;
    informer->retry_at = cdns_now() + FORBIDDEN_RETRY_MS;
}

clouddns_status cdns_informer_list(cdns_informer *informer, const clouddns_context *context,
                                   clouddns_error **err)
{
    cdns_informer_stop_watch(informer);
    clouddns_error *cause = NULL;
    clouddns_status status = find_version(informer, context, &cause);
    if (status == CLOUDDNS_OK && informer->version)
        status = read_pages(informer, context, &cause);
    for (int i = 0; i < MAX_RESTARTS && status == CLOUDDNS_ERR_STALE; i++) {
        cdns_error_clear(&cause);
        status = read_pages(informer, context, &cause);
    }
    if (can_do_without(informer, status)) {
        do_without(informer, context);
        clouddns_error_free(cause);
        return CLOUDDNS_OK;
    }
    if (status != CLOUDDNS_OK)
        return cdns_informer_fail(informer, status, cause, err);
    informer->listed = informer->version;
    informer->current_at = cdns_now();
    informer->retry_at = informer->version ? 0 : informer->current_at + ABSENT_RETRY_MS;
    if (!informer->version) {
        informer->changed |= informer->state != CDNS_INFORMER_ABSENT;
        informer->state = CDNS_INFORMER_ABSENT;
    } else if (!informer->watch_failed) {
        cdns_informer_recover(informer);
    }
    return CLOUDDNS_OK;
}

void cdns_informer_free(cdns_informer *informer)
{
    cdns_informer_stop_watch(informer);
    free_objects(&informer->objects);
    cdns_changes_clear(&informer->changes);
    clouddns_error_free(informer->failure);
    cdns_buf_free(&informer->resource_version);
    cdns_buf_free(&informer->watch_url);
    free(informer->namespace);
    free(informer);
}
