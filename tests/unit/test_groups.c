/* The instance-group planner, and an outside provider of backends. */
#include <clouddns/clouddns.h>
#include <string.h>

#include "base/buf.h"
#include "loadbalancer/groups.h"
#include "support.h"

#define READY "\"status\": {\"conditions\": [{\"type\": \"Ready\", \"status\": \"True\"}]}"
#define NODE(name, labels, spec, status)                                                           \
    "{\"metadata\": {\"name\": \"" name "\", \"labels\": {" labels "}}, \"spec\": {" spec          \
    "}, " status "}"
#define IN_B "\"topology.kubernetes.io/zone\": \"b\""
#define NODES(items) "{\"kind\": \"NodeList\", \"items\": [" items "]}"

static clouddns_groups *groups;
static clouddns_backends *existing;
static clouddns_steps *steps;
static cdns_buf text;

static void begin(const char *const *settings)
{
    ASSERT_OK(clouddns_groups_new("ig", settings, &groups, &error));
    ASSERT_OK(clouddns_backends_new("groups://ig", NULL, &existing, &error));
}

static void end(void)
{
    clouddns_groups_free(groups);
    clouddns_backends_free(existing);
    clouddns_steps_free(steps);
    cdns_buf_free(&text);
    groups = NULL;
    existing = NULL;
    steps = NULL;
}

static void has_group_b(const char *const *members)
{
    ASSERT_OK(clouddns_backends_add(existing, "group", "b", NULL, &error));
    for (; *members; members++)
        ASSERT_OK(clouddns_backends_add(existing, "member", *members, STRINGS("zone=b"), &error));
}

/* The steps and then the problems, on one line. */
static const char *summary(void)
{
    cdns_buf_truncate(&text, 0);
    const clouddns_step *step;
    for (size_t i = 0; (step = clouddns_steps_step(steps, i)); i++) {
        cdns_buf_printf(&text, "%s %s", clouddns_step_action(step),
                        clouddns_step_attribute(step, 0));
        for (size_t k = 0; k < clouddns_step_item_count(step); k++)
            cdns_buf_printf(&text, " %s", clouddns_step_item(step, k));
        cdns_buf_add(&text, clouddns_step_result(step) == CLOUDDNS_RESULT_SKIPPED ? "?; " : "; ");
    }
    const clouddns_problem *problem;
    for (size_t i = 0; (problem = clouddns_steps_problem(steps, i)); i++)
        cdns_buf_printf(&text, "!%s %s; ", clouddns_problem_code(problem),
                        clouddns_problem_name(problem));
    return cdns_buf_text(&text);
}

static const char *diff(void)
{
    clouddns_steps_free(steps);
    ASSERT_OK(clouddns_groups_diff(groups, existing, &steps, &error));
    return summary();
}

/* clang-format off */
START_TEST(the_zone_comes_from_the_provider_id_then_from_labels)
{
    begin(NULL);
    ASSERT_OK(clouddns_groups_set_nodes(groups, NODES(
        NODE("n1", IN_B, "\"providerID\": \"gce://p/a/vm\"", READY) ","
        NODE("n2.c.p.internal", IN_B ", \"failure-domain.beta.kubernetes.io/zone\": \"c\"", "", READY) ","
        NODE("n3", "\"failure-domain.beta.kubernetes.io/zone\": \"c\"", "\"providerID\": \"x://y\"", READY)),
        &error));
    ck_assert_str_eq(diff(), "create-group zone=a; add-members zone=a vm; create-group zone=b; "
                             "add-members zone=b n2; create-group zone=c; add-members zone=c n3; ");
}
END_TEST

