#include "cache/zone_index.h"

#include "base/suggest.h"
#include "base/text.h"

enum {
    MOST_SUGGESTIONS = 100000
};

typedef struct {
    const char *name;
    const char *zone;
} suggestion;

cdns_zone_state *cdns_zone_index_add(cdns_zone_index *index, const clouddns_zone *zone,
                                     const cdns_provider_info *provider,
                                     const cdns_snapshot *snapshot)
{
    const char *name = cdns_arena_strdup(&index->arena, zone->name);
    if (!snapshot)
        snapshot = cdns_arena_copy(&index->arena,
                                   &(cdns_snapshot){name, .markers_read = true, .complete = true},
                                   sizeof *snapshot);
    cdns_zone_state state = {name,     NULL,     index->added++,        zone,
                             provider, snapshot, .read_limit = SIZE_MAX};
    cdns_zone_state *kept =
        index->arena.failed ? NULL : cdns_arena_copy(&index->arena, &state, sizeof state);
    return cdns_list_push(&index->all, kept) ? kept : NULL;
}

void cdns_zone_index_undeclare(cdns_zone_index *index)
{
    size_t kept = 0;
    CDNS_EACH (cdns_zone_state, state, &index->all) {
        state->declared = false;
        if (state->existence == CDNS_ZONE_EXISTS)
            index->all.items[kept++] = state;
    }
    cdns_list_truncate(&index->all, kept);
}

static int compare_zones(const void *left, const void *right)
{
    const cdns_zone_state *a = *(const cdns_zone_state *const *)left;
    const cdns_zone_state *b = *(const cdns_zone_state *const *)right;
    int order = strcmp(a->name, b->name);
    order = order ? order : a->zone->is_private - b->zone->is_private;
    order = order ? order : strcmp(a->zone->id, b->zone->id);
    return order ? order : cdns_compare(a->provider->name, b->provider->name);
}

static bool is_picked(const cdns_zone_state *state, const cdns_config *config)
{
    return state->declared || cdns_config_selects_by_id(config, state->zone);
}

static void compare_with_same_name(cdns_zone_state *state, const cdns_zone_state *first,
                                   const cdns_config *config)
{
    bool has_other = false;
    bool other_picked = false;
    for (const cdns_zone_state *other = first; other; other = other->next) {
        if (other != state && other->zone->is_private == state->zone->is_private) {
            has_other = true;
            other_picked |= is_picked(other, config);
        }
    }
    bool contested = has_other && !is_picked(state, config);
    state->not_selected = contested && other_picked;
    state->ambiguous = contested && !other_picked;
}

bool cdns_zone_index_build(cdns_zone_index *index, const cdns_config *config)
{
    cdns_table_free(&index->by_name);
    cdns_list_sort(&index->all, compare_zones);
    index->shortest_name = SIZE_MAX;
    index->longest_name = 0;
    for (size_t i = index->all.count; i-- > 0;) {
        cdns_zone_state *state = index->all.items[i];
        size_t length = strlen(state->name);
        state->next = cdns_table_get(&index->by_name, state->name);
        state->in_scope = cdns_config_overlaps_zone(config, state->name);
        index->longest_name = length > index->longest_name ? length : index->longest_name;
        index->shortest_name = length < index->shortest_name ? length : index->shortest_name;
        if (!cdns_table_put(&index->by_name, state))
            return false;
    }
    CDNS_EACH (cdns_zone_state, state, &index->all)
        compare_with_same_name(state, cdns_table_get(&index->by_name, state->name), config);
    return true;
}

void cdns_zones_containing(const cdns_zone_index *index, const char *name, cdns_list *out)
{
    cdns_list_truncate(out, 0);
    const char *end = name + strlen(name);
    for (; name && (size_t)(end - name) >= index->shortest_name; name = cdns_name_parent(name)) {
        if ((size_t)(end - name) > index->longest_name)
            continue;
        for (const cdns_zone_state *state = cdns_table_get(&index->by_name, name); state;
             state = state->next)
            if (!state->not_selected)
                cdns_list_push(out, state);
    }
}

static const cdns_zone_state *find_nearest(const cdns_zone_index *index, const char *name)
{
    const cdns_zone_state *nearest = NULL;
    size_t least = SIZE_MAX;
    CDNS_EACH (const cdns_zone_state, state, &index->all) {
        for (const char *suffix = name; suffix && state->existence == CDNS_ZONE_EXISTS;
             suffix = cdns_name_parent(suffix)) {
            /* Relative to the zone's length, or a short zone would be near to everything. */
            size_t distance =
                cdns_edit_distance(suffix, state->name) * 1000 / (strlen(state->name) + 1);
            if (distance < least) {
                least = distance;
                nearest = state;
            }
        }
    }
    return nearest;
}

const cdns_zone_state *cdns_zone_nearest(const cdns_zone_index *index, const char *name)
{
    cdns_zone_suggestions *known = index->suggestions;
    if (known)
        known->uses++;
    const suggestion *found = known ? cdns_table_get(&known->by_name, name) : NULL;
    const cdns_zone_state *nearest = found ? cdns_table_get(&index->by_name, found->zone) : NULL;
    while (nearest && nearest->existence != CDNS_ZONE_EXISTS)
        nearest = nearest->next;
    if (nearest || !(nearest = find_nearest(index, name)) || !known)
        return nearest;
    if (known->by_name.count == MOST_SUGGESTIONS)
        cdns_zone_suggestions_clear(known);
    /* If memory runs out, it is only found again. */
    const char *zone = cdns_arena_strdup(&known->arena, nearest->name);
    suggestion *added =
        zone ? cdns_table_obtain(&known->by_name, &known->arena, name, sizeof *added) : NULL;
    if (added)
        added->zone = zone;
    return nearest;
}

void cdns_zone_suggestions_sweep(cdns_zone_suggestions *suggestions)
{
    if (suggestions->by_name.count > 2 * suggestions->uses)
        cdns_zone_suggestions_clear(suggestions);
    suggestions->uses = 0;
}

void cdns_zone_suggestions_clear(cdns_zone_suggestions *suggestions)
{
    cdns_table_free(&suggestions->by_name);
    cdns_arena_free(&suggestions->arena);
}

void cdns_zone_index_free(cdns_zone_index *index)
{
    CDNS_EACH (cdns_zone_state, state, &index->all) {
        cdns_table_free(&state->adjusted);
        cdns_table_free(&state->reread);
        cdns_table_free(&state->reread_subtrees);
    }
    cdns_list_free(&index->all);
    cdns_table_free(&index->by_name);
    cdns_arena_free(&index->arena);
}
