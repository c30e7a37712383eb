/* mate's command line, translated to that of `run`. */
#include <stdio.h>
#include <string.h>

#include "commands.h"
#include "flags.h"

enum {
    MAX_ADDED_WORDS = 12
};

static const cli_group mate_flags = {
    "mate's flags", NULL,
    CLI_FLAGS({"producer", "NAME", NULL, "Where the names come from.",
               .choices = CLI_WORDS("kubernetes")},
              {"consumer", "NAME", NULL, "Where the records go.", .required = true,
               .choices = CLI_WORDS("aws", "google", "stdout")},
              {"kubernetes-format", "TEMPLATE", NULL,
               "Names Services that lack the annotation zalando.org/dnsname.",
               .key_in_messages = "fqdn_template"},
              {"kubernetes-filter", "KEY=VALUE", NULL, "Take only objects with this annotation.",
               .repeats = true},
              {"kubernetes-track-node-ports", NULL, NULL,
               "Publish NodePort Services at the Nodes' external addresses."},
              {"aws-record-group-id", "ID", NULL, "Who owns the records on Route 53."},
              {"google-project", "PROJECT", NULL, "The project of the Cloud DNS zones."},
              {"google-record-group-id", "ID", NULL, "Who owns the records on Cloud DNS."},
              {"sync-only", NULL, NULL, "Sync once a minute, and not on each change."},
              {"debug", NULL, NULL, "Also log requests and retries."})};

static const cli_group extra_flags = {
    "Flags that mate does not have", NULL,
    CLI_FLAGS({"ingress-service", "NAMESPACE/NAME", NULL,
               "Publish Ingress hosts at this Service's load balancer.",
               .key_in_messages = "ingress_service"},
              {"provider", "SPEC", NULL,
               "Use this provider for the consumer, to give it settings: route53:role_arn=ARN."})};

static const struct {
    const char *from;
    const char *to;
} renamed[] = {{"kubernetes-format", "fqdn-template"},
               {"kubernetes-filter", "annotation-filter"},
               {"kubernetes-track-node-ports", "publish-node-ports"},
               {"sync-only", "timed-only"}};

typedef struct {
    cli_args *args;
    char **words;
    size_t count;
} translation;

static void add_word(translation *out, const char *flag, const char *before, const char *value)
{
    size_t size = strlen(flag) + strlen(before) + strlen(value) + sizeof "--=";
    char *word = cli_alloc(out->args, size);
    snprintf(word, size, "--%s=%s%s", flag, before, value);
    out->words[out->count++] = word;
}

static void forward_flag(translation *out, const char *from, const char *to)
{
    for (const char *const *value = cli_values(out->args, from); *value; value++)
        add_word(out, to, "", *value);
}

static bool add_consumer(translation *out)
{
    const cli_args *args = out->args;
    bool google = cli_is(args, "consumer", "google");
    const char *group_flag = google ? "google-record-group-id" : "aws-record-group-id";
    const char *group = cli_is(args, "consumer", "stdout") ? "unused" : cli_value(args, group_flag);
    const char *project = cli_value(args, "google-project");
    bool has_provider = cli_value(args, "provider");
    if (!group || (google && !project && !has_provider)) {
        cli_usage_error(args->command, "--%s is missing", group ? "google-project" : group_flag);
        return false;
    }
    add_word(out, "owner", "", group);
    if (!has_provider)
        add_word(out, "provider", google ? "google:project=" : "route53", google ? project : "");
    return true;
}

static char **translate(cli_args *args)
{
    translation out = {args, cli_alloc(args, (args->count + MAX_ADDED_WORDS) * sizeof(char *))};
    add_word(&out, "kubernetes", "", "true");
    add_word(&out, "as-mate", "", "true");
    add_word(&out, "registry", "", "mate");
    for (size_t i = 0; i < sizeof renamed / sizeof *renamed; i++)
        forward_flag(&out, renamed[i].from, renamed[i].to);
    /* Every group but the first is one that `run` takes too. */
    for (const cli_group *const *group = args->command->groups + 1; *group; group++)
        for (const cli_flag *flag = (*group)->flags; flag->name; flag++)
            forward_flag(&out, flag->name, flag->name);
    return add_consumer(&out) ? out.words : NULL;
}

