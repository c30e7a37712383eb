/* What memory and zonefile both promise, and what memory adds. */
#include <clouddns/clouddns.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/buf.h"
#include "config.h"
#include "provider/zones.h"
#include "support.h"

enum {
    MEMORY,
    ZONEFILE
};

static char folder[64];
static char path[96];
static clouddns_provider *provider;
static clouddns_zones *zones;
static clouddns_records *deletes;
static clouddns_records *creates;

static void new_batch(void)
{
    clouddns_records_free(deletes);
    clouddns_records_free(creates);
    ASSERT_OK(clouddns_records_new(&deletes, &error));
    ASSERT_OK(clouddns_records_new(&creates, &error));
}

static void open_spec(const char *spec)
{
    ASSERT_OK(clouddns_provider_open(spec, NULL, &provider, &error));
    ASSERT_OK(clouddns_provider_list_zones(provider, NULL, &zones, &error));
    new_batch();
}

static void open_kind(int kind)
{
    if (kind == MEMORY) {
        open_spec("memory:zone=Example.COM.,page_size=2");
        return;
    }
    snprintf(folder, sizeof folder, "zones-XXXXXX");
    ck_assert_ptr_nonnull(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/example.com.zone", folder);
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    fputs("@ 60 SOA ns.invalid. me 1 2 3 4 5\n NS ns.invalid.\n", file);
    fclose(file);
    char spec[96];
    snprintf(spec, sizeof spec, "zonefile:dir=%s", folder);
    open_spec(spec);
}

static void close_all(void)
{
    clouddns_records_free(deletes);
    clouddns_records_free(creates);
    clouddns_zones_free(zones);
    clouddns_provider_free(provider);
    deletes = creates = NULL;
    if (*folder)
        ck_assert(unlink(path) == 0 && rmdir(folder) == 0);
    *folder = '\0';
}

static void add(clouddns_records *into, const char *name, const char *type, const char *value)
{
    ASSERT_OK(clouddns_records_add(into, name, type, 60, STRINGS(value), NULL, &error));
}

static clouddns_status send_batch(void)
{
    clouddns_error *cause = NULL;
    clouddns_status status = clouddns_provider_write_unguarded(
        provider, NULL, clouddns_zones_item(zones, 0), deletes, creates, &cause);
    new_batch();
    error = cause;
    return status;
}

/* All but the apex, as "NAME TYPE TARGET;". */
static void assert_zone(const char *expected)
{
    clouddns_records *records;
    ASSERT_OK(clouddns_provider_read_zone(provider, NULL, clouddns_zones_item(zones, 0), &records,
                                          &error));
    cdns_buf text = {0};
    const clouddns_record *record;
    for (size_t i = 0; (record = clouddns_records_item(records, i)); i++)
        if (strcmp(clouddns_record_name(record), "example.com") != 0)
            cdns_buf_printf(&text, "%s %s %s;", clouddns_record_name(record),
                            clouddns_record_type(record), clouddns_record_target(record, 0));
    ck_assert_str_eq(cdns_buf_text(&text), expected);
    cdns_buf_free(&text);
    clouddns_records_free(records);
}

static void open_with_a(int kind)
{
    open_kind(kind);
    add(creates, "a.example.com", "A", "192.0.2.1");
    ASSERT_OK(send_batch());
}

START_TEST(a_batch_that_fails_late_changes_nothing)
{
    open_with_a(_i);
    add(deletes, "a.example.com", "A", "192.0.2.1");
    add(creates, "a.example.com", "CNAME", "b.example.com.");
    add(creates, "b.example.com", "A", "192.0.2.2");
    add(creates, "a.example.com", "TXT", "\"beside a CNAME\"");
    ASSERT_FAILS(send_batch(), CLOUDDNS_ERR_REJECTED, "CNAME must be the only record");
    assert_zone("a.example.com A 192.0.2.1;");

    add(deletes, "a.example.com", "A", "192.0.2.1");
    add(creates, "a.example.com", "CNAME", "b.example.com.");
    ASSERT_OK(send_batch());
    assert_zone("a.example.com CNAME b.example.com;");
}
END_TEST

START_TEST(a_write_must_match_what_is_stored)
{
    open_with_a(_i);
    add(deletes, "a.example.com", "A", "192.0.2.2");
    ASSERT_FAILS(send_batch(), CLOUDDNS_ERR_STALE, "a.example.com A");
    ASSERT_OK(clouddns_records_add(deletes, "a.example.com", "A", 61, STRINGS("192.0.2.1"), NULL,
                                   &error));
    ASSERT_FAILS(send_batch(), CLOUDDNS_ERR_STALE, "a.example.com A");
    add(deletes, "a.example.com", "A", "192.0.2.1");
    add(deletes, "a.example.com", "A", "192.0.2.1");
    ASSERT_FAILS(send_batch(), CLOUDDNS_ERR_STALE, "a.example.com A");
    add(creates, "a.example.com", "A", "192.0.2.2");
    ASSERT_FAILS(send_batch(), CLOUDDNS_ERR_STALE, "already");
    add(creates, "a.example.com", "CNAME", "b.example.com.");
    ASSERT_FAILS(send_batch(), CLOUDDNS_ERR_STALE, "CNAME must be the only record");
    assert_zone("a.example.com A 192.0.2.1;");
}
END_TEST

START_TEST(what_no_zone_holds_is_rejected)
{
    open_kind(_i);
    add(creates, "badexample.com", "A", "192.0.2.1");
    ASSERT_FAILS(send_batch(), CLOUDDNS_ERR_REJECTED, "outside the zone");
    add(creates, "example.com", "CNAME", "example.org.");
    ASSERT_FAILS(send_batch(), CLOUDDNS_ERR_REJECTED, "apex");
    add(deletes, "example.com", "NS", "ns.invalid.");
    ASSERT_FAILS(send_batch(), CLOUDDNS_ERR_REJECTED, "the zone itself");
    ASSERT_OK(clouddns_records_add(creates, "a.example.com", "A", 0, STRINGS("lb.example.org"),
                                   STRINGS("alias_zone=Z9"), &error));
    ASSERT_FAILS(send_batch(), CLOUDDNS_ERR_REJECTED, "alias");
    assert_zone("");
}
END_TEST

START_TEST(a_value_cannot_add_a_line_to_a_zone_file)
{
    open_kind(ZONEFILE);
    const char *const *value = STRINGS("\"a\"\nb A 192.0.2.1", "\"a\" ; b", "\"a\" (", "\"a");
    for (; *value; value++) {
        add(creates, "a.example.com", "TXT", *value);
        ASSERT_FAILS(send_batch(), CLOUDDNS_ERR_REJECTED, "a.example.com TXT");
    }
    add(creates, "$a\\059\\040b.example.com", "TXT", "\"; (\"");
    ASSERT_OK(send_batch());
    add(deletes, "$a\\059\\040b.example.com", "TXT", "\"; (\"");
    ASSERT_OK(send_batch());
    assert_zone("");
}
END_TEST

START_TEST(memory_pages_in_the_order_of_reversed_labels)
{
    open_kind(MEMORY);
    const char *const *name = STRINGS("b.example.com", "z.a.example.com", "a.example.com",
                                      "a.b.example.com", "c.example.com");
    for (; *name; name++)
        add(creates, *name, "A", "192.0.2.1");
    ASSERT_OK(send_batch());
    assert_zone("a.example.com A 192.0.2.1;z.a.example.com A 192.0.2.1;b.example.com A 192.0.2.1;"
                "a.b.example.com A 192.0.2.1;c.example.com A 192.0.2.1;");
}
END_TEST

static clouddns_status send_routed(const char *const *settings)
{
    ASSERT_OK(clouddns_records_add(creates, "a.example.com", "A", 60, STRINGS("192.0.2.1"),
                                   settings, &error));
    return send_batch();
}

START_TEST(memory_keeps_one_routing_policy_a_name)
{
    open_spec("memory:zone=example.com,routing=weighted,routing=latency");
    ASSERT_OK(send_routed(STRINGS("set_id=blue", "weight=1")));
    ASSERT_OK(send_routed(STRINGS("set_id=green", "weight=2")));
    ASSERT_FAILS(send_routed(NULL), CLOUDDNS_ERR_STALE, "another routing policy");
    ASSERT_FAILS(send_routed(STRINGS("set_id=eu", "region=eu-west-1")), CLOUDDNS_ERR_STALE,
                 "another routing policy");
    ASSERT_FAILS(send_routed(STRINGS("set_id=x", "failover=PRIMARY")), CLOUDDNS_ERR_REJECTED,
                 "routing=");
    assert_zone("a.example.com A 192.0.2.1;a.example.com A 192.0.2.1;");
}
END_TEST

/* How many record sets and zones an apply changes. */
static size_t apply_count(clouddns_sync *sync, const clouddns_endpoints *wanted)
{
    clouddns_plan *report;
    ASSERT_OK(clouddns_sync_refresh(sync, NULL, &error));
    ASSERT_OK(clouddns_sync_apply(sync, NULL, wanted, &report, &error));
    ck_assert(!clouddns_plan_has_errors(report));
    size_t count = clouddns_plan_change_count(report) + clouddns_plan_zone_change_count(report);
    clouddns_plan_free(report);
    return count;
}

START_TEST(a_long_lived_sync_sees_an_outside_edit)
{
    open_kind(_i);
    clouddns_sync *sync;
    clouddns_endpoints *wanted;
    ASSERT_OK(clouddns_sync_new(provider, "me", NULL, &sync, &error));
    ASSERT_OK(clouddns_endpoints_new(&wanted, &error));
    ASSERT_OK(clouddns_endpoints_add(wanted, "a.example.com", STRINGS("192.0.2.1"),
                                     STRINGS("ttl=60"), &error));
    ck_assert_uint_eq(apply_count(sync, wanted), 1);
    ck_assert_uint_eq(apply_count(sync, wanted), 0);
    add(deletes, "a.example.com", "A", "192.0.2.1");
    ASSERT_OK(send_batch());
    ck_assert_uint_eq(apply_count(sync, wanted), 1);
    clouddns_endpoints_free(wanted);
    clouddns_sync_free(sync);
}
END_TEST

START_TEST(memory_creates_a_declared_zone_once)
{
    open_spec("memory");
    clouddns_sync *sync;
    clouddns_endpoints *wanted;
    ASSERT_OK(clouddns_sync_new(provider, "me", NULL, &sync, &error));
    ASSERT_OK(clouddns_endpoints_new(&wanted, &error));
    ASSERT_OK(clouddns_endpoints_declare_zone(
        wanted, "corp.example", STRINGS("private=true", "network=one", "network=two"), &error));
    ck_assert_uint_eq(apply_count(sync, wanted), 1);
    ck_assert_uint_eq(apply_count(sync, wanted), 0);
    clouddns_zones_free(zones);
    ASSERT_OK(clouddns_provider_list_zones(provider, NULL, &zones, &error));
    ck_assert_uint_eq(clouddns_zones_item_count(zones), 1);
    ck_assert_uint_eq(clouddns_zone_network_count(clouddns_zones_item(zones, 0)), 2);
    clouddns_endpoints_free(wanted);
    clouddns_sync_free(sync);
}
END_TEST

START_TEST(memory_deletes_only_an_empty_zone)
{
    open_kind(MEMORY);
    const clouddns_zone *zone = clouddns_zones_item(zones, 0);
    add(creates, "example.com", "A", "192.0.2.1");
    ASSERT_OK(clouddns_provider_write_unguarded(provider, NULL, zone, NULL, creates, &error));
    ASSERT_FAILS(cdns_provider_delete_zone(provider, NULL, zone, &error), CLOUDDNS_ERR_REJECTED,
                 "holds more");
    ASSERT_OK(clouddns_provider_write_unguarded(provider, NULL, zone, creates, NULL, &error));
    ASSERT_OK(cdns_provider_delete_zone(provider, NULL, zone, &error));
    ASSERT_OK(cdns_provider_delete_zone(provider, NULL, zone, &error));
    clouddns_zones_free(zones);
    ASSERT_OK(clouddns_provider_list_zones(provider, NULL, &zones, &error));
    ck_assert_uint_eq(clouddns_zones_item_count(zones), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    int kinds = 1 + CDNS_WITH_ZONEFILE;
    tcase_add_checked_fixture(tests, NULL, close_all);
    tcase_add_loop_test(tests, a_batch_that_fails_late_changes_nothing, 0, kinds);
    tcase_add_loop_test(tests, a_write_must_match_what_is_stored, 0, kinds);
    tcase_add_loop_test(tests, what_no_zone_holds_is_rejected, 0, kinds);
    tcase_add_loop_test(tests, a_value_cannot_add_a_line_to_a_zone_file, ZONEFILE, kinds);
    tcase_add_loop_test(tests, a_long_lived_sync_sees_an_outside_edit, 0, kinds);
    tcase_add_test(tests, memory_creates_a_declared_zone_once);
    tcase_add_test(tests, memory_deletes_only_an_empty_zone);
    tcase_add_test(tests, memory_pages_in_the_order_of_reversed_labels);
    tcase_add_test(tests, memory_keeps_one_routing_policy_a_name);
}
