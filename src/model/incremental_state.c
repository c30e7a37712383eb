#include "model/incremental_state.h"

#include "base/text.h"

enum {
    MAX_REMOVED_KEPT = 1000
};

/* An object's endpoints are added one after the other. */
typedef struct {
    const char *source;
    uint32_t first;
    uint32_t count;
} endpoint_range;

static bool is_nameless(const clouddns_endpoints *endpoints, const clouddns_endpoint *endpoint)
{
    return !*endpoint->name ||
           (endpoint->options->error && cdns_list_has(&endpoints->nameless, endpoint));
}

/* A delegation affects the names below it, an alias takes its types from its target, and an
 * endpoint without a name protects records that it cannot name. */
static void mark_changed(cdns_incremental_state *incremental, const clouddns_endpoint *endpoint)
{
    incremental->needs_full_plan |= endpoint->options->type == CDNS_NS ||
                                    cdns_table_get(&incremental->alias_targets, endpoint->name) ||
                                    is_nameless(incremental->endpoints, endpoint) ||
                                    !cdns_table_put(&incremental->touched, endpoint);
}

static bool index_alias_targets(cdns_incremental_state *incremental,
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

/* False if memory ran out, or the source's endpoints are not adjacent. */
static bool index_source(cdns_incremental_state *incremental, const clouddns_endpoint *endpoint,
                         size_t index)
{
    const char *source = endpoint->options->source;
    if (cdns_equal(source, CDNS_FILE_SOURCE))
        return true;
    endpoint_range *own = cdns_table_get(&incremental->sources, source);
    if (own)
        return own->first + own->count++ == index;
    own = cdns_arena_copy(&incremental->arena, &(endpoint_range){source, (uint32_t)index, 1},
                          sizeof *own);
    return index < UINT32_MAX && cdns_table_put(&incremental->sources, own);
}

static void index_added(cdns_incremental_state *incremental, bool mark_names)
{
    const cdns_list *all = &incremental->endpoints->all;
    for (; incremental->indexed < all->count; incremental->indexed++) {
        const clouddns_endpoint *endpoint = all->items[incremental->indexed];
        incremental->needs_full_plan |=
            !index_source(incremental, endpoint, incremental->indexed) ||
            !index_alias_targets(incremental, endpoint);
        if (mark_names)
            mark_changed(incremental, endpoint);
    }
}

void cdns_incremental_index_added(cdns_incremental_state *incremental)
{
    index_added(incremental, true);
    incremental->needs_full_plan |=
        incremental->removed > incremental->indexed / 2 + MAX_REMOVED_KEPT;
}

void cdns_incremental_open(cdns_incremental_state *incremental, const clouddns_endpoints *endpoints)
{
    cdns_incremental_close(incremental);
    incremental->endpoints = cdns_endpoints_retain(endpoints);
    index_added(incremental, false);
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

static void remove_source(cdns_incremental_state *incremental, const char *source)
{
    const endpoint_range *own = cdns_table_remove(&incremental->sources, source);
    for (size_t i = 0; own && i < own->count && !incremental->needs_full_plan; i++) {
        clouddns_endpoint *endpoint = incremental->endpoints->all.items[own->first + i];
        mark_changed(incremental, endpoint);
        incremental->needs_full_plan =
            incremental->needs_full_plan || !unlink_by_name(incremental->endpoints, endpoint);
        incremental->removed++;
    }
    cdns_list *problems = &incremental->endpoints->problems.list;
    size_t kept = 0;
    CDNS_EACH (clouddns_problem, problem, problems)
        if (!cdns_equal(problem->source, source))
            problems->items[kept++] = problem;
    incremental->removed += problems->count - kept;
    cdns_list_truncate(problems, kept);
}

void cdns_incremental_remove_sources(cdns_incremental_state *incremental, const cdns_list *sources)
{
    cdns_table_free(&incremental->touched);
    cdns_list_free(&incremental->changed_sources);
    cdns_arena_reset(&incremental->update_arena);
    CDNS_EACH (const char, source, sources) {
        remove_source(incremental, source);
        incremental->needs_full_plan |= !cdns_list_push(
            &incremental->changed_sources, cdns_arena_strdup(&incremental->update_arena, source));
    }
}

void cdns_incremental_close(cdns_incremental_state *incremental)
{
    clouddns_endpoints_free(incremental->endpoints);
    cdns_table_free(&incremental->touched);
    cdns_table_free(&incremental->sources);
    cdns_table_free(&incremental->alias_targets);
    cdns_list_free(&incremental->changed_sources);
    cdns_arena_free(&incremental->update_arena);
    cdns_arena_free(&incremental->arena);
    *incremental = (cdns_incremental_state){0};
}
