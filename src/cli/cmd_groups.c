#include <string.h>

#include "commands.h"
#include "flags.h"

typedef struct {
    cli *call;
    clouddns_groups *groups;
    clouddns_provider *provider;
    clouddns_source *source; /* NULL with --instance */
} job;

static clouddns_status read_nodes(const job *work)
{
    cli *call = work->call;
    if (!work->source)
        return clouddns_groups_set_instances(work->groups, cli_values(&call->args, "instance"),
                                             &call->error);
    char *nodes;
    clouddns_status status =
        clouddns_source_read_nodes(work->source, call->context, &nodes, &call->error);
    if (status == CLOUDDNS_OK)
        status = clouddns_groups_set_nodes(work->groups, nodes, &call->error);
    clouddns_string_free(nodes);
    return status;
}

static int report(cli *call, clouddns_status status, const clouddns_steps *steps)
{
    if (!steps)
        return cli_exit_status(status);
    char *text;
    clouddns_status rendered = clouddns_steps_render(steps, call->format, &text, &call->error);
    cli_print_owned(text);
    int exit_status = CLI_EXIT_OK;
    const clouddns_problem *problem;
    for (size_t i = 0; (problem = clouddns_steps_problem(steps, i)); i++) {
        cli_log_problem(problem);
        if (clouddns_problem_severity(problem) == CLOUDDNS_SEVERITY_ERROR)
            exit_status = CLI_EXIT_PROBLEMS;
    }
    return status != CLOUDDNS_OK || rendered != CLOUDDNS_OK ? CLI_EXIT_FAILED : exit_status;
}

static int cycle(const job *work, bool quiet_when_idle)
{
    cli *call = work->call;
    clouddns_steps *steps = NULL;
    clouddns_status status = read_nodes(work);
    if (status != CLOUDDNS_OK)
        return cli_exit_status(status);
    if (strcmp(call->args.verb, "apply") == 0)
        status = clouddns_groups_apply(work->groups, call->context, work->provider, &steps,
                                       &call->error);
    else
        status =
            clouddns_groups_plan(work->groups, call->context, work->provider, &steps, &call->error);
    size_t count = clouddns_steps_step_count(steps);
    bool is_idle = status == CLOUDDNS_OK && !count && !clouddns_steps_problem_count(steps);
    int exit_status = is_idle && quiet_when_idle ? CLI_EXIT_OK : report(call, status, steps);
    clouddns_steps_free(steps);
    bool differs = exit_status == CLI_EXIT_OK && count && cli_switch(&call->args, "check");
    return differs ? CLI_EXIT_DIFFERENT : exit_status;
}

static void log_and_forget_error(cli *call, bool expected)
{
    if (call->error && !expected && !cli_was_signalled())
        cli_log(CLOUDDNS_LEVEL_ERROR, "%s", clouddns_error_message(call->error));
    clouddns_error_free(call->error);
    call->error = NULL;
}

/* --timeout bounds each cycle, and --interval each wait. */
static int watch(const job *work)
{
    cli *call = work->call;
    const char *interval = cli_value(&call->args, "interval");
    const char *const waiting[] = {cli_setting(&call->args, "timeout", interval ? interval : "60s"),
                                   NULL};
    const char *const *working = cli_settings(&call->args, "context");
    if (clouddns_context_configure(call->context, waiting, NULL) != CLOUDDNS_OK)
        return cli_usage_error(call->args.command, "--interval takes a duration, such as 60s");
    for (bool first = true; !cli_was_signalled(); first = false) {
        clouddns_context_set_timeout(call->context, 0);
        clouddns_context_configure(call->context, working, NULL);
        if (cycle(work, !first) == CLI_EXIT_USAGE && first)
            return CLI_EXIT_USAGE;
        log_and_forget_error(call, false);
        clouddns_context_configure(call->context, waiting, NULL);
        clouddns_status status =
            clouddns_source_wait_nodes(work->source, call->context, &call->error);
        if (status != CLOUDDNS_OK && status != CLOUDDNS_ERR_TIMEOUT && !cli_was_signalled())
            return CLI_EXIT_FAILED;
        log_and_forget_error(call, true);
    }
    return CLI_EXIT_OK;
}

