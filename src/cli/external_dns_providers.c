/* external-dns's flags for each provider that we have. */
#include <string.h>
#include <strings.h>

#include "external_dns.h"

/* Adds ",key=value" to a provider's spec, which is NULL after wrong usage. */
static const char *with_value(cli_translation *out, const char *spec, const char *key,
                              const char *flag, const char *value)
{
    if (!spec || !value)
        return spec;
    if (strchr(value, ',')) {
        cli_usage_error(out->args->command, "--%s cannot hold a comma", flag);
        return NULL;
    }
    return cli_format(out->args, "%s%c%s=%s", spec, strchr(spec, ':') ? ',' : ':', key, value);
}

static const char *with_flag(cli_translation *out, const char *spec, const char *key,
                             const char *flag)
{
    for (const char *const *value = cli_take_values(out, flag); *value; value++)
        spec = with_value(out, spec, key, flag, *value);
    return spec;
}

static bool add_provider(cli_translation *out, const char *spec)
{
    if (spec)
        cli_add_flag(out, "provider", spec);
    return spec != NULL;
}

static bool add_zone_type(cli_translation *out, const char *flag)
{
    const char *type = cli_take_value(out, flag);
    if (type && strcmp(type, "public") != 0 && strcmp(type, "private") != 0) {
        cli_usage_error(out->args->command, "--%s takes public or private, not \"%s\"", flag, type);
        return false;
    }
    cli_forward_flag(out, flag, "zone-type");
    return true;
}

static bool add_aws(cli_translation *out)
{
    const char *spec = with_flag(out, "route53", "role_arn", "aws-assume-role");
    if (cli_take_value(out, "aws-assume-role"))
        spec = with_flag(out, spec, "external_id", "aws-assume-role-external-id");
    const char *const *profiles = cli_take_values(out, "aws-profile");
    for (size_t i = 0; i == 0 || (profiles[0] && profiles[i]); i++)
        if (!add_provider(out, with_value(out, spec, "profile", "aws-profile", profiles[i])))
            return false;
    /* KEY= matches any value there. */
    for (const char *const *tag = cli_take_values(out, "aws-zone-tags"); *tag; tag++) {
        int length = (int)strcspn(*tag, "=");
        bool has_value = (*tag)[length] && (*tag)[length + 1];
        cli_add_flag(out, "zone-tag",
                     has_value ? *tag : cli_format(out->args, "%.*s", length, *tag));
    }
    cli_forward_flag(out, "zone-id-filter", "zone");
    if (!cli_take_switch(out, "aws-zone-match-parent"))
        cli_add_flag(out, "domains-select-zones", NULL);
    return add_zone_type(out, "aws-zone-type");
}

static bool add_google(cli_translation *out)
{
    cli_forward_flag(out, "zone-id-filter", "zone");
    cli_add_flag(out, "domains-select-zones", NULL);
    cli_add_flag(out, "ignore-routing-annotations", NULL);
    return add_provider(out, with_flag(out, "google", "project", "google-project")) &&
           add_zone_type(out, "google-zone-visibility");
}

static bool missing(const cli_translation *out, const char *flag)
{
    cli_usage_error(out->args->command, "--provider=%s needs --%s",
                    cli_value(out->args, "provider"), flag);
    return false;
}

static bool take_tsig_key(cli_translation *out)
{
    static const char *const flags[] = {"rfc2136-tsig-secret-alg", "rfc2136-tsig-keyname",
                                        "rfc2136-tsig-secret"};
    const char *parts[3];
    for (size_t i = 0; i < 3; i++) {
        parts[i] = cli_take_value(out, flags[i]);
        if (!parts[i])
            return missing(out, flags[i]);
    }
    out->tsig_key = cli_format(out->args, "%s:%s:%s", parts[0], parts[1], parts[2]);
    return true;
}

/* The registry noop needs named zones, and these providers have no --zone-id-filter. */
static void name_zone_for_noop(cli_translation *out, const char *zone)
{
    if (cli_is(out->args, "registry", "noop") && cli_take_value(out, "domain-filter"))
        cli_add_flag(out, "zone", zone);
}

