/* A provider of one's own. Three operations are enough: ownership, planning and the guards are the
 * library's. This one keeps one zone in a list, where yours would call its DNS service. */
#include <clouddns/clouddns.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    clouddns_records *records;
} service;

static bool same_key(const clouddns_record *a, const clouddns_record *b)
{
    return strcmp(clouddns_record_name(a), clouddns_record_name(b)) == 0 &&
           strcmp(clouddns_record_type(a), clouddns_record_type(b)) == 0;
}

static bool same_content(const clouddns_record *a, const clouddns_record *b)
{
    size_t count = clouddns_record_target_count(a);
    bool same = clouddns_record_ttl(a) == clouddns_record_ttl(b) &&
                count == clouddns_record_target_count(b);
    for (size_t i = 0; same && i < count; i++)
        same = strcmp(clouddns_record_target(a, i), clouddns_record_target(b, i)) == 0;
    return same;
}

static const clouddns_record *find(const clouddns_records *records, const clouddns_record *like)
{
    const clouddns_record *record;
    for (size_t i = 0; (record = clouddns_records_item(records, i)); i++)
        if (same_key(record, like))
            return record;
    return NULL;
}

/* `except` may be NULL. */
static clouddns_status copy(const clouddns_records *from, const clouddns_records *except,
                            clouddns_records *into, clouddns_error **err)
{
    clouddns_status status = CLOUDDNS_OK;
    const clouddns_record *record;
    for (size_t i = 0; status == CLOUDDNS_OK && (record = clouddns_records_item(from, i)); i++)
        if (!find(except, record))
            status = clouddns_records_add_copy(into, record, err);
    return status;
}

static clouddns_status list_zones(void *self, clouddns_context *context, clouddns_zones *into,
                                  clouddns_error **err)
{
    (void)self, (void)context;
    return clouddns_zones_add(into, "zone-1", "example.com", NULL, err);
}

static clouddns_status read_page(void *self, clouddns_context *context, clouddns_page *page,
                                 clouddns_error **err)
{
    (void)context;
    return copy(((service *)self)->records, NULL, clouddns_page_records(page), err);
}

/* All or nothing. On CLOUDDNS_ERR_STALE the library reads again, and plans anew. */
static clouddns_status apply(void *self, clouddns_context *context, clouddns_batch *batch,
                             clouddns_error **err)
{
    (void)context;
    service *dns = self;
    const clouddns_records *deletes = clouddns_batch_deletes(batch);
    const clouddns_records *creates = clouddns_batch_creates(batch);
    const clouddns_record *record;
    for (size_t i = 0; (record = clouddns_records_item(deletes, i)); i++)
        if (!find(dns->records, record) || !same_content(find(dns->records, record), record))
            return clouddns_error_set(err, CLOUDDNS_ERR_STALE, "a set to delete has changed");
    for (size_t i = 0; (record = clouddns_records_item(creates, i)); i++)
        if (find(dns->records, record) && !find(deletes, record))
            return clouddns_error_set(err, CLOUDDNS_ERR_STALE, "a set to create exists");

    clouddns_records *next;
    clouddns_status status = clouddns_records_new(&next, err);
    if (status == CLOUDDNS_OK)
        status = copy(dns->records, deletes, next, err);
    if (status == CLOUDDNS_OK)
        status = copy(creates, NULL, next, err);
    clouddns_records_free(status == CLOUDDNS_OK ? dns->records : next);
    if (status == CLOUDDNS_OK)
        dns->records = next;
    return status;
}

static void destroy(void *self)
{
    clouddns_records_free(((service *)self)->records);
}

static clouddns_status point_www_at(clouddns_sync *sync, const char *target, clouddns_error **err)
{
    clouddns_endpoints *wanted;
    clouddns_plan *report = NULL;
    char *text = NULL;
    clouddns_status status = clouddns_endpoints_new(&wanted, err);
    if (status == CLOUDDNS_OK)
        status = clouddns_endpoints_add(wanted, "www.example.com", (const char *[]){target, NULL},
                                        NULL, err);
    if (status == CLOUDDNS_OK)
        status = clouddns_sync_apply(sync, NULL, wanted, &report, err);
    if (status == CLOUDDNS_OK)
        status = clouddns_plan_render(report, CLOUDDNS_FORMAT_TEXT, &text, err);
    if (status == CLOUDDNS_OK)
        fputs(text, stdout);
    clouddns_string_free(text);
    clouddns_plan_free(report);
    clouddns_endpoints_free(wanted);
    return status;
}

int main(void)
{
    const clouddns_dns_ops dns = {
        .size = sizeof dns, .list_zones = list_zones, .read_page = read_page, .apply = apply};
    const clouddns_provider_ops ops = {.size = sizeof ops, .dns = &dns, .destroy = destroy};
    service mine = {NULL};
    clouddns_error *err = NULL;
    clouddns_provider *provider = NULL;
    clouddns_sync *sync = NULL;
    bool failed = clouddns_provider_new("mine", &ops, &mine, NULL, &provider, &err) ||
                  clouddns_sync_new(provider, "my-controller", NULL, &sync, &err) ||
                  point_www_at(sync, "192.0.2.1", &err) || point_www_at(sync, "192.0.2.2", &err);
    if (failed)
        fprintf(stderr, "%s\n", clouddns_error_message(err));
    else
        printf("The service holds %zu record sets.\n", clouddns_records_item_count(mine.records));
    clouddns_sync_free(sync);
    clouddns_provider_free(provider);
    clouddns_error_free(err);
    return failed;
}
