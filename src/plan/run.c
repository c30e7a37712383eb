#include "plan/run.h"

#include "plan/live.h"

clouddns_status cdns_run_begin(cdns_run *run, const cdns_plan_request *request, clouddns_plan *plan,
                               cdns_missing *missing, clouddns_error **err)
{
    *run = (cdns_run){request,
                      request->config,
                      request->endpoints,
                      {request->config, request->endpoints, request->source,
                       .contributions = request->contributions,
                       .allows_mass_delete = request->allows_mass_delete},
                      plan,
                      missing};
    run->by_zone =
        cdns_arena_alloc(&run->arena, (request->zones->added + 1) * sizeof *run->by_zone);
    return run->by_zone ? cdns_scope_init(&run->scope, request->zones, err) : cdns_no_memory(err);
}

clouddns_status cdns_run_end(cdns_run *run, clouddns_status status, clouddns_error **err)
{
    if (!status && (run->scratch.failed || run->arena.failed || run->zones.failed ||
                    run->new_delegations.failed))
        status = cdns_no_memory(err);
    if (!status)
        status = cdns_missing_check(run->missing, err);
    if (!status && run->plan)
        status = cdns_plan_check(run->plan, err);
    cdns_scope_free(&run->scope);
    cdns_list_free(&run->new_delegations);
    cdns_list_free(&run->zones);
    cdns_arena_free(&run->scratch);
    cdns_arena_free(&run->arena);
    return status;
}

void cdns_run_begin_name(cdns_run *run, const char *name, const clouddns_endpoint *wanted)
{
    cdns_arena_reuse(&run->scratch);
    run->name = name;
    run->wanted = wanted;
    run->unusable = NULL;
    run->placements = NULL;
    run->report = (cdns_name_report){run->plan ? &run->plan->problems : NULL, &run->scratch, name,
                                     run->request->source, CLOUDDNS_OUTCOME_IGNORED};
    run->missing_before = run->missing->count;
}

cdns_name_state cdns_run_read_name(cdns_run *run, const cdns_zone_state *zone)
{
    return cdns_name_state_read(run->config, zone, run->name, &run->scratch, run->missing);
}

const clouddns_zone *cdns_run_zone_copy(cdns_run *run, const cdns_zone_state *zone)
{
    const clouddns_zone **copy = &run->by_zone[zone->position].copy;
    *copy = *copy ? *copy : cdns_zone_copy(&run->plan->arena, zone->zone);
    return *copy;
}

void cdns_run_add_placement(cdns_run *run, const cdns_zone_state *zone, const cdns_node *node)
{
    if (!run->request->writing || run->request->retried_names || run->missing->count)
        return;
    clouddns_placement **end = &run->placements;
    while (*end)
        end = &(*end)->next;
    *end = cdns_arena_copy(&run->plan->arena,
                           &(clouddns_placement){NULL, cdns_run_zone_copy(run, zone), zone},
                           sizeof **end);
    if (*end)
        cdns_placement_set_live(*end, node, &run->plan->arena);
}
