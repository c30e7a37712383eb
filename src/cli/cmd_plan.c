#include "commands.h"
#include "files.h"
#include "flags.h"

static int run(cli *call)
{
    const char *path = cli_value(&call->args, "save");
    if (cli_is(&call->args, "save", "-"))
        return cli_usage_error(call->args.command,
                               "--save needs a file, since the plan is printed");
    if (!cli_check_output_file(call, "save"))
        return CLI_EXIT_USAGE;
    clouddns_plan *plan;
    int exit_status = cli_sync_once(call, clouddns_sync_plan, &plan);
    if (plan && path && !cli_save_plan(call, plan, path))
        exit_status = CLI_EXIT_FAILED;
    if (exit_status == CLI_EXIT_OK && cli_switch(&call->args, "check") &&
        !clouddns_plan_is_empty(plan))
        exit_status = CLI_EXIT_DIFFERENT;
    clouddns_plan_free(plan);
    return exit_status;
}

static const cli_group flags = {
    "Plan", NULL,
    CLI_FLAGS({"check", NULL, NULL, "Exit with 4 if anything would change."},
              {"save", "PLAN", NULL, "Also write the plan to this file, for apply --plan."})};

const cli_command cli_plan_command = {
    .name = "plan",
    .summary = "Show what apply would change, and write nothing",
    .usage = "-f FILE... --provider SPEC --owner ID [--check] [--save PLAN]",
    .examples =
        CLI_EXAMPLES({"See what would change in a folder of zone files",
                      "plan -f endpoints.yaml --provider zonefile:dir=zones --owner me"},
                     {"Fail a CI job when Route 53 has drifted",
                      "plan -f endpoints.yaml --provider route53 --owner my-cluster --check"}),
    .groups = CLI_GROUPS(&flags, CLI_SYNC_GROUPS),
    .run = run,
};
