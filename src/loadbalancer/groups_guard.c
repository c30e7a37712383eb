/* A group has no place to store a hold. So a hold lasts because the counts that caused it stay as
 * they are: new members that would bring the removals within the limit are held too. */
#include "loadbalancer/groups_guard.h"

#include <stdio.h>

#include "base/text.h"
#include "safety/mass_delete.h"

#define HOW_TO_END                                                                                 \
    "To end the hold, correct the list of nodes, or run once with `allow_mass_delete` or a "       \
    "higher `max_delete`"

typedef struct {
    size_t members;
    size_t removals;
    size_t additions;
    size_t recent; /* members that are gone already, and are in both of the first two counts */
    size_t unreachable_zones;
} counts;

static counts count_zone(const cdns_zone_membership *zone)
{
    return (counts){zone->members.count, zone->to_remove.count, zone->to_add.count};
}

static counts count_all_zones(const clouddns_groups *groups, const cdns_membership *membership)
{
    size_t recent = 0;
    for (const cdns_removal *removal = groups->removals; removal; removal = removal->earlier)
        recent += removal->count;
    counts all = {recent, recent, 0, recent};
    CDNS_EACH (const cdns_zone_membership, zone, &membership->zones) {
        all.members += zone->members.count;
        all.removals += zone->to_remove.count;
        all.additions += zone->to_add.count;
        all.unreachable_zones += zone->skipped && !zone->managed;
    }
    return all;
}

/* Each zone that cannot be reached may be about to lose as many members again. */
static bool exceeds_limit(const clouddns_groups *groups, counts of)
{
    size_t factor = 1 + of.unreachable_zones;
    return cdns_delete_limit_exceeded(&groups->limit, factor * of.removals, factor * of.members);
}

static bool additions_would_end_hold(const clouddns_groups *groups, counts of)
{
    counts grown = of;
    grown.members += of.additions;
    return exceeds_limit(groups, of) && !exceeds_limit(groups, grown);
}

static void hold_removals(const clouddns_groups *groups, cdns_zone_membership *zone, counts of,
                          const char *where, cdns_problems *problems)
{
    char recent[80] = "";
    if (of.recent)
        (void)snprintf(recent, sizeof recent, " (%zu of them in the last minutes)", of.recent);
    cdns_problems_add(
        problems, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_MASS_DELETE, groups->name, zone->name,
        "%zu of the %zu members %s would be removed%s%s, so the %zu in this zone are "
        "kept. " HOW_TO_END,
        of.removals, of.members, where, recent,
        of.unreachable_zones ? ", and perhaps more in a zone that cannot be reached" : "",
        zone->to_remove.count);
    cdns_list_truncate(&zone->to_remove, 0);
}

/* A node that moves between zones stays in the old one for as long as it cannot join the new. */
static void keep_moving_members(cdns_membership *membership, const cdns_zone_membership *to)
{
    CDNS_EACH (cdns_zone_membership, from, &membership->zones) {
        size_t count = 0;
        CDNS_EACH (char, member, &from->to_remove)
            if (!cdns_strings_have(cdns_list_strings(&to->to_add), member))
                from->to_remove.items[count++] = member;
        cdns_list_truncate(&from->to_remove, count);
    }
}

static void hold_additions(const clouddns_groups *groups, cdns_membership *membership,
                           cdns_zone_membership *zone, cdns_problems *problems)
{
    cdns_problems_add(problems, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_MASS_DELETE, groups->name,
                      zone->name,
                      "%zu new members are not added, because with them the held removals would "
                      "be within the limit on the next run. " HOW_TO_END,
                      zone->to_add.count);
    keep_moving_members(membership, zone);
    cdns_list_truncate(&zone->to_add, 0);
    zone->needs_group = false;
}

/* The limit applies to each zone, and to all zones together with the recent removals. */
static void check_limit(const clouddns_groups *groups, cdns_membership *membership,
                        cdns_problems *problems)
{
    counts all = count_all_zones(groups, membership);
    bool held_only_by_total = false;
    CDNS_EACH (cdns_zone_membership, zone, &membership->zones) {
        counts here = count_zone(zone);
        if (exceeds_limit(groups, here)) {
            zone->additions_held = additions_would_end_hold(groups, here);
            hold_removals(groups, zone, here, "in this zone", problems);
        } else if (here.removals && exceeds_limit(groups, all)) {
            held_only_by_total = true;
            hold_removals(groups, zone, all, "in all zones", problems);
        }
    }
    bool everywhere = held_only_by_total && additions_would_end_hold(groups, all);
    CDNS_EACH (cdns_zone_membership, zone, &membership->zones)
        if (zone->to_add.count && (everywhere || zone->additions_held))
            hold_additions(groups, membership, zone, problems);
}

void cdns_groups_guard(const clouddns_groups *groups, cdns_membership *membership,
                       cdns_problems *problems)
{
    /* A node that cannot be put into a group replaces no member. */
    CDNS_EACH (const cdns_zone_membership, zone, &membership->zones)
        membership->may_remove |= zone->desired.count && !zone->skipped;
    if (membership->may_remove) {
        check_limit(groups, membership, problems);
        return;
    }
    cdns_problems_add(problems, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_NO_NODES, groups->name, NULL,
                      "%s, so no member is removed and no group is detached",
                      groups->nodes.list.count ? "no node is ready, usable and in a reachable zone"
                                               : "the list of nodes is empty");
    CDNS_EACH (cdns_zone_membership, zone, &membership->zones)
        cdns_list_truncate(&zone->to_remove, 0);
}
