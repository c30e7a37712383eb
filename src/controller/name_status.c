#include "controller/name_status.h"

#include "plan/plan.h"

typedef struct {
    const char *name;
    clouddns_outcome outcome;
    bool wanted;
} unsettled_name;

void cdns_name_status_clear(cdns_name_status *name_status)
{
    cdns_problems_free(&name_status->problems);
    cdns_table_free(&name_status->unsettled);
    cdns_arena_free(&name_status->arena);
    *name_status = (cdns_name_status){0};
}

/* A problem without a name comes from the endpoints, and every plan has those. */
clouddns_status cdns_name_status_complete(const cdns_name_status *name_status,
                                          const cdns_table *planned, clouddns_plan *plan,
                                          clouddns_error **err)
{
    CDNS_EACH (const clouddns_problem, problem, &name_status->problems.list)
        if (*problem->name && !cdns_table_get(planned, problem->name))
            cdns_problems_add_copy(&plan->problems, problem);
    cdns_problems_sort(&plan->problems);
    return cdns_problems_check(&plan->problems, err);
}

static void forget_names(cdns_name_status *name_status, const cdns_table *names)
{
    const char *const *name;
    for (size_t at = 0; (name = cdns_table_next(names, &at));) {
        const unsettled_name *old = cdns_table_remove(&name_status->unsettled, *name);
        if (old) {
            name_status->names[old->outcome]--;
            name_status->wanted_unsettled -= old->wanted;
        }
    }
}

static bool count_verdicts(cdns_name_status *name_status, const clouddns_plan *plan)
{
    const cdns_table *wanted_names = &plan->endpoints->names;
    size_t unchanged = wanted_names->count;
    name_status->names[CLOUDDNS_OUTCOME_CHANGED] = 0;
    for (size_t i = 0; i < plan->verdict_count; i++) {
        const clouddns_verdict *verdict = &plan->verdicts[i];
        if (verdict->outcome == CLOUDDNS_OUTCOME_UNCHANGED)
            continue;
        bool wanted = cdns_table_get(wanted_names, verdict->name);
        name_status->names[verdict->outcome]++;
        if (verdict->outcome == CLOUDDNS_OUTCOME_CHANGED) {
            unchanged -= wanted;
            continue;
        }
        unsettled_name *kept = cdns_table_obtain(&name_status->unsettled, &name_status->arena,
                                                 verdict->name, sizeof *kept);
        if (!kept)
            return false;
        kept->outcome = verdict->outcome;
        kept->wanted = wanted;
        name_status->wanted_unsettled += wanted;
    }
    name_status->names[CLOUDDNS_OUTCOME_UNCHANGED] = unchanged - name_status->wanted_unsettled;
    return true;
}

bool cdns_name_status_update(cdns_name_status *name_status, const cdns_table *planned,
                             const clouddns_plan *plan)
{
    if (planned)
        forget_names(name_status, planned);
    else
        cdns_name_status_clear(name_status);
    cdns_problems_free(&name_status->problems);
    CDNS_EACH (const clouddns_problem, problem, &plan->problems.list)
        cdns_problems_add_copy(&name_status->problems, problem);
    return count_verdicts(name_status, plan) && !cdns_problems_check(&name_status->problems, NULL);
}
