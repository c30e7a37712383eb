#include "ownership/name_state.h"

#include "base/text.h"

int cdns_rrset_order(const cdns_rrset_state *rrset, cdns_type type, const char *set_id)
{
    return rrset->type != type ? (int)rrset->type - (int)type : cdns_compare(rrset->set_id, set_id);
}

static cdns_rrset_state *find(cdns_rrset_state *rrset, cdns_type type, const char *set_id)
{
    while (rrset && (rrset->type != type || !cdns_equal(rrset->set_id, set_id)))
        rrset = rrset->next;
    return rrset;
}

const cdns_rrset_state *cdns_name_rrset(const cdns_name_state *state, cdns_type type,
                                        const char *set_id)
{
    return find(state->rrsets, type, set_id);
}

cdns_rrset_state *cdns_name_add_rrset(cdns_name_state *state, cdns_type type, const char *set_id)
{
    cdns_rrset_state **link = &state->rrsets;
    while (*link && cdns_rrset_order(*link, type, set_id) < 0)
        link = &(*link)->next;
    cdns_rrset_state rrset = {*link, type, set_id, .owner = {CDNS_REGISTRY_NONE}};
    cdns_rrset_state *kept = cdns_arena_copy(state->scratch, &rrset, sizeof rrset);
    *link = kept ? kept : *link;
    return kept;
}

cdns_rrset_state *cdns_name_obtain_rrset(cdns_name_state *state, cdns_type type, const char *set_id)
{
    cdns_rrset_state *rrset = find(state->rrsets, type, set_id);
    return rrset ? rrset : cdns_name_add_rrset(state, type, set_id);
}

bool cdns_owner_names_source(const cdns_owner *owner, const char *tag)
{
    char other[CDNS_TAG_SIZE];
    for (const char *list = owner->sources; cdns_sources_next(&list, other);)
        if (cdns_equal(other, tag))
            return true;
    return cdns_equal(owner->source, tag);
}

bool cdns_is_claimed(const cdns_contributor *contributors, const char *target)
{
    while (contributors && !cdns_values_have(contributors->values, target))
        contributors = contributors->next;
    return contributors != NULL;
}

bool cdns_is_claimed_by_others(const cdns_contributor *contributors, const char *target)
{
    while (contributors && (contributors->ours || !cdns_values_have(contributors->values, target)))
        contributors = contributors->next;
    return contributors != NULL;
}

bool cdns_rrset_has_ours(const cdns_rrset_state *rrset)
{
    const cdns_contributor *contributor = rrset->contributors;
    while (contributor && !contributor->ours)
        contributor = contributor->next;
    return rrset->ours || contributor;
}
