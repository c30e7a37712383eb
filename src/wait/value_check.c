#include "wait/value_check.h"

#include "base/text.h"
#include "model/name.h"
#include "model/rdata.h"

enum {
    MAX_CNAME_CHAIN = 16
};

typedef struct {
    const clouddns_waiter *waiter;
    const clouddns_context *context;
    cdns_dns_type type;
    cdns_arena arena;
    cdns_buf *seen;
    const char *name;  /* the name that is asked for now */
    const char *cname; /* where it leads, if a server does not have the values there */
    cdns_list values;  /* of the last response */
} round_state;

static const char *cname_in(const cdns_dns_response *response, const char *name)
{
    for (size_t i = 0; i < response->count; i++) {
        const cdns_dns_record *record = &response->records[i];
        if (record->in_answer && record->type == CDNS_DNS_CNAME && cdns_equal(record->name, name))
            return record->data;
    }
    return NULL;
}

/* A parent zone gives its NS records as a referral. A value that we cannot parse matches nothing.
 */
static void collect_values(round_state *round, const cdns_dns_response *response, const char *name)
{
    cdns_buf value = {0};
    cdns_list_truncate(&round->values, 0);
    for (size_t i = 0; i < response->count; i++) {
        const cdns_dns_record *record = &response->records[i];
        if (record->type != round->type || !cdns_equal(record->name, name) ||
            (!record->in_answer && record->type != CDNS_DNS_NS))
            continue;
        cdns_buf_truncate(&value, 0);
        if (!cdns_rdata_from_zone(round->waiter->type, record->zone_text, &value))
            cdns_list_push(&round->values, cdns_arena_strdup(&round->arena, cdns_buf_text(&value)));
    }
    round->values.failed |= value.failed;
    cdns_buf_free(&value);
    cdns_list_sort_unique(&round->values);
}

static void describe(round_state *round, const cdns_dns_server *server, bool no_such_name)
{
    cdns_buf *out = round->seen;
    const char *type = cdns_type_name(round->waiter->type);
    cdns_buf_truncate(out, 0);
    cdns_buf_printf(out, "%s says ", server->text);
    if (no_such_name)
        cdns_buf_printf(out, "that there is no such name as %s", round->name);
    else if (!round->values.count)
        cdns_buf_printf(out, "that %s has no %s record", round->name, type);
    CDNS_EACH (const char, value, &round->values) {
        cdns_buf_printf(out, "%s ", value_at ? "," : type);
        cdns_rdata_to_zone(round->waiter->type, value, out);
    }
}

/* Sets *missing to a target that the server lacks, or leaves it. */
static clouddns_status ask(round_state *round, const cdns_dns_server *server, const char **missing,
                           clouddns_error **err)
{
    const clouddns_waiter *waiter = round->waiter;
    bool recursive = waiter->resolver.count;
    cdns_dns_response response;
    CDNS_TRY(cdns_dns_query(round->context, server, round->name, round->type, recursive,
                            &round->arena, &response, err));
    const char *name = round->name;
    for (size_t hops = 0;
         hops < MAX_CNAME_CHAIN && waiter->type != CDNS_CNAME && cname_in(&response, name); hops++)
        name = cname_in(&response, name);
    collect_values(round, &response, name);
    if (!recursive && !response.authoritative && !(waiter->type == CDNS_NS && round->values.count))
        return cdns_fail(err, CLOUDDNS_ERR_RETRY, "%s is not authoritative for %s", server->text,
                         round->name);
    describe(round, server, response.no_such_name && name == round->name);
    if (!round->values.count && name != round->name)
        round->cname = name;
    else
        CDNS_EACH (const char, target, &waiter->targets)
            if (!cdns_strings_have(cdns_list_strings(&round->values), target))
                *missing = target;
    return round->values.failed || round->seen->failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

/* A server that does not answer is skipped, as resolvers do. */
static clouddns_status ask_all(round_state *round, const cdns_list *servers, clouddns_error **err)
{
    clouddns_error *cause = NULL;
    clouddns_status status = CLOUDDNS_OK;
    const char *missing = NULL;
    bool answered = false;
    for (size_t i = 0; i < servers->count && !missing && !cdns_status_is_fatal(status); i++) {
        cdns_error_clear(&cause);
        status = ask(round, servers->items[i], &missing, &cause);
        answered |= !status;
    }
    if (missing && !status)
        status = cdns_fail(&cause, CLOUDDNS_ERR_RETRY, "%s; \"%.300s\" is missing",
                           round->seen->data, missing);
    else if (answered && !cdns_status_is_fatal(status))
        status = CLOUDDNS_OK;
    return cdns_error_pass(err, status, cause);
}

static clouddns_status check_name(round_state *round, clouddns_error **err)
{
    const clouddns_waiter *waiter = round->waiter;
    if (waiter->resolver.count)
        return ask_all(round, &waiter->resolver, err);
    const char *parent = cdns_type_delegates(waiter->type) ? cdns_name_parent(round->name) : NULL;
    cdns_list servers = {0};
    clouddns_status status =
        cdns_dns_find_authorities(round->context, &waiter->bootstrap, parent ? parent : round->name,
                                  (unsigned)waiter->server_port, &round->arena, &servers, err);
    if (!status)
        status = ask_all(round, &servers, err);
    cdns_list_free(&servers);
    return status;
}

/* The target of a CNAME is asked of its own servers too, so that no resolver caches its absence. */
clouddns_status cdns_waiter_check_values(const clouddns_waiter *waiter,
                                         const clouddns_context *context, cdns_buf *seen,
                                         clouddns_error **err)
{
    round_state round = {waiter, context, cdns_dns_type_named(cdns_type_name(waiter->type)),
                         .seen = seen, .cname = waiter->name};
    clouddns_status status = CLOUDDNS_OK;
    if (!round.type)
        status = cdns_fail(err, CLOUDDNS_ERR_UNSUPPORTED,
                           "this version of ldns does not know %s records",
                           cdns_type_name(waiter->type));
    for (size_t hops = 0; !status && round.cname; hops++) {
        round.name = round.cname;
        round.cname = NULL;
        status = hops < MAX_CNAME_CHAIN ? check_name(&round, err)
                                        : cdns_fail(err, CLOUDDNS_ERR_RETRY,
                                                    "the CNAMEs from %s form a loop", waiter->name);
    }
    cdns_list_free(&round.values);
    cdns_arena_free(&round.arena);
    return status;
}
