/** @file
 * Saving a plan for review, and applying exactly that plan later.
 */
#ifndef CLOUDDNS_SAVED_H
#define CLOUDDNS_SAVED_H

#include <clouddns/sync.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Serializes a plan as a versioned JSON document that contains no secrets.
 * @param plan (borrowed) One that a sync object planned and did not apply, or one that was loaded.
 * @param out (out) (owned clouddns_string_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_plan_save(const clouddns_plan *plan, char **out,
                                                clouddns_error **err);

/**
 * Parses what clouddns_plan_save() wrote, in this release or an earlier one. A document that is
 * truncated, edited or malformed gives CLOUDDNS_ERR_INPUT. The plan has no verdicts.
 * @param text (borrowed)
 * @param out (out) (owned clouddns_plan_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_plan_load(const char *text, clouddns_plan **out,
                                                clouddns_error **err);

/**
 * The number of settings that the plan recorded.
 * @param plan (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_plan_setting_count(const clouddns_plan *plan);

/**
 * One "key=value" setting of scope, ownership or safety that the plan was made with, as
 * clouddns_sync_new() takes it. Encryption keys are never recorded.
 * @param plan (borrowed)
 * @param index Counts from zero.
 * @return (borrowed-from plan) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_plan_setting(const clouddns_plan *plan, size_t index);

/**
 * Applies exactly the changes of a plan. Blocks. It first reads the plan's zones and names again.
 * It writes nothing if one of them has changed (CLOUDDNS_ERR_STALE), or if this sync object's
 * owner, scope, registry, adoptions or limits do not allow a change (CLOUDDNS_ERR_INPUT). The
 * settings stored in the plan grant no permission.
 * @param sync (borrowed)
 * @param context (borrowed) (nullable)
 * @param plan (borrowed) One that clouddns_plan_save() would take.
 * @param out (out) (owned clouddns_plan_free) (partial) Also set on a failure after writing began.
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_sync_apply_plan(clouddns_sync *sync,
                                                      clouddns_context *context,
                                                      const clouddns_plan *plan,
                                                      clouddns_plan **out, clouddns_error **err);

/**
 * Makes the plan that reverses an apply, also one that failed in part. It does no I/O. The plan
 * restores records and markers exactly, and deletes no zone. Save it, or apply it with
 * clouddns_sync_apply_plan(), which refuses it if one of its names has changed since.
 * @param sync (borrowed) The sync object that applied.
 * @param report (borrowed) What the apply returned.
 * @param out (out) (owned clouddns_plan_free)
 * @param err (error) (nullable)
 * @since 1.1
 */
CLOUDDNS_API clouddns_status clouddns_sync_plan_undo(const clouddns_sync *sync,
                                                     const clouddns_plan *report,
                                                     clouddns_plan **out, clouddns_error **err);

#ifdef __cplusplus
}
#endif

#endif
