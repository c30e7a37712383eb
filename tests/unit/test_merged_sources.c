/* One-source syncs after a whole sync has merged two sources, with each registry that allows it. */
#include <stdio.h>

#include "sync_fixture.h"

#define A "service/x/a"
#define B "service/x/b"

/* What two sources want. NULL stands for no address. */
static const struct {
    const char *ipv4[2];
    const char *ipv6[2];
} pairs[] = {
    {{"192.0.2.1", "192.0.2.1"}},
    {{"192.0.2.1", "192.0.2.2"}},
    {{"192.0.2.1", NULL}, {NULL, "2001:db8::2"}},
    {{"192.0.2.1", "192.0.2.2"}, {NULL, "2001:db8::2"}},
    {{"192.0.2.1", "192.0.2.1"}, {"2001:db8::1", "2001:db8::2"}},
};
static const char *const sources[] = {A, B};

enum {
    PAIRS = sizeof pairs / sizeof *pairs,
    RUNS = 4 * PAIRS /* by registry, and by the source that acts */
};

static int pair;
static int acting;

static void want_addresses(int source, const char *setting)
{
    if (pairs[pair].ipv4[source])
        want("www", pairs[pair].ipv4[source], setting);
    if (pairs[pair].ipv6[source])
        want("www", pairs[pair].ipv6[source], setting);
}

static const char *registry_of(int run)
{
    return run & 2 ? "registry=external-dns" : "registry=clouddns";
}

static void merge_pair(int run)
{
    pair = run / 4;
    acting = run % 2;
    want_addresses(0, "source=" A);
    want_addresses(1, "source=" B);
    apply(NULL);
}

static void merge(int run)
{
    restart(STRINGS(registry_of(run)));
    merge_pair(run);
}

static void expect_only_addresses_of(int source)
{
    const char *ipv4 = pairs[pair].ipv4[source];
    const char *ipv6 = pairs[pair].ipv6[source];
    char expected[64];
    (void)snprintf(expected, sizeof expected, "%s%s%s%s", ipv4 ? ipv4 : "", ipv4 ? ";" : "",
                   ipv6 ? ipv6 : "", ipv6 ? ";" : "");
    ck_assert_str_eq(live("www."), expected);
}

START_TEST(each_source_that_is_gone_takes_only_its_own_values)
{
    merge(_i % RUNS);
    ck_assert(!strstr(_i / RUNS ? apply_by_saved_plan(sources[acting]) : apply(sources[acting]),
                      "conflict"));
    expect_only_addresses_of(!acting);
    ck_assert_str_eq(apply(sources[acting]), "");
    apply(sources[!acting]);
    ck_assert_str_eq(live("www."), "");
}
END_TEST

START_TEST(a_source_that_changes_keeps_the_values_of_the_other)
{
    merge(_i);
    want_addresses(acting, NULL);
    ck_assert_str_eq(apply(sources[acting]), "");
    want("www", "192.0.2.9", NULL);
    ck_assert(!strstr(apply(sources[acting]), "conflict"));
    ck_assert(strstr(live("www."), "192.0.2.9;"));
    apply(sources[acting]);
    expect_only_addresses_of(!acting);
}
END_TEST

START_TEST(the_source_that_a_whole_sync_leaves_can_remove_the_record_after_a_restart)
{
    merge(_i);
    want_addresses(acting, acting ? "source=" B : "source=" A);
    apply(NULL);
    restart(STRINGS(registry_of(_i)));
    apply(sources[acting]);
    ck_assert_str_eq(live("www."), "");
}
END_TEST

START_TEST(the_first_source_keeps_the_name_when_the_second_has_written_last)
{
    merge(_i);
    want("www", "192.0.2.9", NULL);
    apply(B);
    want("www", "lb.example.net", NULL);
    ck_assert_str_eq(apply(B), "conflict;");
}
END_TEST

START_TEST(a_source_cannot_share_a_name_whose_cname_another_source_wants)
{
    want("www", "lb.example.net", "source=" A);
    want("www", "lb.example.net", "source=" B);
    apply(NULL);
    want("www", "192.0.2.1", "shared=true");
    ck_assert_str_eq(apply(sources[_i]), "~www CNAME;conflict;");
    ck_assert_str_eq(live("www."), "lb.example.net;");
}
END_TEST

START_TEST(a_source_that_wants_other_routing_is_not_merged_by_trying_again)
{
    restart(STRINGS("registry=external-dns"));
    want_with("www", "192.0.2.1", STRINGS("set_id=blue", "weight=1", "source=" A));
    want_with("www", "192.0.2.1", STRINGS("set_id=blue", "weight=2", "source=" B));
    ck_assert_str_eq(apply(NULL), "+www A;conflict;");
    want_with("www", "192.0.2.1", STRINGS("set_id=blue", "weight=2"));
    ck_assert_str_eq(apply(B), "conflict;");
}
END_TEST

START_TEST(the_values_of_an_invalid_source_stay)
{
    merge(_i);
    want("www", "192.0.2.999", NULL);
    ck_assert_str_eq(apply(sources[!acting]), "invalid;");
    want_addresses(acting, NULL);
    ck_assert_str_eq(apply(sources[acting]), "");
    want_addresses(!acting, NULL);
    apply(sources[!acting]);
    apply(sources[acting]);
    expect_only_addresses_of(!acting);
}
END_TEST

START_TEST(a_source_that_has_left_has_no_say_when_its_values_return)
{
    merge(_i);
    apply(sources[!acting]);
    want_addresses(0, NULL);
    want_addresses(1, NULL);
    apply(sources[acting]);
    ck_assert(!strstr(apply(sources[acting]), "conflict"));
    ck_assert_str_eq(live("www."), "");
}
END_TEST

static bool writes_fail;

static clouddns_status write_or_fail(void *self, clouddns_context *context, clouddns_batch *batch,
                                     clouddns_error **err)
{
    return writes_fail ? CLOUDDNS_ERR_DENIED : write_batch(self, context, batch, err);
}

START_TEST(a_removal_that_failed_takes_the_values_when_it_is_repeated)
{
    restart_on_plain_provider(write_or_fail, NULL, STRINGS(registry_of(_i), "interval=0"));
    merge_pair(_i);
    writes_fail = true;
    clouddns_plan *report = NULL;
    (void)clouddns_sync_apply_source(syncer, NULL, sources[acting], NULL, &report, NULL);
    clouddns_plan_free(report);
    writes_fail = false;
    apply(sources[acting]);
    expect_only_addresses_of(!acting);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, open_all, close_all);
    tcase_add_loop_test(tests, the_first_source_keeps_the_name_when_the_second_has_written_last, 0,
                        4);
    tcase_add_loop_test(tests, a_source_that_has_left_has_no_say_when_its_values_return, 0, RUNS);
    tcase_add_loop_test(tests, the_values_of_an_invalid_source_stay, 0, RUNS);
    tcase_add_loop_test(tests, a_removal_that_failed_takes_the_values_when_it_is_repeated, 0, RUNS);
    tcase_add_test(tests, a_source_that_wants_other_routing_is_not_merged_by_trying_again);
    tcase_add_loop_test(tests, each_source_that_is_gone_takes_only_its_own_values, 0, 2 * RUNS);
    tcase_add_loop_test(tests, a_source_that_changes_keeps_the_values_of_the_other, 0, RUNS);
    tcase_add_loop_test(
        tests, the_source_that_a_whole_sync_leaves_can_remove_the_record_after_a_restart, 0, RUNS);
    tcase_add_loop_test(tests, a_source_cannot_share_a_name_whose_cname_another_source_wants, 0, 2);
}
