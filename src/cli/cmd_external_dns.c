/* external-dns's command line, translated to that of `run`. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "external_dns.h"
#include "flags.h"

static const char *const same_names[] = {"policy",
                                         "txt-prefix",
                                         "txt-suffix",
                                         "txt-wildcard-replacement",
                                         "regex-domain-filter",
                                         "regex-domain-exclusion",
                                         "managed-record-types",
                                         "exclude-record-types",
                                         "fqdn-template",
                                         "annotation-prefix",
                                         "publish-internal-services",
                                         "kubeconfig",
                                         "interval",
                                         "once",
                                         "dry-run",
                                         NULL};

static bool check_usage(cli_translation *out)
{
    const cli_command *command = out->args->command;
    for (const cli_flag *flag = cli_external_dns_refused_flags.flags; flag->name; flag++) {
        if (cli_take_switch(out, flag->name)) {
            cli_usage_error(command, "--%s is not supported. %s", flag->name, flag->help);
            return false;
        }
    }
    const char *error = NULL;
    if (!cli_take_value(out, "source"))
        error = "--source KIND is missing";
    else if (cli_is(out->args, "annotation-prefix", "") || cli_is(out->args, "txt-owner-id", ""))
        error = "--annotation-prefix and --txt-owner-id cannot be empty";
    else if (cli_switch(out->args, "ignore-hostname-annotation") &&
             !cli_take_value(out, "fqdn-template"))
        error = "--ignore-hostname-annotation needs --fqdn-template";
    if (error)
        cli_usage_error(command, "%s", error);
    return !error;
}

static bool add_registry(cli_translation *out)
{
    const char *registry = cli_take_value(out, "registry");
    bool is_txt = !registry || strcmp(registry, "txt") == 0;
    if (!is_txt && strcmp(registry, "noop") != 0) {
        cli_usage_error(out->args->command, "--registry=%s is not supported; use txt or noop",
                        registry);
        return false;
    }
    const char *owner = is_txt ? cli_take_value(out, "txt-owner-id") : NULL;
    const char *old_owner = is_txt ? cli_take_value(out, "migrate-from-txt-owner") : NULL;
    cli_add_flag(out, "registry", is_txt ? "external-dns" : "none");
    cli_add_flag(out, "owner", owner ? owner : "default");
    if (old_owner)
        cli_add_flag(out, "adopt", cli_format(out->args, "external-dns:%s", old_owner));
    cli_forward_flag(out, "txt-encrypt-aes-key", "txt-aes-key");
    return true;
}

static void add_domains(cli_translation *out)
{
    if (cli_take_value(out, "regex-domain-filter") || cli_take_value(out, "regex-domain-exclusion"))
        return;
    cli_forward_flag(out, "domain-filter", "domain");
    cli_forward_flag(out, "exclude-domains", "exclude-domain");
}

static void add_cluster_and_loop(cli_translation *out)
{
    const char *timeout = cli_take_value(out, "kube-api-request-timeout");
    timeout = timeout ? timeout : cli_take_value(out, "request-timeout");
    if (timeout)
        cli_add_flag(out, "kubernetes-timeout", timeout);
    cli_forward_flag(out, "server", "kubernetes-server");
    if (!cli_take_switch(out, "events"))
        cli_add_flag(out, "timed-only", NULL);
    if (cli_take_value(out, "events-emit"))
        cli_add_flag(out, "emit-events", NULL);
    for (const char *const *source = cli_take_values(out, "source"); *source; source++)
        if (strcmp(*source, "crd") == 0)
            cli_add_flag(out, "write-status", NULL);
    const char *address = cli_take_value(out, "metrics-address");
    if (address || !cli_switch(out->args, "once"))
        cli_add_flag(out, "listen", address ? address : ":7979");
}

static void forward_group(cli_translation *out, const cli_group *group)
{
    for (const cli_flag *flag = group->flags; flag->name; flag++)
        cli_forward_flag(out, flag->name, flag->name);
}

static bool translate(cli_translation *out)
{
    cli_add_flag(out, "kubernetes", NULL);
    cli_add_flag(out, "as-external-dns", NULL);
    if (!check_usage(out) || !cli_translate_provider(out) || !add_registry(out))
        return false;
    forward_group(out, &cli_filter_flags);
    add_domains(out);
    for (const char *const *name = same_names; *name; name++)
        cli_forward_flag(out, *name, *name);
    forward_group(out, &cli_object_flags);
    add_cluster_and_loop(out);
    forward_group(out, &cli_external_dns_extra_flags);
    return true;
}

static void set_log_level(cli_translation *out)
{
    const char *level = cli_take_value(out, "log-level");
    if (!level || strcmp(level, "info") == 0)
        return;
    if (strcmp(level, "debug") == 0 || strcmp(level, "trace") == 0)
        cli_log_set_level(CLOUDDNS_LEVEL_DEBUG);
    else
        cli_log_set_level(strcmp(level, "warning") == 0 ? CLOUDDNS_LEVEL_WARNING
                                                        : CLOUDDNS_LEVEL_ERROR);
}

/* Values of unused flags stay out of the log, because they may be secrets. */
static void log_translation(cli_translation *out)
{
    cli_args *args = out->args;
    const char *line = "clouddns run";
    for (char **word = out->words; *word; word++) {
        bool is_secret = strncmp(*word, "--txt-aes-key=", strlen("--txt-aes-key=")) == 0;
        bool needs_quotes = strpbrk(*word, " {}()|&;<>*?$!\\\"");
        line = cli_format(args, needs_quotes && !is_secret ? "%s '%s'" : "%s %s", line,
                          is_secret ? "--txt-aes-key=KEY" : *word);
    }
    cli_log(CLOUDDNS_LEVEL_INFO, "clouddns %s runs in place of external-dns, as: %s",
            clouddns_version(), line);
    for (size_t i = 0; i < args->count; i++) {
        const cli_given *given = &args->given[i];
        if (out->used[i] || given->group == &cli_general_flags ||
            !cli_take_value(out, given->flag->name))
            continue;
        bool is_ignored = given->group == &cli_external_dns_ignored_flags;
        cli_log(CLOUDDNS_LEVEL_INFO, "--%s has no effect. %s", given->flag->name,
                is_ignored ? given->flag->help
                           : "With these other flags, external-dns ignores it too.");
    }
}

