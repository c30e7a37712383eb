#include "plan/writes.h"

#include "base/text.h"
#include "ownership/registry.h"
#include "plan/alias_order.h"
#include "plan/batching.h"
#include "plan/shared_sets.h"
#include "plan/steps.h"

/* A folded set is one record to the provider, so a change to one item rewrites all of them. */
static bool is_in_rewritten_fold(const cdns_name_writes *writes, const cdns_rrset_state *rrset)
{
    if (!rrset->set_id || !cdns_zone_capabilities(writes->state->zone)->folded_sets)
        return false;
    for (const cdns_rrset_change *other = writes->changes; other; other = other->next)
        if (other->current->type == rrset->type && cdns_change_rewrites_record(other))
            return true;
    return false;
}

/* Returns whether a folded set is among them. */
static bool add_record_writes(cdns_name_writes *writes)
{
    bool any_folded = false;
    for (const cdns_rrset_change *change = writes->changes; change; change = change->next) {
        const cdns_rrset_state *current = change->current;
        bool folded = is_in_rewritten_fold(writes, current);
        const clouddns_record *after = change->action == CDNS_WRITE ? change->want : current->live;
        any_folded |= folded;
        if (!folded && !cdns_change_rewrites_record(change))
            continue;
        if (current->stored)
            cdns_list_push(&writes->deletes, current->stored);
        if (after && change->action != CDNS_DELETE)
            cdns_list_push(&writes->creates, cdns_spell_for_registry(writes->state, after));
    }
    cdns_list_sort(&writes->deletes, cdns_record_compare);
    cdns_list_sort(&writes->creates, cdns_record_compare);
    return any_folded;
}

static const char *collect_writes(cdns_name_writes *writes)
{
    (void)add_record_writes(writes);
    return cdns_add_marker_writes(writes);
}

/* Whether a set is deleted while another, which this write does not touch, is to serve for it. */
static bool relies_on_sibling(const cdns_rrset_change *changes, const cdns_rrset_change *change)
{
    for (const cdns_rrset_change *other = changes; change->action == CDNS_DELETE && other;
         other = other->next)
        if (other->want && other->action == CDNS_KEEP &&
            cdns_type_class(other->current->type) == cdns_type_class(change->current->type))
            return true;
    return false;
}

/* A write only confirms the sets that it deletes or creates. A listing may be old, so whatever else
 * the write relies on is read again first. */
static bool needs_fresh_read(const cdns_rrset_change *changes)
{
    for (const cdns_rrset_change *change = changes; change; change = change->next) {
        const cdns_rrset_state *current = change->current;
        bool orphan =
            !current->live && current->owner.registry != CDNS_REGISTRY_NONE && !change->want;
        if (orphan || (change->action != CDNS_KEEP && !cdns_change_rewrites_record(change)) ||
            relies_on_sibling(changes, change))
            return true;
    }
    return false;
}

static const clouddns_record **copy_records(cdns_arena *arena, const cdns_list *records,
                                            const char *name)
{
    static const clouddns_record *none[1];
    if (records->count == 0)
        return none;
    const clouddns_record **copies = cdns_arena_alloc(arena, (records->count + 1) * sizeof *copies);
    for (size_t i = 0; copies && i < records->count; i++)
        copies[i] = cdns_record_copy_at(arena, records->items[i], name);
    return copies;
}

/* Most sets that a change shows were copied for the writes already. */
static const clouddns_record *copy_once(cdns_arena *arena, const clouddns_record *set,
                                        const cdns_list *originals,
                                        const clouddns_record *const *copies, const char *name)
{
    for (size_t i = 0; copies[i]; i++)
        if (originals->items[i] == set)
            return copies[i];
    return cdns_record_copy_at(arena, set, name);
}

static clouddns_action action_of(const cdns_rrset_change *change)
{
    if (change->action != CDNS_WRITE)
        return change->action == CDNS_DELETE ? CLOUDDNS_ACTION_DELETE : CLOUDDNS_ACTION_RELEASE;
    if (!change->current->live)
        return CLOUDDNS_ACTION_CREATE;
    return change->adopts ? CLOUDDNS_ACTION_ADOPT : CLOUDDNS_ACTION_UPDATE;
}

static void add_change(cdns_run *run, const cdns_name_writes *writes,
                       const cdns_name_change *name_change, const cdns_rrset_change *change)
{
    cdns_arena *arena = &run->plan->arena;
    const cdns_rrset_state *current = change->current;
    const cdns_desired *desired = change->desired;
    const char *origin = cdns_report_origin(&run->report, desired ? desired->endpoint : NULL);
    if (desired && desired->ipv6_source && current->type == CDNS_AAAA)
        origin = desired->ipv6_source;
    /* A saved plan must be able to write the key of the new source into external-dns's marker. */
    bool renames_source = desired && desired->handed_over && change->want &&
                          current->owner.registry == CDNS_REGISTRY_EXTERNAL_DNS;
    if (desired && !desired->endpoint && (renames_source || run->scope.saved))
        origin = desired->source;
    clouddns_change shown = {
        name_change,
        action_of(change),
        current->type,
        cdns_arena_strdup(arena, current->set_id),
        copy_once(arena, current->live, &writes->deletes, name_change->deletes, name_change->name),
        copy_once(arena, change->want, &writes->creates, name_change->creates, name_change->name),
        cdns_equal(origin, name_change->source) ? name_change->source
                                                : cdns_arena_strdup(arena, origin),
        .from_object = desired && change->want && !cdns_equal(desired->source, CDNS_FILE_SOURCE),
    };
    cdns_marker_fields marker = {0};
    if (desired && change->want) {
        bool implied = desired->endpoint && cdns_equal(desired->marker_source, desired->source_tag);
        marker = (cdns_marker_fields){
            implied ? NULL : desired->marker_source, desired->other_sources, desired->cluster,
            desired->shared ? cdns_contributors_format(desired->contributors, &run->scratch)
                            : NULL};
    }
    shown.merged = marker.other_sources != NULL;
    shown.marker = cdns_marker_fields_copy(arena, marker);
    cdns_list_push(&run->plan->changes, cdns_arena_copy(arena, &shown, sizeof shown));
}

