/* An outside provider of lookups, beside the memory provider. */
#include <clouddns/clouddns.h>
#include <string.h>

#include "support.h"

typedef struct {
    const char *address; /* NULL: the lookup fails */
    unsigned lookups;
} directory;

static clouddns_status resolve(void *self, clouddns_context *context, clouddns_lookup *lookup,
                               clouddns_error **err)
{
    (void)context;
    directory *mine = self;
    mine->lookups++;
    ck_assert_str_eq(clouddns_lookup_reference(lookup), "rack://web");
    if (!mine->address)
        return clouddns_error_set(err, CLOUDDNS_ERR_DENIED, "the directory is closed");
    return clouddns_lookup_add_address(lookup, mine->address, CLOUDDNS_VISIBILITY_ANY, err);
}

/* Syncs two names that point at one reference, and checks where both end up. */
static void sync_and_expect(clouddns_sync *sync, clouddns_provider *store, const char *address,
                            const char *code)
{
    clouddns_endpoints *wanted;
    clouddns_plan *report;
    clouddns_zones *zones;
    clouddns_records *records;
    ASSERT_OK(clouddns_endpoints_new(&wanted, &error));
    for (const char *const *name = STRINGS("a.example.com", "b.example.com"); *name; name++)
        ASSERT_OK(clouddns_endpoints_add(wanted, *name, STRINGS("rack://web"), NULL, &error));
    ASSERT_OK(clouddns_sync_refresh(sync, NULL, &error));
    ASSERT_OK(clouddns_sync_apply(sync, NULL, wanted, &report, &error));
    ck_assert_pstr_eq(clouddns_problem_code(clouddns_plan_problem(report, 0)), code);
    ASSERT_OK(clouddns_provider_list_zones(store, NULL, &zones, &error));
    ASSERT_OK(
        clouddns_provider_read_zone(store, NULL, clouddns_zones_item(zones, 0), &records, &error));
    size_t found = 0;
    for (size_t i = 0; i < clouddns_records_item_count(records); i++)
        found += !strcmp(clouddns_record_target(clouddns_records_item(records, i), 0), address);
    ck_assert_uint_eq(found, 2);
    clouddns_records_free(records);
    clouddns_zones_free(zones);
    clouddns_plan_free(report);
    clouddns_endpoints_free(wanted);
}

START_TEST(names_follow_the_lookup_and_outlast_its_failure)
{
    static const clouddns_lookup_ops lookup = {sizeof lookup, resolve};
    static const clouddns_provider_ops ops = {sizeof ops, .lookup = &lookup};
    directory mine = {"192.0.2.1"};
    clouddns_provider *store;
    clouddns_provider *racks;
    clouddns_sync *sync;
    ASSERT_OK(clouddns_provider_open("memory:zone=example.com", NULL, &store, &error));
    ASSERT_OK(clouddns_provider_new("racks", &ops, &mine, STRINGS("scheme=rack"), &racks, &error));
    ASSERT_OK(clouddns_sync_new(store, "me", NULL, &sync, &error));
    ASSERT_OK(clouddns_sync_add_provider(sync, NULL, racks, &error));
    sync_and_expect(sync, store, "192.0.2.1", NULL);
    ck_assert_uint_eq(mine.lookups, 1);
    mine.address = "192.0.2.2";
    sync_and_expect(sync, store, "192.0.2.2", NULL);
    mine.address = NULL;
    sync_and_expect(sync, store, "192.0.2.2", "lookup-failed");
    clouddns_sync_free(sync);
    clouddns_provider_free(racks);
    clouddns_provider_free(store);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, names_follow_the_lookup_and_outlast_its_failure);
}
