#include "saved/guard.h"

#include <inttypes.h>

#include "plan/registry.h"

clouddns_status cdns_saved_read_misses(cdns_cycle *cycle, clouddns_error **err)
{
    const cdns_list *problems = &cycle->run.plan->problems.list;
    size_t earlier = problems->count;
    CDNS_TRY(cdns_read_misses(cycle, err));
    CDNS_TRY(cdns_plan_check(cycle->run.plan, err));
    const clouddns_problem *failure = cdns_list_at(problems, earlier);
    return failure ? clouddns_error_set(err, CLOUDDNS_ERR_IO, failure->message) : CLOUDDNS_OK;
}

/* Other tools' markers can be counted only in a whole listing. */
static clouddns_status count_owned(cdns_cycle *cycle, cdns_site *site, clouddns_error **err)
{
    cdns_planning *run = &cycle->run;
    site->owned = site->snapshot.owned;
    if (run->rules->registry == CDNS_TOOL_CLOUDDNS)
        return CLOUDDNS_OK;
    site->owned = 0;
    site->misses_all = !site->snapshot.complete;
    CDNS_TRY(cdns_saved_read_misses(cycle, err));
    cdns_list nodes = {0};
    const cdns_node *found;
    for (size_t at = 0; (found = cdns_table_next(&site->snapshot.nodes, &at));)
        cdns_list_push(&nodes, found);
    CDNS_EACH (const cdns_node, node, &nodes) {
        cdns_planning_begin_name(run, node->name);
        site->owned += cdns_site_holds_ours(run, site);
    }
    cdns_planning_begin_name(run, NULL);
    cdns_site_clear_misses(site);
    run->failed |= nodes.failed;
    cdns_list_free(&nodes);
    return run->failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

clouddns_status cdns_saved_check_removals(cdns_cycle *cycle, clouddns_error **err)
{
    const cdns_rules *rules = &cycle->sync->rules;
    CDNS_EACH (cdns_tracked, zone, &cycle->sync->sites.all) {
        uint64_t removals = 0;
        CDNS_EACH (const cdns_unit, unit, &cycle->run.plan->units)
            removals += unit->site == &zone->site && unit->removes;
        uint64_t recent = cdns_removals_recent(&zone->removed, rules->delete_window_ms, cdns_now());
        if (removals == 0 || removals + recent <= rules->delete_limit.count)
            continue;
        CDNS_TRY(count_owned(cycle, &zone->site, err));
        if (cdns_delete_limit_exceeded(&rules->delete_limit, removals + recent,
                                       zone->site.owned + recent))
            return cdns_fail(err, CLOUDDNS_ERR_INPUT,
                             "the plan removes %" PRIu64 " of the %" PRIu64
                             " names that %s owns in %s; if this is meant, pass "
                             "--allow-mass-delete or raise --max-delete",
                             removals, zone->site.owned, rules->owner, zone->site.name);
    }
    return CLOUDDNS_OK;
}
