/* One-source syncs of a record that several sources want. */
#include "sync_fixture.h"

#define A "service/x/a"
#define B "service/x/b"

static void merge(void)
{
    want("www", "192.0.2.1", "source=" A);
    want("www", "192.0.2.2", "source=" B);
    ck_assert_str_eq(apply(NULL), "+www A;");
}

static const char *reconcile(const char *source, const char *target)
{
    want("www", target, NULL);
    return apply(source);
}

START_TEST(a_source_that_is_gone_takes_its_value_along)
{
    merge();
    ck_assert_str_eq(apply(_i ? A : B), "~www A;");
    ck_assert_str_eq(live("www."), _i ? "192.0.2.2;" : "192.0.2.1;");
    ck_assert_str_eq(apply(_i ? B : A), "-www A;");
}
END_TEST

START_TEST(an_unchanged_source_changes_nothing)
{
    merge();
    if (_i)
        restart(NULL);
    ck_assert_str_eq(reconcile(B, "192.0.2.2"), "");
    ck_assert_str_eq(reconcile(A, "192.0.2.1"), "");
}
END_TEST

START_TEST(a_changed_source_replaces_only_its_own_value)
{
    merge();
    ck_assert_str_eq(reconcile(B, "192.0.2.3"), "~www A;");
    ck_assert_str_eq(live("www."), "192.0.2.1;192.0.2.3;");
}
END_TEST

START_TEST(after_a_restart_a_removal_fails_until_the_others_are_known)
{
    merge();
    restart(NULL);
    ck_assert_str_eq(apply(_i ? A : B), "conflict;");
    ck_assert_str_eq(live("www."), "192.0.2.1;192.0.2.2;");
    ck_assert_str_eq(_i ? reconcile(B, "192.0.2.2") : reconcile(A, "192.0.2.1"), "~www A;");
    ck_assert_str_eq(apply(_i ? A : B), "");
    ck_assert_str_eq(live("www."), _i ? "192.0.2.2;" : "192.0.2.1;");
}
END_TEST

START_TEST(after_a_restart_a_value_is_added_and_the_old_one_is_reported)
{
    merge();
    restart(NULL);
    ck_assert_str_eq(reconcile(A, "192.0.2.3"), "~www A;held;");
    ck_assert_str_eq(live("www."), "192.0.2.1;192.0.2.2;192.0.2.3;");
    ck_assert_str_eq(reconcile(B, "192.0.2.2"), "~www A;");
    ck_assert_str_eq(live("www."), "192.0.2.2;192.0.2.3;");
}
END_TEST

START_TEST(a_record_stays_while_a_source_that_agrees_wants_it)
{
    ck_assert_str_eq(reconcile(A, "lb.example.net"), "+www CNAME;");
    ck_assert_str_eq(reconcile("ingress/y/c", "lb.example.net"), "");
    ck_assert_str_eq(apply(_i ? A : "ingress/y/c"), _i ? "~www CNAME;" : "");
    ck_assert_str_eq(live("www."), "lb.example.net;");
    ck_assert_str_eq(apply(_i ? "ingress/y/c" : A), "-www CNAME;");
}
END_TEST

START_TEST(a_source_from_another_namespace_cannot_add_its_own_value)
{
    want("www", "192.0.2.1", "source=" A);
    want("www", "192.0.2.1", "source=service/y/c");
    apply(NULL);
    if (_i)
        restart(NULL);
    ck_assert_str_eq(reconcile("service/y/c", "192.0.2.66"), "conflict;");
    ck_assert_str_eq(live("www."), "192.0.2.1;");
}
END_TEST

START_TEST(a_saved_plan_hands_the_record_to_the_other_source)
{
    merge();
    ck_assert_str_eq(apply_by_saved_plan(A), "~www A;");
    ck_assert_str_eq(apply(B), "-www A;");
}
END_TEST

