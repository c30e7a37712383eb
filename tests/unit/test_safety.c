/* The safety check, on proposals that no planner made. */
#include "safety/check.h"
#include "zone_fixture.h"

#define WWW "www.example.com"

/* Proposes to delete the set at WWW, or with a target to replace it. */
static cdns_refusal propose(const char *target, bool removals_held)
{
    cdns_problems problems = {0};
    cdns_scope scope = {&fixture.config, fixture.endpoints};
    ASSERT_OK(cdns_scope_init(&scope, &fixture.zones, &error));
    cdns_name_state state = read_name(WWW);
    cdns_name_report report = {&problems, &fixture.arena, WWW};
    cdns_name_check check = {&scope, &state, NULL, &report, .removals_held = removals_held};
    cdns_desired desired = {.source = "file",
                            .source_tag = "file",
                            .sets = {target ? make_set(WWW, CDNS_A, target) : NULL}};
    cdns_proposal *proposal = cdns_propose(&check, target ? &desired : NULL);
    cdns_rrset_action action = target ? CDNS_WRITE : CDNS_DELETE;
    cdns_proposal_add(&check, proposal,
                      (cdns_rrset_change){NULL, state.rrsets, action, desired.sets[0]});
    ck_assert_int_eq(cdns_safety_check(&check)->action == action,
                     proposal->refusal == CDNS_ALLOWED);
    cdns_scope_free(&scope);
    cdns_problems_free(&problems);
    return proposal->refusal;
}

static void expect(cdns_refusal update, cdns_refusal removal)
{
    ck_assert_int_eq(propose("192.0.2.2", false), update);
    ck_assert_int_eq(propose(NULL, false), removal);
}

START_TEST(only_our_sets_change)
{
    static const char *const owners[] = {"me", "you", NULL};
    store(WWW, CDNS_A, "192.0.2.1", owners[_i], "");
    expect(_i ? CDNS_REFUSED_NOT_OWNED : CDNS_ALLOWED, _i ? CDNS_REFUSED_NOT_OWNED : CDNS_ALLOWED);
}
END_TEST

START_TEST(an_edited_set_is_put_back_but_not_deleted)
{
    store(WWW, CDNS_A, "192.0.2.1", "me", "");
    store(WWW, CDNS_A, "192.0.2.9", NULL, "");
    expect(CDNS_ALLOWED, CDNS_REFUSED_MODIFIED);
}
END_TEST

START_TEST(the_policy_limits_changes)
{
    configure(STRINGS(_i ? "policy=create-only" : "policy=upsert-only"));
    store(WWW, CDNS_A, "192.0.2.1", "me", "");
    expect(_i ? CDNS_REFUSED_POLICY : CDNS_ALLOWED, CDNS_REFUSED_POLICY);
}
END_TEST

START_TEST(a_failed_file_keeps_its_values)
{
    store(WWW, CDNS_A, "192.0.2.1", "me", "");
    ASSERT_OK(cdns_endpoints_fail_file(fixture.endpoints, "more", "down", &error));
    expect(CDNS_REFUSED_INCOMPLETE, CDNS_REFUSED_INCOMPLETE);
}
END_TEST

START_TEST(a_hold_stops_removals_only)
{
    store(WWW, CDNS_A, "192.0.2.1", "me", "");
    ck_assert_int_eq(propose("192.0.2.2", true), CDNS_ALLOWED);
    ck_assert_int_eq(propose(NULL, true), CDNS_REFUSED_MASS_DELETE);
}
END_TEST

START_TEST(another_clusters_set_is_removed_only_after_an_adoption)
{
    store(WWW, CDNS_A, "192.0.2.1", "me", " cluster=abcdefgh");
    fixture.endpoints->cluster_id = "this one";
    expect(CDNS_ALLOWED, CDNS_REFUSED_OTHER_CLUSTER);
    configure(STRINGS("adopt=owner:me"));
    expect(CDNS_ALLOWED, CDNS_ALLOWED);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, open_zone, close_zone);
    tcase_add_loop_test(tests, only_our_sets_change, 0, 3);
    tcase_add_test(tests, an_edited_set_is_put_back_but_not_deleted);
    tcase_add_loop_test(tests, the_policy_limits_changes, 0, 2);
    tcase_add_test(tests, a_failed_file_keeps_its_values);
    tcase_add_test(tests, a_hold_stops_removals_only);
    tcase_add_test(tests, another_clusters_set_is_removed_only_after_an_adoption);
}
