/** @file
 * Why a name or a member was not handled as asked.
 */
#ifndef CLOUDDNS_PROBLEM_H
#define CLOUDDNS_PROBLEM_H

#include <clouddns/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/** One finding, with its cause and what to do about it. (value) */
typedef struct clouddns_problem clouddns_problem;

/** How bad a problem is. */
typedef enum clouddns_severity {
    CLOUDDNS_SEVERITY_INFO = 0,    /**< Expected, and passing. */
    CLOUDDNS_SEVERITY_WARNING = 1, /**< Done, but perhaps not as meant. */
    CLOUDDNS_SEVERITY_ERROR = 2,   /**< Not done. */
} clouddns_severity;

/** What became of a change or a step. */
typedef enum clouddns_result {
    CLOUDDNS_RESULT_PLANNED = 0, /**< It belongs to a plan that was not applied. */
    CLOUDDNS_RESULT_APPLIED = 1, /**< It took effect. */
    CLOUDDNS_RESULT_FAILED = 2,  /**< It was refused. */
    CLOUDDNS_RESULT_UNKNOWN = 3, /**< It was sent, and may have taken effect. */
    CLOUDDNS_RESULT_SKIPPED = 4, /**< It was never sent. */
} clouddns_result;

/**
 * How bad it is.
 * @param problem (borrowed)
 * @since 1.0
 */
CLOUDDNS_API clouddns_severity clouddns_problem_severity(const clouddns_problem *problem);

/**
 * The stable code, such as "no-zone".
 * @param problem (borrowed)
 * @return (borrowed-from problem)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_problem_code(const clouddns_problem *problem);

/**
 * The name that it is about, or "".
 * @param problem (borrowed)
 * @return (borrowed-from problem)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_problem_name(const clouddns_problem *problem);

/**
 * The object, or the file and line, or "".
 * @param problem (borrowed)
 * @return (borrowed-from problem)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_problem_source(const clouddns_problem *problem);

/**
 * The cause, and what to do.
 * @param problem (borrowed)
 * @return (borrowed-from problem)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_problem_message(const clouddns_problem *problem);

#ifdef __cplusplus
}
#endif

#endif
