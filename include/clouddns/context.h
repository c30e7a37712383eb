/** @file
 * Deadlines, cancellation, logs and progress of blocking calls.
 */
#ifndef CLOUDDNS_CONTEXT_H
#define CLOUDDNS_CONTEXT_H

#include <clouddns/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * The deadline, cancellation and logging of the blocking calls that it is passed to. Many calls may
 * share one. NULL means no deadline and no logs. (shared)
 */
typedef struct clouddns_context clouddns_context;

/** The severity of a log line. */
typedef enum clouddns_level {
    CLOUDDNS_LEVEL_DEBUG = 0,   /**< Requests and retries. */
    CLOUDDNS_LEVEL_INFO = 1,    /**< Changes. */
    CLOUDDNS_LEVEL_WARNING = 2, /**< A possible problem. */
    CLOUDDNS_LEVEL_ERROR = 3,   /**< Something was not done. */
} clouddns_level;

/**
 * The table of callbacks that receive a call's logs and progress, on the thread that made the call.
 */
typedef struct clouddns_observer_ops {
    size_t size; /**< The caller's `sizeof` of this struct. */
    /**
     * Receives one log line. (optional)
     * @param self (closure)
     * @param level The severity of the line.
     * @param message (borrowed) Free of secrets and control characters.
     * @since 1.0
     */
    void (*log)(void *self, clouddns_level level, const char *message);
    /**
     * Receives the progress of a long task. (optional)
     * @param self (closure)
     * @param task (borrowed) Such as "applying".
     * @param done The amount of work that is finished.
     * @param total The total amount of work, or 0 if that is unknown.
     * @since 1.0
     */
    void (*progress)(void *self, const char *task, uint64_t done, uint64_t total);
    /**
     * Releases the observer's resources. No callback is called after it. (optional)
     * @param self (closure)
     * @since 1.0
     */
    void (*destroy)(void *self);
    /**
     * Runs at most every 10 ms while a call works or waits. An interpreter can run its signal
     * handlers here, and cancel the call. (optional)
     * @param self (closure)
     * @since 1.0
     */
    void (*poll)(void *self);
} clouddns_observer_ops;

/**
 * Creates a context with no deadline.
 * @param observer (copied) (nullable)
 * @param self (closure observer) (nullable) Destroyed with the context, or at once on failure.
 * @param out (out) (owned clouddns_context_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_context_new(const clouddns_observer_ops *observer, void *self,
                                                  clouddns_context **out, clouddns_error **err);

/**
 * Creates a context that ends when its parent ends, or sooner. The observers of both contexts
 * receive its logs.
 * @param parent (borrowed) (nullable) Must outlive the new one.
 * @param observer (copied) (nullable)
 * @param self (closure observer) (nullable) Destroyed with the context, or at once on failure.
 * @param out (out) (owned clouddns_context_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_context_derive(const clouddns_context *parent,
                                                     const clouddns_observer_ops *observer,
                                                     void *self, clouddns_context **out,
                                                     clouddns_error **err);

/**
 * Sets the deadline of all calls that use the context.
 * @param context (borrowed)
 * @param milliseconds Counted from now; 0 removes the deadline.
 * @since 1.0
 */
CLOUDDNS_API void clouddns_context_set_timeout(clouddns_context *context, uint64_t milliseconds);

/**
 * Configures a context from text settings, such as a program's flags.
 * @param context (borrowed)
 * @param settings (settings) (nullable)
 * @key timeout (duration) As for clouddns_context_set_timeout().
 * @key allow_mass_delete (bool) Lift the limit on removals for the syncs that get this context.
 * @key fresh (bool) Those syncs read again what they have cached, and retry rejected names at once.
 * Use it in a finalizer, because another replica may have written a record.
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_context_configure(clouddns_context *context,
                                                        const char *const *settings,
                                                        clouddns_error **err);

/**
 * Ends every call that uses the context within 100 ms. It is safe in any thread and in a signal
 * handler.
 * @param context (borrowed)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_context_cancel(clouddns_context *context);

/**
 * Ends every call that uses the context, but lets a write that is in flight finish first.
 * @param context (borrowed)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_context_stop(clouddns_context *context);

/**
 * Fails if the context is cancelled or past its deadline. A slow callback should call it regularly.
 * @param context (borrowed) (nullable)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_context_check(const clouddns_context *context,
                                                    clouddns_error **err);

/**
 * Sends a log line to the context's observer.
 * @param context (borrowed) (nullable)
 * @param level The severity of the line.
 * @param message (borrowed)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_context_log(const clouddns_context *context, clouddns_level level,
                                       const char *message);

/**
 * Frees a context that no call is using.
 * @param context (consumed) (nullable)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_context_free(clouddns_context *context);

#ifdef __cplusplus
}
#endif

#endif
