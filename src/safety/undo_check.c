/* An undo may give back what the owner has, also to another owner. It may never take. */
#include "safety/undo_check.h"

#include "base/text.h"
#include "ownership/registry.h"
#include "ownership/view.h"
#include "safety/delegation.h"
#include "safety/shared_sets.h"

bool cdns_is_marker_set(const cdns_name_state *state, const clouddns_record *set)
{
    return cdns_name_is_reserved(set->name) ||
           cdns_registry_of_marker(state->config, set) != CDNS_REGISTRY_NONE;
}

bool cdns_same_in_zone(const cdns_zone_state *zone, const clouddns_record *a,
                       const clouddns_record *b)
{
    if (!cdns_equal(a->name, b->name))
        return false;
    /* A provider that keeps no TTLs lists 0. */
    if (cdns_zone_capabilities(zone)->default_ttl && (!a->ttl || !b->ttl))
        return a->type == b->type &&
               cdns_packed_equal(cdns_record_targets(a), cdns_record_targets(b)) &&
               cdns_attributes_equal(a->attributes, b->attributes, CDNS_SET_ID, CDNS_OPAQUE);
    if (!cdns_zone_capabilities(zone)->folded_sets || !cdns_record_set_id(a) ||
        !cdns_record_set_id(b))
        return cdns_record_same(a, b);
    return a->type == b->type && a->ttl == b->ttl &&
           cdns_packed_equal(cdns_record_targets(a), cdns_record_targets(b)) &&
           cdns_attributes_equal(a->attributes, b->attributes, CDNS_WEIGHT, CDNS_OPAQUE);
}

bool cdns_zone_sets_include(const cdns_zone_state *zone, const cdns_list *sets,
                            const clouddns_record *set)
{
    CDNS_EACH (const clouddns_record, other, sets)
        if (cdns_same_in_zone(zone, other, set))
            return true;
    return false;
}

static const clouddns_record *own_marker_among(const cdns_list *sets)
{
    CDNS_EACH (const clouddns_record, set, sets)
        if (cdns_name_is_reserved(set->name))
            return set;
    return NULL;
}

static bool is_our_entry(const cdns_name_state *state, const char *text, cdns_marker *entry)
{
    return cdns_marker_parse(text, entry, state->scratch) == CDNS_MARKER_VALID &&
           cdns_equal(entry->owner, state->config->owner) && cdns_equal(entry->name, state->name);
}

/* A set that was changed by hand is released, and the undo gives its old entry back. That entry
 * does not match the set, so it allows no removal. */
static bool claims_foreign_set(const cdns_name_state *state, const cdns_marker *entry)
{
    const cdns_rrset_state *rrset = cdns_name_rrset(state, entry->type, entry->set_id);
    if (!rrset || !rrset->live || rrset->ours)
        return false;
    if (entry->values) {
        CDNS_EACH_PACKED (target, cdns_record_targets(rrset->live))
            if (cdns_values_have(entry->values, target) &&
                !cdns_is_claimed(rrset->contributors, target))
                return true;
        return !rrset->contributors && cdns_owner_of(state, rrset).registry != CDNS_REGISTRY_NONE;
    }
    if (rrset->contributors)
        return !cdns_is_only_contributor(rrset);
    char sum[CDNS_SUM_LENGTH + 1];
    cdns_marker_sum(rrset->live, sum);
    return cdns_equal(sum, entry->sum) ||
           cdns_owner_of(state, rrset).registry != CDNS_REGISTRY_NONE;
}

static const char *check_own_marker(const cdns_name_state *state, const clouddns_record *live,
                                    const clouddns_record *restored)
{
    char name[CDNS_NAME_SIZE];
    cdns_marker_name(state->name, state->zone->name, name);
    if (restored && !cdns_equal(restored->name, name))
        return "it writes the marker of another name";
    cdns_marker entry;
    for (size_t i = 0; i < clouddns_record_target_count(live); i++) {
        const char *text = clouddns_record_target(live, i);
        if (!cdns_record_has_target(restored, text) && !is_our_entry(state, text, &entry))
            return "it removes another owner's marker";
    }
    for (size_t i = 0; i < clouddns_record_target_count(restored); i++)
        if (is_our_entry(state, clouddns_record_target(restored, i), &entry) &&
            claims_foreign_set(state, &entry))
            return "it claims a record that is not ours";
    return NULL;
}

