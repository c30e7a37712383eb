#include "commands.h"
#include "flags.h"

static int run(cli *call)
{
    clouddns_plan *plan;
    int exit_status = cli_sync_once(call, clouddns_sync_plan, &plan);
    if (exit_status == CLI_EXIT_OK && cli_switch(&call->args, "check") &&
        !clouddns_plan_is_empty(plan))
        exit_status = CLI_EXIT_DIFFERENT;
    clouddns_plan_free(plan);
    return exit_status;
}

static const cli_group flags = {
    "Plan", NULL, CLI_FLAGS({"check", NULL, NULL, "Exit with 4 if anything would change."})};

const cli_command cli_plan_command = {
    .name = "plan",
    .summary = "Show what apply would change, and write nothing",
    .usage = "-f FILE... --provider SPEC --owner ID [--check]",
    .examples =
        CLI_EXAMPLES({"See what would change in a folder of zone files",
                      "plan -f endpoints.yaml --provider zonefile:dir=zones --owner me"},
                     {"Fail a CI job when Route 53 has drifted",
                      "plan -f endpoints.yaml --provider route53 --owner my-cluster --check"}),
    .groups = CLI_GROUPS(&flags, CLI_SYNC_GROUPS),
    .run = run,
};