/* Without transfers, external-dns adds records blindly. We never write what we have not read. */
static bool add_rfc2136(cli_translation *out)
{
    bool transfers = cli_take_switch(out, "rfc2136-axfr");
    if (!cli_take_switch(out, "rfc2136-tsig-axfr") && !transfers)
        return missing(out, "rfc2136-axfr");
    const char *const *hosts = cli_take_values(out, "rfc2136-host");
    if (!*hosts || !cli_take_value(out, "rfc2136-zone"))
        return missing(out, *hosts ? "rfc2136-zone" : "rfc2136-host");
    const char *port = cli_take_value(out, "rfc2136-port");
    const char *spec = "rfc2136";
    for (; *hosts; hosts++)
        spec = with_value(out, spec, "server", "rfc2136-host",
                          cli_format(out->args, strchr(*hosts, ':') ? "[%s]:%s" : "%s:%s", *hosts,
                                     port ? port : "53"));
    if (cli_take_switch(out, "rfc2136-insecure"))
        spec = with_value(out, spec, "unsigned", "rfc2136-insecure", "true");
    else if (!take_tsig_key(out))
        return false;
    cli_add_flag(out, "ignore-routing-annotations", NULL);
    for (const char *const *zone = cli_take_values(out, "rfc2136-zone"); *zone; zone++)
        name_zone_for_noop(out, *zone);
    cli_forward_flag(out, "rfc2136-min-ttl", "lowest-ttl");
    return add_provider(out, with_flag(out, spec, "zone", "rfc2136-zone"));
}

/* external-dns allows a request the sum of its two timeouts. */
static const char *with_webhook_timeout(cli_translation *out, const char *spec)
{
    const char *read = cli_take_value(out, "webhook-provider-read-timeout");
    const char *write = cli_take_value(out, "webhook-provider-write-timeout");
    if (!read && !write)
        return spec;
    return with_value(out, spec, "timeout", "webhook-provider-read-timeout",
                      cli_format(out->args, "%s%s", read ? read : "5s", write ? write : "10s"));
}

/* A domain filter without its leading and final dots. */
static const char *zone_of_filter(cli_translation *out, const char *domain)
{
    domain += *domain == '.';
    int length = (int)strlen(domain);
    return cli_format(out->args, "%.*s", length - (length && domain[length - 1] == '.'), domain);
}

static bool is_below_any(cli_translation *out, const char *zone, const char *const *domains)
{
    for (; *domains; domains++) {
        const char *parent = zone_of_filter(out, *domains);
        for (const char *dot = strchr(zone, '.'); dot; dot = strchr(dot + 1, '.'))
            if (strcasecmp(dot + 1, parent) == 0)
                return true;
    }
    return false;
}

/* external-dns needs no zones for a webhook. A filter below another one is not made a zone, because
 * external-dns's marker for that name would then be outside of it. */
static bool add_webhook(cli_translation *out)
{
    const char *spec =
        with_webhook_timeout(out, with_flag(out, "webhook", "url", "webhook-provider-url"));
    const char *const *domains = cli_take_values(out, "domain-filter");
    if (!*domains)
        spec = with_value(out, spec, "zones_from_filter", "domain-filter", "true");
    for (const char *const *domain = domains; *domain; domain++) {
        const char *zone = zone_of_filter(out, *domain);
        if (is_below_any(out, zone, domains))
            continue;
        spec = with_value(out, spec, "zone", "domain-filter", zone);
        name_zone_for_noop(out, zone);
    }
    cli_add_flag(out, "ignore-routing-annotations", NULL);
    return add_provider(out, with_flag(out, spec, "type", "managed-record-types"));
}

static bool add_memory(cli_translation *out)
{
    return add_provider(out, with_flag(out, "memory", "zone", "inmemory-zone"));
}

bool cli_translate_provider(cli_translation *out)
{
    static const struct {
        const char *name;
        bool (*add)(cli_translation *out);
    } providers[] = {{"aws", add_aws},
                     {"google", add_google},
                     {"rfc2136", add_rfc2136},
                     {"webhook", add_webhook},
                     {"inmemory", add_memory}};
    const char *name = cli_take_value(out, "provider");
    for (size_t i = 0; name && i < sizeof providers / sizeof *providers; i++)
        if (strcmp(name, providers[i].name) == 0)
            return providers[i].add(out);
    cli_usage_error(out->args->command,
                    "--provider=%s is not supported; use aws, google, rfc2136, webhook or inmemory",
                    name ? name : "");
    return false;
}