START_TEST(nodes_that_a_balancer_must_not_use_are_left_out)
{
    begin(STRINGS("subnet=main"));
    has_group_b(STRINGS("master"));
    ASSERT_OK(clouddns_groups_set_nodes(groups, NODES(
        NODE("cordoned", IN_B, "\"unschedulable\": true", READY) ","
        NODE("home", IN_B ", \"cloud.google.com/gke-node-pool-subnet\": \"main\"", "", READY) ","
        NODE("away", IN_B ", \"cloud.google.com/gke-node-pool-subnet\": \"other\"", "", READY) ","
        NODE("master", IN_B ", \"node-role.kubernetes.io/master\": \"\"", "", READY) ","
        NODE("x1", IN_B ", \"node.kubernetes.io/exclude-from-external-load-balancers\": \"false\"", "", READY) ","
        NODE("x2", IN_B ", \"alpha.service-controller.kubernetes.io/exclude-balancer\": \"\"", "", READY) ","
        NODE("doomed", IN_B, "\"taints\": [{\"key\": \"ToBeDeletedByClusterAutoscaler\"}]", READY) ","
        NODE("new", IN_B, "", "\"status\": {}")),
        &error));
    ck_assert_str_eq(diff(), "add-members zone=b cordoned home; remove-members zone=b master; ");
}
END_TEST

START_TEST(a_node_that_cannot_be_placed_stays_where_it_is)
{
    begin(STRINGS("backend_service=web"));
    has_group_b(STRINGS("lost"));
    ASSERT_OK(clouddns_backends_add(existing, "project", "p", NULL, &error));
    ASSERT_OK(clouddns_backends_add(existing, "group", "a", NULL, &error));
    ASSERT_OK(clouddns_backends_add(existing, "service", "web", STRINGS("zone=a", "zone=b"), &error));
    ASSERT_OK(clouddns_groups_set_nodes(groups, NODES(
        NODE("lost", "", "", READY) ","
        NODE("n1", "", "\"providerID\": \"gce://p/a/n1\"", READY) ","
        NODE("n2", "", "\"providerID\": \"gce://elsewhere/a/n2\"", READY)),
        &error));
    ck_assert_str_eq(diff(), "add-members zone=a n1; !invalid lost; !invalid n2; ");
}
END_TEST

START_TEST(a_group_is_attached_once_it_has_a_member_and_should_have_the_port)
{
    begin(STRINGS("backend_service=web"));
    ASSERT_OK(clouddns_backends_add(existing, "service", "web", STRINGS("port_name=http"), &error));
    ASSERT_OK(clouddns_groups_set_nodes(groups, NODES(
        NODE("n1", "", "\"providerID\": \"gce://p/a/n1\"", READY) ","
        NODE("n2", IN_B, "", "\"status\": {}")),
        &error));
    ck_assert_str_eq(diff(), "create-group zone=a; add-members zone=a n1; create-group zone=b; "
                             "attach-group zone=a ig; !missing-port web; !missing-port web; "
                             "!pending web; ");
}
END_TEST
/* clang-format on */

START_TEST(a_list_that_failed_removes_nobody)
{
    static const char *const broken[][2] = {
        {"{\"items\": [", "not valid JSON"},
        {"{\"kind\": \"Status\"}", "expected a Node"},
        {"{\"metadata\": {\"continue\": \"x\"}, \"items\": []}", "one page"},
        {NODES(NODE("n1", IN_B, "", READY) ", {}"), "item 2"},
    };
    begin(NULL);
    has_group_b(STRINGS("n1", "n2"));
    for (size_t i = 0; i < CDNS_COUNT(broken); i++) {
        ASSERT_OK(clouddns_groups_set_instances(groups, STRINGS("b/n1"), &error));
        ck_assert_str_eq(diff(), "remove-members zone=b n2; ");
        ASSERT_FAILS(clouddns_groups_set_nodes(groups, broken[i][0], &error), CLOUDDNS_ERR_INPUT,
                     broken[i][1]);
        ck_assert_str_eq(diff(), "!no-nodes ig; ");
    }
}
END_TEST

START_TEST(bad_settings_are_named)
{
    for (const char *const *port = STRINGS("named_port=80", "named_port=a:0", "named_port=a:65536",
                                           "named_port=A:1", "named_port=a:1\"");
         *port; port++)
        ASSERT_FAILS(clouddns_groups_new("ig", STRINGS(*port), &groups, &error),
                     CLOUDDNS_ERR_INVALID, "NAME:PORT");
    ASSERT_FAILS(clouddns_groups_new("a/b", NULL, &groups, &error), CLOUDDNS_ERR_INVALID, "a/b");
    ASSERT_FAILS(clouddns_groups_new("ig", STRINGS("named_ports=a:1"), &groups, &error),
                 CLOUDDNS_ERR_INVALID, "named_port");
}
END_TEST

