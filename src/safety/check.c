#include "safety/check.h"

#include "safety/delegation.h"
#include "safety/incomplete_input.h"
#include "safety/ownership.h"
#include "safety/refusal_report.h"
#include "safety/shared_sets.h"

/* For a set of ours that goes. `replaced` is true if another set of its class serves the name. */
static cdns_refusal check_loss(const cdns_name_check *check, const cdns_rrset_state *rrset,
                               bool replaced)
{
    if (cdns_scope_is_other_cluster(check->scope, rrset->owner.cluster))
        return CDNS_REFUSED_OTHER_CLUSTER;
    cdns_refusal refusal = cdns_check_input_allows_removal(check, rrset);
    bool counts = rrset->live && !rrset->owner.modified && !replaced;
    return refusal                          ? refusal
           : counts && check->removals_held ? CDNS_REFUSED_MASS_DELETE
                                            : CDNS_ALLOWED;
}

static bool policy_allows_removal(const cdns_name_check *check, bool replaced)
{
    cdns_policy policy = check->scope->config->policy;
    return policy == CDNS_POLICY_SYNC ||
           (policy == CDNS_POLICY_UPSERT_ONLY && replaced && !check->scope->config->external_dns);
}

bool cdns_safety_keeps(const cdns_name_check *check, const cdns_rrset_state *rrset)
{
    return !rrset->ours || cdns_scope_excludes(check->scope, check->wanted, &rrset->owner) ||
           rrset->owner.modified || !policy_allows_removal(check, true) ||
           check_loss(check, rrset, true);
}

/* For one set that a write replaces. */
static cdns_refusal check_replacement(const cdns_name_check *check, const cdns_rrset_change *change)
{
    const cdns_scope *scope = check->scope;
    const cdns_rrset_state *current = change->current;
    bool joins = change->want && change->desired->shared && current->live && !current->ours &&
                 !change->adopts;
    if (change->action != CDNS_KEEP && (current->contributors || joins))
        return cdns_check_shared_change(check, change);
    if (!current->live || change->action == CDNS_KEEP ||
        (change->adopts && !cdns_change_rewrites_record(change)))
        return CDNS_ALLOWED;
    if (scope->config->policy == CDNS_POLICY_CREATE_ONLY)
        return CDNS_REFUSED_POLICY;
    if (change->adopts)
        return scope->endpoints->incomplete ? CDNS_REFUSED_INCOMPLETE : CDNS_ALLOWED;
    if (change->removes)
        return check_loss(check, current, false);
    /* While a source of the set is unknown, its group may add values, and nobody may drop one. */
    bool only_adds = cdns_record_includes(change->want, current->live) &&
                     cdns_desired_may_join(check, change->desired, current);
    return !only_adds && cdns_rrset_has_unknown_source(check, current) ? CDNS_REFUSED_INCOMPLETE
                                                                       : CDNS_ALLOWED;
}

static cdns_refusal check_write(const cdns_name_check *check, cdns_proposal *proposal,
                                const cdns_rrset_change *accepted)
{
    cdns_refusal refusal = CDNS_ALLOWED;
    for (cdns_rrset_change *change = proposal->changes; change && !refusal; change = change->next) {
        if (!change->want && cdns_changes_delete(accepted, change->current))
            continue;
        change->removes = !cdns_desired_has_class(proposal->desired, change->current->type);
        change->removes |= change->want && proposal->desired->shared &&
                           !proposal->desired->contributors && cdns_rrset_has_ours(change->current);
        refusal = check_replacement(check, change);
    }
    return refusal;
}

static bool class_remains(const cdns_name_check *check, const cdns_rrset_change *accepted,
                          const cdns_rrset_state *leaving)
{
    for (const cdns_rrset_change *other = accepted; other; other = other->next) {
        const cdns_rrset_state *current = other->current;
        bool stays = check->scope->saved && current->ours && current->live;
        for (const cdns_proposal *proposal = check->proposals; stays && proposal;
             proposal = proposal->next)
            stays = !cdns_change_find(proposal->changes, current->type, current->set_id);
        if ((other->want || stays) &&
            cdns_type_class(current->type) == cdns_type_class(leaving->type))
            return true;
    }
    return false;
}

/* For one set that is deleted or released, with nothing in its place. */
static cdns_refusal check_removal(const cdns_name_check *check, cdns_rrset_change *change,
                                  const cdns_rrset_change *accepted)
{
    const cdns_scope *scope = check->scope;
    const cdns_rrset_state *current = change->current;
    if (current->contributors && cdns_rrset_has_ours(current)) {
        change->removes = !class_remains(check, accepted, current);
        return cdns_check_shared_change(check, change);
    }
    if (!current->ours)
        return CDNS_REFUSED_NOT_OWNED;
    if (cdns_scope_excludes(scope, check->wanted, &current->owner))
        return CDNS_REFUSED_OTHER_SOURCE;
    if (change->action == CDNS_DELETE && current->owner.modified)
        return CDNS_REFUSED_MODIFIED;
    bool replaced = class_remains(check, accepted, current);
    change->removes = change->action == CDNS_DELETE && !replaced;
    cdns_refusal refusal = check_loss(check, current, replaced);
    bool still_wanted = refusal == CDNS_REFUSED_UNUSABLE || refusal == CDNS_REFUSED_OTHER_CLUSTER;
    return still_wanted || policy_allows_removal(check, replaced) ? refusal : CDNS_REFUSED_POLICY;
}

