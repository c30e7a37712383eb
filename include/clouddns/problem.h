/** @file
 * Errors and warnings about single DNS names or group members.
 */
#ifndef CLOUDDNS_PROBLEM_H
#define CLOUDDNS_PROBLEM_H

#include <clouddns/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/** One error, warning or notice, with its cause and what to do about it. (value) */
typedef struct clouddns_problem clouddns_problem;

/** The severity of a problem. */
typedef enum clouddns_severity {
    CLOUDDNS_SEVERITY_INFO = 0,    /**< A normal, temporary state. */
    CLOUDDNS_SEVERITY_WARNING = 1, /**< The work was done, but perhaps not as intended. */
    CLOUDDNS_SEVERITY_ERROR = 2,   /**< The work was not done. */
} clouddns_severity;

/** The result of a change or a step. */
typedef enum clouddns_result {
    CLOUDDNS_RESULT_PLANNED = 0, /**< It belongs to a plan that was not applied. */
    CLOUDDNS_RESULT_APPLIED = 1, /**< It took effect. */
    CLOUDDNS_RESULT_FAILED = 2,  /**< It was refused. */
    CLOUDDNS_RESULT_UNKNOWN = 3, /**< It was sent, and may have taken effect. */
    CLOUDDNS_RESULT_SKIPPED = 4, /**< It was never sent. */
} clouddns_result;

/**
 * The severity of the problem: info, warning or error.
 * @param problem (borrowed)
 * @since 1.0
 */
CLOUDDNS_API clouddns_severity clouddns_problem_severity(const clouddns_problem *problem);

/**
 * The problem's stable code, such as "no-zone".
 * @param problem (borrowed)
 * @return (borrowed-from problem)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_problem_code(const clouddns_problem *problem);

/**
 * The DNS name that the problem is about, or "".
 * @param problem (borrowed)
 * @return (borrowed-from problem)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_problem_name(const clouddns_problem *problem);

/**
 * The object, or the file and line, that caused the problem, or "".
 * @param problem (borrowed)
 * @return (borrowed-from problem)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_problem_source(const clouddns_problem *problem);

/**
 * The message that gives the problem's cause, and what to do.
 * @param problem (borrowed)
 * @return (borrowed-from problem)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_problem_message(const clouddns_problem *problem);

/**
 * Whether a later try with the same input may succeed, without anyone correcting something first.
 * @param problem (borrowed)
 * @since 1.1
 */
CLOUDDNS_API bool clouddns_problem_retryable(const clouddns_problem *problem);

#ifdef __cplusplus
}
#endif

#endif