static cdns_name_change *make_name_change(cdns_run *run, const cdns_name_writes *writes,
                                          const clouddns_endpoint *endpoint, bool folded)
{
    const cdns_name_state *state = writes->state;
    cdns_arena *arena = &run->plan->arena;
    cdns_list untouched = {0};
    for (const clouddns_record *set = state->node ? state->node->sets : NULL; set; set = set->next)
        if (!cdns_writes_delete(writes, set))
            cdns_list_push(&untouched, set);

    const char *name = run->wanted && run->plan->endpoints == run->endpoints
                           ? run->wanted->name
                           : cdns_arena_strdup(arena, run->name);
    cdns_name_change name_change = {
        name,
        cdns_run_zone_copy(run, state->zone),
        state->zone,
        copy_records(arena, &writes->deletes, name),
        copy_records(arena, run->request->writing ? &writes->creates : &(cdns_list){0}, name),
        copy_records(arena, &untouched, name),
        .added_sets = (int16_t)(writes->creates.count - writes->deletes.count),
        .folded = folded,
        .source = cdns_arena_strdup(arena, cdns_report_origin(&run->report, endpoint)),
    };
    for (const cdns_rrset_change *change = writes->changes; change; change = change->next) {
        name_change.removes |= change->removes;
        name_change.is_exempt |=
            change->removes && run->request->removed_tag &&
            cdns_equal(change->current->owner.source, run->request->removed_tag);
        name_change.adopts |= change->adopts;
    }
    name_change.adds_name = !cdns_name_has_ours(state);
    name_change.after_copy = name_change.removes && run->wanted && run->zones.count > 1;
    cdns_rank_by_aliases(&name_change, run->endpoints, writes->changes);
    arena->failed |= untouched.failed;
    cdns_list_free(&untouched);
    return arena->failed ? NULL : cdns_arena_copy(arena, &name_change, sizeof name_change);
}

/* The endpoint under which a problem with the whole name is reported. It may be NULL. */
static const clouddns_endpoint *first_endpoint(const cdns_name_check *check)
{
    for (const cdns_proposal *proposal = check->proposals; proposal; proposal = proposal->next)
        if (proposal->desired && !proposal->refusal)
            return proposal->desired->endpoint;
    return NULL;
}

static bool fits_one_batch(const cdns_name_writes *writes)
{
    cdns_name_change whole = {
        .deletes = (const clouddns_record **)cdns_list_strings(&writes->deletes),
        .creates = (const clouddns_record **)cdns_list_strings(&writes->creates)};
    cdns_name_change *only = &whole;
    return cdns_name_changes_fitting(&only, 1, cdns_zone_capabilities(writes->state->zone)) == 1;
}

static cdns_name_change *add_writes(cdns_run *run, cdns_name_writes *writes,
                                    const clouddns_endpoint *endpoint)
{
    const cdns_zone_state *zone = writes->state->zone;
    bool folded = add_record_writes(writes);
    const char *error = cdns_add_marker_writes(writes);
    if (!error && run->request->writing && writes->state->node &&
        needs_fresh_read(writes->changes) && !cdns_table_get(&zone->reread, run->name))
        cdns_missing_add_name(run->missing, zone, run->name);
    if (cdns_run_is_blocked(run) || writes->deletes.failed || writes->creates.failed)
        return NULL;
    cdns_name_change *name_change = error ? NULL : make_name_change(run, writes, endpoint, folded);
    if (name_change && !fits_one_batch(writes) &&
        !cdns_cut_into_steps(run, writes, collect_writes, name_change))
        error = "its old and new records together are more than the provider takes in one batch; "
                "change it in smaller steps";
    if (error)
        cdns_report(&run->report, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_INVALID, endpoint, "%s",
                    error);
    if (error || !cdns_list_push(&run->plan->name_changes, name_change) || !name_change)
        return NULL;
    for (const cdns_rrset_change *change = writes->changes; change; change = change->next)
        if (change->action != CDNS_KEEP)
            add_change(run, writes, name_change, change);
    cdns_report_outcome(&run->report, CLOUDDNS_OUTCOME_CHANGED);
    return name_change;
}

cdns_name_change *cdns_add_name_change(cdns_run *run, const cdns_name_check *check,
                                       const cdns_rrset_change *changes)
{
    const cdns_rrset_change *first = changes;
    while (first && first->action == CDNS_KEEP)
        first = first->next;
    if (!first || run->scratch.failed)
        return NULL;
    cdns_name_writes writes = {check->state, changes, &run->endpoints->names};
    cdns_name_change *name_change = add_writes(run, &writes, first_endpoint(check));
    cdns_name_writes_free(&writes);
    return name_change;
}