static void print_endpoints(const clouddns_endpoints *endpoints)
{
    for (size_t i = 0; i < clouddns_endpoints_item_count(endpoints); i++) {
        const clouddns_endpoint *endpoint = clouddns_endpoints_item(endpoints, i);
        const char *error = clouddns_endpoint_flaw(endpoint);
        if (error) {
            cli_log(CLOUDDNS_LEVEL_ERROR, "%s: %s", clouddns_endpoint_source(endpoint), error);
            continue;
        }
        for (size_t j = 0; j < clouddns_endpoint_target_count(endpoint); j++)
            printf("%s %s\n", clouddns_endpoint_name(endpoint),
                   clouddns_endpoint_target(endpoint, j));
    }
    for (size_t i = 0; i < clouddns_endpoints_problem_count(endpoints); i++)
        cli_log_problem(clouddns_endpoints_problem(endpoints, i));
    fflush(stdout);
}

static bool has_errors(const clouddns_endpoints *endpoints)
{
    for (size_t i = 0; i < clouddns_endpoints_problem_count(endpoints); i++)
        if (clouddns_problem_severity(clouddns_endpoints_problem(endpoints, i)) ==
            CLOUDDNS_SEVERITY_ERROR)
            return true;
    return false;
}

static int run_to_stdout(cli *call)
{
    bool once = cli_switch(&call->args, "once");
    bool found_errors = false;
    clouddns_source *source;
    clouddns_status status = cli_open_source(call, &source);
    while (status == CLOUDDNS_OK && !ferror(stdout)) {
        clouddns_endpoints *endpoints;
        status = clouddns_source_read(source, call->context, &endpoints, &call->error);
        print_endpoints(endpoints);
        found_errors = has_errors(endpoints);
        clouddns_endpoints_free(endpoints);
        if (status != CLOUDDNS_OK || once)
            break;
        status = clouddns_source_wait(source, call->context, &call->error);
    }
    clouddns_source_free(source);
    if (status == CLOUDDNS_ERR_CANCELLED && !once) {
        clouddns_error_free(call->error);
        call->error = NULL;
        return CLI_EXIT_OK;
    }
    return status == CLOUDDNS_OK && found_errors ? CLI_EXIT_PROBLEMS : cli_exit_status(status);
}

static int run(cli *call)
{
    if (cli_switch(&call->args, "debug"))
        cli_log_set_level(CLOUDDNS_LEVEL_DEBUG);
    char **words = translate(&call->args);
    cli inner = {.context = call->context, .format = call->format};
    int exit_status = CLI_EXIT_USAGE;
    if (words && cli_args_parse(&inner.args, &cli_run_command, words))
        exit_status = cli_is(&call->args, "consumer", "stdout") ? run_to_stdout(&inner)
                                                                : cli_run_command.run(&inner);
    call->error = inner.error;
    cli_args_free(&inner.args);
    return exit_status;
}

const cli_command cli_mate_command = {
    .name = "mate",
    .summary = "Run in mate's place, with its flags and its markers",
    .usage = "--producer=kubernetes --kubernetes-format=TEMPLATE --consumer=aws|google|stdout ...",
    .details =
        "The same as \"run --kubernetes --as-mate --registry mate\", so that a Deployment of "
        "mate changes only its image and command. Narrowing the objects with "
        "--kubernetes-filter removes the group's records for the others.",
    .examples = CLI_EXAMPLES(
        {"Take mate's place on Route 53",
         "mate --producer=kubernetes --kubernetes-format={{.Namespace}}-{{.Name}}.example.com "
         "--consumer=aws --aws-record-group-id=my-cluster"},
        {"Print the names that it would publish", "mate --consumer=stdout --once"}),
    .groups = CLI_GROUPS(&mate_flags, &extra_flags, &cli_cluster_flags, &cli_run_flags,
                         &cli_cycle_flags, &cli_zone_flags, &cli_guard_flags),
    .is_service = true,
    .run = run,
};
