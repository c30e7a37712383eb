#include "safety/shared_sets.h"

#include "base/text.h"
#include "safety/incomplete_input.h"

bool cdns_contributor_is_in_scope(const cdns_name_check *check, const cdns_contributor *contributor)
{
    return contributor->ours &&
           !cdns_scope_excludes(check->scope, check->wanted, &contributor->owner);
}

/* Another source's pending or invalid endpoint says nothing about this contributor. */
static cdns_name_check narrow_to_source(const cdns_name_check *check, const char *tag)
{
    cdns_name_check narrowed = *check;
    narrowed.unusable = NULL;
    for (const cdns_desired *unusable = check->unusable; unusable; unusable = unusable->next) {
        cdns_desired *copy = cdns_equal(unusable->source_tag, tag)
                                 ? cdns_arena_copy(check->state->scratch, unusable, sizeof *copy)
                                 : NULL;
        if (copy) {
            copy->next = (cdns_desired *)narrowed.unusable;
            narrowed.unusable = copy;
        }
    }
    return narrowed;
}

cdns_refusal cdns_check_contributor(const cdns_name_check *check, const cdns_rrset_state *rrset,
                                    const cdns_contributor *contributor, bool replaced)
{
    cdns_policy policy = check->scope->config->policy;
    if (!cdns_contributor_is_in_scope(check, contributor))
        return CDNS_REFUSED_OTHER_SOURCE;
    if (cdns_scope_is_other_cluster(check->scope, contributor->owner.cluster))
        return CDNS_REFUSED_OTHER_CLUSTER;
    cdns_name_check narrowed = narrow_to_source(check, contributor->owner.source);
    cdns_rrset_state part = {NULL,        rrset->type,        NULL,        rrset->stored,
                             rrset->live, contributor->owner, .ours = true};
    cdns_refusal refusal = !replaced ? cdns_check_input_allows_removal(&narrowed, &part)
                           : cdns_rrset_has_unknown_source(&narrowed, &part)
                               ? CDNS_REFUSED_INCOMPLETE
                               : CDNS_ALLOWED;
    if (refusal)
        return refusal;
    if (policy == CDNS_POLICY_CREATE_ONLY || (policy == CDNS_POLICY_UPSERT_ONLY && !replaced))
        return CDNS_REFUSED_POLICY;
    return check->removals_held && !replaced ? CDNS_REFUSED_MASS_DELETE : CDNS_ALLOWED;
}

bool cdns_is_only_contributor(const cdns_rrset_state *rrset)
{
    for (const cdns_contributor *each = rrset->contributors; each; each = each->next)
        if (!each->ours)
            return false;
    for (size_t i = 0; i < clouddns_record_target_count(rrset->live); i++)
        if (!cdns_is_claimed(rrset->contributors, clouddns_record_target(rrset->live, i)))
            return false;
    return true;
}

static bool keeps_values_of_others(const cdns_rrset_change *change, const cdns_contributor *ours)
{
    const cdns_rrset_state *current = change->current;
    const clouddns_record *after = change->action == CDNS_RELEASE ? current->live : change->want;
    if (current->live)
        CDNS_EACH_PACKED (target, cdns_record_targets(current->live)) {
            bool unclaimed = !cdns_is_claimed(current->contributors, target);
            bool stays = unclaimed || cdns_is_claimed_by_others(current->contributors, target) ||
                         cdns_is_claimed(ours, target);
            if ((stays && !cdns_record_has_target(after, target)) ||
                (unclaimed && cdns_is_claimed(ours, target)))
                return false;
        }
    if (after)
        CDNS_EACH_PACKED (target, cdns_record_targets(after))
            if (!cdns_record_has_target(current->live, target) && !cdns_is_claimed(ours, target))
                return false;
    return true;
}

/* Whether one of the new contributors has the old one's source, and if so, all of its values. */
static bool find_successor(const cdns_contributor *old, const cdns_contributor *all,
                           bool *keeps_all)
{
    bool found = false;
    for (; all; all = all->next) {
        if (!cdns_equal(all->owner.source, old->owner.source))
            continue;
        bool has_all = true;
        char digest[CDNS_TAG_SIZE];
        for (const char *list = old->values; has_all && cdns_sources_next(&list, digest);)
            has_all = strstr(all->values, digest) != NULL;
        *keeps_all |= has_all;
        found = true;
    }
    return found;
}

cdns_refusal cdns_check_shared_change(const cdns_name_check *check, const cdns_rrset_change *change)
{
    const cdns_rrset_state *current = change->current;
    const cdns_desired *desired = change->desired;
    bool takes_over = desired && !desired->shared;
    const cdns_contributor *ours = desired && change->want ? desired->contributors : NULL;
    if (takes_over ? current->live && !cdns_is_only_contributor(current)
                   : !keeps_values_of_others(change, ours))
        return CDNS_REFUSED_NOT_OWNED;
    for (const cdns_contributor *old = current->contributors; old; old = old->next) {
        bool keeps_all = false;
        bool replaced = find_successor(old, ours, &keeps_all) ||
                        (takes_over && cdns_desired_has_class(desired, current->type));
        cdns_refusal refusal = old->ours && !keeps_all
                                   ? cdns_check_contributor(check, current, old, replaced)
                                   : CDNS_ALLOWED;
        if (refusal)
            return refusal;
    }
    return CDNS_ALLOWED;
}
