/** @file
 * What would change or did change, and why the rest does not.
 */
#ifndef CLOUDDNS_PLAN_H
#define CLOUDDNS_PLAN_H

#include <clouddns/problem.h>
#include <clouddns/record.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Changes, problems and a verdict on each name. It never changes once it is returned. (shared) */
typedef struct clouddns_plan clouddns_plan;

/** One record set that is made, changed, removed, taken over or given up. (value) */
typedef struct clouddns_change clouddns_change;

/** How one name stands. (value) */
typedef struct clouddns_verdict clouddns_verdict;

/** A declared zone that is created, or attached to networks. (value) */
typedef struct clouddns_zone_change clouddns_zone_change;

/** What a change does. */
typedef enum clouddns_action {
    CLOUDDNS_ACTION_CREATE = 0,  /**< Makes a set. */
    CLOUDDNS_ACTION_UPDATE = 1,  /**< Changes a set of ours, or only its marker. */
    CLOUDDNS_ACTION_DELETE = 2,  /**< Removes a set of ours. */
    CLOUDDNS_ACTION_ADOPT = 3,   /**< Takes a set over, and corrects it if need be. */
    CLOUDDNS_ACTION_RELEASE = 4, /**< Drops our claim, and leaves the set as it is. */
} clouddns_action;

/** How a name stands. Where several hold, the highest counts. */
typedef enum clouddns_outcome {
    CLOUDDNS_OUTCOME_IGNORED = 0,   /**< It is out of scope, or a gossip name. */
    CLOUDDNS_OUTCOME_UNCHANGED = 1, /**< It is as wanted. */
    CLOUDDNS_OUTCOME_CHANGED = 2,   /**< It was changed, or would be. */
    CLOUDDNS_OUTCOME_HELD = 3, /**< It is pending, or a guard or the policy holds a change back. */
    CLOUDDNS_OUTCOME_FAILED = 4, /**< It has a problem of severity error, or its write failed. */
} clouddns_outcome;

/**
 * How many changes there are.
 * @param plan (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_plan_change_count(const clouddns_plan *plan);

/**
 * A change, sorted by zone, name, type and set id. Markers are left out.
 * @param plan (borrowed)
 * @param index From zero.
 * @return (borrowed-from plan) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const clouddns_change *clouddns_plan_change(const clouddns_plan *plan, size_t index);

/**
 * How many zone changes there are.
 * @param plan (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_plan_zone_change_count(const clouddns_plan *plan);

/**
 * A change to a declared zone.
 * @param plan (borrowed)
 * @param index From zero.
 * @return (borrowed-from plan) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const clouddns_zone_change *clouddns_plan_zone_change(const clouddns_plan *plan,
                                                                   size_t index);

/**
 * How many problems there are.
 * @param plan (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_plan_problem_count(const clouddns_plan *plan);

/**
 * A problem, sorted by name.
 * @param plan (borrowed)
 * @param index From zero.
 * @return (borrowed-from plan) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const clouddns_problem *clouddns_plan_problem(const clouddns_plan *plan, size_t index);

/**
 * How many verdicts there are.
 * @param plan (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_plan_verdict_count(const clouddns_plan *plan);

/**
 * The verdict on a name: the wanted ones in the order added, then those to remove.
 * @param plan (borrowed)
 * @param index From zero.
 * @return (borrowed-from plan) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const clouddns_verdict *clouddns_plan_verdict(const clouddns_plan *plan, size_t index);

/**
 * The owner id that it was made for.
 * @param plan (borrowed)
 * @return (borrowed-from plan)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_plan_owner(const clouddns_plan *plan);

/**
 * Whether it changes nothing.
 * @param plan (borrowed)
 * @since 1.0
 */
CLOUDDNS_API bool clouddns_plan_is_empty(const clouddns_plan *plan);

/**
 * Whether any problem has the severity error.
 * @param plan (borrowed)
 * @since 1.0
 */
CLOUDDNS_API bool clouddns_plan_has_errors(const clouddns_plan *plan);

/**
 * Write the plan out.
 * @param plan (borrowed)
 * @param format Text is a `+ ~ -` diff, and leaves the problems out.
 * @param out (out) (owned clouddns_string_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_plan_render(const clouddns_plan *plan, clouddns_format format,
                                                  char **out, clouddns_error **err);

/**
 * Free a plan.
 * @param plan (consumed) (nullable)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_plan_free(clouddns_plan *plan);

/**
 * What it does.
 * @param change (borrowed)
 * @since 1.0
 */
CLOUDDNS_API clouddns_action clouddns_change_action(const clouddns_change *change);

/**
 * The zone that it is in.
 * @param change (borrowed)
 * @return (borrowed-from change)
 * @since 1.0
 */
CLOUDDNS_API const clouddns_zone *clouddns_change_zone(const clouddns_change *change);

/**
 * The set's name.
 * @param change (borrowed)
 * @return (borrowed-from change)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_change_name(const clouddns_change *change);

/**
 * The set's type.
 * @param change (borrowed)
 * @return (borrowed-from change)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_change_type(const clouddns_change *change);

/**
 * The set as it is; NULL if there is none.
 * @param change (borrowed)
 * @return (borrowed-from change) (nullable)
 * @since 1.0
 */
CLOUDDNS_API const clouddns_record *clouddns_change_before(const clouddns_change *change);

/**
 * The set as it will be; NULL if it is removed or released.
 * @param change (borrowed)
 * @return (borrowed-from change) (nullable)
 * @since 1.0
 */
CLOUDDNS_API const clouddns_record *clouddns_change_after(const clouddns_change *change);

/**
 * The object, or the file and line, that asks for it; "" if none does.
 * @param change (borrowed)
 * @return (borrowed-from change)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_change_source(const clouddns_change *change);

/**
 * What became of it.
 * @param change (borrowed)
 * @since 1.0
 */
CLOUDDNS_API clouddns_result clouddns_change_result(const clouddns_change *change);

/**
 * The zone. One that is yet to be created has the id "".
 * @param zone_change (borrowed)
 * @return (borrowed-from zone_change)
 * @since 1.0
 */
CLOUDDNS_API const clouddns_zone *
clouddns_zone_change_zone(const clouddns_zone_change *zone_change);

/**
 * Whether the zone is created.
 * @param zone_change (borrowed)
 * @since 1.0
 */
CLOUDDNS_API bool clouddns_zone_change_creates(const clouddns_zone_change *zone_change);

/**
 * How many networks there are.
 * @param zone_change (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_zone_change_network_count(const clouddns_zone_change *zone_change);

/**
 * A network to attach.
 * @param zone_change (borrowed)
 * @param index From zero.
 * @return (borrowed-from zone_change) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_zone_change_network(const clouddns_zone_change *zone_change,
                                                      size_t index);

/**
 * What became of it.
 * @param zone_change (borrowed)
 * @since 1.0
 */
CLOUDDNS_API clouddns_result clouddns_zone_change_result(const clouddns_zone_change *zone_change);

/**
 * The name.
 * @param verdict (borrowed)
 * @return (borrowed-from verdict)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_verdict_name(const clouddns_verdict *verdict);

/**
 * How it stands.
 * @param verdict (borrowed)
 * @since 1.0
 */
CLOUDDNS_API clouddns_outcome clouddns_verdict_outcome(const clouddns_verdict *verdict);

#ifdef __cplusplus
}
#endif

#endif
