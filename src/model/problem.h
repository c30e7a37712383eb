/* Lists of problems. */
#ifndef CDNS_MODEL_PROBLEM_H
#define CDNS_MODEL_PROBLEM_H

#include <clouddns/problem.h>

#include "base/arena.h"
#include "base/buf.h"
#include "base/list.h"
#include "model/problem_code.h"

struct clouddns_problem {
    clouddns_severity severity;
    const char *code;
    const char *name;
    const char *source;
    const char *message;
    cdns_problem_code id;  /* of `code` */
    clouddns_status cause; /* of the failed call behind it; CLOUDDNS_OK if there is none */
};

/* A zeroed list is empty. After a failed allocation cdns_problems_check() fails. */
typedef struct {
    cdns_arena arena;
    cdns_list list;
} cdns_problems;

/* Copies its arguments, with control characters escaped. `name` and `source` may be NULL. */
void cdns_problems_add(cdns_problems *problems, clouddns_severity severity, cdns_problem_code code,
                       const char *name, const char *source, const char *format, ...)
    CDNS_PRINTF(6, 7);
void cdns_problems_vadd(cdns_problems *problems, clouddns_severity severity, cdns_problem_code code,
                        const char *name, const char *source, const char *format, va_list args)
    CDNS_PRINTF(6, 0);

/* Sets the cause of the problem that was added last. It decides whether a retry can help. */
void cdns_problems_set_cause(cdns_problems *problems, clouddns_status cause);
void cdns_problems_add_copy(cdns_problems *problems, const clouddns_problem *problem);
void cdns_problems_add_all(cdns_problems *problems, const cdns_problems *others);
clouddns_status cdns_problems_check(const cdns_problems *problems, clouddns_error **err);

/* Sorts by name, and drops repeats. */
void cdns_problems_sort(cdns_problems *problems);
bool cdns_problems_have_errors(const cdns_problems *problems);
bool cdns_problems_have(const cdns_problems *problems, cdns_problem_code code);

/* Adds `"problems": [...]` to an object. */
void cdns_problems_add_json(cdns_buf *out, const cdns_problems *problems);

/* The same with only the members that version 1 of a saved plan has. */
void cdns_problems_add_saved_json(cdns_buf *out, const cdns_problems *problems);
void cdns_problems_free(cdns_problems *problems);

const char *cdns_severity_name(clouddns_severity severity);
const char *cdns_result_name(clouddns_result result);

#endif
