/** @file
 * Plans: the changes that a sync would make or has made, and its problems.
 */
#ifndef CLOUDDNS_PLAN_H
#define CLOUDDNS_PLAN_H

#include <clouddns/problem.h>
#include <clouddns/record.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * A list of changes, with the problems found and the outcome for each DNS name. It never changes
 * once it is returned. (shared)
 */
typedef struct clouddns_plan clouddns_plan;

/** One record set that is created, updated, deleted, adopted or released. (value) */
typedef struct clouddns_change clouddns_change;

/** The outcome of a plan for one DNS name. (value) */
typedef struct clouddns_verdict clouddns_verdict;

/** One zone that a name belongs in, and the record sets that are live there. (value) */
typedef struct clouddns_placement clouddns_placement;

/** A declared zone that is created, or attached to networks. (value) */
typedef struct clouddns_zone_change clouddns_zone_change;

/** The operation that a change performs on a record set. */
typedef enum clouddns_action {
    CLOUDDNS_ACTION_CREATE = 0,  /**< Creates a record set. */
    CLOUDDNS_ACTION_UPDATE = 1,  /**< Updates an owned set, or only its marker. */
    CLOUDDNS_ACTION_DELETE = 2,  /**< Deletes an owned record set. */
    CLOUDDNS_ACTION_ADOPT = 3,   /**< Takes ownership of a set, and updates it if needed. */
    CLOUDDNS_ACTION_RELEASE = 4, /**< Removes our marker, and keeps the set. */
} clouddns_action;

/** The state of a DNS name after a plan. Where several apply, the highest counts. */
typedef enum clouddns_outcome {
    CLOUDDNS_OUTCOME_IGNORED = 0,   /**< It is out of scope, or a gossip name. */
    CLOUDDNS_OUTCOME_UNCHANGED = 1, /**< Its records are already correct. */
    CLOUDDNS_OUTCOME_CHANGED = 2,   /**< It was changed, or would be. */
    CLOUDDNS_OUTCOME_HELD = 3,      /**< It is pending, or a safety check blocks a change. */
    CLOUDDNS_OUTCOME_FAILED = 4,    /**< It has a problem of severity error, or its write failed. */
} clouddns_outcome;

/**
 * The number of record set changes in the plan.
 * @param plan (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_plan_change_count(const clouddns_plan *plan);

/**
 * One change of the plan, sorted by zone, name, type and set id. Ownership markers are left out.
 * @param plan (borrowed)
 * @param index Counts from zero.
 * @return (borrowed-from plan) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const clouddns_change *clouddns_plan_change(const clouddns_plan *plan, size_t index);

/**
 * The number of zone changes in the plan.
 * @param plan (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_plan_zone_change_count(const clouddns_plan *plan);

/**
 * One change to a declared zone.
 * @param plan (borrowed)
 * @param index Counts from zero.
 * @return (borrowed-from plan) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const clouddns_zone_change *clouddns_plan_zone_change(const clouddns_plan *plan,
                                                                   size_t index);

/**
 * The number of problems in the plan.
 * @param plan (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_plan_problem_count(const clouddns_plan *plan);

/**
 * One problem of the plan, sorted by DNS name.
 * @param plan (borrowed)
 * @param index Counts from zero.
 * @return (borrowed-from plan) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const clouddns_problem *clouddns_plan_problem(const clouddns_plan *plan, size_t index);

/**
 * The number of DNS names that have a verdict in the plan.
 * @param plan (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_plan_verdict_count(const clouddns_plan *plan);

/**
 * One DNS name and its outcome. Desired names come first, in the order added, then the names to
 * remove.
 * @param plan (borrowed)
 * @param index Counts from zero.
 * @return (borrowed-from plan) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const clouddns_verdict *clouddns_plan_verdict(const clouddns_plan *plan, size_t index);

/**
 * The owner id that the plan was made for.
 * @param plan (borrowed)
 * @return (borrowed-from plan)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_plan_owner(const clouddns_plan *plan);

/**
 * Whether the plan changes nothing.
 * @param plan (borrowed)
 * @since 1.0
 */
CLOUDDNS_API bool clouddns_plan_is_empty(const clouddns_plan *plan);

/**
 * Whether any problem of the plan has the severity error.
 * @param plan (borrowed)
 * @since 1.0
 */
CLOUDDNS_API bool clouddns_plan_has_errors(const clouddns_plan *plan);

/**
 * Formats a plan as text or JSON.
 * @param plan (borrowed)
 * @param format Text is a `+ ~ -` diff, and leaves the problems out.
 * @param out (out) (owned clouddns_string_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_plan_render(const clouddns_plan *plan, clouddns_format format,
                                                  char **out, clouddns_error **err);

/**
 * Frees a plan.
 * @param plan (consumed) (nullable)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_plan_free(clouddns_plan *plan);

/**
 * The operation that the change performs: create, update, delete, adopt or release.
 * @param change (borrowed)
 * @since 1.0
 */
