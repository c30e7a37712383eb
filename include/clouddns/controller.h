/** @file
 * The loop that keeps DNS records equal to what a source defines.
 */
#ifndef CLOUDDNS_CONTROLLER_H
#define CLOUDDNS_CONTROLLER_H

#include <clouddns/source.h>
#include <clouddns/sync.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * A loop that syncs on each change of a source, and at intervals. While one thread runs it, other
 * threads may read its metrics. (shared)
 */
typedef struct clouddns_controller clouddns_controller;

/** The table of callbacks that receive a controller's results, on the thread that runs it. */
typedef struct clouddns_controller_ops {
    size_t size; /**< The caller's `sizeof` of this struct. */
    /**
     * Receives the result of a cycle, with every current problem. After a change to a few objects,
     * it has verdicts only for their names. (optional)
     * @param self (closure)
     * @param plan (borrowed)
     * @since 1.0
     */
    void (*cycle)(void *self, const clouddns_plan *plan);
    /**
     * Receives a problem that the previous cycle did not have. Without this callback the problem is
     * logged. (optional)
     * @param self (closure)
     * @param problem (borrowed)
     * @since 1.0
     */
    void (*appeared)(void *self, const clouddns_problem *problem);
    /**
     * Receives a problem that no longer exists. Without this callback that is logged. (optional)
     * @param self (closure)
     * @param problem (borrowed)
     * @since 1.0
     */
    void (*cleared)(void *self, const clouddns_problem *problem);
    /**
     * Releases the listener's resources. No callback is called after it. (optional)
     * @param self (closure)
     * @since 1.0
     */
    void (*destroy)(void *self);
} clouddns_controller_ops;

/**
 * Creates a controller. It does nothing until it is run.
 * @param settings (settings) (nullable)
 * @key interval (duration) The time between timed cycles; default 60 seconds. Give the sync object
 * the same.
 * @key once (bool) Run one cycle, and return its status.
 * @key dry_run (bool) Log what would change, and write nothing.
 * @key timed_only (bool) Sync at the interval alone, and not on each change.
 * @param listener (copied) (nullable)
 * @param self (closure listener) (nullable) Destroyed with the controller, or at once on failure.
 * @param out (out) (owned clouddns_controller_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_controller_new(const char *const *settings,
                                                     const clouddns_controller_ops *listener,
                                                     void *self, clouddns_controller **out,
                                                     clouddns_error **err);

/**
 * Runs the controller until the context ends. Blocks. After clouddns_context_stop() it succeeds. A
 * file that is unreadable in the first cycle fails the call; later it is a problem, and nothing is
 * removed. A cycle that fails is logged, and tried again with backoff.
 * @param controller (borrowed)
 * @param context (borrowed) (nullable)
 * @param source (borrowed)
 * @param sync (borrowed)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_controller_run(clouddns_controller *controller,
                                                     clouddns_context *context,
                                                     clouddns_source *source, clouddns_sync *sync,
                                                     clouddns_error **err);

/**
 * Whether the controller's last cycle read every source and ran to its end.
 * @param controller (borrowed)
 * @since 1.0
 */
CLOUDDNS_API bool clouddns_controller_is_ready(const clouddns_controller *controller);

/**
 * Whether any current problem of the controller has the severity error.
 * @param controller (borrowed)
 * @since 1.0
 */
CLOUDDNS_API bool clouddns_controller_has_errors(const clouddns_controller *controller);

/**
 * The number of cycles that have ended.
 * @param controller (borrowed)
 * @since 1.0
 */
CLOUDDNS_API uint64_t clouddns_controller_cycles(const clouddns_controller *controller);

/**
 * The number of cycles that failed, or could not read a source.
 * @param controller (borrowed)
 * @since 1.0
 */
CLOUDDNS_API uint64_t clouddns_controller_failures(const clouddns_controller *controller);

/**
 * The time at which the last successful cycle ended, in seconds since 1970; 0 before the first.
 * @param controller (borrowed)
 * @since 1.0
 */
CLOUDDNS_API uint64_t clouddns_controller_last_success(const clouddns_controller *controller);

/**
 * The number of changes that the controller has applied.
 * @param controller (borrowed)
 * @since 1.0
 */
CLOUDDNS_API uint64_t clouddns_controller_changes(const clouddns_controller *controller);

/**
 * Formats the controller's metrics in Prometheus's text format.
 * @param controller (borrowed)
 * @param out (out) (owned clouddns_string_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_controller_render_metrics(
    const clouddns_controller *controller, char **out, clouddns_error **err);

/**
 * Frees a controller that is not running.
 * @param controller (consumed) (nullable)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_controller_free(clouddns_controller *controller);

#ifdef __cplusplus
}
#endif

#endif
