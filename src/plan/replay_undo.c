#include "plan/replay_undo.h"

#include "base/text.h"
#include "plan/batching.h"
#include "plan/undo_steps.h"
#include "safety/undo_check.h"

typedef const clouddns_record *const *set_array; /* it ends in NULL */

/* Each write to a zone may raise its serial. */
static bool is_soa(const clouddns_record *set)
{
    return cdns_equal(clouddns_record_type(set), "SOA");
}

/* The live sets at the name of `set`, as a chain. A marker is a chain of one. */
static const clouddns_record *live_sets_at(const cdns_name_state *state, const clouddns_record *set)
{
    if (cdns_name_is_reserved(set->name))
        return cdns_snapshot_marker(state->zone->snapshot, state->name, state->scratch);
    const cdns_node *node = cdns_zone_node(state->zone, set->name, state->missing);
    return node ? node->sets : NULL;
}

/* Adds the live form of each set to `live`, which has the provider's spelling. */
static bool find_live(const cdns_name_state *state, set_array sets, cdns_list *live)
{
    bool found_all = true;
    for (; *sets; sets++) {
        const clouddns_record *set = live_sets_at(state, *sets);
        while (set && (!cdns_same_in_zone(state->zone, set, *sets) || cdns_list_has(live, set)))
            set = cdns_name_is_reserved(set->name) ? NULL : set->next;
        if (set)
            cdns_list_push(live, set);
        found_all &= set || is_soa(*sets);
    }
    return found_all;
}

/* Whether a marker that is to be created would meet one that is not deleted. */
static bool is_in_the_way(const cdns_name_state *state, const clouddns_record *absent,
                          const cdns_list *live)
{
    const clouddns_record *set = live_sets_at(state, absent);
    while (set && !cdns_record_same_key(set, absent))
        set = cdns_name_is_reserved(set->name) ? NULL : set->next;
    return set && !cdns_zone_sets_include(state->zone, live, set);
}

/* Whether the name has exactly `present` and `untouched`. `live` gets the first of those. */
static bool has_exactly(const cdns_name_state *state, set_array present, set_array absent,
                        set_array untouched, cdns_list *live)
{
    bool same = find_live(state, present, live);
    size_t count = live->count;
    same &= find_live(state, untouched, live);
    for (const clouddns_record *set = state->node ? state->node->sets : NULL; set; set = set->next)
        same &= is_soa(set) || cdns_list_has(live, set);
    for (; *absent; absent++)
        same &= !is_in_the_way(state, *absent, live);
    cdns_list_truncate(live, count);
    return same;
}

static bool is_shown(const cdns_saved_name *saved, const clouddns_record *set, bool deleted)
{
    for (size_t i = 0; i < saved->count; i++) {
        const clouddns_change *change = saved->changes[i];
        const clouddns_record *shown = deleted ? change->before : change->after;
        if (shown && cdns_same_in_zone(saved->zone, shown, set) &&
            (change->action != CLOUDDNS_ACTION_RELEASE))
            return true;
    }
    return false;
}

/* A reviewer reads the changes, so only markers may be written without one. */
static bool all_are_shown(const cdns_name_state *state, const cdns_saved_name *saved,
                          const cdns_list *sets, const cdns_list *other_side, bool deleted)
{
    CDNS_EACH (const clouddns_record, set, sets)
        if (!cdns_is_marker_set(state, set) && !is_shown(saved, set, deleted) &&
            !cdns_zone_sets_include(state->zone, other_side, set))
            return false;
    return true;
}

static const clouddns_record **copy_sets(cdns_arena *arena, set_array sets)
{
    size_t count = 0;
    while (sets && sets[count])
        count++;
    const clouddns_record **copies = cdns_arena_alloc(arena, (count + 1) * sizeof *copies);
    for (size_t i = 0; copies && i < count; i++)
        copies[i] = cdns_record_copy(arena, sets[i]);
    return copies;
}

static void add_changes(clouddns_plan *plan, const cdns_saved_name *saved,
                        const cdns_name_change *name_change)
{
    cdns_arena *arena = &plan->arena;
    for (size_t i = 0; i < saved->count; i++) {
        const clouddns_change *change = saved->changes[i];
        clouddns_change copy = {name_change,
                                change->action,
                                change->type,
                                cdns_arena_strdup(arena, change->set_id),
                                cdns_record_copy(arena, change->before),
                                cdns_record_copy(arena, change->after),
                                "",
                                .marker = &cdns_no_marker_fields};
        cdns_list_push(&plan->changes, cdns_arena_copy(arena, &copy, sizeof copy));
    }
}

