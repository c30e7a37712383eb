#include "safety/check.h"

#include "safety/ownership.h"

bool cdns_safety_keeps(const cdns_name_check *check, const cdns_rrset_state *rrset)
{
    return !rrset->ours || check->frozen ||
           cdns_scope_excludes(check->scope, check->wanted, &rrset->owner);
}

/* For one set that a write replaces. */
static cdns_refusal check_replacement(const cdns_name_check *check, const cdns_rrset_change *change)
{
    const cdns_scope *scope = check->scope;
    const cdns_rrset_state *current = change->current;
    if (!current->live || change->action == CDNS_KEEP)
        return CDNS_ALLOWED;
    if (check->frozen)
        return CDNS_REFUSED_INCOMPLETE;
    if (change->adopts && !cdns_change_rewrites_record(change))
        return CDNS_ALLOWED;
    if (scope->config->policy == CDNS_POLICY_CREATE_ONLY)
        return CDNS_REFUSED_POLICY;
    bool removes = !cdns_desired_has_class(change->desired, current->type);
    if (change->adopts || removes ? scope->endpoints->incomplete
                                  : cdns_scope_is_unread(scope, check->wanted, &current->owner))
        return CDNS_REFUSED_INCOMPLETE;
    return removes && check->removals_held ? CDNS_REFUSED_MASS_DELETE : CDNS_ALLOWED;
}

static cdns_refusal check_write(const cdns_name_check *check, cdns_proposal *proposal)
{
    cdns_refusal refusal = CDNS_ALLOWED;
    for (cdns_rrset_change *change = proposal->changes; change && !refusal; change = change->next) {
        change->removes = !cdns_desired_has_class(proposal->desired, change->current->type);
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
    cdns_policy policy = scope->config->policy;
    if (!current->ours)
        return CDNS_REFUSED_NOT_OWNED;
    if (cdns_scope_excludes(scope, check->wanted, &current->owner))
        return CDNS_REFUSED_OTHER_SOURCE;
    if (change->action == CDNS_DELETE && current->owner.modified)
        return CDNS_REFUSED_MODIFIED;
    bool replaced = class_remains(check, accepted, current);
    if (policy == CDNS_POLICY_CREATE_ONLY || (policy == CDNS_POLICY_UPSERT_ONLY && !replaced))
        return CDNS_REFUSED_POLICY;
    if (check->frozen || check->report->keeps_records || scope->endpoints->incomplete ||
        cdns_scope_may_want(scope, check->state->name, &current->owner))
        return CDNS_REFUSED_INCOMPLETE;
    change->removes = change->action == CDNS_DELETE && !replaced;
    return change->removes && check->removals_held ? CDNS_REFUSED_MASS_DELETE : CDNS_ALLOWED;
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

const cdns_rrset_change *cdns_safety_check(cdns_name_check *check)
{
    cdns_arena *scratch = check->state->scratch;
    for (cdns_proposal *proposal = check->proposals; proposal; proposal = proposal->next) {
        if (proposal->desired)
            proposal->refusal = cdns_check_ownership(check, proposal);
        check->frozen |= proposal->refusal == CDNS_REFUSED_NOT_OWNED ||
                         proposal->refusal == CDNS_REFUSED_MODIFIED;
    }
    cdns_rrset_change *accepted = NULL;
    for (const cdns_rrset_state *rrset = check->state->rrsets; rrset; rrset = rrset->next)
        accept_change(scratch, &accepted, (cdns_rrset_change){.current = rrset});
    for (cdns_proposal *proposal = check->proposals; proposal; proposal = proposal->next) {
        if (proposal->refusal || !proposal->changes ||
            (!proposal->desired && is_written(accepted, proposal->changes->current)))
            continue;
        proposal->refusal = proposal->desired ? check_write(check, proposal)
                                              : check_removal(check, proposal->changes, accepted);
        if (proposal->refusal)
            cdns_report_outcome(check->report, CLOUDDNS_OUTCOME_HELD);
        for (const cdns_rrset_change *change = proposal->changes; change && !proposal->refusal;
             change = change->next)
            accept_change(scratch, &accepted, *change);
    }
    return accepted;
}
