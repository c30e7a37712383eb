/** @file
 * The loop that keeps DNS records equal to what a source, or the host, defines.
 */
#ifndef CLOUDDNS_CONTROLLER_H
#define CLOUDDNS_CONTROLLER_H

#include <clouddns/object_result.h>
#include <clouddns/source.h>
#include <clouddns/sync.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * A loop that syncs on each change of its objects, and at intervals. While one thread runs it,
 * other threads may hand it objects, take its results and read its metrics. (shared)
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
    /**
     * Receives an object's result: its first, and then one whenever its state differs or its
     * records were written. (optional)
     * @param self (closure)
     * @param result (borrowed)
     * @since 1.1
     */
    void (*object_result)(void *self, const clouddns_object_result *result);
} clouddns_controller_ops;

/**
 * Creates a controller. It does nothing until it is run.
 * @param settings (settings) (nullable)
 * @key interval (duration) The time between timed cycles; default 60 seconds. Give the sync object
 * the same.
 * @key once (bool) Run one cycle, and return its status.
 * @key dry_run (bool) Log what would change, and write nothing.
 * @key timed_only (bool) Sync at the interval alone, and not on each change.
 * @key external_dns_metrics (bool) Render the main metrics of external-dns too, under its names.
 * @key queue_results (bool) Keep each object's newest result for
 * clouddns_controller_take_results().
 * @key emit_events (bool) Create a Kubernetes Event on an object when its names are published or
 * have a problem. The source must have a cluster.
 * @key write_status (bool) Set `status.observedGeneration` of DNSEndpoints. The source must have a
 * cluster.
 * @key undo_folder (string) Save an undo plan here for each cycle that wrote; see
 * clouddns_sync_plan_undo().
 * @key undo_max_bytes (int) The oldest of those plans are deleted to keep this size; default 16
 * MiB.
 * @key stuck_after (duration) See clouddns_controller_stuck_reason(); default 5 minutes.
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
 * Runs the controller on the objects that the host hands to it, until the context ends. Blocks, so
 * give it a thread. In all else it is like clouddns_controller_run(). With `once` it waits for
 * clouddns_controller_finish_listing().
 * @param controller (borrowed)
 * @param context (borrowed) (nullable)
 * @param sync (borrowed)
 * @param err (error) (nullable)
 * @since 1.1
 */
CLOUDDNS_API clouddns_status clouddns_controller_run_objects(clouddns_controller *controller,
                                                             clouddns_context *context,
                                                             clouddns_sync *sync,
                                                             clouddns_error **err);

/**
 * Sets all that one object wants, and returns at once. Any thread may call it, also before the
 * controller runs. A result follows for this version or a later one, unless the endpoints and the
 * generation are the same as last time. The last call counts, whatever its generation. If the
 * endpoints are refused, the object's records are kept.
 * @param controller (borrowed)
 * @param source (borrowed) The object's key: KIND/NAMESPACE/NAME or KIND/NAME.
 * @param endpoints (borrowed) (null-if-refused) They are copied. They name this source, or none.
 * @param settings (settings) (nullable)
 * @key generation (int) The version of the object. Its result has the same number.
 * @param err (error) (nullable)
 * @since 1.1
 */
CLOUDDNS_API clouddns_status clouddns_controller_set_object(clouddns_controller *controller,
                                                            const char *source,
                                                            const clouddns_endpoints *endpoints,
                                                            const char *const *settings,
                                                            clouddns_error **err);

/**
 * Removes one object, and returns at once. A result says when its records are gone, also if the
 * object was last set before a restart. In that case the result may not list the removed names.
 * @param controller (borrowed)
 * @param source (borrowed) The object's key.
 * @param settings (settings) (nullable)
 * @key generation (int) As for clouddns_controller_set_object().
 * @key fresh (bool) Read the markers again before saying so, because another replica may have
 * written a record. Use it in a finalizer.
 * @param err (error) (nullable)
 * @since 1.1
 */
CLOUDDNS_API clouddns_status clouddns_controller_remove_object(clouddns_controller *controller,
                                                               const char *source,
                                                               const char *const *settings,
                                                               clouddns_error **err);

/**
 * Declares that every existing object has been set. Until then the controller creates and updates
 * records, but removes none. Afterwards it removes the owner's records that no object wants.
 * @param controller (borrowed)
 * @since 1.1
 */
CLOUDDNS_API void clouddns_controller_finish_listing(clouddns_controller *controller);

/**
 * A file descriptor that is readable while results wait to be taken; -1 without `queue_results`.
 * Only poll it: the controller reads it and closes it.
 * @param controller (borrowed)
 * @since 1.1
 */
CLOUDDNS_API int32_t clouddns_controller_result_fd(const clouddns_controller *controller);

/**
 * Takes the results that wait, and returns at once. The list may be empty. A newer result for an
 * object replaces one that was not taken. It needs `queue_results`.
 * @param controller (borrowed)
 * @param out (out) (owned clouddns_object_results_free)
 * @param err (error) (nullable)
 * @since 1.1
 */
CLOUDDNS_API clouddns_status clouddns_controller_take_results(clouddns_controller *controller,
                                                              clouddns_object_results **out,
                                                              clouddns_error **err);

/**
 * Whether the controller has finished a sync, and its last cycle had no source or zone that
 * failed.
 * @param controller (borrowed)
 * @since 1.0
 */
CLOUDDNS_API bool clouddns_controller_is_ready(const clouddns_controller *controller);

/**
 * The reason why the running controller seems stuck: its loop has made no progress, or a watch has
 * had no answer, for longer than `stuck_after`. A liveness probe should fail while there is one.
 * @param controller (borrowed)
 * @return (static) (nullable) NULL while it is healthy, and while it does not run.
 * @since 1.1
 */
CLOUDDNS_API const char *clouddns_controller_stuck_reason(const clouddns_controller *controller);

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
 * The number of cycles that failed, lacked a source or a zone, or had a write refused.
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
