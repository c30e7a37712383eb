/* An undo plan has no markers for the states in between. So the markers change with the first step
 * if sets are added, and else with the last. No set of ours is ever without one. */
#include "plan/undo_steps.h"

#include "plan/batching.h"
#include "safety/undo_check.h"

typedef const clouddns_record *const *set_array; /* it ends in NULL */

static size_t count_sets(set_array sets)
{
    size_t count = 0;
    while (sets[count])
        count++;
    return count;
}

/* The items of a folded set are one record to the provider. */
static bool go_together(const cdns_name_state *state, const clouddns_record *a,
                        const clouddns_record *b)
{
    if (cdns_is_marker_set(state, a) || cdns_is_marker_set(state, b))
        return false;
    return cdns_zone_capabilities(state->zone)->folded_sets ? a->type == b->type
                                                            : cdns_record_same_key(a, b);
}

/* Adds to `firsts` each set that goes with none of those. */
static void add_groups(const cdns_name_state *state, set_array sets, cdns_list *firsts)
{
    for (; *sets; sets++) {
        bool known = cdns_is_marker_set(state, *sets);
        CDNS_EACH (const clouddns_record, first, firsts)
            known |= go_together(state, first, *sets);
        if (!known)
            cdns_list_push(firsts, *sets);
    }
}

static const clouddns_record **select_sets(const cdns_name_state *state, set_array sets,
                                           const clouddns_record *first, bool with_markers,
                                           cdns_arena *arena)
{
    const clouddns_record **selected =
        cdns_arena_alloc(arena, (count_sets(sets) + 1) * sizeof *selected);
    for (size_t count = 0; selected && *sets; sets++)
        if (go_together(state, first, *sets) || (with_markers && cdns_is_marker_set(state, *sets)))
            selected[count++] = *sets;
    return selected;
}

bool cdns_cut_undo_into_steps(const cdns_name_state *state, cdns_name_change *change,
                              cdns_arena *arena)
{
    const cdns_capabilities *limits = cdns_zone_capabilities(state->zone);
    cdns_list firsts = {0};
    add_groups(state, change->creates, &firsts);
    size_t created = firsts.count;
    cdns_list_truncate(&firsts, 0);
    add_groups(state, change->deletes, &firsts);
    size_t deleted = firsts.count;
    add_groups(state, change->creates, &firsts);
    bool adds = firsts.count > deleted;
    bool removes = firsts.count > created;
    cdns_name_change **steps = cdns_arena_alloc(arena, (firsts.count + 1) * sizeof *steps);
    arena->failed |= firsts.failed;
    bool fits = steps && limits->atomic && firsts.count > 1 && !(adds && removes);
    for (size_t i = 0; fits && i < firsts.count; i++) {
        bool with_markers = i == (adds ? 0 : firsts.count - 1);
        cdns_name_change step = {
            .deletes = select_sets(state, change->deletes, firsts.items[i], with_markers, arena),
            .creates = select_sets(state, change->creates, firsts.items[i], with_markers, arena)};
        steps[i] = cdns_arena_copy(arena, &step, sizeof step);
        fits = !arena->failed && cdns_name_changes_fitting(&steps[i], 1, limits) == 1;
    }
    cdns_list_free(&firsts);
    change->steps = fits ? steps : NULL;
    return fits;
}
