#include "plan/name.h"

#include "base/text.h"
#include "plan/conflicts.h"
#include "plan/desired.h"
#include "plan/diff.h"
#include "plan/external_dns_rules.h"
#include "plan/merged_sets.h"
#include "plan/placement.h"
#include "plan/remembered_sources.h"
#include "plan/shared_sets.h"
#include "plan/value_limit.h"
#include "plan/warnings.h"
#include "plan/writes.h"
#include "safety/check.h"

static void report_delegated(cdns_run *run, const cdns_name_check *check,
                             const clouddns_endpoint *endpoint, const char *delegation)
{
    const cdns_zone_state *zone = check->state->zone;
    CDNS_EACH (const cdns_zone_state, other, &run->zones)
        if (other->zone->is_private == zone->zone->is_private &&
            cdns_name_within(other->name, delegation))
            return;
    cdns_report(
        &run->report, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_NO_ZONE, endpoint,
        "%s delegates %s to a zone that is not among ours, so a record here would never be served",
        zone->name, delegation);
}

static cdns_desired *collect_desired(cdns_run *run, const cdns_name_check *check)
{
    const cdns_zone_state *zone = check->state->zone;
    cdns_desired *all = NULL;
    for (const clouddns_endpoint *endpoint = run->wanted; endpoint; endpoint = endpoint->next) {
        if (!cdns_belongs_in(run, endpoint, zone))
            continue;
        const char *delegation = cdns_delegation_over(run, endpoint, zone);
        if (delegation) {
            report_delegated(run, check, endpoint, delegation);
            continue;
        }
        cdns_report_outcome(&run->report, CLOUDDNS_OUTCOME_UNCHANGED);
        cdns_desired *desired = cdns_desired_of(run, check->state, endpoint);
        if (desired) {
            desired->next = all;
            all = desired;
        }
    }
    cdns_match_ipv6_siblings(run, check->state, all);
    return all;
}

static bool has_endpoint(const cdns_desired *list, const clouddns_endpoint *endpoint)
{
    while (list && list->endpoint != endpoint)
        list = list->next;
    return list != NULL;
}

static void prepend_copy(cdns_arena *scratch, const cdns_desired **list, const cdns_desired *item)
{
    cdns_desired *copy =
        has_endpoint(*list, item->endpoint) ? NULL : cdns_arena_copy(scratch, item, sizeof *item);
    if (copy) {
        copy->next = (cdns_desired *)*list;
        *list = copy;
    }
}

/* An endpoint that cannot be written in one zone also protects its copy in a zone that it leaves.
 */
static void share_unusable(cdns_run *run, cdns_name_check *check)
{
    for (const cdns_desired *here = check->unusable; here; here = here->next)
        prepend_copy(&run->scratch, &run->unusable, here);
    for (const cdns_desired *other = run->unusable; other; other = other->next)
        if (!cdns_belongs_in(run, other->endpoint, check->state->zone) ||
            cdns_delegation_over(run, other->endpoint, check->state->zone))
            prepend_copy(&run->scratch, &check->unusable, other);
}

static bool has_set_in_scope(const cdns_run *run, const cdns_name_state *state)
{
    for (const cdns_rrset_state *rrset = state->rrsets; rrset; rrset = rrset->next) {
        if (rrset->ours && !cdns_scope_excludes(&run->scope, NULL, &rrset->owner))
            return true;
        for (const cdns_contributor *each = rrset->contributors; each; each = each->next)
            if (each->ours && !cdns_scope_excludes(&run->scope, NULL, &each->owner))
                return true;
    }
    return false;
}

static void plan_in_zone(cdns_run *run, const cdns_zone_state *zone)
{
    /* If nothing is to be written or removed here, the name need not be read. */
    if (run->config->registry == CDNS_REGISTRY_CLOUDDNS &&
        !cdns_node_is_ours(cdns_snapshot_find(zone->snapshot, run->name)) &&
        !cdns_name_belongs_in(run, zone))
        return;
    cdns_name_state state = cdns_run_read_name(run, zone);
    cdns_name_check check = {&run->scope, &state, run->wanted, &run->report,
                             .removals_held = run->plan->removal_counts[zone->position].held};
    cdns_add_remembered_sources(&run->scope, &state);
    cdns_desired *desired = collect_desired(run, &check);
    /* The index of a source's names also has those that it held earlier. */
    if (cdns_run_is_blocked(run) ||
        (run->scope.source && !run->wanted && !has_set_in_scope(run, &state)))
        return;
    if (desired)
        cdns_run_add_placement(run, zone, state.node);
    if (cdns_name_has_future_marker(&state)) {
        if (desired)
            cdns_report(
                &run->report, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_NOT_OWNED, desired->endpoint,
                "its marker in %s is from a later version of clouddns; upgrade to manage it",
                zone->name);
        return;
    }
    cdns_desired *shared = cdns_take_shared(&check, &desired);
    cdns_note_contributions(run, &state, desired);
    if (run->config->external_dns)
        desired = cdns_apply_external_dns_rules(&check, desired);
    cdns_desired *valid = cdns_resolve_conflicts(&check, desired);
    share_unusable(run, &check);
    run->plan->removal_counts[zone->position].unusable +=
        check.unusable && !valid && !shared &&
        cdns_scope_find_writers(&run->scope, &state).this_cluster;
    cdns_keep_other_sources(&check, &valid);
    cdns_yield_to_other_sources(&check, &shared, valid);
    cdns_plan_shared_sets(&check, shared, &valid);
    if (check.relies_on_unclaimed_value && run->request->writing)
        run->scratch.failed |= !cdns_list_push(&run->plan->joined_names,
                                               cdns_arena_strdup(&run->plan->arena, run->name));
    cdns_limit_values(&check, valid);
    cdns_diff(&check, valid);
    const cdns_rrset_change *changes = cdns_safety_check(&check);
    cdns_note_set_sources(run, zone, changes);
    cdns_warn_of_manual_edits(run, zone, changes);
    cdns_warn_of_other_cluster(run, &state);
    cdns_add_name_change(run, &check, changes);
}

