/* What the last cycles said of each name, so that a cycle for a few names reports on all. */
#include "plan/plan.h"
#include "sync/controller.h"

typedef struct {
    const char *name;
    clouddns_outcome outcome;
    bool wanted;
} unsettled_name;

void cdns_standing_clear(cdns_standing *standing)
{
    cdns_problems_free(&standing->problems);
    cdns_table_free(&standing->unsettled);
    cdns_arena_free(&standing->arena);
    *standing = (cdns_standing){0};
}

/* A problem without a name comes from the endpoints, and every plan has those. */
clouddns_status cdns_standing_complete(const cdns_standing *standing, const cdns_table *planned,
                                       clouddns_plan *plan, clouddns_error **err)
{
    CDNS_EACH (const clouddns_problem, problem, &standing->problems.list)
        if (*problem->name && !cdns_table_get(planned, problem->name))
            cdns_problems_add_copy(&plan->problems, problem);
    cdns_problems_sort(&plan->problems);
    return cdns_problems_check(&plan->problems, err);
}

static void forget_names(cdns_standing *standing, const cdns_table *names)
{
    const char *const *name;
    for (size_t at = 0; (name = cdns_table_next(names, &at));) {
        const unsettled_name *old = cdns_table_remove(&standing->unsettled, *name);
        if (old) {
            standing->names[old->outcome]--;
            standing->wanted_unsettled -= old->wanted;
        }
    }
}

static bool count_verdicts(cdns_standing *standing, const clouddns_plan *plan)
{
    const cdns_table *wanted_names = &plan->endpoints->names;
    size_t unchanged = wanted_names->count;
    standing->names[CLOUDDNS_OUTCOME_CHANGED] = 0;
    for (size_t i = 0; i < plan->verdict_count; i++) {
        const clouddns_verdict *verdict = &plan->verdicts[i];
        if (verdict->outcome == CLOUDDNS_OUTCOME_UNCHANGED)
            continue;
        bool wanted = cdns_table_get(wanted_names, verdict->name);
        standing->names[verdict->outcome]++;
        if (verdict->outcome == CLOUDDNS_OUTCOME_CHANGED) {
            unchanged -= wanted;
            continue;
        }
        unsettled_name *kept =
            cdns_table_obtain(&standing->unsettled, &standing->arena, verdict->name, sizeof *kept);
        if (!kept)
            return false;
        kept->outcome = verdict->outcome;
        kept->wanted = wanted;
        standing->wanted_unsettled += wanted;
    }
    standing->names[CLOUDDNS_OUTCOME_UNCHANGED] = unchanged - standing->wanted_unsettled;
    return true;
}

bool cdns_standing_update(cdns_standing *standing, const cdns_table *planned,
                          const clouddns_plan *plan)
{
    if (planned)
        forget_names(standing, planned);
    else
        cdns_standing_clear(standing);
    cdns_problems_free(&standing->problems);
    CDNS_EACH (const clouddns_problem, problem, &plan->problems.list)
        cdns_problems_add_copy(&standing->problems, problem);
    return count_verdicts(standing, plan) && !cdns_problems_check(&standing->problems, NULL);
}
