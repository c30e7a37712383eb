#include "sync/read_back.h"

#include "model/marker.h"

typedef struct {
    const char *name;
    clouddns_record *sets;
} watched_name;

bool cdns_read_back_watch(cdns_read_back *self, const char *name)
{
    return cdns_table_obtain(&self->names, &self->arena, name, sizeof(watched_name)) != NULL;
}

static clouddns_status read_pages(cdns_read_back *self, const clouddns_context *context,
                                  clouddns_page *page, clouddns_error **err)
{
    do {
        CDNS_TRY(cdns_pages_read(self->provider, context, &page, 1, err));
        if (page->status)
            return clouddns_error_set(err, page->status, clouddns_error_message(page->cause));
        CDNS_EACH (const clouddns_record, set, &page->records.list) {
            watched_name *watched = cdns_table_get(&self->names, set->name);
            if (!watched)
                continue;
            clouddns_record *copy = cdns_record_copy(&self->arena, set);
            if (!copy)
                return cdns_no_memory(err);
            copy->next = watched->sets;
            watched->sets = copy;
        }
    } while (cdns_page_has_more(page));
    return CLOUDDNS_OK;
}

static clouddns_status read_range(cdns_read_back *self, const clouddns_context *context,
                                  clouddns_range range, const char *name, clouddns_error **err)
{
    clouddns_page page = {self->zone, range, name};
    clouddns_status status = read_pages(self, context, &page, err);
    cdns_page_clear(&page);
    return status;
}

static clouddns_status read_names(cdns_read_back *self, const clouddns_context *context,
                                  bool markers, clouddns_error **err)
{
    const watched_name *watched;
    for (size_t at = 0; (watched = cdns_table_next(&self->names, &at));)
        if (cdns_name_is_reserved(watched->name) == markers)
            CDNS_TRY(read_range(self, context, CLOUDDNS_RANGE_NAME, watched->name, err));
    return CLOUDDNS_OK;
}

clouddns_status cdns_read_back_run(cdns_read_back *self, const clouddns_context *context,
                                   clouddns_error **err)
{
    watched_name *watched;
    for (size_t at = 0; (watched = cdns_table_next(&self->names, &at));)
        watched->sets = NULL;
    if (!self->provider->capabilities.read_name)
        return read_range(self, context, CLOUDDNS_RANGE_ZONE, self->zone->name, err);
    /* Another owner writes its marker first. So if we see its record, we then see its marker. */
    CDNS_TRY(read_names(self, context, false, err));
    return read_names(self, context, true, err);
}

const clouddns_record *cdns_read_back_sets(const cdns_read_back *self, const char *name)
{
    const watched_name *watched = cdns_table_get(&self->names, name);
    return watched ? watched->sets : NULL;
}

const clouddns_record *cdns_read_back_find(const cdns_read_back *self, const clouddns_record *like)
{
    const clouddns_record *set = cdns_read_back_sets(self, like->name);
    while (set && !cdns_record_same_key(set, like))
        set = set->next;
    return set;
}

void cdns_read_back_clear(cdns_read_back *self)
{
    cdns_table_free(&self->names);
    cdns_arena_free(&self->arena);
}