/* Nearly every name in a large plan is one endpoint of plain IPv4 addresses that is right already.
 * This sees that from the node alone, and leaves every other case to the steps above. */
static bool is_plain_and_unchanged(cdns_run *run, const cdns_zone_state *zone,
                                   const cdns_node *node)
{
    const clouddns_endpoint *endpoint = run->wanted;
    if (endpoint->next || endpoint->kinds != CDNS_TARGET_IPV4 ||
        run->config->registry != CDNS_REGISTRY_CLOUDDNS)
        return false;
    const cdns_endpoint_options *options = endpoint->options;
    if (!cdns_zone_is_usable(zone) || options->error || options->attributes || options->shared ||
        !cdns_zone_suits(endpoint, zone) || (endpoint->has_private && !zone->zone->is_private) ||
        zone->snapshot->has_raw_markers || cdns_zone_capabilities(zone)->adjusts)
        return false;
    if (strcmp(node->name, run->name) != 0 || cdns_name_is_gossip(run->name) ||
        !cdns_snapshot_knows(zone->snapshot, node))
        return false;
    const clouddns_record *set = node->sets;
    const cdns_marker_entry *entry = node->entries;
    if (!set || set->next || set->type != CDNS_A || set->attributes || set->ttl != options->ttl ||
        !cdns_packed_equal(cdns_record_targets(set), cdns_endpoint_targets(endpoint)))
        return false;
    return entry && !entry->next && entry->intact && !entry->merged && entry->owner->ours &&
           (!entry->owner->cluster || !*run->scope.cluster ||
            cdns_equal(entry->owner->cluster, run->scope.cluster)) &&
           strcmp(entry->owner->source, cdns_scope_source_tag(&run->scope, endpoint)) == 0 &&
           !cdns_delegation_over(run, endpoint, zone);
}

static bool report_if_special(cdns_run *run)
{
    bool gossip = cdns_name_is_gossip(run->name);
    bool reserved = cdns_name_is_reserved(run->name) &&
                    (run->zones.count || !cdns_config_selects_zones(run->config));
    for (const clouddns_endpoint *endpoint = run->wanted; (gossip || reserved) && endpoint;
         endpoint = endpoint->next) {
        if (gossip)
            cdns_report(
                &run->report, CLOUDDNS_SEVERITY_INFO, CDNS_CODE_GOSSIP, endpoint,
                "names under .k8s.local are spread by gossip, not by DNS, so it is skipped");
        else
            cdns_report(&run->report, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_INVALID, endpoint,
                        "names under " CDNS_MARKER_LABEL " are kept for ownership markers");
    }
    return gossip || reserved;
}

static void plan_in_all_zones(cdns_run *run)
{
    for (const clouddns_endpoint *endpoint = run->wanted; endpoint; endpoint = endpoint->next)
        cdns_check_placement(run, endpoint);
    CDNS_EACH (const cdns_zone_state, zone, &run->zones)
        if (cdns_zone_is_usable(zone))
            plan_in_zone(run, zone);
}

void cdns_plan_current_name(cdns_run *run, const cdns_prefetched *prefetched)
{
    if (prefetched && prefetched->node &&
        is_plain_and_unchanged(run, prefetched->zone, prefetched->node)) {
        bool *settled = run->by_zone[prefetched->zone->position].settled;
        if (settled)
            settled[prefetched->slot] = true;
        run->report.outcome = CLOUDDNS_OUTCOME_UNCHANGED;
        cdns_run_add_placement(run, prefetched->zone, prefetched->node);
        return;
    }
    cdns_zones_containing(run->request->zones, run->name, &run->zones);
    if (report_if_special(run))
        return;
    cdns_plan_mark start = cdns_plan_mark_now(run->plan);
    plan_in_all_zones(run);
    /* A problem in one zone must also stop the removals that were planned for the zones before it.
     */
    if ((run->report.keeps_records || run->unusable) && run->zones.count > 1 &&
        run->plan->name_changes.count > start.name_changes) {
        cdns_plan_rewind(run->plan, start);
        run->report.outcome = CLOUDDNS_OUTCOME_IGNORED;
        run->placements = NULL;
        plan_in_all_zones(run);
    }
}
