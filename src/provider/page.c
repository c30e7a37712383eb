#include "provider/page.h"

#include "base/text.h"
#include "model/name.h"

/* A million pages hold more than any zone; beyond that the provider is inventing cursors. */
enum {
    MOST_PAGES = 1000000
};

typedef struct {
    clouddns_page *const *pages;
    size_t count;
} page_group;

static void forget_answer(clouddns_page *page)
{
    cdns_records_reset(&page->records);
    cdns_list_truncate(&page->changes, 0);
    cdns_error_clear(&page->cause);
    page->status = CLOUDDNS_OK;
    page->next = NULL;
}

static clouddns_status attempt_one(clouddns_provider *provider, clouddns_context *context,
                                   void *argument, clouddns_error **err)
{
    clouddns_page *page = argument;
    forget_answer(page);
    CDNS_TRY(provider->dns.read_page(provider->self, context, page, err));
    clouddns_error *cause = page->cause;
    page->cause = NULL;
    return cdns_error_pass(err, page->status, cause);
}

static clouddns_status attempt_group(clouddns_provider *provider, clouddns_context *context,
                                     void *argument, clouddns_error **err)
{
    const page_group *group = argument;
    for (size_t i = 0; i < group->count; i++)
        forget_answer(group->pages[i]);
    return provider->dns.read_pages(provider->self, context, group->pages, group->count, err);
}

static bool in_range(const clouddns_page *page, const char *name)
{
    return page->range == CLOUDDNS_RANGE_NAME ? cdns_equal(name, page->name)
                                              : cdns_name_within(name, page->name);
}

static clouddns_status accept_answer(const clouddns_provider *provider, clouddns_page *page)
{
    CDNS_TRY(cdns_provider_check_sticky_error(provider, page->records.sticky_error, &page->cause));
    size_t kept = 0;
    CDNS_EACH (clouddns_record, record, &page->records.list)
        if (in_range(page, record->name))
            page->records.list.items[kept++] = record;
    cdns_list_truncate(&page->records.list, kept);
    page->cursor = NULL;
    if (!page->next)
        return CLOUDDNS_OK;
    if (cdns_table_get(&page->cursors, page->next) || page->cursors.count >= MOST_PAGES)
        return cdns_fail(&page->cause, CLOUDDNS_ERR_PROTOCOL,
                         "%s repeats a page token, so its listing of %s never ends", provider->name,
                         page->zone->name);
    page->cursor = cdns_table_intern(&page->cursors, &page->arena, page->next);
    return page->cursor ? CLOUDDNS_OK : cdns_no_memory(&page->cause);
}

clouddns_status cdns_pages_read(clouddns_provider *provider, const clouddns_context *context,
                                clouddns_page *const *pages, size_t count, clouddns_error **err)
{
    bool together = count > 1 && provider->dns.read_pages;
    bool retries_itself = provider->origin && provider->origin->cloud;
    if (together)
        CDNS_TRY(
            cdns_provider_call(provider, context, attempt_group, &(page_group){pages, count}, err));
    for (size_t i = 0; i < count; i++) {
        clouddns_page *page = pages[i];
        if (!together || (page->status == CLOUDDNS_ERR_RETRY && !retries_itself)) {
            clouddns_error *cause = NULL;
            page->status = cdns_provider_call(provider, context, attempt_one, page, &cause);
            cdns_error_clear(&page->cause);
            page->cause = cause;
        }
        if (!page->status)
            page->status = accept_answer(provider, page);
        if (cdns_status_is_fatal(page->status) || page->status == CLOUDDNS_ERR_CREDENTIALS) {
            cdns_error_pass(err, page->status, page->cause);
            page->cause = NULL;
            return page->status;
        }
    }
    return CLOUDDNS_OK;
}

bool cdns_page_has_more(const clouddns_page *page)
{
    return !page->status && page->cursor;
}

static clouddns_status attempt_changes(clouddns_provider *provider, clouddns_context *context,
                                       void *argument, clouddns_error **err)
{
    clouddns_page *page = argument;
    forget_answer(page);
    CDNS_TRY(provider->dns.read_changes(provider->self, context, page, err));
    return cdns_provider_check_sticky_error(provider, page->records.sticky_error, err);
}

clouddns_status cdns_page_read_changes(clouddns_provider *provider, const clouddns_context *context,
                                       clouddns_page *page, clouddns_error **err)
{
    return cdns_provider_call(provider, context, attempt_changes, page, err);
}

void cdns_page_clear(clouddns_page *page)
{
    cdns_records_clear(&page->records);
    cdns_list_free(&page->changes);
    cdns_arena_free(&page->arena);
    cdns_table_free(&page->cursors);
    clouddns_error_free(page->cause);
    *page = (clouddns_page){0};
}

