#include "loadbalancer/balancers.h"
#include "support.h"

START_TEST(references_name_their_region)
{
    static const char *const cases[][2] = {
        {"elb://eu-west-1/web", "eu-west-1"},
        {"web", ""},
        {"internal-web-1.cn-north-1.elb.amazonaws.com.cn", "cn-north-1"},
        {"elb://Web-0a.ELB.us-gov-west-1.amazonaws.com.", "us-gov-west-1"},
        {"arn:aws:elasticloadbalancing:us-east-2:1:loadbalancer/net/web/0a", "us-east-2"},
        {"", NULL},
        {"elb://example.com/web", NULL},
        {"elb://eu-west-1/a/b", NULL},
        {"web.a@b.elb.amazonaws.com", NULL},
        {"arn:aws:elasticloadbalancing:us-east-2:1:targetgroup/web/0a", NULL},
    };
    for (size_t i = 0; i < CDNS_COUNT(cases); i++) {
        cdns_balancer_reference reference;
        clouddns_status status = cdns_balancer_reference_parse(cases[i][0], &reference, NULL);
        ck_assert_pstr_eq(status ? NULL : reference.region, cases[i][1]);
    }
}
END_TEST

/* An internal load balancer in zone a, with a member in zone b, where two subnets compete. */
START_TEST(the_planner_works_on_a_hosts_own_description)
{
    const struct {
        const char *kind;
        const char *id;
        const char *const *attributes;
    } parts[] = {
        {"balancer", "web", STRINGS("vpc=v", "scheme=internal", "zone=a", "subnet=a1")},
        {"member", "i-1", STRINGS("balancer=web", "zone=b")},
        {"subnet", "a1", STRINGS("vpc=v", "zone=a", "tag=kubernetes.io/cluster/prod=owned")},
        {"subnet", "b1", STRINGS("vpc=v", "zone=b", "tag=kubernetes.io/role/elb=1")},
        {"subnet", "b2", STRINGS("vpc=v", "zone=b", "tag=kubernetes.io/cluster/prod=")},
        {"subnet", "b0", STRINGS("vpc=v", "zone=b", "tag=kubernetes.io/cluster/prod2=owned")},
        {"vpc", "v", NULL},
    };
    clouddns_backends *backends;
    clouddns_coverage *coverage;
    ASSERT_OK(clouddns_backends_new("", NULL, &backends, &error));
    ASSERT_FAILS(clouddns_coverage_new(backends, NULL, &coverage, &error), CLOUDDNS_ERR_INVALID,
                 "no load balancer");
    for (size_t i = 0; i < CDNS_COUNT(parts); i++)
        ASSERT_OK(clouddns_backends_add(backends, parts[i].kind, parts[i].id, parts[i].attributes,
                                        &error));
    ASSERT_OK(clouddns_coverage_new(backends, NULL, &coverage, &error));
    clouddns_backends_free(backends);

    ck_assert(!clouddns_coverage_is_complete(coverage));
    ck_assert_uint_eq(clouddns_coverage_zone_count(coverage), 2);
    ck_assert_pstr_eq(cdns_part_get(clouddns_coverage_zone(coverage, 1), "member"), "i-1");
    const clouddns_steps *steps = clouddns_coverage_steps(coverage);
    ck_assert_pstr_eq(clouddns_step_item(clouddns_steps_step(steps, 0), 0), "b2");
    ck_assert_pstr_eq(clouddns_problem_code(clouddns_steps_problem(steps, 0)), "stranded");
    clouddns_coverage_free(coverage);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, references_name_their_region);
    tcase_add_test(tests, the_planner_works_on_a_hosts_own_description);
}
