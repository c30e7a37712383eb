#include <string.h>

#include "commands.h"
#include "flags.h"

static int run(cli *call)
{
    clouddns_sync *sync;
    clouddns_endpoints *endpoints;
    char *text = NULL;
    clouddns_status status = cli_prepare_inspection(call, &sync, &endpoints);
    if (status == CLOUDDNS_OK)
        status = clouddns_sync_explain(sync, call->context, endpoints, call->args.operand,
                                       call->format, &text, &call->error);
    clouddns_endpoints_free(endpoints);
    clouddns_sync_free(sync);
    cli_print_with_messages(text, text ? strstr(text, "\nProblems:\n") : NULL);
    return cli_exit_status(status);
}

const cli_command cli_explain_command = {
    .name = "explain",
    .summary = "Explain why a name has, or does not have, the desired records",
    .usage = "NAME --provider SPEC\nNAME -f FILE... --provider SPEC --owner ID",
    .details = "Shows who asks for the name, its zone, its owner, what is live, and what apply "
               "would do or what blocks it. Give it the same flags as apply. "
               "Without an input it shows only what is live, and whose it is. It writes nothing.",
    .examples = CLI_EXAMPLES(
        {"Find out why a record is not there",
         "explain www.example.com -f endpoints.yaml --provider route53 --owner my-cluster"}),
    .groups = CLI_GROUPS(CLI_SYNC_GROUPS),
    .operand = "NAME",
    .run = run,
};
