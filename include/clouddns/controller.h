/** @file
 * The loop that keeps providers in step with a source.
 */
#ifndef CLOUDDNS_CONTROLLER_H
#define CLOUDDNS_CONTROLLER_H

#include <clouddns/source.h>
#include <clouddns/sync.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Syncs on each change of a source, and at intervals. While one thread runs it, any other may
 * read its figures. (shared) */
typedef struct clouddns_controller clouddns_controller;

/** Hears from a controller, on the thread that runs it. Any slot may be NULL. */
typedef struct clouddns_controller_ops {
    size_t size; /**< The caller's `sizeof` of this struct. */
    /**
     * Take the result of a cycle. It has every present problem. After a change to a few objects,
     * its verdicts are for their names alone.
     * @param self (closure)
     * @param plan (borrowed)
     * @since 1.0
     */
    void (*cycle)(void *self, const clouddns_plan *plan);
    /**
     * Learn of a problem that the cycle before did not have. Without this slot it is logged.
     * @param self (closure)
     * @param problem (borrowed)
     * @since 1.0
     */
    void (*appeared)(void *self, const clouddns_problem *problem);
    /**
     * Learn that a problem is gone. Without this slot it is logged.
     * @param self (closure)
     * @param problem (borrowed)
     * @since 1.0
     */
    void (*cleared)(void *self, const clouddns_problem *problem);
    /**
     * Release `self`; the last call.
     * @param self (closure)
     * @since 1.0
     */
    void (*destroy)(void *self);
} clouddns_controller_ops;

/**
 * Make a controller.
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
 * Run until the context ends. Blocks. After clouddns_context_stop() it succeeds. A file that is
 * unreadable in the first cycle fails the call; later it is a problem, and nothing is removed. A
 * cycle that fails is logged, and tried again with backoff.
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
 * Whether the last cycle read every source and ran to its end.
 * @param controller (borrowed)
 * @since 1.0
 */
CLOUDDNS_API bool clouddns_controller_is_ready(const clouddns_controller *controller);

/**
 * Whether any present problem has the severity error.
 * @param controller (borrowed)
 * @since 1.0
 */
CLOUDDNS_API bool clouddns_controller_has_errors(const clouddns_controller *controller);

/**
 * How many cycles have ended.
 * @param controller (borrowed)
 * @since 1.0
 */
CLOUDDNS_API uint64_t clouddns_controller_cycles(const clouddns_controller *controller);

/**
 * How many of those failed, or could not read a source.
 * @param controller (borrowed)
 * @since 1.0
 */
CLOUDDNS_API uint64_t clouddns_controller_failures(const clouddns_controller *controller);

/**
 * When the last cycle that did not fail ended, in seconds since 1970; 0 before the first.
 * @param controller (borrowed)
 * @since 1.0
 */
CLOUDDNS_API uint64_t clouddns_controller_last_success(const clouddns_controller *controller);

/**
 * How many changes it has applied.
 * @param controller (borrowed)
 * @since 1.0
 */
CLOUDDNS_API uint64_t clouddns_controller_changes(const clouddns_controller *controller);

/**
 * Write all its figures in Prometheus's text format.
 * @param controller (borrowed)
 * @param out (out) (owned clouddns_string_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_controller_render_metrics(
    const clouddns_controller *controller, char **out, clouddns_error **err);

/**
 * Free a controller that is not running.
 * @param controller (consumed) (nullable)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_controller_free(clouddns_controller *controller);

#ifdef __cplusplus
}
#endif

#endif
