#include "plan/planner.h"

#include "base/text.h"
#include "plan/name.h"
#include "plan/placement.h"

/* Whether the run goes through every name of ours, to find those that nothing wants. */
static bool visits_all_names(const cdns_plan_request *request)
{
    return !request->source && !request->retried_names && !request->changed_names;
}

static void plan_name(cdns_run *run, const char *name, const clouddns_endpoint *wanted,
                      const cdns_prefetched *prefetched)
{
    cdns_run_begin_name(run, name, wanted);
    if (!run->scratch.failed && cdns_config_includes_name(run->config, name))
        cdns_plan_current_name(run, prefetched);
    if (run->request->retried_names ||
        (!wanted && run->report.outcome <= CLOUDDNS_OUTCOME_UNCHANGED))
        return;
    name = wanted ? name : cdns_arena_strdup(&run->plan->arena, name);
    cdns_plan_add_verdict(run->plan, name, run->report.outcome);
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

static void add_marked_names(const cdns_run *run, const cdns_zone_state *zone, cdns_list *names)
{
    const cdns_table *nodes = &zone->snapshot->nodes;
    const bool *settled = run->by_zone[zone->position].settled;
    for (size_t slot = 0; slot < nodes->capacity; slot++) {
        const cdns_node *node = settled && settled[slot] ? NULL : cdns_table_at(nodes, slot);
        if (cdns_node_is_ours(node) && !cdns_table_get(&run->endpoints->names, node->name))
            cdns_list_push(names, node->name);
    }
}

/* Counts our names in a zone, and collects those that may no longer be wanted. */
static void find_owned(cdns_run *run, const cdns_zone_state *zone, cdns_list *names)
{
    size_t missing_before = run->missing->count;
    run->plan->removal_counts[zone->position].owned =
        cdns_count_owned(run->config, zone, names, &run->scratch, run->missing);
    if (run->missing->count > missing_before || run->config->registry != CDNS_REGISTRY_CLOUDDNS)
        return;
    if (run->request->source)
        cdns_snapshot_names_of(zone->snapshot, run->scope.source_tag, names);
    else if (!run->request->changed_names)
        add_marked_names(run, zone, names);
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
        plan_listed(run, request->retried_names);
        return;
    }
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
    if (run->new_delegations.count)
        return false;
    for (size_t i = first_change; i < run->plan->changes.count; i++) {
        const clouddns_change *change = run->plan->changes.items[i];
        if (change->type == CDNS_NS && change->action == CLOUDDNS_ACTION_CREATE)
            cdns_list_push(&run->new_delegations, change->name_change);
    }
    return run->new_delegations.count > 0;
}

static bool hold_mass_deletes(cdns_run *run, size_t first_name_change, cdns_problems *problems)
{
    cdns_plan_count_removals(run->plan, run->request->zones, first_name_change);
    return cdns_mass_delete_check(run->config, run->request->zones, run->plan->removal_counts,
                                  problems);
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

static void plan_until_stable(cdns_run *run)
{
    clouddns_plan *plan = run->plan;
    cdns_plan_mark start = cdns_plan_mark_now(plan);
    cdns_problems holds = {0};
    do {
        cdns_plan_rewind(plan, start);
        plan_all(run);
    } while (!run->missing->count && !run->scratch.failed && !plan->arena.failed &&
             (find_new_delegations(run, start.changes) ||
              hold_mass_deletes(run, start.name_changes, &holds)));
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
        plan_until_stable(&run);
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
