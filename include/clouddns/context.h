/** @file
 * Deadlines, cancellation, logs and progress of blocking calls.
 */
#ifndef CLOUDDNS_CONTEXT_H
#define CLOUDDNS_CONTEXT_H

#include <clouddns/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Governs the blocking calls that it is passed to. Many calls may share one. NULL stands for no
 * deadline and no logs. (shared) */
typedef struct clouddns_context clouddns_context;

/** How much a log line matters. */
typedef enum clouddns_level {
    CLOUDDNS_LEVEL_DEBUG = 0,   /**< Requests and retries. */
    CLOUDDNS_LEVEL_INFO = 1,    /**< Changes. */
    CLOUDDNS_LEVEL_WARNING = 2, /**< Something to look at. */
    CLOUDDNS_LEVEL_ERROR = 3,   /**< Something was not done. */
} clouddns_level;

/** Hears from a call, on the thread that made it. Any slot may be NULL. */
typedef struct clouddns_observer_ops {
    size_t size; /**< The caller's `sizeof` of this struct. */
    /**
     * Take one log line.
     * @param self (closure)
     * @param level How much it matters.
     * @param message (borrowed) Free of secrets and control characters.
     * @since 1.0
     */
    void (*log)(void *self, clouddns_level level, const char *message);
    /**
     * Learn how far a long task is.
     * @param self (closure)
     * @param task (borrowed) Such as "applying".
     * @param done Units finished.
     * @param total Units in all, or 0 if that is unknown.
     * @since 1.0
     */
    void (*progress)(void *self, const char *task, uint64_t done, uint64_t total);
    /**
     * Release `self`; the last call.
     * @param self (closure)
     * @since 1.0
     */
    void (*destroy)(void *self);
    /**
     * Get a turn while a call works or waits, at most every 10 ms: to run an interpreter's signal
     * handlers, say, and cancel.
     * @param self (closure)
     * @since 1.0
     */
    void (*poll)(void *self);
} clouddns_observer_ops;

/**
 * Make a context.
 * @param observer (copied) (nullable)
 * @param self (closure observer) (nullable) Destroyed with the context, or at once on failure.
 * @param out (out) (owned clouddns_context_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_context_new(const clouddns_observer_ops *observer, void *self,
                                                  clouddns_context **out, clouddns_error **err);

/**
 * Make a context that ends with its parent, and may end sooner. The observers of both hear of its
 * calls.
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
 * Set the deadline.
 * @param context (borrowed)
 * @param milliseconds Counted from now; 0 lifts the deadline.
 * @since 1.0
 */
CLOUDDNS_API void clouddns_context_set_timeout(clouddns_context *context, uint64_t milliseconds);

/**
 * Set a context up from text, such as a program's flags.
 * @param context (borrowed)
 * @param settings (settings) (nullable)
 * @key timeout (duration) As for clouddns_context_set_timeout().
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_context_configure(clouddns_context *context,
                                                        const char *const *settings,
                                                        clouddns_error **err);

/**
 * End every call that uses this context within 100 ms. Safe in any thread or a signal handler.
 * @param context (borrowed)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_context_cancel(clouddns_context *context);

/**
 * Like cancel, but a write that is in flight finishes first.
 * @param context (borrowed)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_context_stop(clouddns_context *context);

/**
 * Fail if the context is cancelled or past its deadline. A slow callback asks now and then.
 * @param context (borrowed) (nullable)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_context_check(const clouddns_context *context,
                                                    clouddns_error **err);

/**
 * Send a line to the context's observer.
 * @param context (borrowed) (nullable)
 * @param level How much it matters.
 * @param message (borrowed)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_context_log(const clouddns_context *context, clouddns_level level,
                                       const char *message);

/**
 * Free a context that no call is using.
 * @param context (consumed) (nullable)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_context_free(clouddns_context *context);

#ifdef __cplusplus
}
#endif

#endif
