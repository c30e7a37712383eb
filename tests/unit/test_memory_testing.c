/* What a host's unit tests use: canned lookups, injected faults, and the facts in a result. */
#include <clouddns/clouddns.h>

#include "base/buf.h"
#include "support.h"

#define WEB "elb://us-east-1/web"
#define WEB_HOST "web-1.elb.us-east-1.amazonaws.com"

static clouddns_provider *provider;
static clouddns_sync *syncer;
static cdns_buf text;

static void set_up(void)
{
    ASSERT_OK(clouddns_provider_open("memory:zone=example.com,zone=example.net,alias=true", NULL,
                                     &provider, &error));
    ASSERT_OK(clouddns_sync_new(provider, "me", STRINGS("no_auto_lookup=true"), &syncer, &error));
}

static void tear_down(void)
{
    clouddns_sync_free(syncer);
    clouddns_provider_free(provider);
    cdns_buf_free(&text);
}

/* Applies a.example.com and b.example.net. Lists the applied changes and the errors. */
static const char *apply(const char *target)
{
    clouddns_endpoints *wanted;
    clouddns_plan *plan;
    ASSERT_OK(clouddns_endpoints_new(&wanted, &error));
    ASSERT_OK(clouddns_endpoints_add(wanted, "a.example.com", STRINGS(target), NULL, &error));
    ASSERT_OK(clouddns_endpoints_add(wanted, "b.example.net", STRINGS("192.0.2.2"), NULL, &error));
    ASSERT_OK(clouddns_sync_apply(syncer, NULL, wanted, &plan, &error));
    cdns_buf_truncate(&text, 0);
    const clouddns_change *change;
    for (size_t i = 0; (change = clouddns_plan_change(plan, i)); i++)
        if (clouddns_change_result(change) == CLOUDDNS_RESULT_APPLIED)
            cdns_buf_printf(&text, "%c:%s ", *clouddns_change_name(change),
                            clouddns_change_type(change));
    const clouddns_problem *problem;
    for (size_t i = 0; (problem = clouddns_plan_problem(plan, i)); i++)
        cdns_buf_printf(&text, "[%s%s]", clouddns_problem_code(problem),
                        clouddns_problem_retryable(problem) ? ", retry" : "");
    clouddns_plan_free(plan);
    clouddns_endpoints_free(wanted);
    return cdns_buf_text(&text);
}

static void inject(clouddns_operation operation, clouddns_status status, const char *setting)
{
    ASSERT_OK(
        clouddns_provider_inject_fault(provider, operation, status, STRINGS(setting), &error));
}

START_TEST(a_reference_gets_only_its_canned_answer)
{
    ck_assert_str_eq(apply(WEB), "b:A [lookup-failed]");
    ASSERT_OK(clouddns_provider_set_lookup(provider, WEB, NULL, NULL, &error));
    ck_assert_str_eq(apply(WEB), "[pending, retry]");
    ck_assert_str_eq(apply("elb://us-east-1/other"), "[lookup-failed, retry]");
    ASSERT_OK(clouddns_provider_set_lookup(provider, WEB, STRINGS(WEB_HOST),
                                           STRINGS("alias_zone=Z26", "address_type=dualstack"),
                                           &error));
    ck_assert_str_eq(apply(WEB), "a:A a:AAAA ");
    inject(CLOUDDNS_OPERATION_LOOKUP, CLOUDDNS_ERR_DENIED, "name=" WEB);
    ck_assert_str_eq(apply(WEB), "");
    ASSERT_OK(clouddns_sync_refresh(syncer, NULL, &error));
    ck_assert_str_eq(apply(WEB), "[lookup-failed]");
}
END_TEST

static void assert_facts(const char *const *targets, const char *const *settings,
                         const char *alias_zone, clouddns_scheme scheme, clouddns_address_type type)
{
    clouddns_lookup *lookup;
    ASSERT_OK(clouddns_provider_set_lookup(provider, WEB, targets, settings, &error));
    ASSERT_OK(clouddns_provider_resolve(provider, NULL, WEB, &lookup, &error));
    ck_assert_str_eq(clouddns_lookup_alias_zone(lookup), alias_zone);
    ck_assert_int_eq(clouddns_lookup_scheme(lookup), scheme);
    ck_assert_int_eq(clouddns_lookup_address_type(lookup), type);
    clouddns_lookup_free(lookup);
}

START_TEST(a_lookup_gives_its_facts)
{
    assert_facts(STRINGS(WEB_HOST), STRINGS("alias_zone=Z26", "internal=true", "dual_stack=true"),
                 "Z26", CLOUDDNS_SCHEME_INTERNAL, CLOUDDNS_ADDRESS_TYPE_DUALSTACK);
    assert_facts(STRINGS(WEB_HOST), NULL, "", CLOUDDNS_SCHEME_INTERNET_FACING,
                 CLOUDDNS_ADDRESS_TYPE_IPV4);
    assert_facts(STRINGS("10.0.0.1"), NULL, "", CLOUDDNS_SCHEME_INTERNAL,
                 CLOUDDNS_ADDRESS_TYPE_IPV4);
    assert_facts(STRINGS("2001:db8::1"), NULL, "", CLOUDDNS_SCHEME_INTERNET_FACING,
                 CLOUDDNS_ADDRESS_TYPE_IPV6);
    assert_facts(STRINGS("10.0.0.1", "2001:db8::1"), NULL, "", CLOUDDNS_SCHEME_UNKNOWN,
                 CLOUDDNS_ADDRESS_TYPE_DUALSTACK);
    ASSERT_FAILS(clouddns_provider_set_lookup(provider, WEB, STRINGS("192.0.2.300"), NULL, &error),
                 CLOUDDNS_ERR_INVALID, "192.0.2.300");
}
END_TEST