static bool has_class(const cdns_name_state *state, const cdns_list *sets, cdns_type type)
{
    CDNS_EACH (const clouddns_record, set, sets)
        if (!cdns_is_marker_set(state, set) && cdns_type_class(set->type) == cdns_type_class(type))
            return true;
    return false;
}

static bool class_stays(const cdns_name_state *state, const cdns_list *deletes, cdns_type type)
{
    for (const cdns_rrset_state *rrset = state->rrsets; rrset; rrset = rrset->next)
        if (rrset->ours && rrset->live && !cdns_list_has(deletes, rrset->stored) &&
            cdns_type_class(rrset->type) == cdns_type_class(type))
            return true;
    return false;
}

/* Whether the set is shared, or is about to be joined again, and keeps all values that are not
 * ours alone. */
static bool changes_only_our_values(const cdns_name_state *state, const cdns_rrset_state *rrset,
                                    const cdns_list *creates)
{
    const clouddns_record *marker = own_marker_among(creates);
    bool shared = rrset->contributors != NULL;
    cdns_marker entry;
    for (size_t i = 0; i < clouddns_record_target_count(marker); i++)
        shared |= is_our_entry(state, clouddns_record_target(marker, i), &entry) && entry.values &&
                  entry.type == rrset->type;
    const clouddns_record *after = NULL;
    CDNS_EACH (const clouddns_record, set, creates)
        after = cdns_equal(set->name, state->name) && cdns_record_same_key(set, rrset->live)
                    ? set
                    : after;
    CDNS_EACH_PACKED (target, cdns_record_targets(rrset->live))
        shared &= cdns_record_has_target(after, target) ||
                  (cdns_is_claimed(rrset->contributors, target) &&
                   !cdns_is_claimed_by_others(rrset->contributors, target));
    return shared;
}

static const char *check_delete(const cdns_name_state *state, const clouddns_record *set,
                                const cdns_list *creates)
{
    const cdns_rrset_state *rrset = state->rrsets;
    while (rrset && rrset->stored != set)
        rrset = rrset->next;
    if (rrset && rrset->ours)
        return rrset->owner.modified ? "it deletes a record that someone changed after we wrote it"
                                     : NULL;
    if (rrset && changes_only_our_values(state, rrset, creates))
        return NULL;
    bool marks_ours = cdns_registry_of_marker(state->config, set) == state->config->registry &&
                      state->config->registry != CDNS_REGISTRY_NONE && cdns_name_has_ours(state);
    return marks_ours ? NULL : "it deletes a record that is not ours";
}

static const char *check_create(const cdns_name_check *check, const clouddns_record *set)
{
    const cdns_name_state *state = check->state;
    if (cdns_is_marker_set(state, set))
        return NULL;
    if (!cdns_equal(set->name, state->name))
        return "it creates a record at another name";
    cdns_desired desired = {.sets = {(clouddns_record *)set}};
    return cdns_check_delegation(check, &desired) ? "its delegation would hide another's record"
                                                  : NULL;
}

const char *cdns_check_undo(const cdns_name_check *check, const cdns_list *deletes,
                            const cdns_list *creates, bool *removes)
{
    const cdns_name_state *state = check->state;
    cdns_policy policy = state->config->policy;
    const char *error =
        check_own_marker(state, own_marker_among(deletes), own_marker_among(creates));
    CDNS_EACH (const clouddns_record, set, creates)
        error = error ? error : check_create(check, set);
    CDNS_EACH (const clouddns_record, set, deletes) {
        if (error || cdns_name_is_reserved(set->name) ||
            cdns_zone_sets_include(state->zone, creates, set))
            continue;
        error = check_delete(state, set, creates);
        if (error || cdns_is_marker_set(state, set))
            continue;
        *removes |=
            !has_class(state, creates, set->type) && !class_stays(state, deletes, set->type);
        if (policy == CDNS_POLICY_CREATE_ONLY || (*removes && policy != CDNS_POLICY_SYNC))
            error = "the policy does not allow it";
    }
    return error;
}
