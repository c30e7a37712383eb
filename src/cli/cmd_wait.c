#include "cli.h"
#include "commands.h"

enum {
    DEFAULT_TIMEOUT_MS = 10 * 60 * 1000
};

static const cli_group flags = {
    "Waiting", "waiter",
    CLI_FLAGS(
        {"target", "TARGET", NULL, "A host name, an address or a reference; with --type, a value.",
         .repeats = true, .required = true},
        {"type", "TYPE", "type", "Wait until the set of this type, such as TXT, has the values."},
        {"resolver", "ADDRESS[:PORT]", "resolver",
         "Ask this server, not the zone's authoritative ones."},
        {"bootstrap", "ADDRESS[:PORT]", "bootstrap",
         "Find servers and targets with this resolver, not the system's.", .repeats = true},
        {"server-port", "PORT", "server_port",
         "The port of the authoritative servers; default 53."},
        {"interval", "DURATION", "interval", "The pause between rounds; default 2s."},
        {"lookup", "SPEC", NULL, "Look references up with this, such as elb:profile=prod.",
         .repeats = true})};

static int run(cli *call)
{
    cli_args *args = &call->args;
    clouddns_waiter *waiter;
    clouddns_status status =
        clouddns_waiter_new(args->operand, cli_values(args, "target"), cli_settings(args, "waiter"),
                            &waiter, &call->error);
    for (const char *const *spec = cli_values(args, "lookup"); !status && *spec; spec++) {
        clouddns_provider *provider;
        status = clouddns_provider_open(*spec, NULL, &provider, &call->error);
        if (!status)
            status = clouddns_waiter_add_provider(waiter, provider, &call->error);
        clouddns_provider_free(provider);
    }
    if (!cli_value(args, "timeout"))
        clouddns_context_set_timeout(call->context, DEFAULT_TIMEOUT_MS);
    if (!status)
        status = clouddns_waiter_run(waiter, call->context, &call->error);
    if (!status || (status == CLOUDDNS_ERR_TIMEOUT && call->format == CLOUDDNS_FORMAT_JSON)) {
        char *text;
        clouddns_status rendered =
            clouddns_waiter_render(waiter, call->format, &text, &call->error);
        cli_print_owned(text);
        status = status ? status : rendered;
    }
    clouddns_waiter_free(waiter);
    return cli_exit_status(status);
}

const cli_command cli_wait_command = {
    .name = "wait",
    .summary = "Wait until a name resolves to its target",
    .usage = "NAME --target HOST|ADDRESS|REFERENCE|VALUE [--type TYPE] [--resolver ADDRESS:PORT]",
    .details = "It asks the zone's authoritative servers, so no cached \"no such name\" delays it, "
               "and writes nothing. After the timeout (default 10m) it exits 1, and says what it "
               "last saw.",
    .examples = CLI_EXAMPLES({"Wait for a cluster's API server to have its name",
                              "wait api.example.com --target elb://us-east-1/apiserver"},
                             {"Wait for a name in a private zone",
                              "wait db.corp.example --target 10.0.3.7 --resolver 10.0.0.2"},
                             {"Wait for an ACME challenge",
                              "wait _acme-challenge.example.com --type TXT --target TOKEN"}),
    .groups = CLI_GROUPS(&flags),
    .operand = "NAME",
    .run = run,
};