/* An outside provider with one group, in zone b. Its members are "a" to "z". */
typedef struct {
    bool members[26];
    char refused;
    char accepted; /* if set, every other member is refused */
    bool sloppy;
    unsigned writes;
} pool;

static clouddns_status describe(void *self, clouddns_context *context, clouddns_backends *into,
                                clouddns_error **err)
{
    const pool *mine = self;
    ck_assert_ptr_nonnull(context);
    ck_assert_str_eq(clouddns_backends_reference(into), "groups://ig");
    clouddns_backends_add(into, "group", "b", NULL, err);
    for (char name[] = "a"; name[0] <= 'z'; name[0]++)
        if (mine->members[name[0] - 'a'])
            clouddns_backends_add(into, "member", name, STRINGS(mine->sloppy ? "b" : "zone=b"),
                                  NULL);
    return CLOUDDNS_OK;
}

static clouddns_status apply_step(void *self, clouddns_context *context, const clouddns_step *step,
                                  clouddns_error **err)
{
    pool *mine = self;
    ck_assert_ptr_nonnull(context);
    mine->writes++;
    for (size_t i = 0; i < clouddns_step_item_count(step); i++)
        if (clouddns_step_item(step, i)[0] == mine->refused ||
            (mine->accepted && clouddns_step_item(step, i)[0] != mine->accepted))
            return clouddns_error_set(err, CLOUDDNS_ERR_REJECTED, "not that one");
    for (size_t i = 0; i < clouddns_step_item_count(step); i++)
        mine->members[clouddns_step_item(step, i)[0] - 'a'] =
            strcmp(clouddns_step_action(step), "add-members") == 0;
    return CLOUDDNS_OK;
}

static clouddns_provider *open_pool(pool *mine)
{
    static const clouddns_backends_ops backends = {sizeof backends, describe, apply_step};
    static const clouddns_provider_ops ops = {sizeof ops, .backends = &backends};
    clouddns_provider *provider;
    ASSERT_OK(clouddns_provider_new("pool", &ops, mine, NULL, &provider, &error));
    return provider;
}

static const char *apply(pool *mine, const char *const *instances)
{
    clouddns_provider *provider = open_pool(mine);
    clouddns_steps_free(steps);
    ASSERT_OK(clouddns_groups_set_instances(groups, instances, &error));
    ASSERT_OK(clouddns_groups_apply(groups, NULL, provider, &steps, &error));
    ASSERT_FAILS(clouddns_provider_apply_steps(provider, NULL, steps, &error), CLOUDDNS_ERR_INVALID,
                 "applied before");
    clouddns_provider_free(provider);
    return summary();
}

START_TEST(an_outside_provider_refuses_only_the_bad_member)
{
    pool mine = {.refused = 'c'};
    begin(NULL);
    ck_assert_str_eq(apply(&mine, STRINGS("b/d", "b/c", "b/b", "b/a", "b/a")),
                     "add-members zone=b a b c d; !rejected c; ");
    ck_assert(mine.members[0] && mine.members[1] && !mine.members[2] && mine.members[3]);
    ck_assert_uint_eq(mine.writes, 5);
    char *json;
    ASSERT_OK(clouddns_steps_render(steps, CLOUDDNS_FORMAT_JSON, &json, &error));
    ck_assert_ptr_nonnull(strstr(json, "\"result\": \"failed\", \"refused\": [\"c\"]"));
    clouddns_string_free(json);
}
END_TEST

START_TEST(the_last_members_stay_until_others_have_joined)
{
    pool mine = {.members = {true}, .refused = 'c'};
    begin(NULL);
    ck_assert_str_eq(apply(&mine, STRINGS("b/c")),
                     "add-members zone=b c; remove-members zone=b a?; !rejected c; ");
    ck_assert(mine.members[0]);
}
END_TEST

