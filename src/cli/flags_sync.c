#include <stdlib.h>

#include "flags.h"

const cli_group cli_provider_flags = {
    "Providers", NULL,
    CLI_FLAGS({"provider", "SPEC", NULL,
               "Where the zones are, as NAME[:key=value,...]: route53, google:project=P, "
               "zonefile:dir=FOLDER, rfc2136:server=HOST,zone=NAME,key_file=FILE or "
               "webhook:url=URL,zone=NAME.",
               .repeats = true, .required = true},
              {"lookup", "SPEC", NULL,
               "Separate settings for elb:// or gce-*:// targets, such as elb:role_arn=ARN.",
               .repeats = true})};

const cli_group cli_zone_flags = {
    "Scope", "sync",
    CLI_FLAGS(
        {"zone", "ZONE", "zone", "Use only the zone with this name or id.", .repeats = true},
        {"zone-type", "TYPE", "zone_type", "Use only zones of this kind.",
         .choices = CLI_WORDS("public", "private")},
        {"zone-tag", "KEY[=VALUE]", "zone_tag", "Use only zones with this tag.", .repeats = true},
        {"no-auto-lookup", NULL, "no_auto_lookup",
         "Look targets such as elb:// up only with a --lookup."},
        {"domain", "NAME", "domain", "Touch only names at or below this one.", .repeats = true},
        {"exclude-domain", "NAME", "exclude_domain", "Touch no name at or below this one.",
         .repeats = true},
        {"regex-domain-filter", "REGEX", "regex_domain_filter", "Touch only names that match."},
        {"regex-domain-exclusion", "REGEX", "regex_domain_exclusion",
         "Touch no name that matches."},
        {"domains-select-zones", NULL, "domains_select_zones",
         "Use only zones whose own names pass the four flags above."})};

const cli_group cli_ownership_flags = {
    "Ownership", "sync",
    CLI_FLAGS(
        {"owner", "ID", NULL,
         "Who owns the records. One id stands for one complete input: what it owns and the input "
         "lacks is removed."},
        {"registry", "NAME", "registry", "Whose ownership markers to use; default clouddns.",
         .choices = CLI_WORDS("clouddns", "external-dns", "mate", "none")},
        {"adopt", "FROM", "adopt",
         "Take wanted names over from external-dns:ID, mate:GROUP, owner:ID or unowned.",
         .repeats = true},
        {"join", "TYPE", "join",
         "Let shared endpoints add values to sets of this type that nobody owns.", .repeats = true},
        {"types", "TYPE", "types",
         "One more record type that --registry none or external-dns owns.", .repeats = true},
        {"own-geoproximity", NULL, "own_geoproximity",
         "Let a registry other than clouddns own geoproximity sets."},
        {"txt-prefix", "TEXT", "txt_prefix", "external-dns's prefix of marker names."},
        {"txt-suffix", "TEXT", "txt_suffix", "external-dns's suffix of marker names."},
        {"txt-wildcard-replacement", "TEXT", "txt_wildcard_replacement",
         "What external-dns puts for * in marker names."},
        {"txt-aes-key", "KEY", "txt_aes_key",
         "The key of external-dns's encrypted markers, to adopt from them. "
         "$CLOUDDNS_TXT_AES_KEY keeps it out of the process list."})};

const cli_group cli_guard_flags = {
    "Changes", "sync",
    CLI_FLAGS({"policy", "POLICY", "policy",
               "sync, the default, also removes names; create-only changes none that exist.",
               .choices = CLI_WORDS("sync", "upsert-only", "create-only")},
              {"max-delete", "N|N%", "max_delete",
               "How many names may be removed at once. By default, removing more than 10 and "
               "more than 30% of those owned is held back."},
              {"allow-mass-delete", NULL, "allow_mass_delete", "Allow any number of removals."},
              {"alias-ipv6", "WHEN", "alias_ipv6",
               "Whether an alias also gets an AAAA record; default auto.",
               .choices = CLI_WORDS("auto", "always", "never")})};

const cli_group cli_cycle_flags = {
    "Cycles", "sync",
    CLI_FLAGS(
        {"interval", "DURATION", "interval", "The time between cycles; default 60s."},
        {"audit", "DURATION", "audit", "The time in which all records are read again; default 1h."},
        {"workers", "N", "workers", "How many zones are read or written at once; default 8."},
        {"delete-window", "DURATION", "delete_window",
         "How long a removal counts toward --max-delete; default 10m."})};

