#include "commands.h"
#include "flags.h"

static int run(cli *call)
{
    clouddns_sync *sync;
    char *text = NULL;
    /* An export holds every owner's records, so any id will do. */
    clouddns_status status = cli_open_sync(call, "export", &sync);
    clouddns_format format =
        call->format == CLOUDDNS_FORMAT_JSON ? CLOUDDNS_FORMAT_JSON : CLOUDDNS_FORMAT_TEXT;
    if (status == CLOUDDNS_OK)
        status = clouddns_sync_export(sync, call->context, format, &text, &call->error);
    clouddns_sync_free(sync);
    cli_print_owned(text);
    return cli_exit_status(status);
}

const cli_command cli_export_command = {
    .name = "export",
    .summary = "Print the zones' records as an endpoint file",
    .usage = "--provider SPEC [--zone ZONE]...",
    .details = "Ownership markers and the SOA and NS of each apex are left out.",
    .examples = CLI_EXAMPLES({"Start an endpoint file from a live zone",
                              "export --provider route53 --zone example.com > endpoints.yaml"}),
    .groups = CLI_GROUPS(&cli_provider_flags, &cli_zone_flags),
    .run = run,
};
