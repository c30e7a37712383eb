/* The steps that give each zone its group. Additions come before removals. */
#include <string.h>

#include "base/settings.h"
#include "base/text.h"
#include "loadbalancer/groups_guard.h"

typedef struct {
    const clouddns_groups *groups;
    clouddns_steps *steps;
    cdns_membership membership;
    cdns_list replacements; /* steps that must take effect before any removal */
} planner;

static clouddns_step *add_step(planner *plan, const cdns_zone_membership *zone, char sign,
                               const char *action, const char *target, const char *const *items)
{
    bool divisible = cdns_ends_with(action, "-members");
    return cdns_steps_add(
        plan->steps, &(clouddns_step){sign, action, target, items, zone->attributes, divisible});
}

static bool has_attribute(const clouddns_part *part, const char *key, const char *value)
{
    for (const char *const *pair = part->attributes; *pair; pair++)
        if (cdns_equal(cdns_setting_value(*pair, key), value))
            return true;
    return false;
}

static bool same_port_name(const char *port, const char *name)
{
    size_t length = strcspn(name, ":");
    return port && strncmp(port, name, length) == 0 && port[length] == ':';
}

static bool wants_port_name(const clouddns_groups *groups, const char *name)
{
    CDNS_EACH (const char, port, &groups->ports)
        if (same_port_name(port, name))
            return true;
    return false;
}

static bool ports_differ(const clouddns_groups *groups, const clouddns_part *group)
{
    CDNS_EACH (const char, port, &groups->ports)
        if (!has_attribute(group, "port", port))
            return true;
    const char *port;
    for (size_t i = 0; (port = cdns_settings_nth(group->attributes, "port", i)); i++)
        if (wants_port_name(groups, port) &&
            !cdns_strings_have(cdns_list_strings(&groups->ports), port))
            return true;
    return false;
}

static size_t remaining_count(const cdns_zone_membership *zone)
{
    return zone->members.count - zone->to_remove.count;
}

static void plan_group(planner *plan, cdns_zone_membership *zone)
{
    const char *name = plan->groups->name;
    const char *const *ports = cdns_list_strings(&plan->groups->ports);
    if (!zone->group && zone->needs_group)
        zone->creation = add_step(plan, zone, '+', "create-group", name, ports);
    else if (zone->group && zone->has_nodes && ports_differ(plan->groups, zone->group))
        add_step(plan, zone, '~', "set-ports", name, ports);
    if (zone->to_add.count)
        zone->addition =
            add_step(plan, zone, '+', "add-members", name, cdns_list_strings(&zone->to_add));
    cdns_steps_require(plan->steps, zone->addition, zone->creation);
}

static void check_port_name(planner *plan, const cdns_zone_membership *zone,
                            const clouddns_part *service)
{
    const char *name = cdns_settings_get(service->attributes, "port_name");
    if (!name || wants_port_name(plan->groups, name))
        return;
    for (size_t i = 0; zone->group && zone->group->attributes[i]; i++)
        if (same_port_name(cdns_setting_value(zone->group->attributes[i], "port"), name))
            return;
    cdns_problems_add(&plan->steps->problems, CLOUDDNS_SEVERITY_WARNING, CDNS_CODE_MISSING_PORT,
                      service->id, zone->name,
                      "the service sends to the port named %s, which the group lacks; add "
                      "`named_port=%s:PORT`",
                      name, name);
}

static void plan_attachments(planner *plan, const clouddns_part *service)
{
    const char *const group[] = {plan->groups->name, NULL};
    const clouddns_step *replacements = NULL;
    bool keeps_members = false;
    CDNS_EACH (cdns_zone_membership, zone, &plan->membership.zones) {
        if (zone->skipped || !zone->has_nodes || !(zone->group || zone->creation))
            continue;
        check_port_name(plan, zone, service);
        if (has_attribute(service, "zone", zone->name)) {
            keeps_members |= remaining_count(zone) > 0;
            replacements = replacements ? replacements : zone->addition;
        } else if (remaining_count(zone) || zone->to_add.count) {
            clouddns_step *step = add_step(plan, zone, '+', "attach-group", service->id, group);
            cdns_steps_require(plan->steps, step, remaining_count(zone) ? NULL : zone->addition);
            replacements = replacements ? replacements : step;
        } else if (zone->needs_group) {
            /* Google refuses a group that has never had a member. */
            cdns_problems_add(&plan->steps->problems, CLOUDDNS_SEVERITY_INFO, CDNS_CODE_PENDING,
                              service->id, zone->name,
                              "the group is attached once one of the zone's nodes is ready");
        }
    }
    if (replacements && !keeps_members)
        cdns_list_push(&plan->replacements, replacements);
}

