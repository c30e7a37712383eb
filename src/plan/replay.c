#include "plan/replay.h"

#include <inttypes.h>

#include "base/text.h"
#include "plan/desired.h"
#include "plan/preconditions.h"
#include "plan/replay_undo.h"
#include "plan/shared_sets.h"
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

/* An alias into a zone that was yet to be created gets that zone's id. */
static bool is_as_planned(const clouddns_record *set, const clouddns_record *planned)
{
    if (!cdns_equal(cdns_attribute_of(planned->attributes, CDNS_ALIAS_ZONE), CDNS_OWN_ZONE))
        return cdns_record_same(set, planned);
    return cdns_record_same_key(set, planned) && clouddns_record_is_alias(set) &&
           cdns_packed_equal(cdns_record_targets(set), cdns_record_targets(planned));
}

/* The set that a change is about. NULL if it is not the change's `before`. */
static const cdns_rrset_state *current_of(const cdns_name_state *state,
                                          const clouddns_change *change)
{
    const cdns_rrset_state *current = cdns_name_rrset(state, change->type, change->set_id);
    /* The marker's registry deletes it, or else the provider refuses the new set. */
    if (!current ||
        (change->action == CLOUDDNS_ACTION_CREATE && cdns_rrset_is_marker(state, current)))
        current = cdns_rrset_absent(state->scratch, change->type, change->set_id);
    const clouddns_record *live = current ? current->live : NULL;
    return (change->before ? live && cdns_record_same(live, change->before) : !live) ? current
                                                                                     : NULL;
}

/* Whether the plan deletes a set that is not ours, or that someone has edited. */
static bool deletes_a_foreign_set(const cdns_name_state *state, const cdns_saved_name *saved)
{
    for (size_t i = 0; i < saved->count; i++) {
        const clouddns_change *change = saved->changes[i];
        const cdns_rrset_state *rrset = cdns_name_rrset(state, change->type, change->set_id);
        if (change->action == CLOUDDNS_ACTION_DELETE && rrset &&
            (!rrset->ours || rrset->owner.modified))
            return true;
    }
    return false;
}

/* A set that passes to another source gains no value and keeps its routing. */
static bool may_be_handed_over(const cdns_rrset_state *current, const clouddns_record *set)
{
    return current->ours && cdns_record_includes(current->live, set) &&
           cdns_attributes_equal(current->live->attributes, set->attributes, CDNS_SET_ID,
                                 CDNS_EVALUATE_HEALTH);
}

/* These three return NULL, or what is wrong with the change. */

static const char *propose_write(cdns_run *run, cdns_name_check *check,
                                 const cdns_rrset_state *current, const clouddns_change *change,
                                 const clouddns_endpoint *endpoint, bool deletes_foreign)
{
    cdns_desired *desired = cdns_desired_of(run, check->state, endpoint);
    if (!desired || !desired->sets[0] || desired->sets[1] ||
        !is_as_planned(desired->sets[0], change->after))
        return "its new record is not one that an endpoint can ask for";
    if (cdns_type_delegates(change->type) && cdns_equal(run->name, check->state->zone->name))
        return "a zone's own NS and DS records are never changed";
    desired->marker_source = change->marker->source ? change->marker->source : desired->source_tag;
    desired->other_sources = change->marker->other_sources ? change->marker->other_sources
                             : change->merged              ? CDNS_UNLISTED_SOURCES
                                                           : NULL;
    desired->cluster = change->marker->cluster;
    desired->shared = change->marker->contributors != NULL;
    if (desired->shared && (desired->sets[0]->attributes || change->type == CDNS_CNAME ||
                            run->config->registry != CDNS_REGISTRY_CLOUDDNS))
        return "it shares a set that cannot be shared";
    desired->spares_sibling = desired->shared && cdns_type_is_address(change->type);
    desired->handed_over =
        !desired->shared && !deletes_foreign && may_be_handed_over(current, desired->sets[0]);
    if (desired->shared)
        desired->contributors =
            cdns_contributors_parse(change->marker->contributors, &run->scratch);
    cdns_proposal_add(check, cdns_propose(check, desired),
                      (cdns_rrset_change){NULL, current, CDNS_WRITE, desired->sets[0],
                                          .adopts = change->action == CLOUDDNS_ACTION_ADOPT});
    return NULL;
}

/* A delete goes with the write that cannot stand beside the set, if possible one of its class. */
static void propose_removal(cdns_name_check *check, const cdns_rrset_state *current, bool deletes)
{
    cdns_proposal *found = NULL;
    for (cdns_proposal *write = check->proposals; deletes && write; write = write->next)
        if (write->desired && cdns_desired_displaces(write->desired, current) &&
            (!found || cdns_desired_has_class(write->desired, current->type)))
            found = write;
    cdns_proposal_add(
        check, found ? found : cdns_propose(check, NULL),
        (cdns_rrset_change){NULL, current, deletes ? CDNS_DELETE : CDNS_RELEASE,
                            .adopts = found && !current->ours && !current->contributors});
}

static const char *propose_one(cdns_run *run, cdns_name_check *check, const clouddns_change *change,
                               const clouddns_endpoint *endpoint, bool deletes_foreign)
{
    for (const cdns_proposal *earlier = check->proposals; earlier; earlier = earlier->next)
        if (cdns_change_find(earlier->changes, change->type, change->set_id))
            return "it changes one set twice";
    const cdns_rrset_state *current = current_of(check->state, change);
    if (!current)
        return "a change's `before` is not the set that the plan found";
    if (endpoint)
        return propose_write(run, check, current, change, endpoint, deletes_foreign);
    propose_removal(check, current, change->action == CLOUDDNS_ACTION_DELETE);
    return NULL;
}

static const char *propose_all(cdns_run *run, cdns_name_check *check, const cdns_saved_name *saved)
{
    if (!cdns_config_includes_name(run->config, run->name) || cdns_name_is_reserved(run->name))
        return "the name is out of scope";
    if (cdns_name_has_future_marker(check->state))
        return "its marker is from a later version of clouddns";
    bool deletes_foreign = deletes_a_foreign_set(check->state, saved);
    const char *error = NULL;
    for (int writes = 1; writes >= 0; writes--)
        for (size_t i = 0; !error && i < saved->count; i++)
            if ((saved->wanted[i] != NULL) == writes)
                error =
                    propose_one(run, check, saved->changes[i], saved->wanted[i], deletes_foreign);
    return error;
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
    const char *error = propose_all(run, &check, saved);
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
