#include "safety/ownership.h"

#include "base/text.h"
#include "ownership/registry.h"
#include "ownership/view.h"
#include "safety/incomplete_input.h"
#include "safety/shared_sets.h"

/* An adoption takes only what is asked for. It never takes the mail or text records beside it, nor
 * the item that serves another location. Release 1.0 never adopted geoproximity sets, so only
 * geoproximity sets replace them. */
static bool is_asked_for(const cdns_rrset_state *rrset, const cdns_desired *desired)
{
    const cdns_attributes *wanted = desired->sets[0]->attributes;
    const cdns_attributes *live = rrset->live->attributes;
    return cdns_desired_has_class(desired, rrset->type) &&
           (cdns_attributes_routing(live) != CDNS_GEOPROXIMITY ||
            cdns_attributes_routing(wanted) == CDNS_GEOPROXIMITY) &&
           (!rrset->unnamed || cdns_attributes_routing(live) != cdns_attributes_routing(wanted) ||
            cdns_attributes_equal(live, wanted, CDNS_REGION, CDNS_LOCATION));
}

/* Whether the live sets give the endpoint what it wants. A merged set may hold more. */
static bool agrees(const cdns_name_state *state, const cdns_desired *desired)
{
    if (desired->shared)
        return false;
    for (clouddns_record *const *set = desired->sets; *set; set++) {
        const cdns_rrset_state *rrset =
            cdns_name_rrset(state, (*set)->type, cdns_record_set_id(*set));
        if (!rrset || !cdns_record_includes(rrset->live, *set) ||
            (!rrset->owner.merged && rrset->live->count != (*set)->count) ||
            !cdns_attributes_equal(rrset->live->attributes, (*set)->attributes, CDNS_SET_ID,
                                   CDNS_EVALUATE_HEALTH))
            return false;
    }
    return true;
}

/* Whether another owner has a set in the way that nothing of the same type and set id replaces. */
static bool adoption_would_delete(const cdns_name_state *state, const cdns_desired *desired)
{
    for (const cdns_rrset_state *rrset = state->rrsets; rrset; rrset = rrset->next) {
        bool replaced = false;
        for (clouddns_record *const *set = desired->sets; rrset->live && *set; set++)
            replaced |= cdns_record_same_key(rrset->live, *set);
        if (!replaced && !rrset->ours && cdns_desired_displaces(desired, rrset) &&
            cdns_owner_of(state, rrset).id)
            return true;
    }
    return false;
}

static void report_not_owned(const cdns_name_check *check, const cdns_rrset_state *rrset,
                             const cdns_desired *desired)
{
    static const char *const adoptions[] = {[CDNS_REGISTRY_CLOUDDNS] = "owner:",
                                            [CDNS_REGISTRY_EXTERNAL_DNS] = "external-dns:",
                                            [CDNS_REGISTRY_MATE] = "mate:",
                                            [CDNS_REGISTRY_NONE] = "unowned"};
    const cdns_name_state *state = check->state;
    cdns_owner owner = cdns_owner_of(state, rrset);
    cdns_registry_id marker_of = cdns_registry_of_marker(state->config, rrset->live);
    cdns_buf text = {0};
    if (rrset->ours)
        cdns_buf_add(&text, "someone changed it after we wrote it; remove it by hand");
    else if (rrset->unmanaged)
        cdns_buf_add(&text, "its type is not among the `managed_record_types`");
    else if (rrset->contributors)
        cdns_buf_add(&text, "it is shared, and has values that are not ours");
    else if (owner.registry != CDNS_REGISTRY_NONE)
        cdns_buf_printf(&text, "it belongs to %s (%s%s)", owner.id,
                        cdns_registry_names[owner.registry], owner.encrypted ? ", encrypted" : "");
    else if (marker_of != CDNS_REGISTRY_NONE)
        cdns_buf_printf(&text, "it is a marker of %s", cdns_registry_names[marker_of]);
    else
        cdns_buf_add(&text, "no marker claims it");
    if (cdns_record_is_opaque(rrset->live))
        cdns_buf_add(&text, ", and it is of a kind that we never change");
    else if (rrset->contributors)
        cdns_buf_add(&text, rrset->type == desired->sets[0]->type && !desired->shared
                                ? "; set `shared` on the endpoint to add to it"
                                : "");
    else if (desired->shared && rrset->type == desired->sets[0]->type && !rrset->live->attributes &&
             marker_of == CDNS_REGISTRY_NONE && !rrset->ours)
        cdns_buf_printf(&text,
                        owner.id ? "; its owner has not shared this %s record"
                                 : "; allow adding to it with `join=%s`",
                        cdns_type_name(rrset->type));
    else if (is_asked_for(rrset, desired) && !rrset->ours && !rrset->unmanaged &&
             marker_of == CDNS_REGISTRY_NONE && !adoption_would_delete(state, desired))
        cdns_buf_printf(&text, "; remove it, or take it over with `adopt=%s%s`",
                        adoptions[owner.registry], owner.id ? owner.id : "");
    cdns_report(check->report, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_NOT_OWNED, desired->endpoint,
                "the %s record in %s is in the way: %s", clouddns_record_type(rrset->live),
                state->zone->name, cdns_buf_text(&text));
    state->scratch->failed |= text.failed;
    cdns_buf_free(&text);
}

