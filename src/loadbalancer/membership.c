#include "loadbalancer/membership.h"

#include <string.h>

#include "base/settings.h"
#include "base/text.h"

typedef struct {
    cdns_membership *membership;
    const clouddns_groups *groups;
    cdns_problems *problems;
    cdns_table doubtful; /* the instances of nodes that we cannot place */
} tally;

/* NULL if memory ran out. */
static cdns_zone_membership *zone_named(cdns_membership *membership, const char *name)
{
    cdns_arena *arena = &membership->arena;
    cdns_zone_membership *zone = cdns_table_obtain(&membership->by_name, arena, name, sizeof *zone);
    if (!zone || zone->attributes)
        return zone;
    zone->attributes = cdns_arena_strings(
        arena, (const char *const[]){cdns_arena_printf(arena, "zone=%s", name), NULL});
    return !arena->failed && cdns_list_push(&membership->zones, zone) ? zone : NULL;
}

static clouddns_status count_node(tally *count, const cdns_cluster_node *node,
                                  const clouddns_part *project, clouddns_error **err)
{
    cdns_zone_membership *zone = node->zone ? zone_named(count->membership, node->zone) : NULL;
    if (node->zone && !zone)
        return cdns_no_memory(err);
    if (zone)
        zone->has_nodes = true;
    if (node->state == CDNS_NODE_EXCLUDED)
        return CLOUDDNS_OK;
    if (!zone) {
        cdns_problems_add(count->problems, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_INVALID,
                          node->instance, NULL,
                          "neither its providerID nor the label topology.kubernetes.io/zone tells "
                          "its zone, so it stays as it is");
    } else if (project && node->project && !cdns_equal(node->project, project->id)) {
        cdns_problems_add(count->problems, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_INVALID,
                          node->instance, NULL, "it is in project %s, but the groups are in %s",
                          node->project, project->id);
    } else {
        zone->needs_group = true;
        return node->state == CDNS_NODE_USABLE ? cdns_list_add(&zone->wanted, node->instance, err)
                                               : CLOUDDNS_OK;
    }
    return cdns_table_intern(&count->doubtful, &count->membership->arena, node->instance)
               ? CLOUDDNS_OK
               : cdns_no_memory(err);
}

static clouddns_status count_part(tally *count, const clouddns_part *part, clouddns_error **err)
{
    bool is_member = cdns_equal(part->kind, "member");
    bool is_group = cdns_equal(part->kind, "group");
    if (!is_member && !is_group && !cdns_equal(part->kind, "unreachable"))
        return CLOUDDNS_OK;
    const char *name = is_member ? cdns_settings_get(part->attributes, "zone") : part->id;
    if (!name)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "member %s has no attribute zone", part->id);
    cdns_zone_membership *zone = zone_named(count->membership, name);
    if (!zone)
        return cdns_no_memory(err);
    if (is_member)
        return cdns_list_add(&zone->members, part->id, err);
    if (is_group) {
        zone->group = part;
        zone->managed = cdns_equal(cdns_settings_get(part->attributes, "managed"), "true");
    }
    zone->untouchable |= !is_group || zone->managed;
    return CLOUDDNS_OK;
}

static void report_untouchable(const tally *count, const cdns_zone_membership *zone)
{
    if (zone->managed)
        cdns_problems_add(
            count->problems, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_NOT_OWNED, count->groups->name,
            zone->name, "this is a managed instance group, which is left alone; use another name");
    else if (zone->has_nodes)
        cdns_problems_add(count->problems, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_ZONE_FAILED,
                          count->groups->name, zone->name,
                          "the zone cannot be reached, so its group stays as it is");
}

static clouddns_status compare(const tally *count, cdns_zone_membership *zone, clouddns_error **err)
{
    cdns_list_sort_unique(&zone->wanted);
    cdns_list_sort_unique(&zone->members);
    size_t wanted_at = 0;
    size_t member_at = 0;
    for (;;) {
        const char *wanted = cdns_list_at(&zone->wanted, wanted_at);
        const char *member = cdns_list_at(&zone->members, member_at);
        if (!wanted && !member)
            return CLOUDDNS_OK;
        int order = wanted && member ? strcmp(wanted, member) : wanted ? -1 : 1;
        if (order < 0)
            CDNS_TRY(cdns_list_add(&zone->joining, wanted, err));
        if (order > 0 && !cdns_table_get(&count->doubtful, member))
            CDNS_TRY(cdns_list_add(&zone->leaving, member, err));
        wanted_at += order <= 0;
        member_at += order >= 0;
    }
}

