#include "loadbalancer/membership.h"

#include <string.h>

#include "base/settings.h"
#include "base/text.h"

typedef struct {
    cdns_membership *membership;
    const clouddns_groups *groups;
    cdns_problems *problems;
    cdns_table unplaced; /* the instances of nodes that we cannot place */
} comparison;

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

static clouddns_status add_node(comparison *work, const cdns_cluster_node *node,
                                const clouddns_part *project, clouddns_error **err)
{
    cdns_zone_membership *zone = node->zone ? zone_named(work->membership, node->zone) : NULL;
    if (node->zone && !zone)
        return cdns_no_memory(err);
    if (zone)
        zone->has_nodes = true;
    if (node->state == CDNS_NODE_EXCLUDED)
        return CLOUDDNS_OK;
    if (!zone) {
        cdns_problems_add(work->problems, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_INVALID,
                          node->instance, NULL,
                          "neither its providerID nor the label topology.kubernetes.io/zone tells "
                          "its zone, so it stays as it is");
    } else if (project && node->project && !cdns_equal(node->project, project->id)) {
        cdns_problems_add(work->problems, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_INVALID,
                          node->instance, NULL, "it is in project %s, but the groups are in %s",
                          node->project, project->id);
    } else {
        zone->needs_group = true;
        return node->state == CDNS_NODE_USABLE ? cdns_list_add(&zone->desired, node->instance, err)
                                               : CLOUDDNS_OK;
    }
    return cdns_table_intern(&work->unplaced, &work->membership->arena, node->instance)
               ? CLOUDDNS_OK
               : cdns_no_memory(err);
}

static clouddns_status add_part(comparison *work, const clouddns_part *part, clouddns_error **err)
{
    bool is_member = cdns_equal(part->kind, "member");
    bool is_group = cdns_equal(part->kind, "group");
    if (!is_member && !is_group && !cdns_equal(part->kind, "unreachable"))
        return CLOUDDNS_OK;
    const char *name = is_member ? cdns_settings_get(part->attributes, "zone") : part->id;
    if (!name)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "member %s has no attribute zone", part->id);
    cdns_zone_membership *zone = zone_named(work->membership, name);
    if (!zone)
        return cdns_no_memory(err);
    if (is_member)
        return cdns_list_add(&zone->members, part->id, err);
    if (is_group) {
        zone->group = part;
        zone->managed = cdns_equal(cdns_settings_get(part->attributes, "managed"), "true");
    }
    zone->skipped |= !is_group || zone->managed;
    return CLOUDDNS_OK;
}

static void report_skipped(const comparison *work, const cdns_zone_membership *zone)
{
    if (zone->managed)
        cdns_problems_add(
            work->problems, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_NOT_OWNED, work->groups->name,
            zone->name, "this is a managed instance group, which is left alone; use another name");
    else if (zone->has_nodes)
        cdns_problems_add(work->problems, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_ZONE_FAILED,
                          work->groups->name, zone->name,
                          "the zone cannot be reached, so its group stays as it is");
}

static clouddns_status compare(const comparison *work, cdns_zone_membership *zone,
                               clouddns_error **err)
{
    cdns_list_sort_unique(&zone->desired);
    cdns_list_sort_unique(&zone->members);
    size_t desired_at = 0;
    size_t member_at = 0;
    for (;;) {
        const char *desired = cdns_list_at(&zone->desired, desired_at);
        const char *member = cdns_list_at(&zone->members, member_at);
        if (!desired && !member)
            return CLOUDDNS_OK;
        int order = desired && member ? strcmp(desired, member) : desired ? -1 : 1;
        if (order < 0)
            CDNS_TRY(cdns_list_add(&zone->to_add, desired, err));
        if (order > 0 && !cdns_table_get(&work->unplaced, member))
            CDNS_TRY(cdns_list_add(&zone->to_remove, member, err));
        desired_at += order <= 0;
        member_at += order >= 0;
    }
}

static int compare_zones(const void *a, const void *b)
{
    return strcmp((*(cdns_zone_membership *const *)a)->name,
                  (*(cdns_zone_membership *const *)b)->name);
}

static clouddns_status compare_all(comparison *work, const clouddns_backends *existing,
                                   clouddns_error **err)
{
    const clouddns_part *project = cdns_backends_find(existing, "project", NULL);
    CDNS_EACH (const cdns_cluster_node, node, &work->groups->nodes.list)
        CDNS_TRY(add_node(work, node, project, err));
    CDNS_EACH (const clouddns_part, part, &existing->parts)
        CDNS_TRY(add_part(work, part, err));
    cdns_list_sort(&work->membership->zones, compare_zones);
    CDNS_EACH (cdns_zone_membership, zone, &work->membership->zones) {
        if (zone->skipped)
            report_skipped(work, zone);
        else
            CDNS_TRY(compare(work, zone, err));
    }
    return CLOUDDNS_OK;
}

clouddns_status cdns_membership_compare(cdns_membership *membership, const clouddns_groups *groups,
                                        const clouddns_backends *existing, clouddns_steps *steps,
                                        clouddns_error **err)
{
    comparison work = {membership, groups, &steps->problems};
    clouddns_status status = compare_all(&work, existing, err);
    cdns_table_free(&work.unplaced);
    return status;
}

void cdns_membership_free(cdns_membership *membership)
{
    CDNS_EACH (cdns_zone_membership, zone, &membership->zones) {
        cdns_list_free(&zone->desired);
        cdns_list_free(&zone->members);
        cdns_list_free(&zone->to_add);
        cdns_list_free(&zone->to_remove);
    }
    cdns_list_free(&membership->zones);
    cdns_table_free(&membership->by_name);
    cdns_arena_free(&membership->arena);
}