/* The other source wants only the A set, or both. */
START_TEST(a_record_that_is_handed_over_leaves_the_edited_set_beside_it)
{
    want("www", "192.0.2.1", "source=" A);
    want("www", "2001:db8::1", "source=" A);
    want("www", "192.0.2.1", "source=" B);
    if (_i % 2)
        want("www", "2001:db8::1", "source=" B);
    ck_assert_str_eq(apply(NULL), "+www A;+www AAAA;");
    by_hand(true, "www", "AAAA", "2001:db8::1");
    add_by_hand("www", "AAAA", STRINGS("2001:db8::1", "2001:db8::66"));
    ASSERT_OK(clouddns_sync_refresh(syncer, NULL, &error));
    ck_assert_str_eq(_i / 2 ? apply_by_saved_plan(A) : apply(A), "~www A;>www AAAA;modified;");
    ck_assert_str_eq(live("www."), "192.0.2.1;2001:db8::1;2001:db8::66;");
}
END_TEST

START_TEST(an_aaaa_set_is_handed_over_beside_an_edited_a_set)
{
    want("www", "192.0.2.1", "source=" A);
    want("www", "2001:db8::1", "source=" A);
    want("www", "2001:db8::1", "source=" B);
    ck_assert_str_eq(apply(NULL), "+www A;+www AAAA;");
    by_hand(true, "www", "A", "192.0.2.1");
    by_hand(false, "www", "A", "192.0.2.66");
    ASSERT_OK(clouddns_sync_refresh(syncer, NULL, &error));
    ck_assert_str_eq(_i ? apply_by_saved_plan(A) : apply(A), ">www A;~www AAAA;modified;");
    ck_assert_str_eq(live("www."), "192.0.2.66;2001:db8::1;");
}
END_TEST

START_TEST(a_record_is_handed_over_beside_a_set_that_is_not_ours)
{
    restart(STRINGS(_i % 2 ? "adopt=unowned" : NULL));
    merge();
    by_hand(false, "www", "AAAA", "2001:db8::66");
    ASSERT_OK(clouddns_sync_refresh(syncer, NULL, &error));
    ck_assert_str_eq(_i / 2 ? apply_by_saved_plan(A) : apply(A), "~www A;");
    ck_assert_str_eq(live("www."), "192.0.2.2;2001:db8::66;");
}
END_TEST

static void want_weighted(const char *target, const char *weight, const char *source)
{
    want_with("www", target, STRINGS("set_id=blue", weight, source));
}

/* The set that is not ours has no routing, so it would be in the way of a new weighted set. */
START_TEST(a_routed_record_is_handed_over_beside_a_set_that_is_not_ours)
{
    restart(STRINGS(_i & 1 ? "adopt=unowned" : NULL));
    want_weighted("192.0.2.1", "weight=1", "source=" A);
    want_weighted("192.0.2.1", "weight=1", "source=" B);
    if (_i & 2)
        want_with("www", "hello", STRINGS("type=TXT", "source=" A));
    apply(NULL);
    by_hand(false, "www", "AAAA", "2001:db8::66");
    ASSERT_OK(clouddns_sync_refresh(syncer, NULL, &error));
    ck_assert_str_eq(_i & 4 ? apply_by_saved_plan(A) : apply(A),
                     _i & 2 ? "~www A;-www TXT;" : "~www A;");
    ck_assert_str_eq(live("www."), "192.0.2.1;2001:db8::66;");
}
END_TEST

/* Other routing could collide with someone else's set, so the new source must ask for it. */
START_TEST(a_record_that_is_handed_over_keeps_its_routing)
{
    want_weighted("192.0.2.1", "weight=1", NULL);
    apply(A);
    want_weighted("192.0.2.1", "weight=2", NULL);
    ck_assert_str_eq(apply(B), "conflict;");
    ck_assert_str_eq(apply(A), "~www A;");
    want_weighted("192.0.2.1", "weight=1", NULL);
    ck_assert_str_eq(apply(B), "");
    want_weighted("192.0.2.1", "weight=2", NULL);
    ck_assert_str_eq(apply(B), "~www A;");
}
END_TEST

START_TEST(after_a_restart_a_merged_set_goes_once_all_its_sources_are_gone)
{
    merge();
    restart(NULL);
    ck_assert_str_eq(apply(_i ? A : B), "conflict;");
    ck_assert_str_eq(apply(_i ? B : A), "-www A;");
    ck_assert_str_eq(apply(_i ? A : B), "");
}
END_TEST

