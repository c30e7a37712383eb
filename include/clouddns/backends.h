/** @file
 * What stands behind a load balancer, and the steps that put it right.
 */
#ifndef CLOUDDNS_BACKENDS_H
#define CLOUDDNS_BACKENDS_H

#include <clouddns/context.h>
#include <clouddns/problem.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A question about what stands behind a load balancer, and its answer: a list of parts that only
 * grows. */
typedef struct clouddns_backends clouddns_backends;

/** A load balancer, group, subnet, member or the like. It never changes. (value) */
typedef struct clouddns_part clouddns_part;

/** One write in a plan for backends. (value) */
typedef struct clouddns_step clouddns_step;

/** A plan for backends, with its problems, and its results once it is applied. */
typedef struct clouddns_steps clouddns_steps;

/**
 * Make a question, or a description of one's own for a pure planner.
 * @param reference (borrowed) What to describe, such as `elb://REGION/NAME`.
 * @param attributes (strings) (nullable) KEY=VALUE pairs that narrow or widen the question.
 * @param out (out) (owned clouddns_backends_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_backends_new(const char *reference,
                                                   const char *const *attributes,
                                                   clouddns_backends **out, clouddns_error **err);

/**
 * Add a part.
 * @param backends (borrowed)
 * @param kind (borrowed) Such as "group", "subnet" or "member".
 * @param id (borrowed)
 * @param attributes (strings) (nullable) KEY=VALUE pairs, such as "zone=us-east1-c". Keys may
 * repeat.
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_backends_add(clouddns_backends *backends, const char *kind,
                                                   const char *id, const char *const *attributes,
                                                   clouddns_error **err);

/**
 * What to describe.
 * @param backends (borrowed)
 * @return (borrowed-from backends)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_backends_reference(const clouddns_backends *backends);

/**
 * How many attributes there are.
 * @param backends (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_backends_attribute_count(const clouddns_backends *backends);

/**
 * One KEY=VALUE pair of the question.
 * @param backends (borrowed)
 * @param index From zero.
 * @return (borrowed-from backends) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_backends_attribute(const clouddns_backends *backends,
                                                     size_t index);

/**
 * How many parts there are.
 * @param backends (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_backends_part_count(const clouddns_backends *backends);

/**
 * A part, in the order added.
 * @param backends (borrowed)
 * @param index From zero.
 * @return (borrowed-from backends) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const clouddns_part *clouddns_backends_part(const clouddns_backends *backends,
                                                         size_t index);

/**
 * Free a description.
 * @param backends (consumed) (nullable)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_backends_free(clouddns_backends *backends);

/**
 * Such as "group", "subnet" or "member".
 * @param part (borrowed)
 * @return (borrowed-from part)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_part_kind(const clouddns_part *part);

/**
 * Its name or id.
 * @param part (borrowed)
 * @return (borrowed-from part)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_part_id(const clouddns_part *part);

/**
 * How many attributes there are.
 * @param part (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_part_attribute_count(const clouddns_part *part);

/**
 * One KEY=VALUE pair.
 * @param part (borrowed)
 * @param index From zero.
 * @return (borrowed-from part) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_part_attribute(const clouddns_part *part, size_t index);

/**
 * What to do, such as "add-members" or "attach-subnets".
 * @param step (borrowed)
 * @return (borrowed-from step)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_step_action(const clouddns_step *step);

/**
 * The group, service, load balancer or subnet to change.
 * @param step (borrowed)
 * @return (borrowed-from step)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_step_target(const clouddns_step *step);

/**
 * How many items there are.
 * @param step (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_step_item_count(const clouddns_step *step);

/**
 * A member, group, subnet or port that the action is about.
 * @param step (borrowed)
 * @param index From zero.
 * @return (borrowed-from step) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_step_item(const clouddns_step *step, size_t index);

/**
 * How many attributes there are.
 * @param step (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_step_attribute_count(const clouddns_step *step);

/**
 * One KEY=VALUE pair, such as "zone=us-east1-c".
 * @param step (borrowed)
 * @param index From zero.
 * @return (borrowed-from step) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_step_attribute(const clouddns_step *step, size_t index);

/**
 * What became of it.
 * @param step (borrowed)
 * @since 1.0
 */
CLOUDDNS_API clouddns_result clouddns_step_result(const clouddns_step *step);

/**
 * How many steps there are.
 * @param steps (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_steps_step_count(const clouddns_steps *steps);

/**
 * A step, in the order of applying.
 * @param steps (borrowed)
 * @param index From zero.
 * @return (borrowed-from steps) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const clouddns_step *clouddns_steps_step(const clouddns_steps *steps, size_t index);

/**
 * How many problems there are.
 * @param steps (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_steps_problem_count(const clouddns_steps *steps);

/**
 * A problem.
 * @param steps (borrowed)
 * @param index From zero.
 * @return (borrowed-from steps) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const clouddns_problem *clouddns_steps_problem(const clouddns_steps *steps,
                                                            size_t index);

/**
 * Write the plan out.
 * @param steps (borrowed)
 * @param format Text leaves the problems out.
 * @param out (out) (owned clouddns_string_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_steps_render(const clouddns_steps *steps,
                                                   clouddns_format format, char **out,
                                                   clouddns_error **err);

/**
 * Free a plan for backends.
 * @param steps (consumed) (nullable)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_steps_free(clouddns_steps *steps);

/** Backend operations. */
typedef struct clouddns_backends_ops {
    size_t size; /**< The caller's `sizeof` of this struct. */
    /**
     * Answer a question by adding parts. What cannot be read is an error, never left out.
     * @param self (closure)
     * @param context (borrowed)
     * @param backends (borrowed)
     * @param err (error) (nullable)
     * @since 1.0
     */
    clouddns_status (*describe)(void *self, clouddns_context *context, clouddns_backends *backends,
                                clouddns_error **err);
    /**
     * Carry out one step, and wait until it is done. After ::CLOUDDNS_ERR_REJECTED the library
     * splits a step's members, so that one bad member fails alone.
     * @param self (closure)
     * @param context (borrowed)
     * @param step (borrowed)
     * @param err (error) (nullable)
     * @since 1.0
     */
    clouddns_status (*apply_step)(void *self, clouddns_context *context, const clouddns_step *step,
                                  clouddns_error **err);
} clouddns_backends_ops;

#ifdef __cplusplus
}
#endif

#endif
