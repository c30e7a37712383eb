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
