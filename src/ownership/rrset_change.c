#include "ownership/rrset_change.h"

const cdns_rrset_change *cdns_change_find(const cdns_rrset_change *changes, cdns_type type,
                                          const char *set_id)
{
    while (changes && cdns_rrset_order(changes->current, type, set_id) != 0)
        changes = changes->next;
    return changes;
}

const cdns_rrset_state *cdns_rrset_absent(cdns_arena *scratch, cdns_type type, const char *set_id)
{
    cdns_rrset_state absent = {NULL, type, set_id, .owner = {CDNS_REGISTRY_NONE}};
    return cdns_arena_copy(scratch, &absent, sizeof absent);
}

bool cdns_change_rewrites_record(const cdns_rrset_change *change)
{
    const clouddns_record *live = change->current->live;
    return change->action == CDNS_DELETE ||
           (change->action == CDNS_WRITE && !(live && cdns_record_same(live, change->want)));
}

/* A marker finds its item in a folded set by the targets, so it could not tell these two apart. */
static bool has_same_targets(const cdns_rrset_state *rrset, const clouddns_record *wanted)
{
    return rrset->unnamed && rrset->type == wanted->type &&
           cdns_packed_equal(cdns_record_targets(rrset->live), cdns_record_targets(wanted));
}

bool cdns_desired_displaces(const cdns_desired *desired, const cdns_rrset_state *rrset)
{
    for (clouddns_record *const *set = desired->sets; rrset->live && *set; set++)
        if (cdns_sets_clash(rrset->live, *set) || has_same_targets(rrset, *set))
            return true;
    return false;
}
