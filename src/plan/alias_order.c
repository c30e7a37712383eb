#include "plan/alias_order.h"

#include "base/text.h"

/* Longer chains of aliases are legal, but they take more than one sync to build. */
enum {
    DEEPEST_ALIAS = 16,
    LAST_RANK = 2 * DEEPEST_ALIAS + 1
};

static const char *target_in_zone(const cdns_zone_state *zone, const clouddns_record *set)
{
    const char *id = set ? cdns_attribute_of(set->attributes, CDNS_ALIAS_ZONE) : NULL;
    return id && (cdns_equal(id, zone->zone->id) || cdns_equal(id, CDNS_OWN_ZONE)) ? set->targets
                                                                                   : NULL;
}

static int wanted_depth(const clouddns_endpoints *endpoints, const char *target)
{
    int depth = 0;
    for (; target && depth < DEEPEST_ALIAS; depth++) {
        const clouddns_endpoint *endpoint = cdns_table_get(&endpoints->names, target);
        while (endpoint && !(endpoint->kinds & CDNS_TARGET_HOST))
            endpoint = endpoint->next;
        target = endpoint ? endpoint->targets : NULL;
    }
    return depth;
}

static int live_depth(const cdns_zone_state *zone, const char *target)
{
    int depth = 0;
    for (; target && depth < DEEPEST_ALIAS; depth++) {
        const cdns_node *node = cdns_snapshot_find(zone->snapshot, target);
        target = NULL;
        for (const clouddns_record *set = node ? node->sets : NULL; set && !target; set = set->next)
            target = target_in_zone(zone, set);
    }
    return depth;
}

void cdns_rank_by_aliases(cdns_name_change *name_change, const clouddns_endpoints *endpoints,
                          const cdns_rrset_change *changes)
{
    const cdns_zone_state *zone = name_change->state;
    int made = -1;
    int removed = 0;
    for (const cdns_rrset_change *change = changes; change; change = change->next) {
        int depth = change->want ? wanted_depth(endpoints, target_in_zone(zone, change->want))
                                 : live_depth(zone, target_in_zone(zone, change->current->live));
        if (change->action == CDNS_WRITE && depth > made)
            made = depth;
        if (change->action == CDNS_DELETE && depth > removed)
            removed = depth;
    }
    name_change->rank = made >= 0 ? made : LAST_RANK - removed;
    name_change->has_alias = name_change->rank != 0 && name_change->rank != LAST_RANK;
}