START_TEST(a_record_that_a_filter_keeps_is_reported)
{
    reconcile(A, "192.0.2.1");
    restart(STRINGS(_i ? "exclude_domain=www.example.com" : "exclude_record_types=A"));
    ck_assert_str_eq(apply(A), "held;");
    ck_assert_str_eq(apply(B), "");
}
END_TEST

/* Without a target, it is the call of a finalizer. */
static const char *from_cluster(const char *setting, const char *target)
{
    restart(STRINGS(setting));
    if (target)
        return reconcile(A, target);
    clouddns_plan *report;
    ASSERT_OK(clouddns_sync_apply_source(syncer, NULL, A, NULL, &report, &error));
    return tell(report);
}

START_TEST(a_source_and_a_sync_object_must_agree_on_the_cluster)
{
    clouddns_source *source;
    clouddns_endpoints *read;
    clouddns_plan *plan;
    ASSERT_OK(clouddns_source_new(STRINGS("cluster_id=east"), &source, &error));
    ASSERT_OK(clouddns_source_add_text(source, "none.yaml", "endpoints: []", &error));
    ASSERT_OK(clouddns_source_read(source, NULL, &read, &error));
    restart(STRINGS("cluster_id=west"));
    ASSERT_FAILS(clouddns_sync_apply(syncer, NULL, read, &plan, &error), CLOUDDNS_ERR_INVALID,
                 "the same `cluster_id`");
    restart(STRINGS("cluster_id=east"));
    ASSERT_OK(clouddns_sync_apply(syncer, NULL, read, &plan, &error));
    clouddns_plan_free(plan);
    clouddns_endpoints_free(read);
    clouddns_source_free(source);
}
END_TEST

START_TEST(a_second_cluster_cannot_take_a_record_by_an_update)
{
    from_cluster("cluster_id=east", "192.0.2.1");
    from_cluster("cluster_id=west", _i ? "192.0.2.2" : "lb.example.net");
    ck_assert_str_eq(from_cluster("cluster_id=west", NULL), "owner-clash;");
    ck_assert_str_eq(from_cluster("cluster_id=east", NULL), _i ? "-www A;" : "-www CNAME;");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, open_all, close_all);
    tcase_add_loop_test(tests, a_source_that_is_gone_takes_its_value_along, 0, 2);
    tcase_add_loop_test(tests, an_unchanged_source_changes_nothing, 0, 2);
    tcase_add_test(tests, a_changed_source_replaces_only_its_own_value);
    tcase_add_loop_test(tests, after_a_restart_a_removal_fails_until_the_others_are_known, 0, 2);
    tcase_add_test(tests, after_a_restart_a_value_is_added_and_the_old_one_is_reported);
    tcase_add_loop_test(tests, a_record_stays_while_a_source_that_agrees_wants_it, 0, 2);
    tcase_add_loop_test(tests, a_source_from_another_namespace_cannot_add_its_own_value, 0, 2);
    tcase_add_loop_test(tests, after_a_restart_a_merged_set_goes_once_all_its_sources_are_gone, 0,
                        2);
    tcase_add_loop_test(tests, a_record_that_a_filter_keeps_is_reported, 0, 2);
    tcase_add_loop_test(tests, a_second_cluster_cannot_take_a_record_by_an_update, 0, 2);
    tcase_add_test(tests, a_source_and_a_sync_object_must_agree_on_the_cluster);
    tcase_add_loop_test(tests, a_record_that_is_handed_over_leaves_the_edited_set_beside_it, 0, 4);
    tcase_add_loop_test(tests, a_record_is_handed_over_beside_a_set_that_is_not_ours, 0, 4);
    tcase_add_loop_test(tests, a_routed_record_is_handed_over_beside_a_set_that_is_not_ours, 0, 8);
    tcase_add_test(tests, a_record_that_is_handed_over_keeps_its_routing);
    tcase_add_loop_test(tests, an_aaaa_set_is_handed_over_beside_an_edited_a_set, 0, 2);
    tcase_add_test(tests, a_saved_plan_hands_the_record_to_the_other_source);
}
