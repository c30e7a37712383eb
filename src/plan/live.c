#include "plan/live.h"

#include "plan/plan.h"

static const clouddns_record *copy_sets(const clouddns_record *sets, cdns_arena *arena)
{
    clouddns_record *sorted = NULL;
    for (clouddns_record *copy; sets && (copy = cdns_record_copy(arena, sets)); sets = sets->next) {
        clouddns_record **link = &sorted;
        while (*link && cdns_record_compare(link, &copy) < 0)
            link = &(*link)->next;
        copy->next = *link;
        *link = copy;
    }
    return sorted;
}

void cdns_placement_set_live(clouddns_placement *placement, const cdns_node *node,
                             cdns_arena *arena)
{
    placement->sets = copy_sets(node ? node->sets : NULL, arena);
}

clouddns_placement *cdns_placements_copy(const clouddns_placement *placements, cdns_arena *arena)
{
    clouddns_placement *first = NULL;
    for (clouddns_placement **end = &first;
         placements && (*end = cdns_arena_alloc(arena, sizeof **end));
         end = &(*end)->next, placements = placements->next) {
        (*end)->zone = cdns_zone_copy(arena, placements->zone);
        (*end)->sets = copy_sets(placements->sets, arena);
    }
    return first;
}

size_t clouddns_verdict_placement_count(const clouddns_verdict *verdict)
{
    size_t count = 0;
    while (clouddns_verdict_placement(verdict, count))
        count++;
    return count;
}

const clouddns_placement *clouddns_verdict_placement(const clouddns_verdict *verdict, size_t index)
{
    const clouddns_placement *placement = verdict ? verdict->placements : NULL;
    for (; placement && index > 0; index--)
        placement = placement->next;
    return placement;
}

const clouddns_zone *clouddns_placement_zone(const clouddns_placement *placement)
{
    return placement ? placement->zone : NULL;
}

size_t clouddns_placement_record_count(const clouddns_placement *placement)
{
    size_t count = 0;
    for (const clouddns_record *set = placement ? placement->sets : NULL; set; set = set->next)
        count++;
    return count;
}

const clouddns_record *clouddns_placement_record(const clouddns_placement *placement, size_t index)
{
    const clouddns_record *set = placement ? placement->sets : NULL;
    for (; set && index > 0; index--)
        set = set->next;
    return set;
}
