/* What only a program can ask of a sync object: one source at a time, and memory between calls. */
#include <stdio.h>

#include "sync_fixture.h"

START_TEST(one_source_touches_only_its_own_also_after_a_restart)
{
    want("a", "192.0.2.1", NULL);
    ck_assert_str_eq(apply("service/x/a"), "+a A;");
    want("b", "192.0.2.1", NULL);
    ck_assert_str_eq(apply("service/x/b"), "+b A;");
    restart(NULL);
    want("b", "192.0.2.2", NULL);
    want("c", "192.0.2.2", NULL);
    ck_assert_str_eq(apply("service/x/a"), "-a A;+c A;conflict;");
    restart(NULL);
    ck_assert_str_eq(apply("service/x/b"), "-b A;");
    ck_assert_str_eq(apply(NULL), "-c A;");
}
END_TEST

START_TEST(the_first_audit_after_a_write_notices_that_the_record_is_gone)
{
    restart_on_plain_provider(write_batch, NULL, NULL);
    want("www", "192.0.2.1", NULL);
    ck_assert_str_eq(apply(NULL), "+www A;");
    by_hand(true, "www", "A", "192.0.2.1");
    ASSERT_OK(clouddns_sync_refresh(syncer, NULL, &error));
    want("www", "192.0.2.1", NULL);
    ck_assert_str_eq(apply(NULL), "+www A;");
}
END_TEST

START_TEST(the_audit_notices_a_deleted_marker_at_a_name_that_is_read_in_every_pass)
{
    char text[16] = "\"0\"";
    restart_on_plain_provider(write_batch, STRINGS("page_size=2", "read_name=true"), NULL);
    for (char label[] = "xa"; label[1] < 'h'; label[1]++)
        by_hand(false, label, "A", "192.0.2.9");
    by_hand(false, "a", "TXT", text);
    want("a", "192.0.2.1", NULL);
    ck_assert_str_eq(apply(NULL), "+a A;");
    delete_markers_by_hand();
    /* Another tool keeps changing its own set at the name. Sixty intervals are one audit. */
    const char *result = "";
    for (int cycle = 0; cycle < 60 && !*result; cycle++) {
        by_hand(true, "a", "TXT", text);
        snprintf(text, sizeof text, "\"%d\"", cycle + 1);
        by_hand(false, "a", "TXT", text);
        ASSERT_OK(clouddns_sync_refresh(syncer, NULL, &error));
        want("a", "192.0.2.1", NULL);
        result = apply(NULL);
    }
    ck_assert_str_eq(result, "not-owned;");
}
END_TEST

START_TEST(removals_add_up_within_the_window)
{
    restart(STRINGS("max_delete=2", _i ? "delete_window=0" : NULL));
    want("a", "192.0.2.1", "source=k/a");
    want("b", "192.0.2.1", "source=k/b");
    want("c", "192.0.2.1", "source=k/c");
    apply(NULL);
    ck_assert_str_eq(apply("k/a"), "-a A;");
    ck_assert_str_eq(apply("k/b"), "-b A;");
    ck_assert_str_eq(apply("k/c"), _i ? "-c A;" : "mass-delete;");
}
END_TEST

START_TEST(a_set_goes_only_if_the_one_that_stays_is_still_there)
{
    want("a", "192.0.2.1", NULL);
    want("a", "2001:db8::1", NULL);
    ck_assert_str_eq(apply(NULL), "+a A;+a AAAA;");
    by_hand(true, "a", "A", "192.0.2.1");
    want("a", "192.0.2.1", NULL);
    ck_assert_str_eq(apply(NULL), "+a A;-a AAAA;");
}
END_TEST

