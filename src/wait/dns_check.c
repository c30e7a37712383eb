#include "wait/dns_check.h"

#include "base/file.h"
#include "base/settings.h"
#include "base/text.h"

enum {
    DNS_PORT = 53,
    MAX_CNAME_CHAIN = 16,
    RESOLV_CONF_LIMIT = 1 << 20,
};

static clouddns_status add_servers(clouddns_waiter *waiter, const char *const *settings,
                                   const char *key, cdns_list *into, clouddns_error **err)
{
    const char *text;
    for (size_t i = 0; (text = cdns_settings_nth(settings, key, i)); i++) {
        cdns_dns_server server;
        if (!cdns_dns_server_parse(text, DNS_PORT, &server))
            return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                             "%s must be an address with an optional port, not \"%s\"", key, text);
        CDNS_TRY(cdns_list_add(into, cdns_arena_copy(&waiter->arena, &server, sizeof server), err));
    }
    return CLOUDDNS_OK;
}

clouddns_status cdns_waiter_configure(clouddns_waiter *waiter, const char *const *settings,
                                      clouddns_error **err)
{
    static const char *const keys[] = {"bootstrap", "interval",       "resolver", "server_port",
                                       "type",      "no_auto_lookup", NULL};
    waiter->server_port = DNS_PORT;
    waiter->interval_ms = 2000;
    CDNS_TRY(cdns_settings_check(settings, keys, "wait", err));
    CDNS_TRY(cdns_settings_uint(settings, "server_port", UINT16_MAX, &waiter->server_port, err));
    CDNS_TRY(cdns_settings_duration(settings, "interval", &waiter->interval_ms, err));
    if (!waiter->server_port || !waiter->interval_ms)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "server_port and interval must be above 0");
    CDNS_TRY(add_servers(waiter, settings, "resolver", &waiter->resolver, err));
    CDNS_TRY(add_servers(waiter, settings,
                         cdns_settings_get(settings, "bootstrap") ? "bootstrap" : "resolver",
                         &waiter->bootstrap, err));
    if (waiter->bootstrap.count)
        return CLOUDDNS_OK;
    cdns_buf text = {0};
    clouddns_status status = cdns_file_read("/etc/resolv.conf", RESOLV_CONF_LIMIT, &text, NULL);
    cdns_dns_parse_resolv_conf(cdns_buf_text(&text), &waiter->arena, &waiter->bootstrap);
    cdns_buf_free(&text);
    if (status == CLOUDDNS_ERR_NO_MEMORY || waiter->bootstrap.failed)
        return cdns_no_memory(err);
    if (!waiter->bootstrap.count)
        return cdns_fail(err, CLOUDDNS_ERR_IO,
                         "/etc/resolv.conf names no server; give a resolver or a bootstrap");
    return CLOUDDNS_OK;
}

typedef struct {
    const clouddns_waiter *waiter;
    const clouddns_context *context;
    cdns_arena arena;
} round_state;

/* The CNAME chain and the addresses of a name. A zeroed resolution is empty. */
typedef struct {
    cdns_list aliases; /* the CNAME targets, in order */
    cdns_list addresses;
    bool no_such_name;
} resolution;

static void free_resolution(resolution *old)
{
    cdns_list_free(&old->aliases);
    cdns_list_free(&old->addresses);
}

static bool contains(const cdns_list *list, const char *text)
{
    return cdns_strings_have(cdns_list_strings(list), text);
}

static void follow_cnames(const cdns_dns_response *answer, const char *name, resolution *into)
{
    into->no_such_name = answer->no_such_name;
    for (size_t hops = 0; name && hops < MAX_CNAME_CHAIN; hops++) {
        const char *next = NULL;
        for (size_t i = 0; i < answer->count; i++) {
            const cdns_dns_record *record = &answer->records[i];
            if (!record->in_answer || record->type == CDNS_DNS_NS ||
                !cdns_equal(record->name, name))
                continue;
            cdns_list *list = record->type == CDNS_DNS_CNAME ? &into->aliases : &into->addresses;
            next = record->type == CDNS_DNS_CNAME ? record->data : next;
            if (!contains(list, record->data))
                cdns_list_push(list, record->data);
        }
        name = next;
    }
}

