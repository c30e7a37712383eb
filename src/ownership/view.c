#include "ownership/view.h"

#include "base/text.h"
#include "ownership/registry.h"
#include "ownership/registry_clouddns.h"

static bool is_untouchable(const cdns_name_state *state, const cdns_rrset_state *rrset)
{
    const clouddns_record *live = rrset->live;
    return live && (cdns_record_is_opaque(live) || !cdns_registry_manages(state->config, live) ||
                    (live->type == CDNS_NS && cdns_equal(live->name, state->zone->name)) ||
                    cdns_name_is_reserved(live->name) ||
                    cdns_registry_of_marker(state->config, live) != CDNS_REGISTRY_NONE);
}

cdns_owner cdns_owner_of(const cdns_name_state *state, const cdns_rrset_state *rrset)
{
    cdns_owner owner = rrset->owner;
    if (!rrset->live || owner.registry != CDNS_REGISTRY_NONE || is_untouchable(state, rrset))
        return owner;
    for (cdns_registry_id id = 0; owner.registry == CDNS_REGISTRY_NONE && id != CDNS_REGISTRY_NONE;
         id++)
        if (cdns_registries[id]->read)
            cdns_registries[id]->read(state, rrset, &owner);
    return owner;
}

static bool is_ours(const cdns_name_state *state, const cdns_rrset_state *rrset)
{
    const cdns_config *config = state->config;
    const cdns_owner *owner = &rrset->owner;
    bool in_use = owner->registry == config->registry ||
                  (owner->registry == CDNS_REGISTRY_CLOUDDNS && cdns_uses_both_markers(config));
    if (!in_use || rrset->contributors || owner->encrypted || rrset->unmanaged)
        return false;
    bool claimed = owner->registry == CDNS_REGISTRY_NONE
                       ? (config->unmarked_types >> rrset->type & 1U)
                       : cdns_equal(owner->id, config->owner);
    /* With our own marker, a TXT set is ours even if its text looks like another tool's marker. */
    bool marked_text = owner->registry == CDNS_REGISTRY_CLOUDDNS && rrset->type == CDNS_TXT &&
                       rrset->live && !cdns_record_is_opaque(rrset->live);
    return claimed && (marked_text || !is_untouchable(state, rrset));
}

cdns_name_state cdns_name_state_read(const cdns_config *config, const cdns_zone_state *zone,
                                     const char *name, cdns_arena *scratch, cdns_missing *missing)
{
    cdns_name_state state = {config,  zone,    name,
                             scratch, missing, cdns_zone_node(zone, name, missing)};
    for (const clouddns_record *set = state.node ? state.node->sets : NULL; set; set = set->next) {
        cdns_rrset_state *rrset = cdns_name_add_rrset(&state, set->type, cdns_record_set_id(set));
        if (rrset)
            rrset->stored = rrset->live = set;
    }
    for (cdns_registry_id id = 0; id != CDNS_REGISTRY_NONE; id++)
        if (cdns_registries[id]->add_entries &&
            (id == CDNS_REGISTRY_CLOUDDNS || id == config->registry))
            cdns_registries[id]->add_entries(&state);
    for (cdns_rrset_state *rrset = state.rrsets; rrset; rrset = rrset->next) {
        if (config->registry != CDNS_REGISTRY_CLOUDDNS)
            rrset->owner = cdns_owner_of(&state, rrset);
        rrset->unmanaged = config->unmanaged_types >> rrset->type & 1U;
        rrset->ours = is_ours(&state, rrset);
    }
    return state;
}

bool cdns_name_has_ours(const cdns_name_state *state)
{
    for (const cdns_rrset_state *rrset = state->rrsets; rrset; rrset = rrset->next)
        if (cdns_rrset_has_ours(rrset))
            return true;
    return false;
}

bool cdns_name_has_future_marker(const cdns_name_state *state)
{
    return cdns_clouddns_marker_is_future(state);
}

bool cdns_rrset_is_marker(const cdns_name_state *state, const cdns_rrset_state *rrset)
{
    return !rrset->ours && rrset->live &&
           cdns_registry_of_marker(state->config, rrset->live) != CDNS_REGISTRY_NONE;
}

static bool is_ipv6_twin(const cdns_name_state *state, const cdns_rrset_state *twin,
                         const cdns_rrset_state *ipv4)
{
    return ipv4 && twin->type == CDNS_AAAA && clouddns_record_is_alias(twin->live) &&
           clouddns_record_is_alias(ipv4->live) &&
           cdns_zone_capabilities(state->zone)
               ->alias_rules->same_host(twin->live->targets, ipv4->live->targets);
}

static bool adoption_covers(const cdns_name_state *state, const cdns_rrset_state *rrset)
{
    if (!rrset->live || rrset->unmanaged || rrset->contributors || is_untouchable(state, rrset))
        return false;
    cdns_owner owner = cdns_owner_of(state, rrset);
    return cdns_config_adopts(state->config, owner.registry, owner.id);
}

bool cdns_rrset_is_adoptable(const cdns_name_state *state, const cdns_rrset_state *rrset)
{
    if (state->config->adoptions.count == 0)
        return false;
    if (adoption_covers(state, rrset))
        return true;
    /* Older markers cover only the A set of an alias. */
    const cdns_rrset_state *ipv4 = cdns_name_rrset(state, CDNS_A, rrset->set_id);
    return is_ipv6_twin(state, rrset, ipv4) &&
           cdns_owner_of(state, rrset).registry == CDNS_REGISTRY_NONE &&
           !is_untouchable(state, rrset) && !ipv4->ours && adoption_covers(state, ipv4);
}

bool cdns_rrset_is_joinable(const cdns_name_state *state, const cdns_rrset_state *rrset)
{
    const cdns_attributes *attributes = rrset->live ? rrset->live->attributes : NULL;
    bool plain = cdns_attributes_equal(attributes, NULL, CDNS_SET_ID, CDNS_EVALUATE_HEALTH) &&
                 cdns_attributes_equal(attributes, NULL, CDNS_OPAQUE, CDNS_TYPE_NAME);
    if (rrset->live && (!plain || (!rrset->contributors && is_untouchable(state, rrset))))
        return false;
    return rrset->contributors ||
           (rrset->live && (state->config->joined_types >> rrset->type & 1U) &&
            cdns_owner_of(state, rrset).registry == CDNS_REGISTRY_NONE);
}

uint64_t cdns_count_owned(const cdns_config *config, const cdns_zone_state *zone, cdns_list *names,
                          cdns_arena *scratch, cdns_missing *missing)
{
    const cdns_snapshot *snapshot = zone->snapshot;
    if (config->registry == CDNS_REGISTRY_CLOUDDNS) {
        if (!snapshot->markers_read)
            cdns_missing_add_markers(missing, zone);
        return snapshot->owned;
    }
    /* The other registries put their markers anywhere in the zone. */
    if (!snapshot->complete) {
        cdns_missing_add_all_records(missing, zone);
        return 0;
    }
    uint64_t owned = 0;
    const cdns_node *node;
    for (size_t at = 0; !scratch->failed && (node = cdns_table_next(&snapshot->nodes, &at));) {
        cdns_arena_reuse(scratch);
        cdns_name_state state = cdns_name_state_read(config, zone, node->name, scratch, missing);
        if (!cdns_name_has_ours(&state))
            continue;
        owned++;
        if (names)
            cdns_list_push(names, node->name);
    }
    return owned;
}