static int run(cli *call)
{
    cli_translation out;
    cli_translation_start(&out, &call->args);
    set_log_level(&out);
    (void)cli_take_value(&out, "skipper-routegroup-groupversion"); /* it can only be the default */
    if (!translate(&out))
        return CLI_EXIT_USAGE;
    log_translation(&out);
    cli inner = {.context = call->context, .format = call->format, .tsig_key = out.tsig_key};
    int exit_status = cli_args_parse(&inner.args, &cli_run_command, out.words)
                          ? cli_run_command.run(&inner)
                          : CLI_EXIT_USAGE;
    call->error = inner.error;
    cli_args_free(&inner.args);
    return exit_status;
}

bool cli_is_external_dns(const char *program, char *const *words)
{
    const char *slash = strrchr(program, '/');
    if (strcmp(slash ? slash + 1 : program, cli_external_dns_command.name) == 0)
        return true;
    bool has_source = getenv("EXTERNAL_DNS_SOURCE");
    for (char *const *word = words; *word; word++)
        has_source |=
            strcmp(*word, "--source") == 0 || strncmp(*word, "--source=", strlen("--source=")) == 0;
    return has_source && (!words[0] || words[0][0] == '-');
}

const cli_command cli_external_dns_command = {
    .name = "external-dns",
    .summary = "Run in external-dns's place, with its flags and its markers",
    .usage = "--source=KIND... --provider=NAME --policy=POLICY [FLAG...]",
    .details =
        "A Deployment of external-dns changes only its image. This command also starts under the "
        "program name external-dns, and when --source is given with no command. Each flag has a "
        "variable, such as EXTERNAL_DNS_TXT_OWNER_ID, and each switch has a --no- form. The first "
        "line of the log shows the same flags for \"clouddns run\".",
    .examples = CLI_EXAMPLES(
        {"See what it would change, before you swap the image",
         "external-dns --source=service --source=ingress --provider=aws --policy=upsert-only "
         "--txt-owner-id=my-cluster --dry-run --once"}),
    .groups = CLI_GROUPS(&cli_external_dns_flags, &cli_external_dns_provider_flags,
                         &cli_filter_flags, &cli_object_flags, &cli_external_dns_extra_flags,
                         &cli_external_dns_refused_flags, &cli_external_dns_ignored_flags),
    .is_service = true,
    .foreign_prefix = "EXTERNAL_DNS_",
    .run = run,
};
