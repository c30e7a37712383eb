#include "commands.h"
#include "flags.h"

static int run(cli *call)
{
    if (!cli_can_save_undo(call))
        return CLI_EXIT_USAGE;
    const char *saved = cli_value(&call->args, "plan");
    if (saved)
        return cli_apply_saved_plan(call, saved);
    clouddns_plan *plan;
    int exit_status = cli_sync_once(call, clouddns_sync_apply, &plan);
    clouddns_plan_free(plan);
    return exit_status;
}

static const cli_group flags = {
    "Apply", "sync",
    CLI_FLAGS(
        {"wait", NULL, "wait", "Wait until the provider serves the changes everywhere."},
        {"plan", "PLAN", NULL,
         "Apply exactly what plan --save wrote, or nothing if its names have changed since."},
        {"save-undo", "PLAN", NULL, "Write a plan to this file that reverses what was applied."})};

const cli_command cli_apply_command = {
    .name = "apply",
    .summary = "Make the zones agree with the input",
    .usage = "-f FILE... --provider SPEC --owner ID [--wait] [--save-undo PLAN]\n--plan PLAN "
             "--provider SPEC [--wait]",
    .details = "Creates and changes what the input wants, and removes the owner's other records. "
               "Records that the owner does not own are never touched. The first Ctrl-C lets the "
               "write in flight finish; the second aborts it.",
    .examples = CLI_EXAMPLES(
        {"Publish what \"kubectl get service,ingress -A -o yaml\" prints",
         "apply -f - --provider route53 --owner my-cluster"},
        {"Apply a plan that was reviewed", "apply --plan plan.json --provider route53"},
        {"Take over records that were made by hand",
         "apply -f endpoints.yaml --provider zonefile:dir=zones --owner me --adopt unowned"}),
    .groups = CLI_GROUPS(&flags, CLI_SYNC_GROUPS),
    .writes = true,
    .run = run,
};
