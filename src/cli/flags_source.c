#include "flags.h"

const cli_group cli_source_flags = {
    "Input", "source",
    CLI_FLAGS({"file", "FILE", NULL,
               "Endpoints or Kubernetes objects: a file, a folder, or - for standard input.",
               .letter = 'f', .repeats = true},
              {"fqdn-template", "TEMPLATE", "fqdn_template",
               "Names objects that have no name of their own, such as "
               "{{.Name}}.{{.Namespace}}.example.com."})};

clouddns_status cli_open_source(cli *call, clouddns_source **out)
{
    *out = NULL;
    const char *const *paths = cli_values(&call->args, "file");
    if (!*paths) {
        cli_usage_error(call->args.command, "-f FILE is missing");
        return CLOUDDNS_ERR_INVALID;
    }
    clouddns_status status =
        clouddns_source_new(cli_settings(&call->args, "source"), out, &call->error);
    for (; status == CLOUDDNS_OK && *paths; paths++)
        status = clouddns_source_add_path(*out, *paths, &call->error);
    if (status != CLOUDDNS_OK) {
        clouddns_source_free(*out);
        *out = NULL;
    }
    return status;
}

clouddns_status cli_read_endpoints(cli *call, clouddns_endpoints **out)
{
    *out = NULL;
    clouddns_source *source;
    clouddns_status status = cli_open_source(call, &source);
    if (status == CLOUDDNS_OK)
        status = clouddns_source_read(source, call->context, out, &call->error);
    clouddns_source_free(source);
    return status;
}
