#include "controller/plan_index.h"

#include "base/text.h"
#include "model/name.h"

/* A plan's problems are sorted by name. */
typedef struct {
    const char *name;
    size_t first;
    size_t end;
} problem_range;

static bool is_general(const clouddns_problem *problem)
{
    return problem->id == CDNS_CODE_ZONE_FAILED || problem->id == CDNS_CODE_MASS_DELETE ||
           problem->id == CDNS_CODE_SOURCE_FAILED || (!*problem->name && !*problem->source);
}

void cdns_plan_index_init(cdns_plan_index *index, const clouddns_plan *plan)
{
    *index = (cdns_plan_index){plan};
    for (size_t i = 0; i < plan->verdict_count; i++)
        index->failed |= !cdns_table_put(&index->verdicts, &plan->verdicts[i]);
    CDNS_EACH (const cdns_name_change, name_change, &plan->name_changes)
        index->failed |= !cdns_table_put(&index->written, name_change);
    CDNS_EACH (const clouddns_problem, problem, &plan->problems.list) {
        if (is_general(problem))
            index->failed |= !cdns_list_push(&index->general, problem);
        problem_range *range =
            cdns_table_obtain(&index->problems, &index->arena, problem->name, sizeof *range);
        index->failed |= !range;
        if (range)
            *range = (problem_range){range->name, range->end ? range->first : problem_at,
                                     problem_at + 1};
    }
}

void cdns_plan_index_free(cdns_plan_index *index)
{
    cdns_table_free(&index->verdicts);
    cdns_table_free(&index->written);
    cdns_table_free(&index->problems);
    cdns_list_free(&index->general);
    cdns_arena_free(&index->arena);
}

clouddns_outcome cdns_problem_outcome(const clouddns_problem *problem)
{
    if (problem->severity == CLOUDDNS_SEVERITY_ERROR)
        return CLOUDDNS_OUTCOME_FAILED;
    bool holds = problem->id == CDNS_CODE_PENDING || problem->id == CDNS_CODE_HELD;
    return holds ? CLOUDDNS_OUTCOME_HELD : CLOUDDNS_OUTCOME_IGNORED;
}

static cdns_list problems_at(const cdns_plan_index *index, const char *name)
{
    const problem_range *range = cdns_table_get(&index->problems, name);
    if (!range)
        return (cdns_list){0};
    return (cdns_list){.items = index->plan->problems.list.items + range->first,
                       .count = range->end - range->first};
}

static const clouddns_endpoint *endpoints_at(const cdns_plan_index *index, const char *name)
{
    return cdns_table_get(&index->plan->endpoints->names, name);
}

/* A name is written as a whole, so a rejected write concerns every object there. */
static bool concerns(cdns_plan_index *index, const clouddns_problem *problem, const char *source)
{
    if (is_general(problem))
        return false;
    for (const clouddns_endpoint *endpoint = endpoints_at(index, problem->name);
         endpoint && problem->id != CDNS_CODE_REJECTED; endpoint = endpoint->next)
        if (cdns_equal(cdns_endpoint_origin(endpoint, &index->arena), problem->source))
            return cdns_equal(endpoint->options->source, source);
    return true;
}

static bool has_other_source(const cdns_plan_index *index, const char *name, const char *source)
{
    const clouddns_endpoint *endpoint = endpoints_at(index, name);
    while (endpoint && cdns_equal(endpoint->options->source, source))
        endpoint = endpoint->next;
    return endpoint != NULL;
}

static bool zone_failed(const cdns_plan_index *index, const char *name)
{
    CDNS_EACH (const clouddns_problem, problem, &index->general)
        if (problem->id == CDNS_CODE_ZONE_FAILED && cdns_name_within(name, problem->name))
            return true;
    return false;
}

/* Another object that is pending or invalid may keep the record that this one no longer wants. */
static bool may_keep_record(const clouddns_problem *problem)
{
    return problem->id == CDNS_CODE_PENDING || problem->id == CDNS_CODE_INVALID ||
           problem->id == CDNS_CODE_LOOKUP_FAILED;
}

