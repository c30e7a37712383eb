/** @file
 * The backends of a load balancer, and the steps that correct them.
 */
#ifndef CLOUDDNS_BACKENDS_H
#define CLOUDDNS_BACKENDS_H

#include <clouddns/context.h>
#include <clouddns/problem.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * A request to describe the backends of a load balancer. The provider answers it by adding parts.
 */
typedef struct clouddns_backends clouddns_backends;

/**
 * One resource in a description of backends, such as a load balancer, group, subnet or member. It
 * never changes. (value)
 */
typedef struct clouddns_part clouddns_part;

/** One write in a plan for backends. (value) */
typedef struct clouddns_step clouddns_step;

/** A plan for backends: its steps, its problems, and after an apply the results. */
typedef struct clouddns_steps clouddns_steps;

/**
 * Creates an empty description of backends. A provider can fill it, or the caller can add the
 * parts.
 * @param reference (borrowed) What to describe, such as `elb://REGION/NAME`.
 * @param attributes (strings) (nullable) KEY=VALUE pairs that narrow or widen the request.
 * @param out (out) (owned clouddns_backends_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_backends_new(const char *reference,
                                                   const char *const *attributes,
                                                   clouddns_backends **out, clouddns_error **err);

/**
 * Adds one resource to the description.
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
 * The reference of the load balancer or groups to describe.
 * @param backends (borrowed)
 * @return (borrowed-from backends)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_backends_reference(const clouddns_backends *backends);

/**
 * The number of attributes in the request.
 * @param backends (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_backends_attribute_count(const clouddns_backends *backends);

/**
 * One attribute of the request, as KEY=VALUE.
 * @param backends (borrowed)
 * @param index Counts from zero.
 * @return (borrowed-from backends) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_backends_attribute(const clouddns_backends *backends,
                                                     size_t index);

/**
 * The number of parts in the description.
 * @param backends (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_backends_part_count(const clouddns_backends *backends);

/**
 * One part of the description, in the order added.
 * @param backends (borrowed)
 * @param index Counts from zero.
 * @return (borrowed-from backends) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const clouddns_part *clouddns_backends_part(const clouddns_backends *backends,
                                                         size_t index);

/**
 * Frees a description of backends.
 * @param backends (consumed) (nullable)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_backends_free(clouddns_backends *backends);

/**
 * The kind of the resource, such as "group", "subnet" or "member".
 * @param part (borrowed)
 * @return (borrowed-from part)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_part_kind(const clouddns_part *part);

/**
 * The name or id of the resource.
 * @param part (borrowed)
 * @return (borrowed-from part)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_part_id(const clouddns_part *part);

/**
 * The number of attributes of the resource.
 * @param part (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_part_attribute_count(const clouddns_part *part);

/**
 * One attribute of the resource, as KEY=VALUE.
 * @param part (borrowed)
 * @param index Counts from zero.
 * @return (borrowed-from part) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_part_attribute(const clouddns_part *part, size_t index);

/**
 * The action of the step, such as "add-members" or "attach-subnets".
 * @param step (borrowed)
 * @return (borrowed-from step)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_step_action(const clouddns_step *step);

/**
 * The group, service, load balancer or subnet that the step changes.
 * @param step (borrowed)
 * @return (borrowed-from step)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_step_target(const clouddns_step *step);

/**
 * The number of items in the step.
 * @param step (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_step_item_count(const clouddns_step *step);

/**
 * One member, group, subnet or port that the step adds or removes.
 * @param step (borrowed)
 * @param index Counts from zero.
 * @return (borrowed-from step) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_step_item(const clouddns_step *step, size_t index);

/**
 * The number of attributes of the step.
 * @param step (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_step_attribute_count(const clouddns_step *step);

/**
 * One attribute of the step as KEY=VALUE, such as "zone=us-east1-c".
 * @param step (borrowed)
 * @param index Counts from zero.
 * @return (borrowed-from step) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_step_attribute(const clouddns_step *step, size_t index);

/**
 * The result of the step: planned, applied, failed, unknown or skipped.
 * @param step (borrowed)
 * @since 1.0
 */
CLOUDDNS_API clouddns_result clouddns_step_result(const clouddns_step *step);

/**
 * The number of steps in the plan.
 * @param steps (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_steps_step_count(const clouddns_steps *steps);

/**
 * One step of the plan, in the order in which they are applied.
 * @param steps (borrowed)
 * @param index Counts from zero.
 * @return (borrowed-from steps) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const clouddns_step *clouddns_steps_step(const clouddns_steps *steps, size_t index);

/**
 * The number of problems in the plan.
 * @param steps (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_steps_problem_count(const clouddns_steps *steps);

/**
 * One problem found while the steps were planned or applied.
 * @param steps (borrowed)
 * @param index Counts from zero.
 * @return (borrowed-from steps) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const clouddns_problem *clouddns_steps_problem(const clouddns_steps *steps,
                                                            size_t index);

/**
 * Formats a plan for backends as text or JSON.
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
 * Frees a plan for backends.
 * @param steps (consumed) (nullable)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_steps_free(clouddns_steps *steps);

/** The table of callbacks that read and change the backends of a load balancer. */
typedef struct clouddns_backends_ops {
    size_t size; /**< The caller's `sizeof` of this struct. */
    /**
     * Adds the requested parts to `backends`. A part that cannot be read must fail the call, and
     * must not be left out. (required)
     * @param self (closure)
     * @param context (borrowed)
     * @param backends (borrowed)
     * @param err (error) (nullable)
     * @since 1.0
     */
    clouddns_status (*describe)(void *self, clouddns_context *context, clouddns_backends *backends,
                                clouddns_error **err);
    /**
     * Performs one step, and waits until it is done. After ::CLOUDDNS_ERR_REJECTED the library
     * splits the step's members, so that one bad member fails alone. (required)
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
