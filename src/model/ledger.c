#include "model/ledger.h"

#include "base/text.h"

enum {
    GARBAGE_ALLOWED = 1000
};

/* An object's endpoints are added one after the other. */
typedef struct {
    const char *source;
    uint32_t first;
    uint32_t count;
} stretch;

static bool is_nameless(const clouddns_endpoints *endpoints, const clouddns_endpoint *endpoint)
{
    return !*endpoint->name ||
           (endpoint->detail->flaw && cdns_list_has(&endpoints->nameless, endpoint));
}

/* A delegation governs the names below it, an alias takes its types from its target, and an
 * endpoint without a name protects records that it cannot name. */
static void touch(cdns_ledger *ledger, const clouddns_endpoint *endpoint)
{
    ledger->far_reaching |= endpoint->detail->type == CDNS_NS ||
                            cdns_table_get(&ledger->alias_targets, endpoint->name) ||
                            is_nameless(ledger->endpoints, endpoint) ||
                            !cdns_table_put(&ledger->touched, endpoint);
}

static bool note_alias_targets(cdns_ledger *ledger, const clouddns_endpoint *endpoint)
{
    const cdns_detail *detail = endpoint->detail;
    if (!detail->alias_wanted && !cdns_trait_of(detail->traits, CDNS_ALIAS_ZONE))
        return true;
    CDNS_EACH_PACKED (target, cdns_endpoint_targets(endpoint))
        if (!cdns_table_intern(&ledger->alias_targets, &ledger->arena, target))
            return false;
    return true;
}

/* False if memory ran out, or the source's endpoints are scattered. */
static bool note_source(cdns_ledger *ledger, const clouddns_endpoint *endpoint, size_t index)
{
    const char *source = endpoint->detail->source;
    if (cdns_equal(source, CDNS_FILE_SOURCE))
        return true;
    stretch *own = cdns_table_get(&ledger->sources, source);
    if (own)
        return own->first + own->count++ == index;
    own = cdns_arena_copy(&ledger->arena, &(stretch){source, (uint32_t)index, 1}, sizeof *own);
    return index < UINT32_MAX && cdns_table_put(&ledger->sources, own);
}

static void enter(cdns_ledger *ledger, bool touching)
{
    const cdns_list *all = &ledger->endpoints->all;
    for (; ledger->entered < all->count; ledger->entered++) {
        const clouddns_endpoint *endpoint = all->items[ledger->entered];
        ledger->far_reaching |= !note_source(ledger, endpoint, ledger->entered) ||
                                !note_alias_targets(ledger, endpoint);
        if (touching)
            touch(ledger, endpoint);
    }
}

void cdns_ledger_enter(cdns_ledger *ledger)
{
    enter(ledger, true);
    ledger->far_reaching |= ledger->withdrawn > ledger->entered / 2 + GARBAGE_ALLOWED;
}

void cdns_ledger_open(cdns_ledger *ledger, const clouddns_endpoints *endpoints)
{
    cdns_ledger_close(ledger);
    ledger->endpoints = cdns_endpoints_retain(endpoints);
    enter(ledger, false);
    if (ledger->far_reaching)
        cdns_ledger_close(ledger);
}

/* False if memory ran out. */
static bool unlink_by_name(clouddns_endpoints *endpoints, clouddns_endpoint *endpoint)
{
    if (!endpoint->leads) {
        clouddns_endpoint *before = cdns_table_get(&endpoints->names, endpoint->name);
        while (before->next != endpoint)
            before = before->next;
        before->next = endpoint->next;
        return true;
    }
    endpoint->leads = false;
    cdns_table_remove(&endpoints->names, endpoint->name);
    if (!endpoint->next)
        return true;
    endpoint->next->leads = true;
    return cdns_table_put(&endpoints->names, endpoint->next);
}

static void withdraw_source(cdns_ledger *ledger, const char *source)
{
    const stretch *own = cdns_table_remove(&ledger->sources, source);
    for (size_t i = 0; own && i < own->count && !ledger->far_reaching; i++) {
        clouddns_endpoint *endpoint = ledger->endpoints->all.items[own->first + i];
        touch(ledger, endpoint);
        ledger->far_reaching = ledger->far_reaching || !unlink_by_name(ledger->endpoints, endpoint);
        ledger->withdrawn++;
    }
    cdns_list *problems = &ledger->endpoints->problems.list;
    size_t kept = 0;
    CDNS_EACH (clouddns_problem, problem, problems)
        if (!cdns_equal(problem->source, source))
            problems->items[kept++] = problem;
    ledger->withdrawn += problems->count - kept;
    cdns_list_truncate(problems, kept);
}

void cdns_ledger_withdraw(cdns_ledger *ledger, const cdns_list *sources)
{
    cdns_table_free(&ledger->touched);
    CDNS_EACH (const char, source, sources)
        withdraw_source(ledger, source);
}

void cdns_ledger_close(cdns_ledger *ledger)
{
    clouddns_endpoints_free(ledger->endpoints);
    cdns_table_free(&ledger->touched);
    cdns_table_free(&ledger->sources);
    cdns_table_free(&ledger->alias_targets);
    cdns_arena_free(&ledger->arena);
    *ledger = (cdns_ledger){0};
}
