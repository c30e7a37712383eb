#include <stdlib.h>

#include "commands.h"
#include "files.h"
#include "flags.h"

static int report(cli *call, const clouddns_terraform *terraform)
{
    const char *path = cli_value(&call->args, "save");
    bool written = !path || cli_write_file(call, path, clouddns_terraform_hcl(terraform));
    if (!path || call->format == CLOUDDNS_FORMAT_JSON) {
        char *text;
        written &=
            clouddns_terraform_render(terraform, call->format, &text, &call->error) == CLOUDDNS_OK;
        cli_print_owned(text);
    }
    for (size_t i = 0; i < clouddns_terraform_problem_count(terraform); i++)
        cli_log_problem(clouddns_terraform_problem(terraform, i));
    if (!written)
        return CLI_EXIT_FAILED;
    return clouddns_terraform_has_errors(terraform) ? CLI_EXIT_PROBLEMS : CLI_EXIT_OK;
}

static int run(cli *call)
{
    if (cli_is(&call->args, "save", "-"))
        return cli_usage_error(call->args.command, "--save needs a file; leave it out to print");
    if (!cli_check_output_file(call, "save"))
        return CLI_EXIT_USAGE;
    const char *settings[2] = {NULL};
    const char *state_path = cli_value(&call->args, "state");
    if (state_path) {
        char *state = cli_read_file(state_path);
        if (!state)
            return CLI_EXIT_USAGE;
        settings[0] = cli_setting(&call->args, "state", state);
        free(state);
    }
    clouddns_sync *sync;
    clouddns_endpoints *endpoints;
    clouddns_terraform *terraform = NULL;
    call->source_setting = "terraform=true";
    clouddns_status status = cli_prepare_sync(call, &sync, &endpoints);
    if (status == CLOUDDNS_OK)
        status = clouddns_sync_terraform(sync, call->context, endpoints, settings, &terraform,
                                         &call->error);
    clouddns_endpoints_free(endpoints);
    clouddns_sync_free(sync);
    int exit_status = terraform ? report(call, terraform) : cli_exit_status(status);
    clouddns_terraform_free(terraform);
    return exit_status;
}

static const cli_group flags = {
    "Terraform", "sync",
    CLI_FLAGS(
        {"owner", "ID", NULL,
         "Names this output. Keep it: the names of the resources are made from it.",
         .required = true},
        {"save", "FILE", NULL, "Write the HCL to this file, which a failure leaves as it is."},
        {"state", "FILE", NULL,
         "What \"tofu state list\" prints, to tell Terraform's records from other ones.",
         .key_in_messages = "state"},
        {"adopt", "FROM", "adopt", "Let Terraform overwrite records that no marker claims.",
         .choices = CLI_WORDS("unowned")},
        {"alias-ipv6", "WHEN", "alias_ipv6",
         "Whether an alias also gets an AAAA record; default auto.",
         .choices = CLI_WORDS("auto", "always", "never")})};

const cli_command cli_terraform_command = {
    .name = "terraform",
    .summary = "Write the input as Terraform configuration, and change nothing",
    .usage = "-f FILE... --provider SPEC --owner ID [--save FILE] [--state FILE]",
    .details =
        "Writes HCL for Terraform's AWS or Google provider. A zone that is missing becomes a "
        "resource, and one that someone else made a data source. A target or a network may "
        "be {terraform: aws_vpc.main.id}.",
    .examples = CLI_EXAMPLES(
        {"Add a cluster's zone and records to its Terraform folder",
         "terraform -f endpoints.yaml --provider route53 --owner my-cluster --save dns.tf"},
        {"Change records that Terraform has made, with \"tofu state list\" piped in",
         "terraform -f endpoints.yaml --provider route53 --owner me --save dns.tf --state -"}),
    .groups =
        CLI_GROUPS(&flags, &cli_source_flags, &cli_cluster_flags, &cli_filter_flags,
                   &cli_object_flags, &cli_record_flags, &cli_provider_flags, &cli_zone_flags),
    .run = run,
};
