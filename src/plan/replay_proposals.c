#include "plan/replay_proposals.h"

#include "base/text.h"
#include "ownership/view.h"
#include "plan/desired.h"
#include "plan/shared_sets.h"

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

static const clouddns_change *find_change(const cdns_saved_name *saved,
                                          const cdns_rrset_state *rrset)
{
    for (size_t i = 0; i < saved->count; i++)
        if (cdns_rrset_order(rrset, saved->changes[i]->type, saved->changes[i]->set_id) == 0)
            return saved->changes[i];
    return NULL;
}

static bool plan_deletes(const cdns_saved_name *saved, const cdns_rrset_state *rrset)
{
    const clouddns_change *change = find_change(saved, rrset);
    return change && change->action == CLOUDDNS_ACTION_DELETE;
}

/* Only a wanted set can take the place of one that is not ours, or that someone has edited. */
static bool deletes_a_foreign_set(const cdns_name_state *state, const cdns_saved_name *saved)
{
    for (const cdns_rrset_state *rrset = state->rrsets; rrset; rrset = rrset->next)
        if (!rrset->contributors && (!rrset->ours || rrset->owner.modified) &&
            plan_deletes(saved, rrset))
            return true;
    return false;
}

static bool deletes_a_plain_address(const cdns_name_state *state, const cdns_saved_name *saved)
{
    for (const cdns_rrset_state *rrset = state->rrsets; rrset; rrset = rrset->next)
        if (!rrset->contributors && cdns_type_is_address(rrset->type) && plan_deletes(saved, rrset))
            return true;
    return false;
}

/* A set that passes to another source gains no value and keeps its routing. */
static bool may_be_handed_over(const cdns_rrset_state *current, const clouddns_record *set)
{
    return current->ours && cdns_record_includes(current->live, set) &&
           cdns_attributes_equal(current->live->attributes, set->attributes, CDNS_SET_ID,
                                 CDNS_EVALUATE_HEALTH);
}

/* Returns NULL, or what is wrong with the change. */
static const char *propose_write(cdns_run *run, cdns_name_check *check,
                                 const cdns_rrset_state *current, const cdns_saved_name *saved,
                                 size_t at)
{
    const clouddns_change *change = saved->changes[at];
    cdns_desired *desired = cdns_desired_of(run, check->state, saved->wanted[at]);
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
    desired->spares_sibling = desired->shared && cdns_type_is_address(change->type) &&
                              !deletes_a_plain_address(check->state, saved);
    desired->handed_over = !desired->shared && may_be_handed_over(current, desired->sets[0]) &&
                           !deletes_a_foreign_set(check->state, saved);
    if (desired->shared)
        desired->contributors =
            cdns_contributors_parse(change->marker->contributors, &run->scratch);
    cdns_proposal_add(check, cdns_propose(check, desired),
                      (cdns_rrset_change){NULL, current, CDNS_WRITE, desired->sets[0],
                                          .adopts = change->action == CLOUDDNS_ACTION_ADOPT});
    return NULL;
}

/* The plan does not list a wanted set that is right already, although that set may be the reason
 * for a delete, as an A set is for the AAAA set beside it. */
static cdns_proposal *propose_unchanged(cdns_name_check *check, const cdns_saved_name *saved,
                                        const cdns_rrset_state *deleted)
{
    cdns_arena *scratch = check->state->scratch;
    for (const cdns_rrset_state *kept = check->state->rrsets; kept; kept = kept->next) {
        if (!kept->live || !cdns_rrset_has_ours(kept) || kept->owner.modified ||
            find_change(saved, kept))
            continue;
        cdns_desired wanted = {.source = find_change(saved, deleted)->source,
                               .source_tag = CDNS_FILE_SOURCE,
                               .sets = {(clouddns_record *)kept->live},
                               .shared = kept->contributors != NULL,
                               .contributors = kept->contributors};
        const cdns_desired *desired = cdns_desired_displaces(&wanted, deleted)
                                          ? cdns_arena_copy(scratch, &wanted, sizeof wanted)
                                          : NULL;
        if (!desired)
            continue;
        cdns_proposal *proposal = cdns_propose(check, desired);
        cdns_proposal_add(check, proposal, (cdns_rrset_change){NULL, kept, CDNS_KEEP, kept->live});
        return proposal;
    }
    return NULL;
}

/* A delete goes with the write that cannot stand beside the set, if possible one of its class. */
static void propose_removal(cdns_name_check *check, const cdns_saved_name *saved,
                            const cdns_rrset_state *current, bool deletes)
{
    cdns_proposal *found = NULL;
    for (cdns_proposal *write = check->proposals; deletes && write; write = write->next)
        if (write->desired && cdns_desired_displaces(write->desired, current) &&
            (!found || cdns_desired_has_class(write->desired, current->type)))
            found = write;
    if (!found && deletes && !current->contributors)
        found = propose_unchanged(check, saved, current);
    cdns_proposal_add(
        check, found ? found : cdns_propose(check, NULL),
        (cdns_rrset_change){NULL, current, deletes ? CDNS_DELETE : CDNS_RELEASE,
                            .adopts = found && !current->ours && !current->contributors});
}

/* Returns NULL, or what is wrong with the change. */
static const char *propose_one(cdns_run *run, cdns_name_check *check, const cdns_saved_name *saved,
                               size_t at)
{
    const clouddns_change *change = saved->changes[at];
    for (const cdns_proposal *earlier = check->proposals; earlier; earlier = earlier->next)
        if (cdns_change_find(earlier->changes, change->type, change->set_id))
            return "it changes one set twice";
    const cdns_rrset_state *current = current_of(check->state, change);
    if (!current)
        return "a change's `before` is not the set that the plan found";
    if (saved->wanted[at])
        return propose_write(run, check, current, saved, at);
    propose_removal(check, saved, current, change->action == CLOUDDNS_ACTION_DELETE);
    return NULL;
}

const char *cdns_propose_saved_changes(cdns_run *run, cdns_name_check *check,
                                       const cdns_saved_name *saved)
{
    if (!cdns_config_includes_name(run->config, run->name) || cdns_name_is_reserved(run->name))
        return "the name is out of scope";
    if (cdns_name_has_future_marker(check->state))
        return "its marker is from a later version of clouddns";
    const char *error = NULL;
    for (int writes = 1; writes >= 0; writes--)
        for (size_t i = 0; !error && i < saved->count; i++)
            if ((saved->wanted[i] != NULL) == writes)
                error = propose_one(run, check, saved, i);
    return error;
}
