#include "controller/object_result.h"

#include <stdlib.h>

#include "base/text.h"
#include "plan/live.h"

static clouddns_verdict copy_verdict(cdns_arena *arena, const clouddns_verdict *verdict)
{
    clouddns_verdict copy = *verdict;
    copy.name = cdns_arena_strdup(arena, verdict->name);
    copy.placements = cdns_placements_copy(verdict->placements, arena);
    return copy;
}

static clouddns_problem copy_problem(cdns_arena *arena, const clouddns_problem *problem)
{
    clouddns_problem copy = *problem;
    copy.code = cdns_arena_strdup(arena, problem->code);
    copy.name = cdns_arena_strdup(arena, problem->name);
    copy.source = cdns_arena_strdup(arena, problem->source);
    copy.message = cdns_arena_strdup(arena, problem->message);
    return copy;
}

clouddns_object_result *cdns_object_result_new(const clouddns_object_result *head,
                                               const cdns_list *verdicts, const cdns_list *problems)
{
    clouddns_object_result *result = malloc(sizeof *result);
    if (!result)
        return NULL;
    *result = (clouddns_object_result){.generation = head->generation,
                                       .outcome = head->outcome,
                                       .removed = head->removed,
                                       .wanted_count = head->wanted_count,
                                       .references = 1};
    cdns_arena *arena = &result->arena;
    result->source = cdns_arena_strdup(arena, head->source);
    result->verdicts = cdns_arena_alloc(arena, verdicts->count * sizeof *result->verdicts);
    result->problems = cdns_arena_alloc(arena, problems->count * sizeof *result->problems);
    for (size_t i = 0; result->verdicts && i < verdicts->count; i++)
        result->verdicts[result->verdict_count++] = copy_verdict(arena, verdicts->items[i]);
    for (size_t i = 0; result->problems && i < problems->count; i++)
        result->problems[result->problem_count++] = copy_problem(arena, problems->items[i]);
    if (!arena->failed && !verdicts->failed && !problems->failed)
        return result;
    cdns_object_result_release(result);
    return NULL;
}

clouddns_object_result *cdns_object_result_retain(clouddns_object_result *result)
{
    result->references++;
    return result;
}

void cdns_object_result_release(clouddns_object_result *result)
{
    if (!result || --result->references > 0)
        return;
    cdns_arena_free(&result->arena);
    free(result);
}

bool cdns_object_result_removed_name(const clouddns_object_result *result, size_t index)
{
    return index >= result->wanted_count && index < result->verdict_count &&
           result->verdicts[index].outcome == CLOUDDNS_OUTCOME_CHANGED;
}

static const clouddns_verdict *next_verdict(const clouddns_object_result *result, size_t *at)
{
    while (cdns_object_result_removed_name(result, *at))
        ++*at;
    return clouddns_object_result_verdict(result, (*at)++);
}

static clouddns_outcome lasting_outcome(clouddns_outcome outcome, bool applied)
{
    return applied && outcome == CLOUDDNS_OUTCOME_CHANGED ? CLOUDDNS_OUTCOME_UNCHANGED : outcome;
}

static bool verdicts_agree(const clouddns_object_result *a, const clouddns_object_result *b,
                           bool applied)
{
    for (size_t in_a = 0, in_b = 0;;) {
        const clouddns_verdict *left = next_verdict(a, &in_a);
        const clouddns_verdict *right = next_verdict(b, &in_b);
        if (!left || !right)
            return left == right;
        if (!cdns_equal(left->name, right->name) ||
            lasting_outcome(left->outcome, applied) != lasting_outcome(right->outcome, applied))
            return false;
    }
}

static bool problems_agree(const clouddns_problem *a, const clouddns_problem *b)
{
    return cdns_equal(a->code, b->code) && cdns_equal(a->name, b->name) &&
           clouddns_problem_retryable(a) == clouddns_problem_retryable(b) &&
           (cdns_problem_code_message_varies(a->id) || cdns_equal(a->message, b->message));
}

bool cdns_object_results_agree(const clouddns_object_result *a, const clouddns_object_result *b,
                               bool applied)
{
    if (a->generation != b->generation || a->removed != b->removed ||
        clouddns_object_result_is_synced(a) != clouddns_object_result_is_synced(b) ||
        a->problem_count != b->problem_count)
        return false;
    for (size_t i = 0; i < a->problem_count; i++)
        if (!problems_agree(&a->problems[i], &b->problems[i]))
            return false;
    return verdicts_agree(a, b, applied);
}

const char *clouddns_object_result_source(const clouddns_object_result *object_result)
{
    return object_result ? object_result->source : NULL;
}

uint64_t clouddns_object_result_generation(const clouddns_object_result *object_result)
{
    return object_result ? object_result->generation : 0;
}

clouddns_outcome clouddns_object_result_outcome(const clouddns_object_result *object_result)
{
    return object_result ? object_result->outcome : 0;
}

bool clouddns_object_result_is_synced(const clouddns_object_result *object_result)
{
    return object_result && object_result->outcome < CLOUDDNS_OUTCOME_HELD;
}

bool clouddns_object_result_is_removed(const clouddns_object_result *object_result)
{
    return object_result && object_result->removed;
}

size_t clouddns_object_result_verdict_count(const clouddns_object_result *object_result)
{
    return object_result ? object_result->verdict_count : 0;
}

const clouddns_verdict *clouddns_object_result_verdict(const clouddns_object_result *object_result,
                                                       size_t index)
{
    return object_result && index < object_result->verdict_count ? &object_result->verdicts[index]
                                                                 : NULL;
}

size_t clouddns_object_result_problem_count(const clouddns_object_result *object_result)
{
    return object_result ? object_result->problem_count : 0;
}

const clouddns_problem *clouddns_object_result_problem(const clouddns_object_result *object_result,
                                                       size_t index)
{
    return object_result && index < object_result->problem_count ? &object_result->problems[index]
                                                                 : NULL;
}

size_t clouddns_object_results_item_count(const clouddns_object_results *results)
{
    return results ? results->list.count : 0;
}

const clouddns_object_result *clouddns_object_results_item(const clouddns_object_results *results,
                                                           size_t index)
{
    return results ? cdns_list_at(&results->list, index) : NULL;
}

void clouddns_object_results_free(clouddns_object_results *results)
{
    if (!results)
        return;
    CDNS_EACH (clouddns_object_result, result, &results->list)
        cdns_object_result_release(result);
    cdns_list_free(&results->list);
    free(results);
}