START_TEST(a_slow_wave_of_removals_trips_the_guard)
{
    pool mine = {.members = {true, true, true, true}};
    begin(STRINGS("max_delete=2"));
    ck_assert_str_eq(apply(&mine, STRINGS("b/a", "b/b")), "remove-members zone=b c d; ");
    ck_assert_str_eq(apply(&mine, STRINGS("b/a")), "!mass-delete ig; ");
}
END_TEST

START_TEST(waiting_does_not_end_a_hold)
{
    pool mine = {.members = {true, true, true, true}};
    begin(STRINGS("max_delete=2"));
    apply(&mine, STRINGS("b/a", "b/b"));
    ck_assert_str_eq(apply(&mine, STRINGS("b/a")), "!mass-delete ig; ");
    for (cdns_removal *removal = groups->removals; removal; removal = removal->earlier)
        removal->at_ms -= 3600000;
    ck_assert_str_eq(apply(&mine, NULL), "!no-nodes ig; ");
    ck_assert_str_eq(apply(&mine, STRINGS("b/a")), "!mass-delete ig; ");
    ck_assert_str_eq(apply(&mine, STRINGS("b/a", "b/b")), "");
    ck_assert_str_eq(apply(&mine, STRINGS("b/a")), "remove-members zone=b b; ");
}
END_TEST

/* Applies the members "a" to `last`, and returns the number of writes. */
static unsigned apply_up_to(pool *mine, char last)
{
    char names[26][4];
    const char *instances[27] = {NULL};
    for (int i = 0; i <= last - 'a'; i++)
        instances[i] = memcpy(names[i], (char[]){'b', '/', (char)('a' + i), 0}, 4);
    mine->writes = 0;
    apply(mine, instances);
    return mine->writes;
}

START_TEST(members_that_were_refused_delay_no_new_one)
{
    pool mine = {.accepted = 'z'};
    begin(NULL);
    ck_assert_uint_le(apply_up_to(&mine, 'y'), 25);
    ck_assert_uint_eq(apply_up_to(&mine, 'y'), 7);
    ck_assert_uint_eq(apply_up_to(&mine, 'z'), 8);
    ck_assert(mine.members[25]);
}
END_TEST

START_TEST(later_runs_find_a_good_member_among_refused_ones)
{
    pool mine = {.accepted = '?'};
    begin(NULL);
    groups->round = 0;
    apply_up_to(&mine, 'z');
    mine.accepted = (char)('a' + _i);
    for (int run = 0; run < 5; run++)
        apply_up_to(&mine, 'z');
    ck_assert(mine.members[_i]);
}
END_TEST

START_TEST(a_description_with_a_part_missing_fails)
{
    pool mine = {.members = {true}, .sloppy = true};
    begin(NULL);
    clouddns_provider *provider = open_pool(&mine);
    ck_assert_int_ne(clouddns_provider_describe(provider, NULL, existing, NULL), CLOUDDNS_OK);
    ck_assert_uint_eq(clouddns_backends_part_count(existing), 0);
    clouddns_provider_free(provider);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, end);
    tcase_add_test(tests, the_zone_comes_from_the_provider_id_then_from_labels);
    tcase_add_test(tests, nodes_that_a_balancer_must_not_use_are_left_out);
    tcase_add_test(tests, a_node_that_cannot_be_placed_stays_where_it_is);
    tcase_add_test(tests, a_group_is_attached_once_it_has_a_member_and_should_have_the_port);
    tcase_add_test(tests, a_list_that_failed_removes_nobody);
    tcase_add_test(tests, bad_settings_are_named);
    tcase_add_test(tests, an_outside_provider_refuses_only_the_bad_member);
    tcase_add_test(tests, the_last_members_stay_until_others_have_joined);
    tcase_add_test(tests, a_slow_wave_of_removals_trips_the_guard);
    tcase_add_test(tests, waiting_does_not_end_a_hold);
    tcase_add_test(tests, members_that_were_refused_delay_no_new_one);
    tcase_add_loop_test(tests, later_runs_find_a_good_member_among_refused_ones, 0, 26);
    tcase_add_test(tests, a_description_with_a_part_missing_fails);
}
