/* What Route 53, ELB, EC2 and STS answer. The first line names the task; see script.h. */
#include <string.h>

#include "base/text.h"
#include "fuzz.h"
#include "loadbalancer/balancers.h"
#include "script.h"

#define BALANCER "elb://us-east-1/web"

static void fix(clouddns_provider *provider, const clouddns_backends *backends)
{
    char *text = NULL;
    clouddns_coverage *coverage = NULL;
    if (fuzz_ok(
            clouddns_backends_render_balancers(backends, CLOUDDNS_FORMAT_TEXT, &text, &fuzz_error)))
        fuzz_check_output(text, CLOUDDNS_FORMAT_TEXT);
    fuzz_note(text);
    if (fuzz_ok(clouddns_coverage_new(backends, NULL, &coverage, &fuzz_error))) {
        clouddns_steps *steps = clouddns_coverage_steps(coverage);
        if (clouddns_steps_step_count(steps))
            fuzz_ok(clouddns_provider_apply_steps(provider, NULL, steps, &fuzz_error));
        fuzz_note_steps(steps);
    }
    clouddns_coverage_free(coverage);
    clouddns_string_free(text);
}

/* `saved` is what the AWS CLI printed, or NULL to ask. */
static void try_balancer(const char *saved)
{
    clouddns_provider *provider = NULL;
    clouddns_backends *backends = NULL;
    if (fuzz_ok(clouddns_provider_open("elb", NULL, &provider, &fuzz_error)) &&
        fuzz_ok(clouddns_backends_new(BALANCER, STRINGS("subnets=true"), &backends, &fuzz_error)) &&
        fuzz_ok(saved ? cdns_balancers_parse(backends, saved, strlen(saved), "lb.json", &fuzz_error)
                      : clouddns_provider_describe(provider, NULL, backends, &fuzz_error)))
        fix(provider, backends);
    clouddns_backends_free(backends);
    clouddns_provider_free(provider);
}

void fuzz_one(char *text, size_t length)
{
    (void)length;
    const char *task = strsep(&text, "\n");
    script_load(text);
    if (cdns_equal(task, "sync"))
        fuzz_sync_once("route53:role_arn=arn:aws:iam::123456789012:role/dns",
                       STRINGS("wait=true", "zone_tag=team"), BALANCER);
    else
        try_balancer(cdns_equal(task, "saved") ? text : NULL);
}
