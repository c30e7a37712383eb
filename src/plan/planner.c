#include "plan/planner.h"

#include "base/text.h"
#include "plan/name.h"
#include "plan/placement.h"
#include "plan/warnings.h"

/* Whether the run goes through every name of ours, to find those that nothing wants. */
static bool visits_all_names(const cdns_plan_request *request)
{
    return !request->source && !request->retried_names && !request->changed_names;
}

static void plan_name(cdns_run *run, const char *name, const clouddns_endpoint *wanted,
                      const cdns_prefetched *prefetched)
{
    cdns_run_begin_name(run, name, wanted);
    bool included = cdns_config_includes_name(run->config, name);
    if (!run->scratch.failed && included)
        cdns_plan_current_name(run, prefetched);
    if (run->request->source && !wanted)
        cdns_warn_of_filtered_record(run, included ? run->config->unmanaged_types : ~0U);
    if (run->request->retried_names ||
        (!wanted && run->report.outcome <= CLOUDDNS_OUTCOME_UNCHANGED))
        return;
    name = wanted ? name : cdns_arena_strdup(&run->plan->arena, name);
    clouddns_verdict *verdict = cdns_plan_add_verdict(run->plan, name, run->report.outcome);
    if (verdict)
        verdict->placements = run->placements;
}

static bool is_out_of_scope(cdns_run *run, const clouddns_endpoint *nameless)
{
    char *likely = cdns_arena_strdup(&run->scratch, nameless->name);
    if (!likely)
        return false;
    cdns_name_guess(nameless->name, likely);
    cdns_zones_containing(run->request->zones, likely, &run->zones);
    return strchr(likely, '.') &&
           (!cdns_config_includes_name(run->config, likely) ||
            (run->zones.count == 0 && cdns_config_selects_zones(run->config)));
}

static void report_nameless(cdns_run *run, const clouddns_endpoint *endpoint)
{
    const cdns_endpoint_options *options = endpoint->options;
    cdns_run_begin_name(run, endpoint->name, NULL);
    if (!options->error) {
        cdns_report(&run->report, CLOUDDNS_SEVERITY_INFO, CDNS_CODE_PENDING, endpoint,
                    "%s; what exists is kept", options->pending);
        cdns_report_outcome(&run->report, CLOUDDNS_OUTCOME_HELD);
    } else if (!is_out_of_scope(run, endpoint)) {
        cdns_report(&run->report, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_INVALID, endpoint, "%s",
                    options->error);
    }
    if (!run->request->changed_names)
        cdns_plan_add_verdict(run->plan, endpoint->name, run->report.outcome);
}

/* Collects the names of ours that the input lacks. */
static void add_marked_names(const cdns_run *run, const cdns_zone_state *zone, cdns_list *names)
{
    const cdns_table *nodes = &zone->snapshot->nodes;
    const bool *settled = run->by_zone[zone->position].settled;
    for (size_t slot = 0; slot < nodes->capacity; slot++) {
        const cdns_node *node = settled && settled[slot] ? NULL : cdns_table_at(nodes, slot);
        if (node && cdns_node_is_ours(node) && !cdns_table_get(&run->endpoints->names, node->name))
            cdns_list_push(names, node->name);
    }
}

/* Counts our names in a zone, and collects those that may no longer be wanted. */
static void find_owned(cdns_run *run, const cdns_zone_state *zone, cdns_list *names)
{
    cdns_removal_count *count = &run->plan->removal_counts[zone->position];
    size_t missing_before = run->missing->count;
    size_t first = names->count;
    count->owned = cdns_count_owned(run->config, zone, names, &run->scratch, run->missing);
    bool by_markers =
        run->missing->count == missing_before && run->config->registry == CDNS_REGISTRY_CLOUDDNS;
    if (by_markers && run->request->source)
        cdns_snapshot_names_of(zone->snapshot, run->scope.source_tag, names);
    else if (by_markers && !run->request->changed_names)
        add_marked_names(run, zone, names);
    count->unwanted = count->other_cluster = 0;
    count->all_remaining = visits_all_names(run->request);
    for (size_t i = first; visits_all_names(run->request) && i < names->count; i++)
        count->unwanted += !cdns_table_get(&run->endpoints->names, names->items[i]);
}

static void plan_unwanted(cdns_run *run)
{
    cdns_list names = {0};
    CDNS_EACH (const cdns_zone_state, zone, &run->request->zones->all)
        if (cdns_zone_is_usable(zone))
            find_owned(run, zone, &names);
    cdns_list_sort_unique(&names);
    CDNS_EACH (const char, name, &names)
        if (!cdns_table_get(&run->endpoints->names, name))
            plan_name(run, name, NULL, NULL);
    run->scratch.failed |= names.failed;
    cdns_list_free(&names);
}

static void plan_wanted(cdns_run *run)
{
    cdns_prefetched ahead[CDNS_PREFETCH_COUNT];
    const cdns_list *endpoints = &run->endpoints->all;
    for (size_t at = 0; at < endpoints->count;) {
        size_t count = cdns_prefetch(run->request->zones, endpoints, &at, &run->zones, ahead);
        for (size_t i = 0; i < count; i++)
            plan_name(run, ahead[i].wanted->name, ahead[i].wanted, &ahead[i]);
    }
}

static void plan_listed(cdns_run *run, const cdns_table *names)
{
    const char *const *name;
    for (size_t at = 0; (name = cdns_table_next(names, &at));)
        plan_name(run, *name, cdns_table_get(&run->endpoints->names, *name), NULL);
}