static int run(cli *call)
{
    cli_args *args = &call->args;
    bool has_nodes =
        cli_value(args, "file") || cli_switch(args, "kubernetes") || *cli_settings(args, "cluster");
    bool watches = cli_switch(args, "watch");
    if (has_nodes == (cli_value(args, "instance") != NULL))
        return cli_usage_error(args->command, "give either Nodes (-f, --kubernetes) or --instance");
    if (watches && !has_nodes)
        return cli_usage_error(args->command, "--watch needs -f or --kubernetes");
    if (cli_switch(args, "check") && (watches || strcmp(args->verb, "plan") != 0))
        return cli_usage_error(args->command, "--check goes with a single plan");

    job work = {call};
    clouddns_status status = clouddns_groups_new(
        cli_value(args, "name"), cli_settings(args, "groups"), &work.groups, &call->error);
    if (status == CLOUDDNS_OK)
        status =
            clouddns_provider_open(cli_value(args, "provider"), NULL, &work.provider, &call->error);
    if (status == CLOUDDNS_OK && has_nodes)
        status = cli_open_source(call, &work.source);
    int exit_status = cli_exit_status(status);
    if (status == CLOUDDNS_OK)
        exit_status = watches ? watch(&work) : cycle(&work, false);
    clouddns_source_free(work.source);
    clouddns_provider_free(work.provider);
    clouddns_groups_free(work.groups);
    return exit_status;
}

static const cli_group group_flags = {
    "Groups", "groups",
    CLI_FLAGS(
        {"provider", "SPEC", NULL, "Where the groups are, as gce:project=P.", .required = true},
        {"name", "NAME", NULL, "The name of the group in each zone.", .required = true},
        {"named-port", "NAME:PORT", "named_port", "A port that each group must have.",
         .repeats = true},
        {"backend-service", "NAME", "backend_service",
         "Attach the groups to this service; REGION/NAME for a regional one.", .repeats = true},
        {"max-delete", "N|N%", "max_delete",
         "How many members may be removed at once. By default, removing more than 10 and more than "
         "30% is held back."},
        {"allow-mass-delete", NULL, "allow_mass_delete", "Remove any number of members."},
        {"subnet", "NAME", "subnet", "Leave out nodes that are labelled with another subnet."},
        {"check", NULL, NULL, "With plan, exit with 4 if anything would change."})};

static const cli_group node_flags = {
    "Nodes", NULL,
    CLI_FLAGS({"file", "FILE", NULL, "Nodes as kubectl prints them, or - for standard input.",
               .letter = 'f', .repeats = true},
              {"instance", "ZONE/NAME", NULL, "An instance, in place of Nodes.", .repeats = true},
              {"watch", NULL, NULL, "Keep running, and follow the Nodes."},
              {"interval", "DURATION", NULL,
               "With --watch, look at the groups at least this often; default 60s."})};

const cli_command cli_groups_command = {
    .name = "groups",
    .summary = "Keep an instance group in each zone of a cluster on Google Cloud",
    .usage = "plan|apply --provider gce:project=P --name NAME -f NODES|--kubernetes|--instance "
             "ZONE/NAME...",
    .examples =
        CLI_EXAMPLES({"See what the groups of a saved list of Nodes would be",
                      "groups plan --provider gce:project=p --name k8s-ig -f nodes.json"},
                     {"Sync a backend service with a cluster",
                      "groups apply --provider gce:project=p --name k8s-ig --kubernetes --watch "
                      "--named-port http:30080 --backend-service web"}),
    .groups = CLI_GROUPS(&group_flags, &node_flags, &cli_cluster_flags),
    .verbs = CLI_WORDS("plan", "apply"),
    .writes = true,
    .run = run,
};
