/* Private to this folder. One object's result. It never changes, and threads share it. */
#ifndef CDNS_CONTROLLER_OBJECT_RESULT_H
#define CDNS_CONTROLLER_OBJECT_RESULT_H

#include <clouddns/object_result.h>

#include "plan/plan.h"

struct clouddns_object_result {
    const char *source;
    uint64_t generation;
    clouddns_outcome outcome;
    bool removed;
    clouddns_verdict *verdicts;
    size_t verdict_count;
    size_t wanted_count; /* the first verdicts are for names that the object wants */
    clouddns_problem *problems;
    size_t problem_count;
    atomic_size_t references;
    cdns_arena arena;
};

struct clouddns_object_results {
    cdns_list list;
};

/* Copies the members of `head` up to `removed`, its `wanted_count`, and both lists. NULL if memory
 * ran out. */
clouddns_object_result *cdns_object_result_new(const clouddns_object_result *head,
                                               const cdns_list *verdicts,
                                               const cdns_list *problems);
clouddns_object_result *cdns_object_result_retain(clouddns_object_result *result);
void cdns_object_result_release(clouddns_object_result *result);

/* Whether a verdict is about a name that was removed. That is reported once, and then forgotten. */
bool cdns_object_result_removed_name(const clouddns_object_result *result, size_t index);

/* Whether both describe the same state. With `applied`, a changed name equals an unchanged one. */
bool cdns_object_results_agree(const clouddns_object_result *a, const clouddns_object_result *b,
                               bool applied);

#endif
