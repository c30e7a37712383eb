#include "plan/replay.h"

#include <inttypes.h>

#include "base/text.h"
#include "plan/preconditions.h"
#include "plan/replay_proposals.h"
#include "plan/replay_undo.h"
#include "plan/writes.h"
#include "safety/check.h"

const clouddns_endpoint *cdns_endpoint_for_change(clouddns_endpoints *endpoints,
                                                  const clouddns_change *change)
{
    const clouddns_record *set = change->after;
    cdns_arena arena = {0};
    cdns_list targets = {0};
    cdns_list settings = {0};
    CDNS_EACH_PACKED (target, cdns_record_targets(set))
        cdns_list_push(&targets, target);
    cdns_settings_for_record(set, &arena, &settings);
    cdns_list_push(
        &settings,
        cdns_arena_printf(&arena, change->from_object ? "source=%s" : "file=%s", change->source));
    bool added = !targets.failed && !settings.failed &&
                 !clouddns_endpoints_add(endpoints, set->name, cdns_list_strings(&targets),
                                         cdns_list_strings(&settings), NULL);
    cdns_list_free(&targets);
    cdns_list_free(&settings);
    cdns_arena_free(&arena);
    return added ? cdns_list_at(&endpoints->all, endpoints->all.count - 1) : NULL;
}

/* Release 1.0 saved some sets as opaque text. Its plans never change those, so their key is enough.
 */
static bool is_as_saved(const clouddns_record *live, const clouddns_record *saved)
{
    return cdns_record_same(live, saved) ||
           (cdns_record_is_opaque(saved) && live->type != CDNS_OTHER &&
            cdns_record_was_opaque_in_1_0(live) && cdns_record_same_key(live, saved));
}

static bool has_same(const cdns_list *sets, const clouddns_record *set)
{
    CDNS_EACH (const clouddns_record, other, sets)
        if (cdns_equal(other->name, set->name) && is_as_saved(set, other))
            return true;
    return false;
}

static bool is_live(const cdns_name_state *state, const clouddns_record *set)
{
    if (cdns_name_is_reserved(set->name)) {
        const clouddns_record *marker =
            cdns_snapshot_marker(state->zone->snapshot, state->name, state->scratch);
        return marker && cdns_equal(marker->name, set->name) && cdns_record_same(marker, set);
    }
    const cdns_node *node = cdns_zone_node(state->zone, set->name, state->missing);
    for (const clouddns_record *live = node ? node->sets : NULL; live; live = live->next)
        if (is_as_saved(live, set))
            return true;
    return false;
}

static bool is_as_found(const cdns_name_state *state, const cdns_list *found)
{
    bool same = true;
    CDNS_EACH (const clouddns_record, set, found)
        same &= is_live(state, set);
    for (const clouddns_record *set = state->node ? state->node->sets : NULL; set; set = set->next)
        same &= has_same(found, set);
    return same;
}

static const char *explain_refusal(const cdns_name_check *check)
{
    cdns_refusal first = CDNS_ALLOWED;
    for (const cdns_proposal *proposal = check->proposals; proposal; proposal = proposal->next)
        if (proposal->refusal && (!first || proposal->refusal < first))
            first = proposal->refusal;
    switch (first) {
    case CDNS_ALLOWED:
        return NULL;
    case CDNS_REFUSED_NOT_OWNED:
        return "a record that is not ours, and that no adoption covers, is in the way or would be "
               "changed";
    case CDNS_REFUSED_MODIFIED:
        return "it deletes a record that someone changed after we wrote it";
    case CDNS_REFUSED_POLICY:
        return "the policy does not allow it";
    default:
        return "the safety check does not allow it";
    }
}

static const char *last_problem(const cdns_run *run)
{
    const cdns_list *problems = &run->plan->problems.list;
    const clouddns_problem *problem = cdns_list_at(problems, problems->count - 1);
    return problem ? problem->message : cdns_out_of_memory;
}

/* Returns NULL, or why the changes are not allowed. */
static const char *replay_name(cdns_run *run, const cdns_saved_name *saved, const cdns_list *found,
                               bool *stale)
{
    if (run->plan->is_undo)
        return cdns_replay_undo_name(run, saved, stale);
    cdns_name_state state = cdns_run_read_name(run, saved->zone);
    /* A zone that the plan creates comes with records of its own. */
    *stale = *saved->name_change->zone->id && !is_as_found(&state, found);
    if (*stale || cdns_run_is_blocked(run) || saved->count == 0)
        return NULL;
    cdns_name_check check = {&run->scope, &state, NULL, &run->report};
    const char *error = cdns_propose_saved_changes(run, &check, saved);
    if (error)
        return run->report.has_error ? last_problem(run) : error;
    const cdns_rrset_change *changes = cdns_safety_check(&check);
    error = explain_refusal(&check);
    cdns_name_change *name_change = error ? NULL : cdns_add_name_change(run, &check, changes);
    if (!name_change)
        return !error && run->report.has_error ? last_problem(run) : error;
    /* The file does not say whether the name moves to another zone, so assume that it does. */
    cdns_zones_containing(run->request->zones, run->name, &run->zones);
    name_change->after_copy = name_change->removes && run->zones.count > 1;
    for (const clouddns_record *const *set = name_change->deletes; *set; set++)
        *stale |= !has_same(found, *set);
    return NULL;
}