static clouddns_status fetch_tsig_key(void *self, clouddns_context *context,
                                      clouddns_credentials *into, clouddns_error **err)
{
    (void)context;
    return clouddns_credentials_set(into, CLI_WORDS(self), err);
}

static clouddns_status open_provider(cli *call, const char *spec, clouddns_provider **out)
{
    static const clouddns_credentials_ops ops = {.size = sizeof ops, .fetch = fetch_tsig_key};
    if (!call->tsig_key)
        return clouddns_provider_open(spec, NULL, out, &call->error);
    char *setting = cli_format(&call->args, "tsig_key=%s", call->tsig_key);
    return clouddns_provider_open_with_credentials(spec, &ops, setting, NULL, out, &call->error);
}

static clouddns_status new_sync(cli *call, clouddns_provider *provider, const char *owner,
                                clouddns_sync **sync)
{
    const char *const *given =
        call->sync_settings ? call->sync_settings : cli_settings(&call->args, "sync");
    size_t count = 0;
    while (given && given[count])
        count++;
    const char **settings = calloc(count + 2, sizeof *settings);
    if (!settings)
        return clouddns_error_set(&call->error, CLOUDDNS_ERR_NO_MEMORY, "out of memory");
    /* A later setting wins, so --workers replaces this one. */
    settings[0] = "workers=8";
    for (size_t i = 0; i < count; i++)
        settings[i + 1] = given[i];
    clouddns_status status = clouddns_sync_new(provider, owner, settings, sync, &call->error);
    free(settings);
    return status;
}

/* The first provider makes the sync object, and the others join it. */
static clouddns_status add_providers(cli *call, const char *flag, const char *owner,
                                     clouddns_provider **kept, clouddns_sync **sync)
{
    clouddns_status status = CLOUDDNS_OK;
    const char *const *spec = cli_values(&call->args, flag);
    for (; status == CLOUDDNS_OK && *spec; spec++) {
        clouddns_provider *provider;
        status = open_provider(call, *spec, &provider);
        if (status == CLOUDDNS_OK && *sync)
            status = clouddns_sync_add_provider(*sync, call->context, provider, &call->error);
        else if (status == CLOUDDNS_OK)
            status = new_sync(call, provider, owner, sync);
        while (kept && *kept)
            kept++;
        if (kept)
            *kept = provider;
        else
            clouddns_provider_free(provider);
    }
    return status;
}

clouddns_status cli_open_sync(cli *call, const char *owner, clouddns_sync **out)
{
    return cli_open_sync_keeping(call, owner, NULL, out);
}

clouddns_status cli_open_sync_keeping(cli *call, const char *owner, clouddns_provider **kept,
                                      clouddns_sync **out)
{
    *out = NULL;
    const char *given = cli_value(&call->args, "owner");
    owner = given && (*given || !owner) ? given : owner;
    if (!owner) {
        cli_usage_error(call->args.command, "--owner ID is missing");
        return CLOUDDNS_ERR_INVALID;
    }
    clouddns_status status = add_providers(call, "provider", owner, kept, out);
    if (status == CLOUDDNS_OK)
        status = add_providers(call, "lookup", owner, kept, out);
    if (status != CLOUDDNS_OK) {
        clouddns_sync_free(*out);
        *out = NULL;
    }
    return status;
}

clouddns_status cli_prepare_sync(cli *call, clouddns_sync **sync, clouddns_endpoints **endpoints)
{
    *endpoints = NULL;
    clouddns_status status = cli_open_sync(call, NULL, sync);
    return status == CLOUDDNS_OK ? cli_read_endpoints(call, endpoints) : status;
}

clouddns_status cli_prepare_inspection(cli *call, clouddns_sync **sync,
                                       clouddns_endpoints **endpoints)
{
    *endpoints = NULL;
    /* Without an input nothing counts as ours, so any id will do. */
    return cli_has_input(call) ? cli_prepare_sync(call, sync, endpoints)
                               : cli_open_sync(call, "nobody", sync);
}

int cli_sync_once(cli *call, cli_sync_step *step, clouddns_plan **plan)
{
    *plan = NULL;
    clouddns_sync *sync;
    clouddns_endpoints *endpoints;
    clouddns_status status = cli_prepare_sync(call, &sync, &endpoints);
    if (status == CLOUDDNS_OK)
        status = step(sync, call->context, endpoints, plan, &call->error);
    clouddns_endpoints_free(endpoints);
    if (!cli_save_undo(call, sync, *plan))
        status = CLOUDDNS_ERR_IO;
    clouddns_sync_free(sync);
    return cli_report_plan(call, status, *plan);
}