static void plan_all(cdns_run *run)
{
    const cdns_plan_request *request = run->request;
    if (request->retried_names) {
        /* Another call may have dropped a snapshot since the first round. */
        CDNS_EACH (const cdns_zone_state, zone, &request->zones->all)
            if (cdns_zone_is_usable(zone) && !zone->snapshot->markers_read)
                cdns_missing_add_markers(run->missing, zone);
        plan_listed(run, request->retried_names);
        return;
    }
    CDNS_EACH (const cdns_zone_state, zone, &request->zones->all)
        run->plan->removal_counts[zone->position].unusable = 0;
    CDNS_EACH (const clouddns_endpoint, endpoint, &run->endpoints->nameless)
        report_nameless(run, endpoint);
    if (request->changed_names)
        plan_listed(run, request->changed_names);
    else
        plan_wanted(run);
    plan_unwanted(run);
}

/* A new delegation changes where the names below it belong. Returns whether there is one. */
static bool find_new_delegations(cdns_run *run, size_t first_change)
{

    for (size_t i = first_change; i < run->plan->changes.count; i++) {
        const clouddns_change *change = run->plan->changes.items[i];
        if (change->type == CDNS_NS && change->action == CLOUDDNS_ACTION_CREATE)
            cdns_list_push(&run->new_delegations, change->name_change);
    }
    return run->new_delegations.count > 0;
}

/* Returns whether some removals are held. The names must then be planned again. */
static bool check_mass_delete(cdns_run *run, cdns_problems *problems)
{
    const cdns_plan_request *request = run->request;
    cdns_plan_count_removals(run->plan, request->zones);
    cdns_removal_check check = {&run->scope,      request->zones,   run->plan->removal_counts,
                                request->writing, run->owner_clash, run->missing};
    return cdns_mass_delete_check(&check, problems);
}

static void add_hold_changes(cdns_run *run)
{
    CDNS_EACH (const cdns_zone_state, zone, &run->request->zones->all) {
        const cdns_removal_count *count = &run->plan->removal_counts[zone->position];
        if (count->action == CDNS_HOLD_UNCHANGED)
            continue;
        cdns_buf value = {0};
        cdns_hold_format(&count->hold, run->config->owner, &value);
        run->scratch.failed |= value.failed;
        cdns_plan_add_hold_change(
            run->plan, (cdns_hold_change){zone->zone, zone, count->action == CDNS_HOLD_BEGIN,
                                          count->held_by_total, cdns_buf_text(&value)});
        cdns_buf_free(&value);
    }
}

static bool prepare(cdns_run *run)
{
    const cdns_zone_index *zones = run->request->zones;
    clouddns_plan *plan = run->plan;
    if (!run->request->retried_names)
        plan->removal_counts =
            cdns_arena_alloc(&plan->arena, (zones->added + 1) * sizeof *plan->removal_counts);
    CDNS_EACH (const cdns_zone_state, zone, &zones->all)
        if (visits_all_names(run->request) && zone->snapshot->owned)
            run->by_zone[zone->position].settled =
                cdns_arena_alloc(&run->arena, zone->snapshot->nodes.capacity * sizeof(bool));
    return plan->removal_counts && !run->arena.failed;
}

static bool can_go_on(const cdns_run *run)
{
    return !run->missing->count && !run->scratch.failed && !run->plan->arena.failed;
}

static void plan_again(cdns_run *run, cdns_plan_mark start)
{
    cdns_plan_rewind(run->plan, start);
    plan_all(run);
}

static void plan_and_check(cdns_run *run)
{
    clouddns_plan *plan = run->plan;
    cdns_plan_mark start = cdns_plan_mark_now(plan);
    cdns_problems holds = {0};
    plan_all(run);
    if (can_go_on(run) && find_new_delegations(run, start.changes))
        plan_again(run, start);
    /* Names that are retried have been counted already. */
    if (can_go_on(run) && !run->request->retried_names) {
        if (check_mass_delete(run, &holds) && can_go_on(run))
            plan_again(run, start);
        add_hold_changes(run);
        cdns_warn_of_quota(run);
    }
    cdns_problems_add_all(&plan->problems, &holds);
    cdns_problems_add_all(&plan->problems, &run->endpoints->problems);
    if (run->missing->count)
        cdns_plan_rewind(plan, start);
    cdns_problems_free(&holds);
}

clouddns_status cdns_plan_names(const cdns_plan_request *request, clouddns_plan *plan,
                                cdns_missing *missing, clouddns_error **err)
{
    cdns_run run;
    clouddns_status status = cdns_run_begin(&run, request, plan, missing, err);
    if (!status && prepare(&run))
        plan_and_check(&run);
    return cdns_run_end(&run, status, err);
}

clouddns_status cdns_plan_uses_zone(const cdns_plan_request *request, const char *name,
                                    const cdns_zone_state *zone, cdns_missing *missing, bool *out,
                                    clouddns_error **err)
{
    cdns_run run;
    clouddns_status status = cdns_run_begin(&run, request, NULL, missing, err);
    cdns_run_begin_name(&run, name, cdns_table_get(&request->endpoints->names, name));
    cdns_zones_containing(request->zones, name, &run.zones);
    *out = !status && cdns_name_belongs_in(&run, zone);
    return cdns_run_end(&run, status, err);
}