/* Another tool's marker at the name itself is deleted with the address record that it covers. */
static bool leaves_with_its_record(const cdns_name_check *check, const cdns_rrset_state *marker)
{
    const cdns_name_state *state = check->state;
    cdns_registry_id registry = cdns_registry_of_marker(state->config, marker->live);
    if (registry == CDNS_REGISTRY_NONE)
        return false;
    CDNS_EACH_PACKED (text, cdns_record_targets(marker->live))
        if (!cdns_registries[registry]->recognises(state->config, text))
            return false;
    const cdns_rrset_state *covered = cdns_name_rrset(state, CDNS_A, marker->set_id);
    if (!covered)
        return false;
    bool replaced = false;
    for (const cdns_proposal *proposal = check->proposals; proposal; proposal = proposal->next)
        replaced |= proposal->desired && !proposal->refusal &&
                    cdns_desired_displaces(proposal->desired, covered);
    return replaced && cdns_owner_of(state, covered).registry == registry &&
           (covered->ours || cdns_rrset_is_adoptable(state, covered));
}

static bool adoption_is_proposed(const cdns_name_check *check, const cdns_rrset_state *rrset)
{
    for (const cdns_proposal *proposal = check->proposals; proposal; proposal = proposal->next)
        for (const cdns_rrset_change *change = proposal->changes; change; change = change->next)
            if (change->current == rrset && change->adopts)
                return true;
    return false;
}

/* Items at two locations may have the same targets. Each is then in the way of both endpoints. */
static bool item_is_asked_for(const cdns_name_check *check, const cdns_rrset_state *rrset)
{
    for (const cdns_proposal *other = check->proposals; rrset->unnamed && other;
         other = other->next)
        if (other->desired && cdns_desired_displaces(other->desired, rrset) &&
            is_asked_for(rrset, other->desired))
            return true;
    return false;
}

/* NULL, or why the set's source keeps it from an endpoint that is not in its group. */
static const char *why_source_keeps(const cdns_name_check *check, const cdns_rrset_state *rrset)
{
    const char *tag = rrset->owner.source;
    for (const cdns_desired *unusable = check->unusable; unusable; unusable = unusable->next)
        if (cdns_owner_names_source(&rrset->owner, unusable->source_tag) &&
            cdns_unusable_covers(check->state, unusable, rrset))
            return unusable->pending ? "is pending, so its records are kept"
                                     : "is invalid, so its records are kept";
    if (tag && cdns_table_get(&check->scope->unnamed, tag) &&
        !cdns_scope_source_is_present(check->scope, check->wanted, tag))
        return "is invalid or pending, so its records are kept";
    return NULL;
}

