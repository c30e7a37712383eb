/** @file
 * The result of a controller's work for one object.
 */
#ifndef CLOUDDNS_OBJECT_RESULT_H
#define CLOUDDNS_OBJECT_RESULT_H

#include <clouddns/plan.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The state of one object's DNS names after a cycle: what a status field needs. (value) */
typedef struct clouddns_object_result clouddns_object_result;

/** A list of results, with at most one for each object. It never changes. (shared) */
typedef struct clouddns_object_results clouddns_object_results;

/**
 * The object's key, as KIND/NAMESPACE/NAME or KIND/NAME. All endpoint files together are "file".
 * @param object_result (borrowed)
 * @return (borrowed-from object_result)
 * @since 1.1
 */
CLOUDDNS_API const char *clouddns_object_result_source(const clouddns_object_result *object_result);

/**
 * The `generation` that the host gave with this version of the object; otherwise 0.
 * @param object_result (borrowed)
 * @since 1.1
 */
CLOUDDNS_API uint64_t
clouddns_object_result_generation(const clouddns_object_result *object_result);

/**
 * The highest outcome among the object's names. An error that belongs to another object at the same
 * name counts only if it keeps this one's records from being written or removed.
 * @param object_result (borrowed)
 * @since 1.1
 */
CLOUDDNS_API clouddns_outcome
clouddns_object_result_outcome(const clouddns_object_result *object_result);

/**
 * Whether nothing of the object is held or has failed. For a removed object this means that its
 * records are gone, and that no more results follow.
 * @param object_result (borrowed)
 * @since 1.1
 */
CLOUDDNS_API bool clouddns_object_result_is_synced(const clouddns_object_result *object_result);

/**
 * Whether the host has removed the object. An object of a source counts as removed once it asks for
 * no name.
 * @param object_result (borrowed)
 * @since 1.1
 */
CLOUDDNS_API bool clouddns_object_result_is_removed(const clouddns_object_result *object_result);

/**
 * The number of DNS names that have a verdict in the result.
 * @param object_result (borrowed)
 * @since 1.1
 */
CLOUDDNS_API size_t
clouddns_object_result_verdict_count(const clouddns_object_result *object_result);

/**
 * One DNS name of the object and its outcome. Desired names come first, sorted, then the names that
 * it no longer wants.
 * @param object_result (borrowed)
 * @param index Counts from zero.
 * @return (borrowed-from object_result) (nullable) NULL past the end.
 * @since 1.1
 */
CLOUDDNS_API const clouddns_verdict *
clouddns_object_result_verdict(const clouddns_object_result *object_result, size_t index);

/**
 * The number of problems in the result.
 * @param object_result (borrowed)
 * @since 1.1
 */
CLOUDDNS_API size_t
clouddns_object_result_problem_count(const clouddns_object_result *object_result);

/**
 * One current problem of the object, or of a zone or an input that holds its names back.
 * @param object_result (borrowed)
 * @param index Counts from zero.
 * @return (borrowed-from object_result) (nullable) NULL past the end.
 * @since 1.1
 */
CLOUDDNS_API const clouddns_problem *
clouddns_object_result_problem(const clouddns_object_result *object_result, size_t index);

/**
 * The number of results in the list.
 * @param results (borrowed)
 * @since 1.1
 */
CLOUDDNS_API size_t clouddns_object_results_item_count(const clouddns_object_results *results);

/**
 * One result of the list.
 * @param results (borrowed)
 * @param index Counts from zero.
 * @return (borrowed-from results) (nullable) NULL past the end.
 * @since 1.1
 */
CLOUDDNS_API const clouddns_object_result *
clouddns_object_results_item(const clouddns_object_results *results, size_t index);

/**
 * Frees a list of results.
 * @param results (consumed) (nullable)
 * @since 1.1
 */
CLOUDDNS_API void clouddns_object_results_free(clouddns_object_results *results);

#ifdef __cplusplus
}
#endif

#endif