/* For a name that is held or has failed, and that other objects want too. */
static clouddns_outcome own_outcome(cdns_plan_index *index, const char *source, const char *name,
                                    bool wanted)
{
    if (zone_failed(index, name))
        return CLOUDDNS_OUTCOME_FAILED;
    clouddns_outcome outcome = cdns_table_get(&index->written, name) ? CLOUDDNS_OUTCOME_CHANGED
                                                                     : CLOUDDNS_OUTCOME_UNCHANGED;
    const cdns_list problems = problems_at(index, name);
    CDNS_EACH (const clouddns_problem, problem, &problems) {
        clouddns_outcome own = CLOUDDNS_OUTCOME_IGNORED;
        if (concerns(index, problem, source))
            own = cdns_problem_outcome(problem);
        else if (!wanted && may_keep_record(problem))
            own = CLOUDDNS_OUTCOME_HELD;
        outcome = own > outcome ? own : outcome;
    }
    return outcome;
}

clouddns_verdict cdns_plan_index_verdict(cdns_plan_index *index, const char *source,
                                         const char *name, bool wanted)
{
    const clouddns_verdict *found = cdns_table_get(&index->verdicts, name);
    clouddns_verdict verdict = found ? *found : (clouddns_verdict){name};
    if (verdict.outcome >= CLOUDDNS_OUTCOME_HELD && !verdict.waiting &&
        has_other_source(index, name, source))
        verdict.outcome = own_outcome(index, source, name, wanted);
    if (wanted)
        return verdict;
    /* The planner says nothing of a record that it cannot see, or whose kind was not read. */
    if (zone_failed(index, name))
        verdict.outcome = CLOUDDNS_OUTCOME_FAILED;
    else if (verdict.outcome < CLOUDDNS_OUTCOME_HELD && index->plan->endpoints->incomplete)
        verdict.outcome = CLOUDDNS_OUTCOME_HELD;
    return verdict;
}

bool cdns_plan_index_marker_decides(cdns_plan_index *index, const char *source, const char *name)
{
    bool decides = false;
    const cdns_list problems = problems_at(index, name);
    CDNS_EACH (const clouddns_problem, problem, &problems) {
        if (!may_keep_record(problem) || concerns(index, problem, source))
            continue;
        /* A merged set drops no value while one of its contributors is invalid. */
        if (problem->id != CDNS_CODE_PENDING && cdns_sources_share_group(problem->source, source))
            return false;
        decides = true;
    }
    return decides;
}

clouddns_outcome cdns_plan_index_outcome(const cdns_plan_index *index, const char *name)
{
    return clouddns_verdict_outcome(cdns_table_get(&index->verdicts, name));
}

void cdns_plan_index_add_problems(cdns_plan_index *index, const char *source,
                                  const clouddns_verdict *verdict, cdns_problems *into)
{
    const cdns_list problems = problems_at(index, verdict->name);
    bool explained = verdict->outcome < CLOUDDNS_OUTCOME_HELD;
    CDNS_EACH (const clouddns_problem, problem, &problems) {
        if (!cdns_equal(problem->source, source) && !concerns(index, problem, source))
            continue;
        cdns_problems_add_copy(into, problem);
        explained |= cdns_problem_outcome(problem) >= CLOUDDNS_OUTCOME_HELD;
    }
    CDNS_EACH (const clouddns_problem, problem, &problems)
        if (!explained && !is_general(problem) &&
            cdns_problem_outcome(problem) >= CLOUDDNS_OUTCOME_HELD)
            cdns_problems_add_copy(into, problem);
    CDNS_EACH (const clouddns_problem, problem, &index->general) {
        clouddns_outcome explains =
            problem->id == CDNS_CODE_ZONE_FAILED ? CLOUDDNS_OUTCOME_FAILED : CLOUDDNS_OUTCOME_HELD;
        if (verdict->outcome == explains &&
            (!*problem->name || cdns_name_within(verdict->name, problem->name)))
            cdns_problems_add_copy(into, problem);
    }
}