/* A set that one proposal deletes and another writes is written. */
static void accept_change(cdns_arena *scratch, cdns_rrset_change **accepted,
                          cdns_rrset_change change)
{
    cdns_type type = change.current->type;
    const char *set_id = change.current->set_id;
    cdns_rrset_change *old = (cdns_rrset_change *)cdns_change_find(*accepted, type, set_id);
    if (old) {
        change.next = old->next;
        if (change.want || (!old->want && old->action == CDNS_KEEP))
            *old = change;
        return;
    }
    while (*accepted && cdns_rrset_order((*accepted)->current, type, set_id) < 0)
        accepted = &(*accepted)->next;
    change.next = *accepted;
    cdns_rrset_change *kept = cdns_arena_copy(scratch, &change, sizeof change);
    *accepted = kept ? kept : *accepted;
}

static bool is_written(const cdns_rrset_change *accepted, const cdns_rrset_state *rrset)
{
    const cdns_rrset_change *change = cdns_change_find(accepted, rrset->type, rrset->set_id);
    return change && change->want;
}

/* Each stage needs to know what the ones before it allowed. */
typedef enum {
    WRITE_WITHIN_CLASS,
    WRITE_OVER_OTHER_CLASS,
    REMOVAL,
    STAGE_COUNT
} stage;

static stage stage_of(const cdns_proposal *proposal)
{
    for (const cdns_rrset_change *change = proposal->changes; proposal->desired && change;
         change = change->next)
        if (!cdns_desired_has_class(proposal->desired, change->current->type))
            return WRITE_OVER_OTHER_CLASS;
    return proposal->desired ? WRITE_WITHIN_CLASS : REMOVAL;
}

static void accept_proposal(const cdns_name_check *check, cdns_proposal *proposal,
                            cdns_rrset_change **accepted)
{
    proposal->accepted = true;
    for (const cdns_rrset_change *change = proposal->changes; change; change = change->next)
        accept_change(check->state->scratch, accepted, *change);
}

static void check_proposal(const cdns_name_check *check, cdns_proposal *proposal,
                           cdns_rrset_change **accepted)
{
    if (!proposal->desired && is_written(*accepted, proposal->changes->current))
        return;
    proposal->refusal = proposal->desired ? check_write(check, proposal, *accepted)
                                          : check_removal(check, proposal->changes, *accepted);
    if (proposal->refusal)
        cdns_report_refusal(check, proposal);
    else
        accept_proposal(check, proposal, accepted);
}

/* Whether a write deletes a set of its class, as an address does with a CNAME. One that also has a
 * delegation or our values of a shared set to check does not count. */
static bool replaces_a_set(const cdns_proposal *proposal)
{
    if (stage_of(proposal) != WRITE_WITHIN_CLASS || proposal->desired->sets[0]->type == CDNS_NS)
        return false;
    bool deletes = false;
    for (const cdns_rrset_change *change = proposal->changes; change; change = change->next) {
        if (proposal->desired->shared && change->want && cdns_rrset_has_ours(change->current))
            return false;
        deletes |= change->action == CDNS_DELETE;
    }
    return deletes;
}

const cdns_rrset_change *cdns_safety_check(const cdns_name_check *check)
{
    cdns_rrset_change *accepted = NULL;
    for (const cdns_rrset_state *rrset = check->state->rrsets; rrset; rrset = rrset->next)
        accept_change(check->state->scratch, &accepted, (cdns_rrset_change){.current = rrset});
    /* These go first, because the sets that they delete are no longer in the way of the others. */
    for (cdns_proposal *proposal = check->proposals; proposal; proposal = proposal->next)
        if (replaces_a_set(proposal) && cdns_ownership_allows(check, proposal->desired) &&
            !check_write(check, proposal, accepted))
            accept_proposal(check, proposal, &accepted);
    for (cdns_proposal *proposal = check->proposals; proposal; proposal = proposal->next) {
        if (!proposal->desired || proposal->accepted)
            continue;
        proposal->refusal = cdns_check_ownership(check, proposal->desired, accepted);
        if (!proposal->refusal)
            proposal->refusal = cdns_check_delegation(check, proposal->desired);
    }
    for (stage now = 0; now < STAGE_COUNT; now++)
        for (cdns_proposal *proposal = check->proposals; proposal; proposal = proposal->next)
            if (!proposal->refusal && !proposal->accepted && proposal->changes &&
                stage_of(proposal) == now)
                check_proposal(check, proposal, &accepted);
    return accepted;
}