START_TEST(a_failed_source_allows_only_what_it_cannot_be_behind)
{
    want("read", "192.0.2.1", "source=service/x/a");
    want("merged", "192.0.2.1", "source=service/x/a");
    want("merged", "192.0.2.2", "source=ingress/x/b");
    want("unread", "192.0.2.1", "source=ingress/x/b");
    want("filed", "192.0.2.1", NULL);
    want("gone", "192.0.2.1", "source=service/x/a");
    apply(NULL);
    by_hand(false, "theirs", "A", "192.0.2.1");
    restart(STRINGS("adopt=unowned"));
    static const char *const labels[] = {"read", "merged", "unread", "theirs", "new"};
    for (size_t i = 0; i < 5; i++)
        want(labels[i], "192.0.2.9", "source=service/x/a");
    want("filed", "192.0.2.9", NULL);
    ASSERT_OK(clouddns_endpoints_fail_source(wanted, _i ? "more.yaml" : "ingress", "down", &error));
    ck_assert_str_eq(apply(NULL),
                     _i ? "~merged A;+new A;~read A;source-failed;held;held;held;held;"
                        : "~filed A;~merged A;+new A;~read A;source-failed;held;held;held;");
    ck_assert_str_eq(live("merged."), "192.0.2.1;192.0.2.2;192.0.2.9;");
}
END_TEST

START_TEST(a_failed_source_lets_no_cname_remove_mail)
{
    want("a", "10 mx.example.net", "type=MX");
    apply(NULL);
    want("a", "lb.example.net", NULL);
    ASSERT_OK(clouddns_endpoints_fail_source(wanted, "ingress", "down", &error));
    ck_assert_str_eq(apply(NULL), "source-failed;held;");
    want("a", "lb.example.net", NULL);
    ck_assert_str_eq(apply(NULL), "+a CNAME;-a MX;");
}
END_TEST

START_TEST(one_source_leaves_a_marker_that_names_no_resource)
{
    restart(STRINGS("registry=external-dns"));
    want("a", "192.0.2.1", NULL);
    ck_assert_str_eq(apply(NULL), "+a A;");
    ck_assert_str_eq(apply("service/x/a"), "");
    want("a", "192.0.2.2", NULL);
    ck_assert_str_eq(apply("service/x/a"), "conflict;");
}
END_TEST

START_TEST(a_source_whose_names_are_pending_keeps_its_records)
{
    want("a", "192.0.2.1", NULL);
    apply("httproute/x/a");
    ASSERT_OK(clouddns_endpoints_add(wanted, "", NULL, STRINGS("pending=no gateway"), &error));
    ck_assert_str_eq(apply("httproute/x/a"), "pending;");
    ck_assert_str_eq(apply("httproute/x/a"), "-a A;");
}
END_TEST

START_TEST(only_a_plain_yes_lifts_the_limit_on_removals)
{
    clouddns_sync *refused;
    ASSERT_FAILS(
        clouddns_sync_new(provider, "me", STRINGS("allow_mass_delete=maybe"), &refused, &error),
        CLOUDDNS_ERR_INVALID, "allow_mass_delete");
}
END_TEST

START_TEST(the_planner_alone_agrees_with_a_sync)
{
    want("a", "192.0.2.1", NULL);
    want("b", "192.0.2.1", NULL);
    apply(NULL);
    by_hand(false, "c", "A", "192.0.2.1");
    clouddns_records *records;
    clouddns_planner *planner;
    clouddns_plan *plan;
    ASSERT_OK(clouddns_provider_read_zone(provider, NULL, clouddns_zones_item(zones, 0), &records,
                                          &error));
    ASSERT_OK(clouddns_planner_new("me", NULL, &planner, &error));
    ASSERT_OK(clouddns_planner_add_zone(planner, "Z", "example.com", CLOUDDNS_VISIBILITY_PUBLIC,
                                        NULL, &error));
    ASSERT_OK(clouddns_planner_add_records(planner, "Z", records, &error));
    for (int alone = 1; alone >= 0; alone--) {
        want("a", "lb.example.net", NULL);
        want("c", "192.0.2.2", NULL);
        ASSERT_OK(alone ? clouddns_planner_plan(planner, wanted, &plan, &error)
                        : clouddns_sync_apply(syncer, NULL, wanted, &plan, &error));
        ck_assert_str_eq(tell(plan), "-a A;+a CNAME;-b A;not-owned;");
    }
    clouddns_planner_free(planner);
    clouddns_records_free(records);
}
END_TEST

