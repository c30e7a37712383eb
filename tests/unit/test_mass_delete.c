/* The mass-delete limit over the life of one sync object. */
#include <stdio.h>

#include "safety/removal_window.h"
#include "sync_fixture.h"

static void read_only_call(bool explains)
{
    clouddns_plan *plan = NULL;
    char *text = NULL;
    ASSERT_OK(explains ? clouddns_sync_explain(syncer, NULL, wanted, "example.com",
                                               CLOUDDNS_FORMAT_TEXT, &text, &error)
                       : clouddns_sync_plan(syncer, NULL, wanted, &plan, &error));
    clouddns_string_free(text);
    tell(plan);
}

static void own_twenty(void)
{
    want_many("prod", 20);
    apply(NULL);
}

static const char *apply_wrong_input(void)
{
    want_many("stage", 50);
    return apply(NULL);
}

static const char *remove_allowed(const char *source)
{
    clouddns_context *context;
    clouddns_plan *plan;
    ASSERT_OK(clouddns_context_new(NULL, NULL, &context, &error));
    ASSERT_OK(clouddns_context_configure(context, STRINGS("allow_mass_delete=true"), &error));
    ASSERT_OK(clouddns_sync_apply_source(syncer, context, source, NULL, &plan, &error));
    clouddns_context_free(context);
    return tell(plan);
}

START_TEST(a_read_only_call_does_not_end_a_hold)
{
    own_twenty();
    apply_wrong_input();
    want_many("prod", 20);
    want_many("stage", 50);
    read_only_call(_i);
    ck_assert_str_eq(apply_wrong_input(), "mass-delete;");
}
END_TEST

START_TEST(a_read_only_call_does_not_begin_a_hold)
{
    own_twenty();
    read_only_call(_i);
    want_many("prod", 1000);
    apply(NULL);
    want_many("prod", 989);
    ck_assert_uint_eq(count_of(apply(NULL), '-'), 11);
}
END_TEST

START_TEST(a_hold_outlasts_the_window_and_a_restart)
{
    restart(STRINGS("delete_window=0"));
    own_twenty();
    apply_wrong_input();
    ck_assert_str_eq(apply_wrong_input(), "mass-delete;");
    restart(NULL);
    ck_assert_str_eq(apply_wrong_input(), "mass-delete;");
}
END_TEST

START_TEST(a_running_sync_notices_that_someone_ended_the_hold)
{
    own_twenty();
    apply_wrong_input();
    clouddns_sync *running = syncer;
    syncer = NULL;
    restart(STRINGS("allow_mass_delete=true"));
    ck_assert_uint_eq(count_of(apply_wrong_input(), '-'), 20);
    clouddns_sync_free(syncer);
    syncer = running;
    ASSERT_OK(clouddns_sync_refresh(syncer, NULL, &error));
    ck_assert_str_eq(apply_wrong_input(), "");
    ck_assert_str_eq(live("hold-"), "");
}
END_TEST

/* A new sync object of the cluster "west", which has the same owner id. */
static const char *apply_in_west(const char *setting)
{
    clouddns_sync *running = syncer;
    syncer = NULL;
    restart(STRINGS("cluster_id=west", setting));
    const char *result = apply(NULL);
    clouddns_sync_free(syncer);
    syncer = running;
    ASSERT_OK(clouddns_sync_refresh(syncer, NULL, &error));
    return result;
}

START_TEST(the_end_of_another_clusters_hold_does_not_empty_the_window)
{
    restart(STRINGS("cluster_id=east"));
    own_twenty();
    want_many("west", 20);
    apply_in_west(NULL);
    ck_assert(strstr(apply_in_west(NULL), "mass-delete;"));
    want_many("prod", 10);
    apply(NULL);
    apply_in_west("allow_mass_delete=true");
    ck_assert_str_eq(live("west"), "");
    want_many("prod", 9);
    ck_assert(strstr(apply(NULL), "mass-delete;"));
    ck_assert_uint_eq(count_of(live("prod"), ';'), 10);
}
END_TEST

START_TEST(a_pending_name_that_another_cluster_wrote_does_not_prolong_a_hold)
{
    restart(STRINGS("cluster_id=east"));
    own_twenty();
    want("west", "192.0.2.1", NULL);
    apply_in_west(NULL);
    ck_assert(strstr(apply(NULL), "mass-delete;"));
    want_many("prod", 10);
    want("west", NULL, NULL);
    ck_assert(!strstr(apply(NULL), "mass-delete;"));
    ck_assert_uint_eq(count_of(live("prod"), ';'), 10);
    ck_assert_str_eq(live("west"), "192.0.2.1;");
}
END_TEST

START_TEST(short_lived_names_never_trip_the_window)
{
    own_twenty();
    for (unsigned i = 0; i < 100; i++) {
        char label[32];
        snprintf(label, sizeof label, "preview%u", i);
        want_many("prod", 20);
        want(label, "192.0.2.1", NULL);
        ck_assert_ptr_null(strstr(apply(NULL), "mass-delete"));
    }
    ck_assert_str_eq(live("preview"), "192.0.2.1;");
}
END_TEST

START_TEST(a_slow_mass_delete_is_held_also_if_new_names_replace_the_old)
{
    own_twenty();
    for (unsigned gone = 1; gone <= 15; gone++) {
        want_many("prod", 20 - gone);
        want_many("stage", 10 * gone);
        apply(NULL);
        if (gone == 12)
            restart(NULL);
    }
    ck_assert_uint_eq(count_of(live("prod"), ';'), 10);
}
END_TEST

