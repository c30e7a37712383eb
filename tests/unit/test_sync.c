/* What only a program can ask of a sync object: one source at a time, and memory between calls. */
#include <clouddns/clouddns.h>
#include <stdio.h>

#include "base/buf.h"
#include "support.h"

static clouddns_provider *provider;
static clouddns_zones *zones;
static clouddns_sync *syncer;
static clouddns_endpoints *wanted;
static cdns_buf told;

static void restart(const char *const *settings)
{
    clouddns_sync_free(syncer);
    ASSERT_OK(clouddns_sync_new(provider, "me", settings, &syncer, &error));
}

static void open_all(void)
{
    ASSERT_OK(clouddns_provider_open("memory:zone=example.com", NULL, &provider, &error));
    ASSERT_OK(clouddns_provider_list_zones(provider, NULL, &zones, &error));
    ASSERT_OK(clouddns_endpoints_new(&wanted, &error));
    restart(NULL);
}

static void close_all(void)
{
    clouddns_endpoints_free(wanted);
    clouddns_sync_free(syncer);
    syncer = NULL;
    clouddns_zones_free(zones);
    clouddns_provider_free(provider);
    cdns_buf_free(&told);
}

static const char *full(const char *label)
{
    static char name[64];
    snprintf(name, sizeof name, "%s.example.com", label);
    return name;
}

static void want(const char *label, const char *target, const char *setting)
{
    ASSERT_OK(
        clouddns_endpoints_add(wanted, full(label), STRINGS(target), STRINGS(setting), &error));
}

/* Such as "+www A;no-zone;". It frees the plan, and empties what is wanted. */
static const char *tell(clouddns_plan *plan)
{
    cdns_buf_truncate(&told, 0);
    for (size_t i = 0; i < clouddns_plan_change_count(plan); i++) {
        const clouddns_change *change = clouddns_plan_change(plan, i);
        const char *name = clouddns_change_name(change);
        cdns_buf_printf(&told, "%c%.*s %s;", "+~-<>"[clouddns_change_action(change)],
                        (int)strcspn(name, "."), name, clouddns_change_type(change));
    }
    for (size_t i = 0; i < clouddns_plan_problem_count(plan); i++)
        cdns_buf_printf(&told, "%s;", clouddns_problem_code(clouddns_plan_problem(plan, i)));
    clouddns_plan_free(plan);
    clouddns_endpoints_free(wanted);
    ASSERT_OK(clouddns_endpoints_new(&wanted, &error));
    return cdns_buf_text(&told);
}

/* With NULL, a whole sync. */
static const char *apply(const char *source)
{
    clouddns_plan *plan;
    ASSERT_OK(source ? clouddns_sync_apply_source(syncer, NULL, source, wanted, &plan, &error)
                     : clouddns_sync_apply(syncer, NULL, wanted, &plan, &error));
    return tell(plan);
}

static void by_hand(bool deletes, const char *label, const char *type, const char *value)
{
    clouddns_records *records;
    ASSERT_OK(clouddns_records_new(&records, &error));
    ASSERT_OK(clouddns_records_add(records, full(label), type, 300, STRINGS(value), NULL, &error));
    ASSERT_OK(clouddns_provider_write_unguarded(provider, NULL, clouddns_zones_item(zones, 0),
                                                deletes ? records : NULL, deletes ? NULL : records,
                                                &error));
    clouddns_records_free(records);
}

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

START_TEST(one_source_leaves_a_merged_set)
{
    want("a", "192.0.2.1", "source=service/x/a");
    want("a", "192.0.2.2", "source=service/x/b");
    ck_assert_str_eq(apply(NULL), "+a A;");
    ck_assert_str_eq(apply("service/x/a"), "");
    ck_assert_str_eq(apply("service/x/b"), "");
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
    ck_assert_str_eq(apply(NULL), _i ? "+new A;~read A;source-failed;"
                                     : "~filed A;+new A;~read A;source-failed;");
}
END_TEST

START_TEST(a_failed_source_lets_no_cname_remove_mail)
{
    want("a", "10 mx.example.net", "type=MX");
    apply(NULL);
    want("a", "lb.example.net", NULL);
    ASSERT_OK(clouddns_endpoints_fail_source(wanted, "ingress", "down", &error));
    ck_assert_str_eq(apply(NULL), "source-failed;");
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

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, open_all, close_all);
    tcase_add_test(tests, one_source_touches_only_its_own_also_after_a_restart);
    tcase_add_test(tests, one_source_leaves_a_merged_set);
    tcase_add_loop_test(tests, removals_add_up_within_the_window, 0, 2);
    tcase_add_test(tests, a_set_goes_only_if_the_one_that_stays_is_still_there);
    tcase_add_loop_test(tests, a_failed_source_allows_only_what_it_cannot_be_behind, 0, 2);
    tcase_add_test(tests, a_failed_source_lets_no_cname_remove_mail);
    tcase_add_test(tests, one_source_leaves_a_marker_that_names_no_resource);
    tcase_add_test(tests, a_source_whose_names_are_pending_keeps_its_records);
    tcase_add_test(tests, only_a_plain_yes_lifts_the_limit_on_removals);
    tcase_add_test(tests, the_planner_alone_agrees_with_a_sync);
}
