#include "plan/warnings.h"

#include <inttypes.h>

#include "base/text.h"

enum {
    QUOTA_WARNING_PERCENT = 90
};

/* An item of a folded set has no id. Once someone edits one of ours, no marker can find it. */
static void warn_if_beside_ours(cdns_run *run, const cdns_zone_state *zone,
                                const cdns_rrset_change *changes, const cdns_rrset_state *unnamed)
{
    const cdns_rrset_change *ours = changes;
    while (ours && !(ours->current->type == unnamed->type && (ours->current->ours || ours->want)))
        ours = ours->next;
    if (!ours)
        return;
    cdns_buf item = {0};
    cdns_record_describe(unnamed->live, &item);
    cdns_report(&run->report, CLOUDDNS_SEVERITY_WARNING, CDNS_CODE_MODIFIED, NULL,
                "the routed %s record in %s has an item that no marker claims, and that stays "
                "published: %s. If it is an edited copy of ours, remove it by hand",
                cdns_type_name(unnamed->type), zone->name, cdns_buf_text(&item));
    run->scratch.failed |= item.failed;
    cdns_buf_free(&item);
}

void cdns_warn_of_manual_edits(cdns_run *run, const cdns_zone_state *zone,
                               const cdns_rrset_change *changes)
{
    for (const cdns_rrset_change *change = changes; change; change = change->next) {
        const cdns_rrset_state *current = change->current;
        if (current->unnamed && change->action == CDNS_KEEP)
            warn_if_beside_ours(run, zone, changes, current);
        if (!current->ours || !current->owner.modified)
            continue;
        if (change->action == CDNS_RELEASE)
            cdns_report(
                &run->report, CLOUDDNS_SEVERITY_WARNING, CDNS_CODE_MODIFIED, NULL,
                "someone changed the %s record in %s, and it is no longer wanted; it stays, "
                "and is no longer ours",
                cdns_type_name(current->type), zone->name);
        else if (cdns_change_rewrites_record(change))
            cdns_report(&run->report, CLOUDDNS_SEVERITY_WARNING, CDNS_CODE_DRIFT,
                        change->desired->endpoint, "someone changed the %s record in %s; it is %s",
                        cdns_type_name(current->type), zone->name,
                        change->want ? "put back"
                                     : "deleted, because other records are wanted in its place");
    }
}

void cdns_warn_of_other_cluster(cdns_run *run, const cdns_name_state *state)
{
    cdns_name_writers writers = cdns_scope_find_writers(&run->scope, state);
    if (!writers.other_cluster)
        return;
    const char *owner = run->config->owner;
    run->owner_clash = true;
    run->plan->removal_counts[state->zone->position].other_cluster +=
        !writers.this_cluster && !run->wanted;
    cdns_report(
        &run->report, CLOUDDNS_SEVERITY_WARNING, CDNS_CODE_OWNER_CLASH, run->wanted,
        "another cluster with the owner id %s wrote this name in %s, so this one never removes it. "
        "Give each cluster its own owner id; doc/ownership.md says what to do if the other cluster "
        "is gone",
        owner, state->zone->name);
}

void cdns_warn_of_filtered_record(cdns_run *run, unsigned excluded_types)
{
    CDNS_EACH (const cdns_zone_state, zone, &run->request->zones->all) {
        const cdns_node *node = excluded_types && cdns_zone_is_usable(zone)
                                    ? cdns_snapshot_find(zone->snapshot, run->name)
                                    : NULL;
        const cdns_marker_entry *entry = node ? node->entries : NULL;
        while (entry && !(entry->owner->ours && (excluded_types >> entry->type & 1U) &&
                          cdns_equal(entry->owner->source, run->scope.source_tag)))
            entry = entry->next;
        if (!entry)
            continue;
        cdns_report_outcome(&run->report, CLOUDDNS_OUTCOME_HELD);
        cdns_report(&run->report, CLOUDDNS_SEVERITY_WARNING, CDNS_CODE_HELD, NULL,
                    "the %s record in %s is kept, because a filter such as `%s` excludes it",
                    cdns_type_name(entry->type), zone->name,
                    excluded_types == ~0U ? "domain" : "managed_record_types");
    }
}

void cdns_warn_of_quota(const cdns_run *run)
{
    const cdns_zone_index *zones = run->request->zones;
    int64_t *added = run->plan->name_changes.count
                         ? cdns_arena_alloc(&run->plan->arena, zones->added * sizeof *added)
                         : NULL;
    if (!added)
        return;
    CDNS_EACH (const cdns_name_change, name_change, &run->plan->name_changes)
        if (name_change->result == CLOUDDNS_RESULT_PLANNED)
            added[name_change->state->position] += name_change->added_sets;
    CDNS_EACH (const cdns_zone_state, zone, &zones->all) {
        uint64_t quota = cdns_zone_capabilities(zone)->zone_quota;
        uint64_t now =
            zone->snapshot->complete || zone->snapshot->set_count > zone->zone->record_count
                ? zone->snapshot->set_count
                : zone->zone->record_count;
        uint64_t after = now + (uint64_t)added[zone->position];
        /* A zone that is over the default has had its quota raised. */
        if (added[zone->position] > 0 && now <= quota &&
            after * 100 >= quota * QUOTA_WARNING_PERCENT)
            cdns_problems_add(
                &run->plan->problems, CLOUDDNS_SEVERITY_WARNING, CDNS_CODE_ZONE_QUOTA, zone->name,
                NULL,
                "%s will have %" PRIu64 " record sets, and %s allows %" PRIu64
                " unless the quota has been raised; each name also takes one for its marker",
                zone->name, after, cdns_provider_label(zone->provider), quota);
    }
}
