/* What a reconciler needs for its status and its finalizer. */
#include "sync_fixture.h"

static clouddns_plan *apply_web(clouddns_sync *sync, const char *setting)
{
    clouddns_context *context;
    clouddns_plan *report;
    ASSERT_OK(clouddns_context_new(NULL, NULL, &context, &error));
    ASSERT_OK(clouddns_context_configure(context, STRINGS(setting), &error));
    ASSERT_OK(clouddns_sync_apply_source(sync, context, "app/web", wanted, &report, &error));
    clouddns_context_free(context);
    return report;
}

static void assert_live(clouddns_plan *report, clouddns_outcome outcome, const char *target)
{
    const clouddns_verdict *verdict = clouddns_plan_verdict(report, 0);
    const clouddns_placement *placement = clouddns_verdict_placement(verdict, 0);
    ck_assert_int_eq(clouddns_verdict_outcome(verdict), outcome);
    ck_assert_uint_eq(clouddns_verdict_placement_count(verdict), 1);
    ck_assert_str_eq(clouddns_zone_id(clouddns_placement_zone(placement)), "Z1");
    ck_assert_uint_eq(clouddns_placement_record_count(placement), target != NULL);
    ck_assert_pstr_eq(clouddns_record_value(clouddns_placement_record(placement, 0), 0), target);
    tell(report);
}

START_TEST(a_verdict_has_its_zone_and_what_is_live)
{
    want("www", NULL, NULL);
    assert_live(apply_web(syncer, NULL), CLOUDDNS_OUTCOME_HELD, NULL);
    for (int i = 0; i < 2; i++) {
        want("www", "192.0.2.1", NULL);
        assert_live(apply_web(syncer, NULL),
                    i ? CLOUDDNS_OUTCOME_UNCHANGED : CLOUDDNS_OUTCOME_CHANGED, "192.0.2.1");
    }
    ASSERT_OK(clouddns_provider_inject_fault(provider, CLOUDDNS_OPERATION_WRITE,
                                             CLOUDDNS_ERR_REJECTED, NULL, &error));
    want("www", "192.0.2.2", NULL);
    assert_live(apply_web(syncer, NULL), CLOUDDNS_OUTCOME_FAILED, "192.0.2.1");
}
END_TEST

START_TEST(a_fresh_call_finds_the_record_of_another_replica)
{
    clouddns_sync *replica;
    ck_assert_str_eq(apply("app/web"), "");
    ASSERT_OK(clouddns_sync_new(provider, "me", NULL, &replica, &error));
    want("www", "192.0.2.1", NULL);
    ck_assert_str_eq(tell(apply_web(replica, NULL)), "+www A;");
    clouddns_sync_free(replica);
    ck_assert_str_eq(apply("app/web"), "");
    /* Also if the change log cannot be read. */
    if (_i)
        ASSERT_OK(clouddns_provider_inject_fault(provider, CLOUDDNS_OPERATION_READ,
                                                 CLOUDDNS_ERR_DENIED, STRINGS("times=1"), &error));
    ck_assert_str_eq(tell(apply_web(syncer, "fresh=true")), "-www A;");
}
END_TEST

START_TEST(one_name_is_read_alone)
{
    by_hand(false, "www", "A", "192.0.2.1");
    by_hand(false, "a.www", "A", "192.0.2.2");
    const clouddns_zone *zone = clouddns_zones_item(zones, 0);
    clouddns_records *records;
    ASSERT_OK(
        clouddns_provider_read_name(provider, NULL, zone, "WWW.example.com.", &records, &error));
    ck_assert_uint_eq(clouddns_records_item_count(records), 1);
    ck_assert_str_eq(clouddns_record_target(clouddns_records_item(records, 0), 0), "192.0.2.1");
    clouddns_records_free(records);
    ASSERT_FAILS(
        clouddns_provider_read_name(provider, NULL, zone, "www.example.org", &records, &error),
        CLOUDDNS_ERR_INVALID, "not in the zone");
}
END_TEST

static size_t count_zones(void)
{
    clouddns_zones *listed;
    ASSERT_OK(clouddns_provider_list_zones(provider, NULL, &listed, &error));
    size_t count = clouddns_zones_item_count(listed);
    clouddns_zones_free(listed);
    return count;
}

START_TEST(only_an_empty_zone_of_our_own_is_deleted)
{
    ASSERT_FAILS(clouddns_sync_delete_zone(syncer, NULL, "example.com", &error),
                 CLOUDDNS_ERR_REJECTED, "did not create it");
    ASSERT_OK(clouddns_endpoints_declare_zone(wanted, "team.example.com", NULL, &error));
    want("www.team", "192.0.2.1", NULL);
    apply("app/web");
    ASSERT_FAILS(clouddns_sync_delete_zone(syncer, NULL, "team.example.com", &error),
                 CLOUDDNS_ERR_REJECTED, "still holds");
    apply("app/web");
    clouddns_sync *other;
    ASSERT_OK(clouddns_sync_new(provider, "m", NULL, &other, &error));
    ASSERT_FAILS(clouddns_sync_delete_zone(other, NULL, "team.example.com", &error),
                 CLOUDDNS_ERR_REJECTED, "did not create it");
    clouddns_sync_free(other);
    ASSERT_FAILS(clouddns_sync_delete_zone(syncer, NULL, "", &error), CLOUDDNS_ERR_INVALID,
                 "missing");
    restart(STRINGS("policy=upsert-only"));
    ASSERT_FAILS(clouddns_sync_delete_zone(syncer, NULL, "team.example.com", &error),
                 CLOUDDNS_ERR_REJECTED, "`policy`");
    restart(STRINGS("exclude_domain=team.example.com"));
    ASSERT_FAILS(clouddns_sync_delete_zone(syncer, NULL, "team.example.com", &error),
                 CLOUDDNS_ERR_REJECTED, "leaves it out");
    restart(NULL);
    ck_assert_uint_eq(count_zones(), 2);
    for (int i = 0; i < 2; i++)
        ASSERT_OK(clouddns_sync_delete_zone(syncer, NULL, "team.example.com", &error));
    ck_assert_uint_eq(count_zones(), 1);
    want("www.team", "192.0.2.1", NULL);
    ck_assert_str_eq(apply("app/web"), "+www A;");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, open_all, close_all);
    tcase_add_test(tests, a_verdict_has_its_zone_and_what_is_live);
    tcase_add_loop_test(tests, a_fresh_call_finds_the_record_of_another_replica, 0, 2);
    tcase_add_test(tests, one_name_is_read_alone);
    tcase_add_test(tests, only_an_empty_zone_of_our_own_is_deleted);
}