static const struct {
    clouddns_operation operation;
    clouddns_status status;
    const char *setting;
    const char *expected;
} faults[] = {
    {CLOUDDNS_OPERATION_WRITE, CLOUDDNS_ERR_REJECTED, "name=A.example.com.", "b:A [rejected]"},
    {CLOUDDNS_OPERATION_WRITE, CLOUDDNS_ERR_STALE, "name=a.example.com", "b:A [rejected, retry]"},
    {CLOUDDNS_OPERATION_WRITE, CLOUDDNS_ERR_DENIED, "zone=example.net", "a:A [zone-failed]"},
    {CLOUDDNS_OPERATION_READ, CLOUDDNS_ERR_DENIED, "zone=example.com", "b:A [zone-failed]"},
    {CLOUDDNS_OPERATION_READ, CLOUDDNS_ERR_RETRY, "zone=example.com", "b:A [zone-failed, retry]"},
    {CLOUDDNS_OPERATION_WRITE, CLOUDDNS_ERR_RETRY, "times=2", "a:A b:A "},
    {CLOUDDNS_OPERATION_WRITE, CLOUDDNS_ERR_UNKNOWN, NULL, "a:A b:A "},
};

START_TEST(a_fault_becomes_a_problem_that_says_whether_a_retry_can_help)
{
    inject(faults[_i].operation, faults[_i].status, faults[_i].setting);
    ck_assert_str_eq(apply("192.0.2.1"), faults[_i].expected);
}
END_TEST

START_TEST(a_fault_that_could_never_happen_is_refused)
{
    static const char *const settings[][2] = {{"times=0", "`times`"}, {NULL, "`delay`"}};
    ASSERT_FAILS(clouddns_provider_inject_fault(provider, CLOUDDNS_OPERATION_WRITE,
                                                settings[_i][0] ? CLOUDDNS_ERR_DENIED : CLOUDDNS_OK,
                                                STRINGS(settings[_i][0]), &error),
                 CLOUDDNS_ERR_INVALID, settings[_i][1]);
}
END_TEST

START_TEST(a_cleared_fault_is_gone)
{
    inject(CLOUDDNS_OPERATION_LIST_ZONES, CLOUDDNS_ERR_CREDENTIALS, "message=the token expired");
    ASSERT_FAILS(clouddns_sync_refresh(syncer, NULL, &error), CLOUDDNS_ERR_CREDENTIALS,
                 "the token expired");
    ASSERT_OK(clouddns_provider_clear_faults(provider, &error));
    ck_assert_str_eq(apply("192.0.2.1"), "a:A b:A ");
    ASSERT_FAILS(clouddns_provider_inject_fault(provider, CLOUDDNS_OPERATION_READ, CLOUDDNS_ERR_IO,
                                                STRINGS("name=a.example.com"), &error),
                 CLOUDDNS_ERR_INVALID, "only a write or a lookup");
}
END_TEST

START_TEST(a_load_balancer_has_typed_facts)
{
    clouddns_backends *backends;
    ASSERT_OK(clouddns_backends_new("", NULL, &backends, &error));
    ASSERT_OK(clouddns_backends_add(backends, "member", "vm-1", STRINGS("group=g"), &error));
    ASSERT_OK(clouddns_backends_add(backends, "member", "i-1",
                                    STRINGS("balancer=" WEB, "state=InService"), &error));
    ASSERT_OK(clouddns_backends_add(backends, "balancer", WEB,
                                    STRINGS("type=classic", "scheme=internal", "zone=a", "zone=b"),
                                    &error));
    ck_assert_uint_eq(clouddns_backends_balancer_count(backends), 1);
    const clouddns_balancer *balancer = clouddns_backends_balancer(backends, 0);
    ck_assert_int_eq(clouddns_balancer_type(balancer), CLOUDDNS_LOAD_BALANCER_TYPE_CLASSIC);
    ck_assert_int_eq(clouddns_balancer_scheme(balancer), CLOUDDNS_SCHEME_INTERNAL);
    ck_assert_int_eq(clouddns_balancer_address_type(balancer), CLOUDDNS_ADDRESS_TYPE_UNKNOWN);
    ck_assert_str_eq(clouddns_balancer_availability_zone(balancer, 1), "b");
    ck_assert_str_eq(clouddns_balancer_arn(balancer), "");
    ck_assert_uint_eq(clouddns_backends_member_count(backends), 1);
    ck_assert(clouddns_member_is_healthy(clouddns_backends_member(backends, 0)));
    clouddns_backends_free(backends);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_reference_gets_only_its_canned_answer);
    tcase_add_test(tests, a_lookup_gives_its_facts);
    tcase_add_loop_test(tests, a_fault_becomes_a_problem_that_says_whether_a_retry_can_help, 0,
                        sizeof faults / sizeof *faults);
    tcase_add_loop_test(tests, a_fault_that_could_never_happen_is_refused, 0, 2);
    tcase_add_test(tests, a_cleared_fault_is_gone);
    tcase_add_test(tests, a_load_balancer_has_typed_facts);
}