/* Asks an authoritative server, or with NULL the resolvers. */
static clouddns_status query_name(round_state *round, const cdns_dns_server *server,
                                  const cdns_list *resolvers, const char *name, resolution *into,
                                  clouddns_error **err)
{
    static const cdns_dns_type types[] = {CDNS_DNS_A, CDNS_DNS_AAAA};
    for (size_t i = 0; i < CDNS_COUNT(types); i++) {
        cdns_dns_response answer;
        CDNS_TRY(server ? cdns_dns_query(round->context, server, name, types[i], false,
                                         &round->arena, &answer, err)
                        : cdns_dns_resolve(round->context, resolvers, name, types[i], &round->arena,
                                           &answer, err));
        if (server && !answer.authoritative)
            return cdns_fail(err, CLOUDDNS_ERR_RETRY, "%s is not authoritative for %s",
                             server->text, name);
        follow_cnames(&answer, name, into);
    }
    return into->aliases.failed || into->addresses.failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

/* Follows a name outside the zone. That it cannot be resolved just means that it is no match. */
static clouddns_status query_external_name(round_state *round, const char *name, resolution *into,
                                           clouddns_error **err)
{
    clouddns_error *cause = NULL;
    clouddns_status status = query_name(round, NULL, &round->waiter->bootstrap, name, into, &cause);
    return cdns_error_pass(err, status == CLOUDDNS_ERR_RETRY ? CLOUDDNS_OK : status, cause);
}

static bool resolves_directly_to(const resolution *name, const char *target)
{
    CDNS_EACH (const char, alias, &name->aliases)
        if (cdns_equal(alias, target) || cdns_equal(cdns_after(alias, "dualstack."), target))
            return true;
    return contains(&name->addresses, target);
}

/* A load balancer answers with a few of its addresses, so one in common is a match. */
static clouddns_status resolves_to(round_state *round, resolution *name, const char *target,
                                   bool *found, clouddns_error **err)
{
    if (!resolves_directly_to(name, target) && name->aliases.count && !name->addresses.count)
        CDNS_TRY(
            query_external_name(round, name->aliases.items[name->aliases.count - 1], name, err));
    *found = resolves_directly_to(name, target);
    cdns_dns_server literal;
    if (*found || !name->addresses.count || cdns_dns_server_parse(target, DNS_PORT, &literal))
        return CLOUDDNS_OK;
    resolution host = {0};
    clouddns_status status = query_external_name(round, target, &host, err);
    CDNS_EACH (const char, address, &host.addresses)
        *found |= contains(&name->addresses, address);
    free_resolution(&host);
    return status;
}

static void describe(resolution *name, const cdns_dns_server *server, cdns_buf *out)
{
    cdns_buf_truncate(out, 0);
    cdns_buf_printf(out, "%s says", server->text);
    cdns_list_sort_unique(&name->addresses);
    CDNS_EACH (const char, alias, &name->aliases)
        cdns_buf_printf(out, " CNAME %s", alias);
    CDNS_EACH (const char, address, &name->addresses)
        cdns_buf_printf(out, "%s %s", address_at || name->aliases.count ? "," : "", address);
    if (!name->aliases.count && !name->addresses.count)
        cdns_buf_add(out, name->no_such_name ? " that there is no such name"
                                             : " that the name has no address");
}

/* Sets *missing to a target that the resolution does not reach, or leaves it. */
static clouddns_status compare(round_state *round, resolution *name, const cdns_list *wanted,
                               const char **missing, clouddns_error **err)
{
    CDNS_EACH (const char *, choices, wanted) {
        bool found = false;
        for (size_t i = 0; !found && choices[i]; i++)
            CDNS_TRY(resolves_to(round, name, choices[i], &found, err));
        if (!found)
            *missing = choices[0];
    }
    return CLOUDDNS_OK;
}

/* A server that does not answer is skipped, as resolvers do. A wrong answer means a retry. */
static clouddns_status query_servers(round_state *round, const cdns_list *servers,
                                     bool authoritative, const cdns_list *wanted, cdns_buf *seen,
                                     clouddns_error **err)
{
    clouddns_error *cause = NULL;
    clouddns_status status = CLOUDDNS_OK;
    const char *missing = NULL;
    for (size_t i = 0; i < servers->count && !missing && !cdns_status_is_fatal(status); i++) {
        const cdns_list one = {.items = &servers->items[i], .count = 1};
        resolution name = {0};
        cdns_error_clear(&cause);
        status = query_name(round, authoritative ? servers->items[i] : NULL, &one,
                            round->waiter->name, &name, &cause);
        if (!status)
            status = compare(round, &name, wanted, &missing, &cause);
        if (!status)
            describe(&name, servers->items[i], seen);
        free_resolution(&name);
    }
    if (seen->failed && !cdns_status_is_fatal(status))
        status = cdns_no_memory(err);
    else if (!cdns_status_is_fatal(status) && missing)
        status = cdns_fail(err, CLOUDDNS_ERR_RETRY, "%s, not %s", seen->data, missing);
    else if (!cdns_status_is_fatal(status) && seen->length)
        status = CLOUDDNS_OK;
    return cdns_error_pass(err, status, cause);
}

clouddns_status cdns_waiter_check_dns(const clouddns_waiter *waiter,
                                      const clouddns_context *context, const cdns_list *wanted,
                                      cdns_buf *seen, clouddns_error **err)
{
    round_state round = {waiter, context};
    bool authoritative = !waiter->resolver.count;
    cdns_list servers = {0};
    clouddns_status status =
        authoritative
            ? cdns_dns_find_authorities(context, &waiter->bootstrap, waiter->name,
                                        (unsigned)waiter->server_port, &round.arena, &servers, err)
            : CLOUDDNS_OK;
    if (!status)
        status = query_servers(&round, authoritative ? &servers : &waiter->resolver, authoritative,
                               wanted, seen, err);
    cdns_list_free(&servers);
    cdns_arena_free(&round.arena);
    return status;
}