/* Why a live set blocks a write. */
typedef struct {
    cdns_refusal refusal;
    const char *source; /* these two are for CDNS_REFUSED_OTHER_SOURCE */
    const char *reason;
} obstacle;

static obstacle check_own_set(const cdns_name_check *check, const cdns_rrset_state *rrset,
                              const cdns_desired *desired)
{
    const char *reason = why_source_keeps(check, rrset);
    if (reason && !cdns_desired_may_join(check, desired, rrset))
        return (obstacle){CDNS_REFUSED_OTHER_SOURCE, rrset->owner.source, reason};
    bool removes_edit = rrset->owner.modified && !cdns_desired_has_class(desired, rrset->type);
    return (obstacle){removes_edit ? CDNS_REFUSED_MODIFIED : CDNS_ALLOWED};
}

/* For an endpoint that would take the place of a shared set. */
static obstacle check_shared_set(const cdns_name_check *check, const cdns_rrset_state *rrset)
{
    if (!cdns_is_only_contributor(rrset))
        return (obstacle){CDNS_REFUSED_NOT_OWNED};
    for (const cdns_contributor *each = rrset->contributors; each; each = each->next)
        if (!cdns_contributor_is_in_scope(check, each))
            return (obstacle){CDNS_REFUSED_OTHER_SOURCE, each->owner.source, "has shared it"};
    return (obstacle){CDNS_ALLOWED};
}

static obstacle check_set(const cdns_name_check *check, const cdns_rrset_state *rrset,
                          const cdns_desired *desired)
{
    if (!cdns_desired_displaces(desired, rrset) ||
        (desired->shared && cdns_record_same_key(rrset->live, desired->sets[0]) &&
         cdns_rrset_is_joinable(check->state, rrset)))
        return (obstacle){CDNS_ALLOWED};
    if (rrset->contributors)
        return check_shared_set(check, rrset);
    if (rrset->ours && !cdns_scope_excludes(check->scope, check->wanted, &rrset->owner))
        return check_own_set(check, rrset, desired);
    if (((is_asked_for(rrset, desired) || item_is_asked_for(check, rrset)) &&
         adoption_is_proposed(check, rrset) && cdns_rrset_is_adoptable(check->state, rrset)) ||
        leaves_with_its_record(check, rrset))
        return (obstacle){CDNS_ALLOWED};
    if (!rrset->ours)
        return (obstacle){CDNS_REFUSED_NOT_OWNED};
    return (obstacle){CDNS_REFUSED_OTHER_SOURCE, rrset->owner.source, "this sync does not cover"};
}

static void report_obstacle(const cdns_name_check *check, const cdns_rrset_state *rrset,
                            const cdns_desired *desired, obstacle found)
{
    if (found.refusal != CDNS_REFUSED_OTHER_SOURCE)
        report_not_owned(check, rrset, desired);
    else if (rrset->contributors || !agrees(check->state, desired))
        cdns_report(check->report, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_CONFLICT, desired->endpoint,
                    "the %s record in %s is held by another source of this owner (%s), which %s",
                    cdns_type_name(rrset->type), check->state->zone->name,
                    found.source ? found.source : CDNS_FILE_SOURCE, found.reason);
}

bool cdns_ownership_allows(const cdns_name_check *check, const cdns_desired *desired)
{
    for (const cdns_rrset_state *rrset = check->state->rrsets; rrset; rrset = rrset->next)
        if (check_set(check, rrset, desired).refusal)
            return false;
    return true;
}

cdns_refusal cdns_check_ownership(const cdns_name_check *check, const cdns_desired *desired,
                                  const cdns_rrset_change *accepted)
{
    cdns_refusal worst = CDNS_ALLOWED;
    for (const cdns_rrset_state *rrset = check->state->rrsets; rrset; rrset = rrset->next) {
        obstacle found = check_set(check, rrset, desired);
        if (!found.refusal || cdns_changes_delete(accepted, rrset))
            continue;
        report_obstacle(check, rrset, desired, found);
        if (!worst || found.refusal < worst)
            worst = found.refusal;
    }
    return worst;
}
