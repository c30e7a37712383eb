/* Time, waiting and logging under a context. Every function takes a NULL context. */
#ifndef CDNS_BASE_CONTEXT_H
#define CDNS_BASE_CONTEXT_H

#include <clouddns/context.h>
#include <stdatomic.h>

#include "base/error.h"

/* The longest that anything may block between two checks of its context. */
enum {
    CDNS_POLL_MS = 25
};

struct clouddns_context {
    const clouddns_context *parent;
    atomic_bool cancelled;
    atomic_bool stopping;
    _Atomic uint64_t deadline; /* on the monotonic clock; 0 for none */
    _Atomic uint64_t poll_at;  /* when the observer's `poll` is next due */
    bool shielded;             /* a parent's stop does not reach this one */
    atomic_bool allows_mass_delete;
    atomic_bool reads_afresh;
    clouddns_observer_ops observer;
    void *self;
};

/* Sets up a context, usually on the stack, that follows `parent` and may end sooner. */
void cdns_context_child(clouddns_context *child, const clouddns_context *parent);

/* Milliseconds on the monotonic clock, rounded down. */
uint64_t cdns_now(void);

/* The value of cdns_now() at which a delay that starts now is surely over; UINT64_MAX if never.
 * `cdns_now() + delay_ms` may be up to a millisecond too early. */
uint64_t cdns_time_after(uint64_t delay_ms);

/* Milliseconds until the deadline; UINT64_MAX if there is none. */
uint64_t cdns_context_remaining(const clouddns_context *context);

/* Whether it or a parent was stopped, and none was cancelled. */
bool cdns_context_was_stopped(const clouddns_context *context);

/* Whether it or a parent has the setting `allow_mass_delete`. */
bool cdns_context_allows_mass_delete(const clouddns_context *context);

/* The same for the setting `fresh`. */
bool cdns_context_reads_afresh(const clouddns_context *context);

clouddns_status cdns_sleep(const clouddns_context *context, uint64_t milliseconds,
                           clouddns_error **err);

void cdns_log(const clouddns_context *context, clouddns_level level, const char *format, ...)
    CDNS_PRINTF(3, 4);
void cdns_progress(const clouddns_context *context, const char *task, uint64_t done,
                   uint64_t total);

/* Exponential backoff with jitter. Zero it, or set the fields that should not be the default. */
typedef struct {
    unsigned tries;      /* failures so far */
    unsigned max_tries;  /* default 8 */
    uint64_t first_ms;   /* default 50 */
    uint64_t longest_ms; /* default 10 s */
} cdns_backoff;

/* Counts a failure. False once the tries are used up; else *delay_ms is how long to wait. */
bool cdns_backoff_next(cdns_backoff *backoff, uint64_t *delay_ms);

/* For `do status = try(&cause); while (cdns_retry(context, &backoff, &status, &cause));`.
 * After CLOUDDNS_ERR_RETRY it waits, clears *cause and returns true. If the context ends first,
 * *status says so, and *cause still tells what was failing. */
bool cdns_retry(const clouddns_context *context, cdns_backoff *backoff, clouddns_status *status,
                clouddns_error **cause);

#endif
