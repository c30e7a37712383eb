#include <string.h>

#include "cli.h"
#include "commands.h"

static const cli_group subject_flags = {
    "Load balancer", "backends",
    CLI_FLAGS({"file", "FILE", NULL, "The JSON of `aws elb[v2] describe-load-balancers`, or -.",
               .letter = 'f'},
              {"vpc", "[REGION/]ID", "vpc", "Check this VPC's subnets, with no load balancer."},
              {"provider", "SPEC", NULL, "The account, such as elb:profile=prod; default elb."})};

static const cli_group coverage_flags = {
    "Coverage", "coverage",
    CLI_FLAGS({"cluster", "NAME", "cluster", "The cluster's name in the subnets' tags."},
              {"zones", "ZONE,...", NULL, "Zones where nodes may start later.", .repeats = true},
              {"internal", NULL, "internal", "With --vpc: the load balancer will be internal."},
              {"tag-subnets", NULL, "tag_subnets",
               "Also tag the subnets as shared with the cluster, so that Kubernetes keeps them."},
              {"dry-run", NULL, NULL, "With fix: show the steps, and change nothing."})};

static bool verb_is(const cli *call, const char *verb)
{
    return strcmp(call->args.verb, verb) == 0;
}

static const char *const *coverage_settings(cli *call)
{
    cli_args *args = &call->args;
    const char *const *given = cli_settings(args, "coverage");
    const char *const *lists = cli_values(args, "zones");
    size_t capacity = 2;
    for (size_t i = 0; given[i]; i++)
        capacity++;
    for (size_t i = 0; lists[i]; i++)
        capacity += strlen(lists[i]);
    const char **settings = cli_alloc(args, capacity * sizeof *settings);
    size_t count = 0;
    settings[count++] = verb_is(call, "fix") ? "fixing=true" : "fixing=false";
    while (*given)
        settings[count++] = *given++;
    for (; *lists; lists++) {
        size_t size = strlen(*lists) + 1;
        char *rest = memcpy(cli_alloc(args, size), *lists, size);
        for (const char *zone; (zone = strsep(&rest, ", "));)
            if (*zone)
                settings[count++] = cli_setting(args, "zone", zone);
    }
    return settings;
}

static clouddns_status describe(cli *call, clouddns_provider *provider, clouddns_backends **out)
{
    cli_args *args = &call->args;
    const char *file = cli_value(args, "file");
    const char *attributes[] = {verb_is(call, "show") ? "subnets=false" : "subnets=true",
                                verb_is(call, "fix") ? "verify=true" : "verify=false",
                                cli_settings(args, "backends")[0], NULL};
    clouddns_status status =
        clouddns_backends_new(args->operand ? args->operand : "", attributes, out, &call->error);
    if (!status && file)
        status = clouddns_backends_read_balancers(*out, call->context, file, &call->error);
    if (status || (file && verb_is(call, "show")))
        return status;
    status = clouddns_provider_describe(provider, call->context, *out, &call->error);

    /* Someone with no access to the account can still compare a file with --zones. */
    bool no_access = status == CLOUDDNS_ERR_CREDENTIALS || status == CLOUDDNS_ERR_DENIED ||
                     status == CLOUDDNS_ERR_NOT_FOUND || status == CLOUDDNS_ERR_RETRY;
    if (!no_access || !file || !verb_is(call, "check"))
        return status;
    if (!cli_value(args, "zones")) {
        cli_log(CLOUDDNS_LEVEL_ERROR, "the file does not say which zones the members are in, and "
                                      "AWS cannot be reached; give --zones");
        return status;
    }
    cli_log(CLOUDDNS_LEVEL_WARNING, "members and subnets are left out: %s",
            clouddns_error_message(call->error));
    clouddns_error_free(call->error);
    call->error = NULL;
    return CLOUDDNS_OK;
}

static int check_or_fix(cli *call, clouddns_provider *provider, const clouddns_backends *backends)
{
    clouddns_coverage *coverage;
    clouddns_status status =
        clouddns_coverage_new(backends, coverage_settings(call), &coverage, &call->error);
    if (status)
        return cli_exit_status(status);
    clouddns_steps *steps = clouddns_coverage_steps(coverage);
    if (verb_is(call, "fix") && !cli_switch(&call->args, "dry-run"))
        status = clouddns_provider_apply_steps(provider, call->context, steps, &call->error);
    char *text;
    bool failed = clouddns_coverage_render(coverage, call->format, &text, &call->error) || status;
    cli_print_with_messages(text, text);
    bool differs = !clouddns_coverage_is_complete(coverage) || clouddns_steps_step_count(steps);
    int exit_status = verb_is(call, "check") && differs ? CLI_EXIT_DIFFERENT : CLI_EXIT_OK;
    for (size_t i = 0; i < clouddns_steps_problem_count(steps); i++) {
        const clouddns_problem *problem = clouddns_steps_problem(steps, i);
        cli_log_problem(problem);
        if (clouddns_problem_severity(problem) == CLOUDDNS_SEVERITY_ERROR)
            exit_status = CLI_EXIT_PROBLEMS;
    }
    clouddns_coverage_free(coverage);
    return failed ? CLI_EXIT_FAILED : exit_status;
}

static int run(cli *call)
{
    cli_args *args = &call->args;
    bool has_balancer = args->operand || cli_value(args, "file");
    if (has_balancer == (cli_value(args, "vpc") != NULL) ||
        (!has_balancer && verb_is(call, "show")))
        return cli_usage_error(args->command, "give a REFERENCE or -f, or to check or fix, --vpc");
    const char *spec = cli_value(args, "provider");
    clouddns_provider *provider;
    clouddns_backends *backends = NULL;
    clouddns_status status =
        clouddns_provider_open(spec ? spec : "elb", NULL, &provider, &call->error);
    if (!status)
        status = describe(call, provider, &backends);
    char *text = NULL;
    if (!status && verb_is(call, "show"))
        status = clouddns_backends_render_balancers(backends, call->format, &text, &call->error);
    cli_print_owned(text);
    int exit_status = status || verb_is(call, "show") ? cli_exit_status(status)
                                                      : check_or_fix(call, provider, backends);
    clouddns_backends_free(backends);
    clouddns_provider_free(provider);
    return exit_status;
}

const cli_command cli_lb_command = {
    .name = "lb",
    .summary = "Show an AWS load balancer, or check and fix which zones it reaches",
    .usage = "show|check|fix REFERENCE [--cluster NAME] [--zones ZONE,...]\n"
             "show|check|fix -f FILE [REFERENCE]\n"
             "check|fix --vpc ID [--cluster NAME]",
    .details = "REFERENCE is elb://REGION/NAME, an ARN or a host name. check exits 4 if a zone is "
               "missing. fix only ever adds subnets.",
    .examples = CLI_EXAMPLES({"Find out why some nodes are out of service",
                              "lb check elb://us-east-1/web --cluster prod"},
                             {"Attach the missing subnets permanently",
                              "lb fix elb://us-east-1/web --cluster prod --tag-subnets"},
                             {"Check a VPC before installing a cluster",
                              "lb check --vpc us-east-1/vpc-0a1b2c --cluster prod"}),
    .groups = CLI_GROUPS(&subject_flags, &coverage_flags),
    .verbs = CLI_WORDS("show", "check", "fix"),
    .operand = "REFERENCE",
    .operand_is_optional = true,
    .run = run,
};
