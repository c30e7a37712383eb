/* Finds a name's authoritative servers: a resolver gives a parent zone, and referrals lead down. */
#include <string.h>

#include "base/text.h"
#include "model/name.h"
#include "net/dns.h"

enum {
    MAX_LABELS = 128,
    MAX_SERVERS = 13,
};

typedef struct {
    const clouddns_context *context;
    const cdns_list *resolvers;
    unsigned port;
    cdns_arena *arena;
    cdns_list *servers;
} delegation_walk;

/* IPv4 if there is any, as more machines reach it. A NULL name takes any in the answer section. */
static const char *address_in(const cdns_dns_response *response, const char *name)
{
    const char *address = NULL;
    for (size_t i = 0; i < response->count; i++) {
        const cdns_dns_record *record = &response->records[i];
        bool matches = name ? cdns_equal(record->name, name) : record->in_answer;
        if (matches && (record->type == CDNS_DNS_A || (record->type == CDNS_DNS_AAAA && !address)))
            address = record->data;
    }
    return address;
}

/* Replaces the servers with those that `response` names for `zone`. */
static clouddns_status set_servers(const delegation_walk *walk, const cdns_dns_response *response,
                                   const char *zone, clouddns_error **err)
{
    static const cdns_dns_type types[] = {CDNS_DNS_A, CDNS_DNS_AAAA};
    cdns_list_truncate(walk->servers, 0);
    for (size_t i = 0; i < response->count && walk->servers->count < MAX_SERVERS; i++) {
        const cdns_dns_record *record = &response->records[i];
        if (record->type != CDNS_DNS_NS || !cdns_equal(record->name, zone))
            continue;
        const char *address = address_in(response, record->data);
        for (size_t k = 0; !address && k < CDNS_COUNT(types); k++) {
            cdns_dns_response found;
            clouddns_status status = cdns_dns_resolve(walk->context, walk->resolvers, record->data,
                                                      types[k], walk->arena, &found, NULL);
            if (status == CLOUDDNS_ERR_NO_MEMORY)
                return cdns_no_memory(err);
            address = status ? NULL : address_in(&found, NULL);
        }
        cdns_dns_server server;
        if (address && cdns_dns_server_parse(address, walk->port, &server))
            CDNS_TRY(cdns_list_add(walk->servers,
                                   cdns_arena_copy(walk->arena, &server, sizeof server), err));
    }
    return clouddns_context_check(walk->context, err);
}

/* Starts at example.com, tries longer names for example.co.uk, and the name itself last. */
static clouddns_status find_parent_zone(const delegation_walk *walk, const char *name,
                                        const char **zone, clouddns_error **err)
{
    const char *suffixes[MAX_LABELS] = {name};
    size_t count = 1;
    while (count < MAX_LABELS && (suffixes[count] = cdns_name_parent(suffixes[count - 1])))
        count++;
    clouddns_error *cause = NULL;
    clouddns_status status = CLOUDDNS_OK;
    for (size_t attempt = 0; attempt < count && !walk->servers->count; attempt++) {
        *zone = suffixes[attempt + 2 < count   ? count - 2 - attempt
                         : attempt + 1 < count ? count - 1
                                               : 0];
        cdns_dns_response response;
        cdns_error_clear(&cause);
        status = cdns_dns_resolve(walk->context, walk->resolvers, *zone, CDNS_DNS_NS, walk->arena,
                                  &response, &cause);
        if (!status)
            status = set_servers(walk, &response, *zone, &cause);
        if (cdns_status_is_fatal(status))
            break;
    }
    return cdns_error_pass(err, status, cause);
}

/* The child zone that a response delegates the name to, or NULL. */
static const char *referral(const cdns_dns_response *response, const char *name, const char *zone)
{
    for (size_t i = 0; !response->authoritative && i < response->count; i++) {
        const cdns_dns_record *record = &response->records[i];
        if (record->type == CDNS_DNS_NS && strlen(record->name) > strlen(zone) &&
            cdns_name_within(name, record->name))
            return record->name;
    }
    return NULL;
}

clouddns_status cdns_dns_find_authorities(const clouddns_context *context,
                                          const cdns_list *resolvers, const char *name,
                                          unsigned port, cdns_arena *arena, cdns_list *servers,
                                          clouddns_error **err)
{
    delegation_walk walk = {context, resolvers, port, arena, servers};
    const char *zone = name;
    CDNS_TRY(find_parent_zone(&walk, name, &zone, err));
    for (size_t i = 0; i < servers->count;) {
        cdns_dns_response response;
        clouddns_error *cause = NULL;
        clouddns_status status = cdns_dns_query(context, servers->items[i++], name, CDNS_DNS_A,
                                                false, arena, &response, &cause);
        if (cdns_status_is_fatal(status))
            return cdns_error_pass(err, status, cause);
        clouddns_error_free(cause);
        if (!status && response.authoritative)
            break;
        const char *child = status ? NULL : referral(&response, name, zone);
        if (child) {
            CDNS_TRY(set_servers(&walk, &response, child, err));
            zone = child;
            i = 0;
        }
    }
    if (!servers->count)
        return cdns_fail(err, CLOUDDNS_ERR_RETRY, "no name server of %s can be found", zone);
    return CLOUDDNS_OK;
}
