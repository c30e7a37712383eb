#include "loadbalancer/steps.h"

#include <stdlib.h>

#include "base/text.h"

clouddns_steps *cdns_steps_new(void)
{
    return calloc(1, sizeof(clouddns_steps));
}

clouddns_step *cdns_steps_add(clouddns_steps *steps, const clouddns_step *step)
{
    cdns_arena *arena = &steps->arena;
    clouddns_step copy = {.sign = step->sign,
                          .action = cdns_arena_strdup(arena, step->action),
                          .target = cdns_arena_strdup(arena, step->target),
                          .items = cdns_arena_strings(arena, step->items),
                          .attributes = cdns_arena_strings(arena, step->attributes),
                          .divisible = step->divisible,
                          .item_count = cdns_strings_count(step->items)};
    bool whole = !arena->failed && copy.action && copy.target;
    clouddns_step *kept = whole ? cdns_arena_copy(arena, &copy, sizeof copy) : NULL;
    return cdns_list_push(&steps->list, kept) ? kept : NULL;
}

void cdns_steps_require(clouddns_steps *steps, clouddns_step *step, const clouddns_step *earlier)
{
    if (step && earlier && !cdns_list_push(&step->needs, earlier))
        steps->list.failed = true;
}

clouddns_status cdns_steps_finish(clouddns_steps *steps, clouddns_status status,
                                  clouddns_steps **out, clouddns_error **err)
{
    if (status == CLOUDDNS_OK && (!steps || steps->arena.failed || steps->list.failed))
        status = cdns_no_memory(err);
    if (status == CLOUDDNS_OK)
        status = cdns_problems_check(&steps->problems, err);
    if (status != CLOUDDNS_OK) {
        clouddns_steps_free(steps);
        return status;
    }
    cdns_problems_sort(&steps->problems);
    *out = steps;
    return CLOUDDNS_OK;
}

void clouddns_steps_free(clouddns_steps *steps)
{
    if (!steps)
        return;
    CDNS_EACH (clouddns_step, step, &steps->list) {
        cdns_list_free(&step->needs);
        cdns_list_free(&step->refused);
        cdns_list_free(&step->refused_before);
    }
    cdns_list_free(&steps->list);
    cdns_problems_free(&steps->problems);
    cdns_arena_free(&steps->arena);
    free(steps);
}

size_t clouddns_steps_step_count(const clouddns_steps *steps)
{
    return steps ? steps->list.count : 0;
}

const clouddns_step *clouddns_steps_step(const clouddns_steps *steps, size_t index)
{
    return steps ? cdns_list_at(&steps->list, index) : NULL;
}

size_t clouddns_steps_problem_count(const clouddns_steps *steps)
{
    return steps ? steps->problems.list.count : 0;
}

const clouddns_problem *clouddns_steps_problem(const clouddns_steps *steps, size_t index)
{
    return steps ? cdns_list_at(&steps->problems.list, index) : NULL;
}

const char *clouddns_step_action(const clouddns_step *step)
{
    return step ? step->action : NULL;
}

const char *clouddns_step_target(const clouddns_step *step)
{
    return step ? step->target : NULL;
}

size_t clouddns_step_item_count(const clouddns_step *step)
{
    return step ? step->item_count : 0;
}

const char *clouddns_step_item(const clouddns_step *step, size_t index)
{
    return index < clouddns_step_item_count(step) ? step->items[index] : NULL;
}

size_t clouddns_step_attribute_count(const clouddns_step *step)
{
    return step ? cdns_strings_count(step->attributes) : 0;
}

const char *clouddns_step_attribute(const clouddns_step *step, size_t index)
{
    return index < clouddns_step_attribute_count(step) ? step->attributes[index] : NULL;
}

clouddns_result clouddns_step_result(const clouddns_step *step)
{
    return step ? step->result : CLOUDDNS_RESULT_PLANNED;
}