static clouddns_status replay_names(cdns_run *run, const cdns_list *names, cdns_list *stale,
                                    clouddns_error **err)
{
    size_t problems = run->plan->problems.list.count;
    CDNS_EACH (const cdns_saved_name, saved, names) {
        cdns_list found = {0};
        bool changed = false;
        cdns_name_change_found(saved->name_change, &found);
        cdns_run_begin_name(run, saved->name_change->name, NULL);
        run->scratch.failed |= found.failed;
        const char *error = found.failed ? NULL : replay_name(run, saved, &found, &changed);
        cdns_list_free(&found);
        CDNS_TRY(cdns_plan_check(run->plan, err));
        if (error && !cdns_run_is_blocked(run))
            return cdns_fail(err, CLOUDDNS_ERR_INPUT, "the plan may not change %s in %s: %s",
                             run->name, saved->zone->name, error);
        if (changed)
            CDNS_TRY(cdns_list_add(stale, saved, err));
        /* The saved plan has its warnings already. */
        cdns_list_truncate(&run->plan->problems.list, problems);
    }
    return CLOUDDNS_OK;
}

/* The plan that ends a hold has seen all names, so its removals are all that remain. */
static void note_ending_holds(cdns_run *run)
{
    CDNS_EACH (const cdns_hold_change, change, &run->plan->hold_changes)
        run->plan->removal_counts[change->state->position].all_remaining |= !change->begins;
}

/* Where a sync would hold the removals back, a saved plan is refused as a whole. */
static clouddns_status check_removals(cdns_run *run, clouddns_error **err)
{
    const cdns_zone_index *zones = run->request->zones;
    clouddns_plan *plan = run->plan;
    plan->removal_counts =
        cdns_arena_alloc(&plan->arena, (zones->added + 1) * sizeof *plan->removal_counts);
    if (!plan->removal_counts)
        return cdns_no_memory(err);
    cdns_plan_count_removals(plan, zones);
    note_ending_holds(run);
    uint64_t total = 0;
    CDNS_EACH (const cdns_zone_state, zone, &zones->all)
        total += plan->removal_counts[zone->position].removals + zone->recent_removals;
    /* Counting may take a listing of every zone, which a few removals do not need. */
    bool many =
        total > run->config->delete_limit.count && !cdns_mass_delete_is_allowed(&run->scope);
    CDNS_EACH (const cdns_zone_state, zone, &zones->all)
        if (cdns_zone_is_usable(zone) &&
            (many || cdns_hold_record(zone->snapshot, run->config->owner)))
            plan->removal_counts[zone->position].owned =
                cdns_count_owned(run->config, zone, NULL, &run->scratch, run->missing);
    if (run->missing->count || run->scratch.failed)
        return CLOUDDNS_OK;
    cdns_problems holds = {0};
    cdns_removal_check check = {&run->scope, zones, plan->removal_counts, .missing = run->missing};

    cdns_mass_delete_check(&check, &holds);
    cdns_problems_free(&holds);
    CDNS_EACH (const cdns_zone_state, zone, &zones->all) {
        const cdns_removal_count *count = &plan->removal_counts[zone->position];
        if (count->held && !run->missing->count)
            return cdns_fail(err, CLOUDDNS_ERR_INPUT,
                             "the plan removes %" PRIu64 " of the %" PRIu64
                             " names that %s owns in %s%s; if this is meant, use "
                             "`allow_mass_delete` or raise `max_delete`",
                             count->removals, count->owned, run->config->owner, zone->name,
                             count->action != CDNS_HOLD_BEGIN ? ", where a mass delete is held"
                             : count->held_by_total ? ", and too many in all zones together"
                                                    : "");
    }
    return CLOUDDNS_OK;
}

clouddns_status cdns_replay(const cdns_plan_request *request, const cdns_list *names,
                            clouddns_plan *plan, cdns_list *stale, cdns_missing *missing,
                            clouddns_error **err)
{
    cdns_run run;
    cdns_plan_mark start = cdns_plan_mark_now(plan);
    clouddns_status status = cdns_run_begin(&run, request, plan, missing, err);
    run.scope.saved = true;
    if (!status)
        status = replay_names(&run, names, stale, err);
    if (!status && !missing->count && !stale->count && plan->is_undo)
        cdns_replay_undo_holds(&run);
    if (!status && !missing->count && !stale->count && !run.scratch.failed)
        status = check_removals(&run, err);
    if (missing->count) {
        cdns_plan_rewind(plan, start);
        cdns_list_truncate(stale, 0);
    }
    return cdns_run_end(&run, status, err);
}