CLOUDDNS_API clouddns_action clouddns_change_action(const clouddns_change *change);

/**
 * The zone that contains the changed record set.
 * @param change (borrowed)
 * @return (borrowed-from change)
 * @since 1.0
 */
CLOUDDNS_API const clouddns_zone *clouddns_change_zone(const clouddns_change *change);

/**
 * The DNS name of the changed record set.
 * @param change (borrowed)
 * @return (borrowed-from change)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_change_name(const clouddns_change *change);

/**
 * The type of the changed record set, such as "A".
 * @param change (borrowed)
 * @return (borrowed-from change)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_change_type(const clouddns_change *change);

/**
 * The record set before the change; NULL if there is none.
 * @param change (borrowed)
 * @return (borrowed-from change) (nullable)
 * @since 1.0
 */
CLOUDDNS_API const clouddns_record *clouddns_change_before(const clouddns_change *change);

/**
 * The record set after the change; NULL if it is deleted or released.
 * @param change (borrowed)
 * @return (borrowed-from change) (nullable)
 * @since 1.0
 */
CLOUDDNS_API const clouddns_record *clouddns_change_after(const clouddns_change *change);

/**
 * The object, or the file and line, that causes the change; "" if there is none.
 * @param change (borrowed)
 * @return (borrowed-from change)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_change_source(const clouddns_change *change);

/**
 * The result of the change: planned, applied, failed, unknown or skipped.
 * @param change (borrowed)
 * @since 1.0
 */
CLOUDDNS_API clouddns_result clouddns_change_result(const clouddns_change *change);

/**
 * The zone that is created or attached. A zone that does not exist yet has the id "".
 * @param zone_change (borrowed)
 * @return (borrowed-from zone_change)
 * @since 1.0
 */
CLOUDDNS_API const clouddns_zone *
clouddns_zone_change_zone(const clouddns_zone_change *zone_change);

/**
 * Whether the change creates the zone.
 * @param zone_change (borrowed)
 * @since 1.0
 */
CLOUDDNS_API bool clouddns_zone_change_creates(const clouddns_zone_change *zone_change);

/**
 * The number of networks to attach to the zone.
 * @param zone_change (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_zone_change_network_count(const clouddns_zone_change *zone_change);

/**
 * One network to attach to the zone.
 * @param zone_change (borrowed)
 * @param index Counts from zero.
 * @return (borrowed-from zone_change) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_zone_change_network(const clouddns_zone_change *zone_change,
                                                      size_t index);

/**
 * The result of the zone change: planned, applied, failed, unknown or skipped.
 * @param zone_change (borrowed)
 * @since 1.0
 */
CLOUDDNS_API clouddns_result clouddns_zone_change_result(const clouddns_zone_change *zone_change);

/**
 * The DNS name that the verdict is about.
 * @param verdict (borrowed)
 * @return (borrowed-from verdict)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_verdict_name(const clouddns_verdict *verdict);

/**
 * The outcome for the DNS name: ignored, unchanged, changed, held or failed.
 * @param verdict (borrowed)
 * @since 1.0
 */
CLOUDDNS_API clouddns_outcome clouddns_verdict_outcome(const clouddns_verdict *verdict);

/**
 * The number of zones that the name belongs in. Only the report of an apply lists them, and also
 * for a name that did not change. A zone that could not be read is not among them.
 * @param verdict (borrowed)
 * @since 1.1
 */
CLOUDDNS_API size_t clouddns_verdict_placement_count(const clouddns_verdict *verdict);

/**
 * One of the zones that the name belongs in, with what is live there.
 * @param verdict (borrowed)
 * @param index From 0.
 * @return (borrowed-from verdict) (nullable) NULL past the end.
 * @since 1.1
 */
CLOUDDNS_API const clouddns_placement *clouddns_verdict_placement(const clouddns_verdict *verdict,
                                                                  size_t index);

/**
 * The zone, with its name and id.
 * @param placement (borrowed)
 * @return (borrowed-from placement)
 * @since 1.1
 */
CLOUDDNS_API const clouddns_zone *clouddns_placement_zone(const clouddns_placement *placement);

/**
 * The number of record sets at the name after the apply, whoever owns them.
 * @param placement (borrowed)
 * @since 1.1
 */
CLOUDDNS_API size_t clouddns_placement_record_count(const clouddns_placement *placement);

/**
 * One record set that is live at the name, as the sync object last read or wrote it.
 * @param placement (borrowed)
 * @param index From 0.
 * @return (borrowed-from placement) (nullable) NULL past the end.
 * @since 1.1
 */
CLOUDDNS_API const clouddns_record *clouddns_placement_record(const clouddns_placement *placement,
                                                              size_t index);

#ifdef __cplusplus
}
#endif

#endif
