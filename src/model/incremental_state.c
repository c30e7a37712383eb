#include "model/incremental_state.h"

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
           (endpoint->options->error && cdns_list_has(&endpoints->nameless, endpoint));
}

/* A delegation governs the names below it, an alias takes its types from its target, and an
 * endpoint without a name protects records that it cannot name. */
static void touch(cdns_incremental_state *incremental, const clouddns_endpoint *endpoint)
{
    incremental->needs_full_plan |= endpoint->options->type == CDNS_NS ||
                                    cdns_table_get(&incremental->alias_targets, endpoint->name) ||
                                    is_nameless(incremental->endpoints, endpoint) ||
                                    !cdns_table_put(&incremental->touched, endpoint);
}

static bool note_alias_targets(cdns_incremental_state *incremental,
                               const clouddns_endpoint *endpoint)
{
    const cdns_endpoint_options *options = endpoint->options;
    if (!options->alias_wanted && !cdns_attribute_of(options->attributes, CDNS_ALIAS_ZONE))
        return true;
    CDNS_EACH_PACKED (target, cdns_endpoint_targets(endpoint))
        if (!cdns_table_intern(&incremental->alias_targets, &incremental->arena, target))
            return false;
    return true;
}

/* False if memory ran out, or the source's endpoints are scattered. */
static bool note_source(cdns_incremental_state *incremental, const clouddns_endpoint *endpoint,
                        size_t index)
{
    const char *source = endpoint->options->source;
    if (cdns_equal(source, CDNS_FILE_SOURCE))
        return true;
    stretch *own = cdns_table_get(&incremental->sources, source);
    if (own)
        return own->first + own->count++ == index;
    own = cdns_arena_copy(&incremental->arena, &(stretch){source, (uint32_t)index, 1}, sizeof *own);
    return index < UINT32_MAX && cdns_table_put(&incremental->sources, own);
}

static void enter(cdns_incremental_state *incremental, bool touching)
{
    const cdns_list *all = &incremental->endpoints->all;
    for (; incremental->entered < all->count; incremental->entered++) {
        const clouddns_endpoint *endpoint = all->items[incremental->entered];
        incremental->needs_full_plan |= !note_source(incremental, endpoint, incremental->entered) ||
                                        !note_alias_targets(incremental, endpoint);
        if (touching)
            touch(incremental, endpoint);
    }
}

void cdns_incremental_enter(cdns_incremental_state *incremental)
{
    enter(incremental, true);
    incremental->needs_full_plan |=
        incremental->withdrawn > incremental->entered / 2 + GARBAGE_ALLOWED;
}

void cdns_incremental_open(cdns_incremental_state *incremental, const clouddns_endpoints *endpoints)
{
    cdns_incremental_close(incremental);
    incremental->endpoints = cdns_endpoints_retain(endpoints);
    enter(incremental, false);
    if (incremental->needs_full_plan)
        cdns_incremental_close(incremental);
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

static void withdraw_source(cdns_incremental_state *incremental, const char *source)
{
    const stretch *own = cdns_table_remove(&incremental->sources, source);
    for (size_t i = 0; own && i < own->count && !incremental->needs_full_plan; i++) {
        clouddns_endpoint *endpoint = incremental->endpoints->all.items[own->first + i];
        touch(incremental, endpoint);
        incremental->needs_full_plan =
            incremental->needs_full_plan || !unlink_by_name(incremental->endpoints, endpoint);
        incremental->withdrawn++;
    }
    cdns_list *problems = &incremental->endpoints->problems.list;
    size_t kept = 0;
    CDNS_EACH (clouddns_problem, problem, problems)
        if (!cdns_equal(problem->source, source))
            problems->items[kept++] = problem;
    incremental->withdrawn += problems->count - kept;
    cdns_list_truncate(problems, kept);
}

void cdns_incremental_withdraw(cdns_incremental_state *incremental, const cdns_list *sources)
{
    cdns_table_free(&incremental->touched);
    CDNS_EACH (const char, source, sources)
        withdraw_source(incremental, source);
}

void cdns_incremental_close(cdns_incremental_state *incremental)
{
    clouddns_endpoints_free(incremental->endpoints);
    cdns_table_free(&incremental->touched);
    cdns_table_free(&incremental->sources);
    cdns_table_free(&incremental->alias_targets);
    cdns_arena_free(&incremental->arena);
    *incremental = (cdns_incremental_state){0};
}