static clouddns_plan *plan_alone(const char *const *settings)
{
    clouddns_planner *planner;
    clouddns_plan *plan;
    ASSERT_OK(clouddns_planner_new("me", settings, &planner, &error));
    ASSERT_OK(clouddns_planner_add_zone(planner, "Z", "example.com", CLOUDDNS_VISIBILITY_PUBLIC,
                                        NULL, &error));
    ASSERT_OK(clouddns_planner_plan(planner, wanted, &plan, &error));
    clouddns_planner_free(planner);
    return plan;
}

START_TEST(the_planner_alone_honours_declared_zones)
{
    want("a.sub", "192.0.2.1", NULL);
    ASSERT_OK(clouddns_endpoints_declare_zone(wanted, "sub.example.com", NULL, &error));
    clouddns_plan *plans[2] = {plan_alone(NULL)};
    ASSERT_OK(clouddns_sync_plan(syncer, NULL, wanted, &plans[1], &error));
    for (size_t i = 0; i < 2; i++) {
        ck_assert(clouddns_zone_change_creates(clouddns_plan_zone_change(plans[i], 0)));
        ck_assert_str_eq(
            clouddns_zone_name(clouddns_change_zone(clouddns_plan_change(plans[i], 0))),
            "sub.example.com");
        ck_assert_str_eq(tell(plans[i]), "+a A;");
    }
}
END_TEST

START_TEST(the_planner_alone_reports_a_zone_setting_that_matches_nothing)
{
    const char *const *settings = STRINGS("zone=example.com", "zone=sub.example.com");
    want("a.sub", "192.0.2.1", NULL);
    ck_assert_str_eq(tell(plan_alone(settings)), "no-zone;");
    restart(settings);
    want("a.sub", "192.0.2.1", NULL);
    ck_assert_str_eq(apply(NULL), "no-zone;");
}
END_TEST

START_TEST(any_spelling_of_a_failed_file_protects_a_merged_set)
{
    static const char *const spellings[] = {"extra.yaml", "extra", "file"};
    want("a", "192.0.2.1", NULL);
    want("a", "192.0.2.2", NULL);
    apply(NULL);
    want("a", "192.0.2.1", NULL);
    ASSERT_OK(clouddns_endpoints_fail_source(wanted, spellings[_i], "down", &error));
    ck_assert_str_eq(apply(NULL), "source-failed;");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, open_all, close_all);
    tcase_add_test(tests, the_first_audit_after_a_write_notices_that_the_record_is_gone);
    tcase_add_test(tests, the_audit_notices_a_deleted_marker_at_a_name_that_is_read_in_every_pass);
    tcase_add_test(tests, one_source_touches_only_its_own_also_after_a_restart);
    tcase_add_test(tests, the_planner_alone_honours_declared_zones);
    tcase_add_test(tests, the_planner_alone_reports_a_zone_setting_that_matches_nothing);
    tcase_add_loop_test(tests, any_spelling_of_a_failed_file_protects_a_merged_set, 0, 3);
    tcase_add_loop_test(tests, removals_add_up_within_the_window, 0, 2);
    tcase_add_test(tests, a_set_goes_only_if_the_one_that_stays_is_still_there);
    tcase_add_loop_test(tests, a_failed_source_allows_only_what_it_cannot_be_behind, 0, 2);
    tcase_add_test(tests, a_failed_source_lets_no_cname_remove_mail);
    tcase_add_test(tests, one_source_leaves_a_marker_that_names_no_resource);
    tcase_add_test(tests, a_source_whose_names_are_pending_keeps_its_records);
    tcase_add_test(tests, only_a_plain_yes_lifts_the_limit_on_removals);
    tcase_add_test(tests, the_planner_alone_agrees_with_a_sync);
}
