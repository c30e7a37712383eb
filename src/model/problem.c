#include "model/problem.h"

#include <string.h>

#include "base/json.h"

static const char *keep_printable(cdns_problems *problems, const char *text)
{
    cdns_buf clean = {0};
    cdns_buf_add_printable(&clean, text ? text : "");
    const char *kept =
        clean.failed ? NULL : cdns_arena_strdup(&problems->arena, cdns_buf_text(&clean));
    cdns_buf_free(&clean);
    return kept;
}

void cdns_problems_add_copy(cdns_problems *problems, const clouddns_problem *problem)
{
    clouddns_problem copy = {problem->severity,
                             keep_printable(problems, problem->code),
                             keep_printable(problems, problem->name),
                             keep_printable(problems, problem->source),
                             keep_printable(problems, problem->message),
                             problem->id,
                             problem->cause};
    bool whole = copy.code && copy.name && copy.source && copy.message;
    cdns_list_push(&problems->list,
                   whole ? cdns_arena_copy(&problems->arena, &copy, sizeof copy) : NULL);
}

void cdns_problems_add_all(cdns_problems *problems, const cdns_problems *others)
{
    problems->list.failed |= others->list.failed;
    CDNS_EACH (const clouddns_problem, problem, &others->list)
        cdns_problems_add_copy(problems, problem);
}

void cdns_problems_vadd(cdns_problems *problems, clouddns_severity severity, cdns_problem_code code,
                        const char *name, const char *source, const char *format, va_list args)
{
    cdns_buf message = {0};
    cdns_buf_vprintf(&message, format, args);
    problems->list.failed |= message.failed;
    cdns_problems_add_copy(problems,
                           &(clouddns_problem){severity, cdns_problem_code_name(code), name, source,
                                               cdns_buf_text(&message), code});
    cdns_buf_free(&message);
}

void cdns_problems_add(cdns_problems *problems, clouddns_severity severity, cdns_problem_code code,
                       const char *name, const char *source, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    cdns_problems_vadd(problems, severity, code, name, source, format, args);
    va_end(args);
}

void cdns_problems_set_cause(cdns_problems *problems, clouddns_status cause)
{
    if (problems->list.count && !problems->list.failed)
        ((clouddns_problem *)problems->list.items[problems->list.count - 1])->cause = cause;
}

clouddns_status cdns_problems_check(const cdns_problems *problems, clouddns_error **err)
{
    return problems->list.failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

static int compare_problems(const void *left, const void *right)
{
    const clouddns_problem *a = *(const clouddns_problem *const *)left;
    const clouddns_problem *b = *(const clouddns_problem *const *)right;
    int order = strcmp(a->name, b->name);
    order = order ? order : strcmp(a->code, b->code);
    order = order ? order : strcmp(a->source, b->source);
    return order ? order : strcmp(a->message, b->message);
}

void cdns_problems_sort(cdns_problems *problems)
{
    cdns_list *list = &problems->list;
    cdns_list_sort(list, compare_problems);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (kept == 0 || compare_problems(&list->items[kept - 1], &list->items[i]) != 0)
            list->items[kept++] = list->items[i];
    cdns_list_truncate(list, kept);
}

bool cdns_problems_have_errors(const cdns_problems *problems)
{
    CDNS_EACH (const clouddns_problem, problem, &problems->list)
        if (problem->severity == CLOUDDNS_SEVERITY_ERROR)
            return true;
    return false;
}

bool cdns_problems_have(const cdns_problems *problems, cdns_problem_code code)
{
    CDNS_EACH (const clouddns_problem, problem, &problems->list)
        if (problem->id == code)
            return true;
    return false;
}

static void add_json(cdns_buf *out, const cdns_problems *problems, bool with_retryable)
{
    cdns_json_add_key(out, "problems");
    cdns_buf_add_char(out, '[');
    CDNS_EACH (const clouddns_problem, problem, &problems->list) {
        cdns_json_next_item(out);
        cdns_buf_add_char(out, '{');
        cdns_json_add_field(out, "severity", cdns_severity_name(problem->severity));
        cdns_json_add_field(out, "code", problem->code);
        cdns_json_add_field(out, "name", problem->name);
        cdns_json_add_field(out, "source", problem->source);
        cdns_json_add_field(out, "message", problem->message);
        if (with_retryable) {
            cdns_json_add_key(out, "retryable");
            cdns_buf_add(out, clouddns_problem_retryable(problem) ? "true" : "false");
        }
        cdns_buf_add_char(out, '}');
    }
    cdns_buf_add_char(out, ']');
}

void cdns_problems_add_json(cdns_buf *out, const cdns_problems *problems)
{
    add_json(out, problems, true);
}

void cdns_problems_add_saved_json(cdns_buf *out, const cdns_problems *problems)
{
    add_json(out, problems, false);
}

void cdns_problems_free(cdns_problems *problems)
{
    cdns_arena_free(&problems->arena);
    cdns_list_free(&problems->list);
}

const char *cdns_severity_name(clouddns_severity severity)
{
    static const char *const names[] = {"info", "warning", "error"};
    return names[severity];
}

const char *cdns_result_name(clouddns_result result)
{
    static const char *const names[] = {"planned", "applied", "failed", "unknown", "skipped"};
    return names[result];
}

clouddns_severity clouddns_problem_severity(const clouddns_problem *problem)
{
    return problem ? problem->severity : CLOUDDNS_SEVERITY_INFO;
}

const char *clouddns_problem_code(const clouddns_problem *problem)
{
    return problem ? problem->code : NULL;
}

const char *clouddns_problem_name(const clouddns_problem *problem)
{
    return problem ? problem->name : NULL;
}

const char *clouddns_problem_source(const clouddns_problem *problem)
{
    return problem ? problem->source : NULL;
}

const char *clouddns_problem_message(const clouddns_problem *problem)
{
    return problem ? problem->message : NULL;
}

/* What was not found, such as a load balancer, may be about to be created. */
bool clouddns_problem_retryable(const clouddns_problem *problem)
{
    if (!problem || !problem->cause)
        return problem && cdns_problem_code_is_retryable(problem->id);
    return cdns_status_is_retryable(problem->cause) || problem->cause == CLOUDDNS_ERR_NOT_FOUND;
}
