/* Finding a name's authoritative servers: a zone above it from a resolver, then down by referral.
 */
#include <string.h>

#include "base/text.h"
#include "model/name.h"
#include "net/dns.h"

enum {
    MOST_LABELS = 128,
    MOST_SERVERS = 13,
};

typedef struct {
    const clouddns_context *context;
    const cdns_list *resolvers;
    unsigned port;
    cdns_arena *arena;
    cdns_list *servers;
} walk;

/* IPv4 if there is any, as more machines reach it. A NULL name takes any in the answer section. */
static const char *address_in(const cdns_dns_response *answer, const char *name)
{
    const char *address = NULL;
    for (size_t i = 0; i < answer->count; i++) {
        const cdns_dns_record *record = &answer->records[i];
        bool fits = name ? cdns_equal(record->name, name) : record->in_answer;
        if (fits && (record->type == CDNS_DNS_A || (record->type == CDNS_DNS_AAAA && !address)))
            address = record->data;
    }
    return address;
}

/* Replaces the servers with those that `answer` names for `zone`. */
static clouddns_status take_servers(const walk *down, const cdns_dns_response *answer,
                                    const char *zone, clouddns_error **err)
{
    static const cdns_dns_type types[] = {CDNS_DNS_A, CDNS_DNS_AAAA};
    cdns_list_truncate(down->servers, 0);
    for (size_t i = 0; i < answer->count && down->servers->count < MOST_SERVERS; i++) {
        const cdns_dns_record *record = &answer->records[i];
        if (record->type != CDNS_DNS_NS || !cdns_equal(record->name, zone))
            continue;
        const char *address = address_in(answer, record->data);
        for (size_t k = 0; !address && k < CDNS_COUNT(types); k++) {
            cdns_dns_response found;
            clouddns_status status = cdns_dns_resolve(down->context, down->resolvers, record->data,
                                                      types[k], down->arena, &found, NULL);
            if (status == CLOUDDNS_ERR_NO_MEMORY)
                return cdns_no_memory(err);
            address = status ? NULL : address_in(&found, NULL);
        }
        cdns_dns_server server;
        if (address && cdns_dns_server_parse(address, down->port, &server))
            CDNS_TRY(cdns_list_add(down->servers,
                                   cdns_arena_copy(down->arena, &server, sizeof server), err));
    }
    return clouddns_context_check(down->context, err);
}

/* Starts at example.com, tries longer names for example.co.uk, and the name itself last. */
static clouddns_status find_top(const walk *down, const char *name, const char **zone,
                                clouddns_error **err)
{
    const char *suffixes[MOST_LABELS] = {name};
    size_t count = 1;
    while (count < MOST_LABELS && (suffixes[count] = cdns_name_parent(suffixes[count - 1])))
        count++;
    clouddns_error *cause = NULL;
    clouddns_status status = CLOUDDNS_OK;
    for (size_t lock = 0; lock < count && !down->servers->count; lock++) {
        *zone = suffixes[lock + 2 < count ? count - 2 - lock : lock + 1 < count ? count - 1 : 0];
        cdns_dns_response answer;
        cdns_error_clear(&cause);
        status = cdns_dns_resolve(down->context, down->resolvers, *zone, CDNS_DNS_NS, down->arena,
                                  &answer, &cause);
        if (!status)
            status = take_servers(down, &answer, *zone, &cause);
        if (cdns_status_is_fatal(status))
            break;
    }
    return cdns_error_pass(err, status, cause);
}

/* The zone below `zone` that an answer hands the name to, or NULL. */
static const char *referral(const cdns_dns_response *answer, const char *name, const char *zone)
{
    for (size_t i = 0; !answer->authoritative && i < answer->count; i++) {
        const cdns_dns_record *record = &answer->records[i];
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
    walk down = {context, resolvers, port, arena, servers};
    const char *zone = name;
    CDNS_TRY(find_top(&down, name, &zone, err));
    for (size_t i = 0; i < servers->count;) {
        cdns_dns_response answer;
        clouddns_error *cause = NULL;
        clouddns_status status = cdns_dns_query(context, servers->items[i++], name, CDNS_DNS_A,
                                                false, arena, &answer, &cause);
        if (cdns_status_is_fatal(status))
            return cdns_error_pass(err, status, cause);
        clouddns_error_free(cause);
        if (!status && answer.authoritative)
            break;
        const char *child = status ? NULL : referral(&answer, name, zone);
        if (child) {
            CDNS_TRY(take_servers(&down, &answer, child, err));
            zone = child;
            i = 0;
        }
    }
    if (!servers->count)
        return cdns_fail(err, CLOUDDNS_ERR_RETRY, "no name server of %s can be found", zone);
    return CLOUDDNS_OK;
}