START_TEST(one_source_is_not_held_for_its_own_size_but_counts)
{
    want_many("big", 11);
    apply("k/big");
    want("small", "192.0.2.1", NULL);
    restart(NULL);
    apply("k/small");
    ck_assert_uint_eq(count_of(apply("k/big"), '-'), 11);
    ck_assert_str_eq(apply("k/small"), "mass-delete;");
    restart(NULL);
    ck_assert_str_eq(apply("k/small"), "mass-delete;");
    ck_assert_str_eq(remove_allowed("k/small"), "-small A;");
    ck_assert_str_eq(live("hold-"), "");
}
END_TEST

START_TEST(one_source_does_not_end_the_hold_of_a_whole_sync)
{
    want_many("prod", 20);
    want("one", "192.0.2.1", "source=k/one");
    apply(NULL);
    apply_wrong_input();
    ck_assert_str_eq(apply("k/one"), "mass-delete;");
    ck_assert_str_eq(remove_allowed("k/one"), "-one A;");
    ck_assert_str_eq(apply_wrong_input(), "mass-delete;");
}
END_TEST

START_TEST(the_window_forgets_with_time)
{
    cdns_removal_window window = {0};
    cdns_window_add_creation(&window, 1000, 5000, "young");
    cdns_window_add_creation(&window, 1000, 5000, "aging");
    cdns_window_add_removal(&window, 1000, 5500, "young");
    cdns_window_add_removal(&window, 1000, 5500, "old");
    ck_assert_uint_eq(cdns_window_advance(&window, 1000, 6200), 1);
    cdns_window_add_removal(&window, 1000, 6200, "aging");
    ck_assert_uint_eq(cdns_window_advance(&window, 1000, 6200), 2);
    ck_assert_uint_eq(cdns_window_advance(&window, 1000, 6700), 1);
    cdns_window_free(&window);
}
END_TEST

START_TEST(names_that_are_created_on_incomplete_input_do_not_weaken_the_limit)
{
    own_twenty();
    if (_i)
        ASSERT_OK(clouddns_endpoints_fail_source(wanted, "more.yaml", "it is cut", &error));
    else
        ASSERT_OK(clouddns_endpoints_add(wanted, "", NULL, STRINGS("invalid=no name"), &error));
    ck_assert_uint_eq(count_of(apply_wrong_input(), '+'), 50);
    restart(NULL);
    ck_assert_str_eq(apply_wrong_input(), "mass-delete;");
}
END_TEST

START_TEST(the_hold_of_an_incomplete_input_ends_once_it_is_complete)
{
    own_twenty();
    ASSERT_OK(clouddns_endpoints_fail_source(wanted, "more.yaml", "it is cut", &error));
    want("new", "192.0.2.1", NULL);
    apply(NULL);
    ck_assert_str_ne(live("hold-"), "");
    want_many("prod", 20);
    ck_assert_str_eq(apply(NULL), "-new A;");
    ck_assert_str_eq(live("hold-"), "");
}
END_TEST

static const char *const filters[] = {"regex_domain_filter=^stage", "regex_domain_exclusion=^prod",
                                      "managed_record_types=TXT",   "exclude_record_types=A",
                                      "registry=external-dns",      "policy=upsert-only"};

START_TEST(a_run_with_other_filters_does_not_end_a_hold)
{
    own_twenty();
    apply_wrong_input();
    restart(STRINGS(filters[_i]));
    apply_wrong_input();
    restart(NULL);
    ck_assert_str_eq(apply_wrong_input(), "mass-delete;");
}
END_TEST

START_TEST(pending_endpoints_do_not_end_a_hold)
{
    own_twenty();
    apply_wrong_input();
    for (int i = 0; i < (_i ? 20 : 10); i++) {
        char label[16];
        (void)snprintf(label, sizeof label, "prod%d", i);
        want(label, NULL, NULL);
    }
    apply_wrong_input();
    ck_assert_str_eq(apply_wrong_input(), "mass-delete;");
    ck_assert_uint_eq(count_of(live("prod"), ';'), 20);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, open_all, close_all);
    tcase_add_loop_test(tests, a_read_only_call_does_not_end_a_hold, 0, 2);
    tcase_add_loop_test(tests, a_read_only_call_does_not_begin_a_hold, 0, 2);
    tcase_add_test(tests, a_hold_outlasts_the_window_and_a_restart);
    tcase_add_test(tests, a_running_sync_notices_that_someone_ended_the_hold);
    tcase_add_test(tests, the_end_of_another_clusters_hold_does_not_empty_the_window);
    tcase_add_test(tests, a_pending_name_that_another_cluster_wrote_does_not_prolong_a_hold);
    tcase_add_test(tests, short_lived_names_never_trip_the_window);
    tcase_add_test(tests, a_slow_mass_delete_is_held_also_if_new_names_replace_the_old);
    tcase_add_test(tests, one_source_is_not_held_for_its_own_size_but_counts);
    tcase_add_test(tests, one_source_does_not_end_the_hold_of_a_whole_sync);
    tcase_add_loop_test(tests, names_that_are_created_on_incomplete_input_do_not_weaken_the_limit,
                        0, 2);
    tcase_add_test(tests, the_hold_of_an_incomplete_input_ends_once_it_is_complete);
    tcase_add_loop_test(tests, a_run_with_other_filters_does_not_end_a_hold, 0,
                        sizeof filters / sizeof *filters);
    tcase_add_loop_test(tests, pending_endpoints_do_not_end_a_hold, 0, 2);
    tcase_add_test(tests, the_window_forgets_with_time);
}
