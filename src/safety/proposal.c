#include "safety/proposal.h"

void cdns_make_unusable(cdns_name_check *check, cdns_desired *item, bool pending)
{
    *item = (cdns_desired){(cdns_desired *)check->unusable, item->endpoint, item->source,
                           item->source_tag, .pending = pending};
    check->unusable = item;
}

cdns_proposal *cdns_propose(cdns_name_check *check, const cdns_desired *desired)
{
    cdns_proposal **end = &check->proposals;
    while (*end)
        end = &(*end)->next;
    *end =
        cdns_arena_copy(check->state->scratch, &(cdns_proposal){.desired = desired}, sizeof **end);
    return *end;
}

void cdns_proposal_add(const cdns_name_check *check, cdns_proposal *proposal,
                       cdns_rrset_change change)
{
    if (!proposal || !change.current)
        return;
    cdns_rrset_change **end = &proposal->changes;
    while (*end)
        end = &(*end)->next;
    change.desired = proposal->desired;
    *end = cdns_arena_copy(check->state->scratch, &change, sizeof change);
}
