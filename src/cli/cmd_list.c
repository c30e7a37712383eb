#include "commands.h"
#include "flags.h"

static int run(cli *call)
{
    clouddns_sync *sync;
    clouddns_endpoints *endpoints;
    char *text = NULL;
    clouddns_status status = cli_prepare_inspection(call, &sync, &endpoints);
    const char *owner = cli_value(&call->args, "owner");
    if (status == CLOUDDNS_OK)
        status = clouddns_sync_list_owners(sync, call->context, endpoints, owner, call->format,
                                           &text, &call->error);
    clouddns_endpoints_free(endpoints);
    clouddns_sync_free(sync);
    bool is_partial = text && status != CLOUDDNS_OK;
    cli_print_owned(text);
    return is_partial ? CLI_EXIT_PROBLEMS : cli_exit_status(status);
}

const cli_command cli_list_command = {
    .name = "list",
    .summary = "Show each owner with its records, holds and clusters",
    .usage = "--provider SPEC [--owner ID]\n--provider SPEC --owner ID (-f FILE... | --kubernetes)",
    .details = "With an input it also shows orphans: the owner's records that the input does not "
               "want, and that a sync keeps. Give it the same flags as apply. It writes nothing.",
    .examples = CLI_EXAMPLES(
        {"See who owns what in a zone", "list --provider route53 --zone example.com"},
        {"Find what upsert-only has left behind",
         "list --kubernetes --provider route53 --owner my-cluster --policy upsert-only"}),
    .groups = CLI_GROUPS(CLI_SYNC_GROUPS),
    .run = run,
};
