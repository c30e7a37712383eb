#include "safety/delegation.h"

#include "base/text.h"
#include "ownership/view.h"

/* The parent still answers for the delegation itself, and for the addresses of its servers. */
static bool stays_visible(const clouddns_record *delegation, const clouddns_record *set)
{
    if (cdns_equal(set->name, delegation->name) &&
        (set->type == CDNS_NS || cdns_equal(clouddns_record_type(set), "DS")))
        return true;
    CDNS_EACH_PACKED (server, cdns_record_targets(delegation))
        if (cdns_type_is_address(set->type) && cdns_equal(server, set->name))
            return true;
    return false;
}

static const cdns_rrset_state *first_hidden(const cdns_name_state *below,
                                            const clouddns_record *delegation)
{
    const cdns_rrset_state *rrset = below->rrsets;
    while (rrset && (!rrset->live || rrset->ours || cdns_rrset_is_marker(below, rrset) ||
                     stays_visible(delegation, rrset->live)))
        rrset = rrset->next;
    return rrset;
}

/* No write can confirm that a subtree is empty, so it is listed just before. */
static bool subtree_is_known(const cdns_name_check *check)
{
    const cdns_zone_state *zone = check->state->zone;
    return !zone->cache || (zone->listed && zone->snapshot->complete) ||
           cdns_table_get(&zone->reread_subtrees, check->state->name);
}

cdns_refusal cdns_check_delegation(const cdns_name_check *check, const cdns_desired *desired)
{
    const cdns_name_state *state = check->state;
    const clouddns_record *delegation = desired->sets[0];
    const cdns_rrset_state *live = cdns_name_rrset(state, CDNS_NS, NULL);
    if (delegation->type != CDNS_NS || (live && live->live) || state->zone->owned_names)
        return CDNS_ALLOWED;
    if (!subtree_is_known(check)) {
        cdns_missing_add_subtree(state->missing, state->zone, state->name);
        return CDNS_ALLOWED;
    }
    cdns_list nodes = {0};
    const cdns_node *node;
    for (size_t at = 0; (node = cdns_table_next(&state->zone->snapshot->nodes, &at));)
        if ((node->sets || node->sets_stale) && cdns_name_within(node->name, state->name))
            cdns_list_push(&nodes, node->name);
    cdns_list_sort_unique(&nodes);
    state->scratch->failed |= nodes.failed;
    cdns_refusal refusal = CDNS_ALLOWED;
    for (size_t i = 0; !refusal && i < nodes.count; i++) {
        cdns_name_state below = cdns_name_state_read(state->config, state->zone, nodes.items[i],
                                                     state->scratch, state->missing);
        const cdns_rrset_state *hidden = first_hidden(&below, delegation);
        if (!hidden)
            continue;
        cdns_owner owner = cdns_owner_of(&below, hidden);
        cdns_report(check->report, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_NOT_OWNED, desired->endpoint,
                    "this delegation would hide the %s record of %s in %s, which %s%s; move that "
                    "record to the new zone and remove it here first",
                    clouddns_record_type(hidden->live), below.name, state->zone->name,
                    owner.id ? "belongs to " : "no marker claims", owner.id ? owner.id : "");
        refusal = CDNS_REFUSED_NOT_OWNED;
    }
    cdns_list_free(&nodes);
    return refusal;
}