static clouddns_status read_all(clouddns_provider *provider, const clouddns_context *context,
                                const char *only_name, clouddns_page *page, clouddns_records *into,
                                clouddns_error **err)
{
    do {
        CDNS_TRY(cdns_pages_read(provider, context, &page, 1, err));
        if (page->status)
            return clouddns_error_set(err, page->status, clouddns_error_message(page->cause));
        CDNS_EACH (const clouddns_record, record, &page->records.list)
            if (!only_name || cdns_equal(record->name, only_name))
                CDNS_TRY(clouddns_records_add_copy(into, record, err));
    } while (cdns_page_has_more(page));
    return CLOUDDNS_OK;
}

/* `name` is canonical, or NULL for the whole zone. */
static clouddns_status read_records(clouddns_provider *provider, const clouddns_context *context,
                                    const clouddns_zone *zone, const char *name,
                                    clouddns_records **out, clouddns_error **err)
{
    if (!provider->dns.read_page)
        return cdns_provider_lacks(provider, "read records", err);
    CDNS_TRY(clouddns_records_new(out, err));
    clouddns_page page = {.zone = zone, .name = zone->name};
    if (name && provider->capabilities.read_name)
        page = (clouddns_page){zone, CLOUDDNS_RANGE_NAME, name};
    clouddns_status status = read_all(provider, context, name, &page, *out, err);
    cdns_page_clear(&page);
    if (status) {
        clouddns_records_free(*out);
        *out = NULL;
    }
    return status;
}

clouddns_status clouddns_provider_read_zone(clouddns_provider *provider, clouddns_context *context,
                                            const clouddns_zone *zone, clouddns_records **out,
                                            clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = NULL;
    CDNS_REQUIRE(provider, err);
    CDNS_REQUIRE(zone, err);
    return read_records(provider, context, zone, NULL, out, err);
}

clouddns_status clouddns_provider_read_name(clouddns_provider *provider, clouddns_context *context,
                                            const clouddns_zone *zone, const char *name,
                                            clouddns_records **out, clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = NULL;
    CDNS_REQUIRE(provider, err);
    CDNS_REQUIRE(zone, err);
    CDNS_REQUIRE(name, err);
    char canonical[CDNS_NAME_SIZE];
    const char *error = cdns_name_from_user(name, canonical);
    if (error)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "the name \"%s\" is wrong: %s", name, error);
    if (!cdns_name_within(canonical, zone->name))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "%s is not in the zone %s", canonical,
                         zone->name);
    return read_records(provider, context, zone, canonical, out, err);
}

clouddns_records *clouddns_page_records(clouddns_page *page)
{
    return page ? &page->records : NULL;
}

/* What the library could not take must fail the page, even if the provider overlooks it. */
static clouddns_status sticky_error(clouddns_page *page, clouddns_status status)
{
    page->records.sticky_error = status;
    return status;
}

clouddns_status clouddns_page_set_next(clouddns_page *page, const char *cursor,
                                       clouddns_error **err)
{
    CDNS_REQUIRE(page, err);
    if (!cursor)
        return sticky_error(page, cdns_fail(err, CLOUDDNS_ERR_INVALID, "the next cursor is NULL"));
    page->next = cdns_arena_strdup(&page->records.arena, cursor);
    return page->next ? CLOUDDNS_OK : sticky_error(page, cdns_no_memory(err));
}

void clouddns_page_fail(clouddns_page *page, clouddns_status status, const char *message)
{
    if (page && !page->status)
        page->status = clouddns_error_set(
            &page->cause,
            status && (unsigned)status <= CLOUDDNS_ERR_CALLBACK ? status : CLOUDDNS_ERR_PROTOCOL,
            message);
}

clouddns_status clouddns_page_add_change(clouddns_page *page, const char *token, const char *name,
                                         clouddns_error **err)
{
    CDNS_REQUIRE(page, err);
    char canonical[CDNS_NAME_SIZE];
    if (!token || !name || cdns_name_from_zone(name, canonical))
        return sticky_error(page, cdns_fail(err, CLOUDDNS_ERR_INVALID,
                                            "a logged change needs a token and a valid name"));
    cdns_arena *arena = &page->records.arena;
    cdns_logged_change change = {cdns_arena_strdup(arena, token),
                                 cdns_arena_strdup(arena, canonical)};
    if (arena->failed ||
        !cdns_list_push(&page->changes, cdns_arena_copy(arena, &change, sizeof change)))
        return sticky_error(page, cdns_no_memory(err));
    return CLOUDDNS_OK;
}

const clouddns_zone *clouddns_page_zone(const clouddns_page *page)
{
    return page ? page->zone : NULL;
}

clouddns_range clouddns_page_range(const clouddns_page *page)
{
    return page ? page->range : 0;
}

const char *clouddns_page_name(const clouddns_page *page)
{
    return page ? page->name : NULL;
}

const char *clouddns_page_cursor(const clouddns_page *page)
{
    return page ? page->cursor : NULL;
}
