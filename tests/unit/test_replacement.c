/* A set that one write replaces is not in the way of the other writes at its name. */
#include "sync_fixture.h"

#define HOLDER "source=service/x/holder"
#define NEIGHBOUR "source=service/x/neighbour"
#define STRANGER "source=service/y/stranger"

/* The even runs of a test apply at once, and the odd ones through a saved plan. */
static const char *apply_in_run(int run)
{
    return run % 2 ? apply_by_saved_plan(NULL) : apply(NULL);
}

static void want_text(void)
{
    want_with("www", "hello", STRINGS("type=TXT", STRANGER));
}

static void make_pending_cname(void)
{
    want("www", "old.example.net", HOLDER);
    apply(NULL);
    want("www", NULL, HOLDER);
}

static void make_edited_cname(void)
{
    want("www", "old.example.net", HOLDER);
    apply(NULL);
    by_hand(true, "www", "CNAME", "old.example.net.");
    by_hand(false, "www", "CNAME", "edited.example.net.");
}

static void make_foreign_cname(void)
{
    by_hand(false, "www", "CNAME", "old.example.net.");
}

static void (*const make_cname[])(void) = {make_pending_cname, make_edited_cname,
                                           make_foreign_cname};

START_TEST(a_cname_that_an_address_replaces_is_not_in_the_way_of_text)
{
    make_cname[_i / 2 % 3]();
    restart(STRINGS("adopt=unowned"));
    want_text();
    want_with("www", "192.0.2.1", STRINGS(NEIGHBOUR, _i / 6 ? "shared=true" : NULL));
    ck_assert(strstr(apply_in_run(_i), "+www TXT;"));
    ck_assert_str_eq(live("www."), "192.0.2.1;hello;");
}
END_TEST

/* No address is wanted, or the policy refuses it. */
START_TEST(a_cname_that_no_address_replaces_stays_in_the_way_of_text)
{
    make_cname[_i / 2]();
    restart(STRINGS("adopt=unowned", _i % 2 ? "policy=create-only" : NULL));
    want_text();
    if (_i % 2)
        want("www", "192.0.2.1", NEIGHBOUR);
    ck_assert_uint_eq(count_of(apply(NULL), '+'), 0);
    ck_assert_str_eq(live("www."), _i / 2 == 1 ? "edited.example.net;" : "old.example.net;");
}
END_TEST

START_TEST(a_cname_that_one_weighted_set_replaces_is_not_in_the_way_of_another)
{
    make_pending_cname();
    want_with("www", "192.0.2.1", STRINGS("set_id=one", "weight=1", _i / 2 ? NEIGHBOUR : STRANGER));
    want_with("www", "192.0.2.2", STRINGS("set_id=two", "weight=1", _i / 2 ? STRANGER : NEIGHBOUR));
    ck_assert(!strstr(apply_in_run(_i), "conflict;"));
    ck_assert_str_eq(live("www."), "192.0.2.1;192.0.2.2;");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, open_all, close_all);
    tcase_add_loop_test(tests, a_cname_that_an_address_replaces_is_not_in_the_way_of_text, 0, 12);
    tcase_add_loop_test(tests, a_cname_that_no_address_replaces_stays_in_the_way_of_text, 0, 6);
    tcase_add_loop_test(tests, a_cname_that_one_weighted_set_replaces_is_not_in_the_way_of_another,
                        0, 4);
}
