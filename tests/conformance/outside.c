/* The suite linked with an outside provider, which forwards to `memory`. Its argument gives it a
 * defect, to show that the suite notices. */
#include <string.h>
#include <time.h>

#include "conformance.h"

typedef struct {
    clouddns_provider *store;
    clouddns_zones *zones;
    const char *defect;
} proxy;

static clouddns_status list_zones(void *self, clouddns_context *context, clouddns_zones *into,
                                  clouddns_error **err)
{
    (void)self, (void)context;
    return clouddns_zones_add(into, "outside-1", "example.com", NULL, err);
}

static clouddns_status read_page(void *self, clouddns_context *context, clouddns_page *page,
                                 clouddns_error **err)
{
    const proxy *to = self;
    size_t most = strcmp(to->defect, "one-page") == 0 ? 1000 : SIZE_MAX;
    clouddns_records *all;
    clouddns_status status = clouddns_provider_read_zone(
        to->store, context, clouddns_zones_item(to->zones, 0), &all, err);
    for (size_t i = 0; !status && i < clouddns_records_item_count(all) && i < most; i++)
        status = clouddns_records_add_copy(clouddns_page_records(page),
                                           clouddns_records_item(all, i), err);
    clouddns_records_free(all);
    return status;
}

/* Checks the batch on a copy of the zone first, so that it never fails half way by itself. */
static clouddns_status try_on_copy(const proxy *to, const clouddns_batch *batch,
                                   clouddns_error **err)
{
    clouddns_provider *copy = NULL;
    clouddns_records *all = NULL;
    clouddns_records *ours = NULL;
    const clouddns_zone *zone = clouddns_zones_item(to->zones, 0);
    clouddns_status status = clouddns_provider_open("memory:zone=example.com", NULL, &copy, err);
    status = status ? status : clouddns_provider_read_zone(to->store, NULL, zone, &all, err);
    status = status ? status : clouddns_records_new(&ours, err);
    const clouddns_record *record;
    for (size_t i = 0; !status && (record = clouddns_records_item(all, i)); i++)
        if (strcmp(clouddns_record_name(record), "example.com") != 0)
            status = clouddns_records_add_copy(ours, record, err);
    status = status ? status : clouddns_provider_write_unguarded(copy, NULL, zone, NULL, ours, err);
    if (!status)
        status = clouddns_provider_write_unguarded(copy, NULL, zone, clouddns_batch_deletes(batch),
                                                   clouddns_batch_creates(batch), err);
    clouddns_records_free(ours);
    clouddns_records_free(all);
    clouddns_provider_free(copy);
    return status;
}

static clouddns_status apply(void *self, clouddns_context *context, clouddns_batch *batch,
                             clouddns_error **err)
{
    const proxy *to = self;
    const clouddns_zone *zone = clouddns_zones_item(to->zones, 0);
    const clouddns_records *deletes = clouddns_batch_deletes(batch);
    clouddns_status status = CLOUDDNS_OK;
    bool checks_first = strcmp(to->defect, "checks-first") == 0;
    if (checks_first)
        status = try_on_copy(to, batch, err);
    if (!status && (checks_first || strcmp(to->defect, "two-steps") == 0)) {
        status = clouddns_provider_write_unguarded(to->store, context, zone, deletes, NULL, err);
        deletes = NULL;
        /* A second request takes time. */
        if (checks_first)
            nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    }
    if (!status)
        status = clouddns_provider_write_unguarded(to->store, context, zone, deletes,
                                                   clouddns_batch_creates(batch), err);
    return status == CLOUDDNS_ERR_STALE && strcmp(to->defect, "never-stale") == 0 ? CLOUDDNS_OK
                                                                                  : status;
}

int main(int argc, char **argv)
{
    const clouddns_dns_ops dns = {
        .size = sizeof dns, .list_zones = list_zones, .read_page = read_page, .apply = apply};
    const clouddns_provider_ops ops = {.size = sizeof ops, .dns = &dns};
    proxy to = {.defect = argc > 1 ? argv[1] : ""};
    const char *const settings[] = {strcmp(to.defect, "not-atomic") == 0 ? "atomic=false" : NULL,
                                    "exact_deletes=true", NULL};
    clouddns_provider *provider = NULL;
    bool passed = !clouddns_provider_open("memory:zone=example.com", NULL, &to.store, NULL) &&
                  !clouddns_provider_list_zones(to.store, NULL, &to.zones, NULL) &&
                  !clouddns_provider_new("outside", &ops, &to, settings, &provider, NULL) &&
                  conformance_run(provider, "example.com", stdout);
    clouddns_provider_free(provider);
    clouddns_zones_free(to.zones);
    clouddns_provider_free(to.store);
    return passed ? 0 : 1;
}