static const char *add_name_change(cdns_run *run, const cdns_name_state *state,
                                   const cdns_saved_name *saved, const cdns_list *deletes,
                                   bool removes)
{
    cdns_arena *arena = &run->plan->arena;

    cdns_zones_containing(run->request->zones, run->name, &run->zones);
    cdns_name_change change = {cdns_arena_strdup(arena, run->name),
                               cdns_run_zone_copy(run, state->zone),
                               state->zone,
                               copy_sets(arena, (set_array)deletes->items),
                               copy_sets(arena, saved->name_change->creates),
                               copy_sets(arena, saved->name_change->untouched),
                               .rank = saved->name_change->rank,
                               .removes = removes,
                               .adds_name = !cdns_name_has_ours(state),
                               .after_copy = removes && run->zones.count > 1,
                               .folded = cdns_zone_capabilities(state->zone)->folded_sets,
                               .source = ""};
    cdns_name_change *kept = arena->failed ? NULL : cdns_arena_copy(arena, &change, sizeof change);
    if (!cdns_list_push(&run->plan->name_changes, kept) || !kept)
        return NULL;
    add_changes(run->plan, saved, kept);
    return cdns_name_changes_fitting(&kept, 1, cdns_zone_capabilities(state->zone)) ||
                   cdns_cut_undo_into_steps(state, kept, arena)
               ? NULL
               : "its old and new records together are more than the provider takes in one batch";
}

static const char *check_and_add(cdns_run *run, const cdns_name_state *state,
                                 const cdns_saved_name *saved, const cdns_list *deletes)
{
    cdns_list creates = {0};
    for (set_array set = saved->name_change->creates; *set; set++)
        cdns_list_push(&creates, *set);
    cdns_name_check check = {&run->scope, state, NULL, &run->report};
    bool removes = false;
    const char *error = cdns_check_undo(&check, deletes, &creates, &removes);
    if (!error && !(all_are_shown(state, saved, deletes, &creates, true) &&
                    all_are_shown(state, saved, &creates, deletes, false)))
        error = "it has a write that its changes do not show";
    run->scratch.failed |= creates.failed || deletes->failed;
    cdns_list_free(&creates);
    if (error || cdns_run_is_blocked(run))
        return error;
    return add_name_change(run, state, saved, deletes, removes);
}

const char *cdns_replay_undo_name(cdns_run *run, const cdns_saved_name *saved, bool *stale)
{
    if (!cdns_config_includes_name(run->config, run->name) || cdns_name_is_reserved(run->name))
        return "the name is out of scope";
    const cdns_name_change *writes = saved->name_change;
    cdns_name_state state = cdns_run_read_name(run, saved->zone);
    cdns_list live = {0};
    const char *error = NULL;
    if (has_exactly(&state, writes->deletes, writes->creates, writes->untouched, &live)) {
        error = check_and_add(run, &state, saved, &live);
    } else {
        cdns_list_truncate(&live, 0);
        /* A write whose answer was lost may never have happened. */
        *stale = !writes->uncertain ||
                 !has_exactly(&state, writes->creates, writes->deletes, writes->untouched, &live);
    }
    run->scratch.failed |= live.failed;
    cdns_list_free(&live);
    return error;
}

static uint64_t owned_afterwards(cdns_run *run, const cdns_zone_state *zone)
{
    uint64_t owned = cdns_count_owned(run->config, zone, NULL, &run->scratch, run->missing);
    CDNS_EACH (const cdns_name_change, change, &run->plan->name_changes) {
        if (change->state == zone && change->adds_name)
            owned++;
        else if (change->state == zone && change->removes && !*change->creates && owned)
            owned--;
    }
    return owned;
}

void cdns_replay_undo_holds(cdns_run *run)
{
    cdns_list *holds = &run->plan->hold_changes;
    uint64_t owned_in_all = 0;
    CDNS_EACH (const cdns_zone_state, zone, &run->request->zones->all)
        if (holds->count && cdns_zone_is_usable(zone))
            owned_in_all += owned_afterwards(run, zone);
    if (run->missing->count)
        return;
    size_t kept = 0;
    CDNS_EACH (cdns_hold_change, change, holds) {
        cdns_hold hold;
        if (change->begins || (cdns_hold_parse(change->value, run->config->owner, &hold) &&
                               owned_afterwards(run, change->state) <= hold.zone.owned &&
                               owned_in_all <= hold.all.owned))
            holds->items[kept++] = change;
    }
    cdns_list_truncate(holds, kept);
}