static clouddns_step *add_removal(planner *plan, const cdns_zone_membership *zone,
                                  const char *action, const char *target, const char *const *items)
{
    clouddns_step *step = add_step(plan, zone, '-', action, target, items);
    CDNS_EACH (const clouddns_step, earlier, &plan->replacements)
        cdns_steps_require(plan->steps, step, earlier);
    return step;
}

/* A member that its Node places in another zone goes once it is there: the label may be wrong. */
static void wait_for_moves(planner *plan, const cdns_zone_membership *from, clouddns_step *step)
{
    CDNS_EACH (const cdns_zone_membership, to, &plan->membership.zones) {
        bool moves = false;
        CDNS_EACH (const char, member, &from->to_remove)
            moves = moves || cdns_strings_have(cdns_list_strings(&to->to_add), member);
        if (moves)
            cdns_steps_require(plan->steps, step, to->addition);
    }
}

static void plan_detachments(planner *plan, const clouddns_part *service)
{
    const char *const group[] = {plan->groups->name, NULL};
    CDNS_EACH (cdns_zone_membership, zone, &plan->membership.zones) {
        if (zone->has_nodes || !has_attribute(service, "zone", zone->name))
            continue;
        if (zone->skipped && !zone->managed)
            cdns_problems_add(&plan->steps->problems, CLOUDDNS_SEVERITY_ERROR,
                              CDNS_CODE_ZONE_FAILED, service->id, zone->name,
                              "the zone has no nodes but cannot be reached, so it stays attached");
        else if (!zone->skipped && !remaining_count(zone))
            wait_for_moves(plan, zone, add_removal(plan, zone, "detach-group", service->id, group));
    }
}

static clouddns_status plan_all(planner *plan, const clouddns_backends *existing,
                                clouddns_error **err)
{
    const clouddns_groups *groups = plan->groups;
    CDNS_EACH (const char, service, &groups->services)
        if (!cdns_backends_find(existing, "service", service))
            return cdns_fail(err, CLOUDDNS_ERR_NOT_FOUND, "there is no backend service %s",
                             service);
    CDNS_TRY(cdns_membership_compare(&plan->membership, groups, existing, plan->steps, err));
    cdns_groups_guard(groups, &plan->membership, &plan->steps->problems);

    const clouddns_step *first_addition = NULL;
    size_t remaining = 0;
    CDNS_EACH (cdns_zone_membership, zone, &plan->membership.zones) {
        if (zone->skipped)
            continue;
        plan_group(plan, zone);
        remaining += remaining_count(zone);
        first_addition = first_addition ? first_addition : zone->addition;
    }
    /* When all members are replaced, the old ones go only once new ones serve. */
    if (!remaining && first_addition)
        cdns_list_push(&plan->replacements, first_addition);
    CDNS_EACH (const char, service, &groups->services)
        plan_attachments(plan, cdns_backends_find(existing, "service", service));

    CDNS_EACH (cdns_zone_membership, zone, &plan->membership.zones)
        if (zone->to_remove.count)
            wait_for_moves(plan, zone,
                           add_removal(plan, zone, "remove-members", groups->name,
                                       cdns_list_strings(&zone->to_remove)));
    CDNS_EACH (const char, service, &groups->services)
        if (plan->membership.may_remove)
            plan_detachments(plan, cdns_backends_find(existing, "service", service));
    return plan->replacements.failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

clouddns_status clouddns_groups_diff(const clouddns_groups *groups,
                                     const clouddns_backends *existing, clouddns_steps **out,
                                     clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = NULL;
    CDNS_REQUIRE(groups, err);
    CDNS_REQUIRE(existing, err);
    planner plan = {groups, cdns_steps_new()};
    clouddns_status status = plan.steps ? plan_all(&plan, existing, err) : cdns_no_memory(err);
    cdns_membership_free(&plan.membership);
    cdns_list_free(&plan.replacements);
    return cdns_steps_finish(plan.steps, status, out, err);
}