static void hold_back(const tally *count, cdns_zone_membership *zone, const char *where,
                      size_t leaving, size_t members)
{
    if (zone->leaving.count)
        cdns_problems_add(count->problems, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_MASS_DELETE,
                          count->groups->name, zone->name,
                          "%zu of %zu members %s would be gone, so none is removed here; check "
                          "the nodes, then use `allow_mass_delete` or `max_delete`",
                          leaving, members, where);
    cdns_list_truncate(&zone->leaving, 0);
}

/* The limit holds for each zone, and for all together with what went a moment ago. */
static void guard(const tally *count)
{
    cdns_membership *membership = count->membership;
    const clouddns_groups *groups = count->groups;
    size_t leaving = 0;
    for (const cdns_removal *removal = groups->removals; removal; removal = removal->earlier)
        leaving += removal->count;
    size_t members = leaving;
    membership->removes = false;
    CDNS_EACH (const cdns_zone_membership, zone, &membership->zones) {
        leaving += zone->leaving.count;
        members += zone->members.count;
        /* A node that cannot be put into a group relieves nobody. */
        membership->removes |= zone->wanted.count && !zone->untouchable;
    }
    if (!membership->removes)
        cdns_problems_add(count->problems, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_NO_NODES,
                          groups->name, NULL,
                          "%s, so no member is removed and no group is detached",
                          groups->nodes.list.count ? "not one node is ready, usable and in reach"
                                                   : "the list of nodes is empty");
    CDNS_EACH (cdns_zone_membership, zone, &membership->zones) {
        if (!membership->removes)
            cdns_list_truncate(&zone->leaving, 0);
        else if (cdns_delete_limit_exceeded(&groups->limit, leaving, members))
            hold_back(count, zone, "in all zones", leaving, members);
        else if (cdns_delete_limit_exceeded(&groups->limit, zone->leaving.count,
                                            zone->members.count))
            hold_back(count, zone, "in this zone", zone->leaving.count, zone->members.count);
    }
}

static int compare_zones(const void *a, const void *b)
{
    return strcmp((*(cdns_zone_membership *const *)a)->name,
                  (*(cdns_zone_membership *const *)b)->name);
}

static clouddns_status count_all(tally *count, const clouddns_backends *existing,
                                 clouddns_error **err)
{
    const clouddns_part *project = cdns_backends_find(existing, "project", NULL);
    CDNS_EACH (const cdns_cluster_node, node, &count->groups->nodes.list)
        CDNS_TRY(count_node(count, node, project, err));
    CDNS_EACH (const clouddns_part, part, &existing->parts)
        CDNS_TRY(count_part(count, part, err));
    cdns_list_sort(&count->membership->zones, compare_zones);
    CDNS_EACH (cdns_zone_membership, zone, &count->membership->zones) {
        if (zone->untouchable)
            report_untouchable(count, zone);
        else
            CDNS_TRY(compare(count, zone, err));
    }
    guard(count);
    return CLOUDDNS_OK;
}

clouddns_status cdns_membership_take(cdns_membership *membership, const clouddns_groups *groups,
                                     const clouddns_backends *existing, clouddns_steps *steps,
                                     clouddns_error **err)
{
    tally count = {membership, groups, &steps->problems};
    clouddns_status status = count_all(&count, existing, err);
    cdns_table_free(&count.doubtful);
    return status;
}

void cdns_membership_free(cdns_membership *membership)
{
    CDNS_EACH (cdns_zone_membership, zone, &membership->zones) {
        cdns_list_free(&zone->wanted);
        cdns_list_free(&zone->members);
        cdns_list_free(&zone->joining);
        cdns_list_free(&zone->leaving);
    }
    cdns_list_free(&membership->zones);
    cdns_table_free(&membership->by_name);
    cdns_arena_free(&membership->arena);
}
