#include "base/context.h"

#include <stdlib.h>
#include <time.h>

#include "base/buf.h"
#include "base/os.h"
#include "base/settings.h"

enum {
    MIN_POLL_INTERVAL_MS = 10
};

clouddns_status clouddns_context_new(const clouddns_observer_ops *observer, void *self,
                                     clouddns_context **out, clouddns_error **err)
{
    return clouddns_context_derive(NULL, observer, self, out, err);
}

clouddns_status clouddns_context_derive(const clouddns_context *parent,
                                        const clouddns_observer_ops *observer, void *self,
                                        clouddns_context **out, clouddns_error **err)
{
    if (out)
        *out = NULL;
    clouddns_observer_ops ops;
    CDNS_TRY(cdns_copy_ops(&ops, sizeof ops, observer, offsetof(clouddns_observer_ops, progress),
                           "clouddns_observer_ops", err));
    clouddns_context *context = out ? calloc(1, sizeof *context) : NULL;
    if (!context) {
        if (ops.destroy)
            ops.destroy(self);
        CDNS_REQUIRE(out, err);
        return cdns_no_memory(err);
    }
    context->parent = parent;
    context->observer = ops;
    context->self = self;
    *out = context;
    return CLOUDDNS_OK;
}

void clouddns_context_free(clouddns_context *context)
{
    if (context && context->observer.destroy)
        context->observer.destroy(context->self);
    free(context);
}

void cdns_context_child(clouddns_context *child, const clouddns_context *parent)
{
    *child = (clouddns_context){.parent = parent};
}

static uint64_t now_ns(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

uint64_t cdns_now(void)
{
    return now_ns() / 1000000;
}

uint64_t cdns_time_after(uint64_t delay_ms)
{
    if (!delay_ms)
        return cdns_now();
    uint64_t start = (now_ns() + 999999) / 1000000;
    return delay_ms < UINT64_MAX - start ? start + delay_ms : UINT64_MAX;
}

void clouddns_context_set_timeout(clouddns_context *context, uint64_t milliseconds)
{
    if (context)
        context->deadline =
            milliseconds && milliseconds < UINT64_MAX / 2 ? cdns_time_after(milliseconds) : 0;
}

clouddns_status clouddns_context_configure(clouddns_context *context, const char *const *settings,
                                           clouddns_error **err)
{
    static const char *const keys[] = {"timeout", "allow_mass_delete", "fresh", NULL};
    CDNS_REQUIRE(context, err);
    CDNS_TRY(cdns_settings_check(settings, keys, "context", err));
    uint64_t timeout = 0;
    CDNS_TRY(cdns_settings_duration(settings, "timeout", &timeout, err));
    bool allowed = context->allows_mass_delete;
    CDNS_TRY(cdns_settings_bool(settings, "allow_mass_delete", &allowed, err));
    bool fresh = context->reads_afresh;
    CDNS_TRY(cdns_settings_bool(settings, "fresh", &fresh, err));
    context->allows_mass_delete = allowed;
    context->reads_afresh = fresh;
    if (cdns_settings_get(settings, "timeout"))
        clouddns_context_set_timeout(context, timeout);
    return CLOUDDNS_OK;
}

bool cdns_context_allows_mass_delete(const clouddns_context *context)
{
    while (context && !context->allows_mass_delete)
        context = context->parent;
    return context != NULL;
}

bool cdns_context_reads_afresh(const clouddns_context *context)
{
    while (context && !context->reads_afresh)
        context = context->parent;
    return context != NULL;
}

void clouddns_context_cancel(clouddns_context *context)
{
    if (context)
        context->cancelled = true;
}

void clouddns_context_stop(clouddns_context *context)
{
    if (context)
        context->stopping = true;
}

uint64_t cdns_context_remaining(const clouddns_context *context)
{
    uint64_t earliest = UINT64_MAX;
    for (; context; context = context->parent) {
        uint64_t deadline = context->deadline;
        earliest = deadline && deadline < earliest ? deadline : earliest;
    }
    if (earliest == UINT64_MAX)
        return earliest;
    uint64_t now = cdns_now();
    return earliest > now ? earliest - now : 0;
}

bool cdns_context_was_stopped(const clouddns_context *context)
{
    bool stopping = false;
    for (; context; context = context->parent) {
        if (context->cancelled)
            return false;
        stopping |= context->stopping;
    }
    return stopping;
}

static void poll_observers(const clouddns_context *context)
{
    for (; context; context = context->parent) {
        if (!context->observer.poll || cdns_now() < context->poll_at)
            continue;
        /* No context is really const, and this field is atomic. */
        ((clouddns_context *)context)->poll_at = cdns_now() + MIN_POLL_INTERVAL_MS;
        context->observer.poll(context->self);
    }
}

clouddns_status clouddns_context_check(const clouddns_context *context, clouddns_error **err)
{
    poll_observers(context);
    bool shielded = false;
    for (const clouddns_context *each = context; each; each = each->parent) {
        if (each->cancelled || (each->stopping && !shielded))
            return cdns_fail(err, CLOUDDNS_ERR_CANCELLED, "cancelled");
        shielded |= each->shielded;
    }
    if (cdns_context_remaining(context) == 0)
        return cdns_fail(err, CLOUDDNS_ERR_TIMEOUT, "timed out");
    return CLOUDDNS_OK;
}

clouddns_status cdns_sleep(const clouddns_context *context, uint64_t milliseconds,
                           clouddns_error **err)
{
    for (uint64_t end = cdns_time_after(milliseconds);;) {
        CDNS_TRY(clouddns_context_check(context, err));
        uint64_t now = cdns_now();
        if (now >= end)
            return CLOUDDNS_OK;
        uint64_t left = end - now;
        struct timespec delay = {.tv_nsec =
                                     (long)(left < CDNS_POLL_MS ? left : CDNS_POLL_MS) * 1000000};
        nanosleep(&delay, NULL);
    }
}

static bool has_log(const clouddns_context *context)
{
    while (context && !context->observer.log)
        context = context->parent;
    return context != NULL;
}

void clouddns_context_log(const clouddns_context *context, clouddns_level level,
                          const char *message)
{
    if (!has_log(context) || !message)
        return;
    cdns_buf line = {0};
    cdns_buf_add_printable(&line, message);
    for (; context && !line.failed; context = context->parent)
        if (context->observer.log)
            context->observer.log(context->self, level, cdns_buf_text(&line));
    cdns_buf_free(&line);
}

void cdns_log(const clouddns_context *context, clouddns_level level, const char *format, ...)
{
    if (!has_log(context))
        return;
    cdns_buf line = {0};
    va_list args;
    va_start(args, format);
    cdns_buf_vprintf(&line, format, args);
    va_end(args);
    if (!line.failed)
        clouddns_context_log(context, level, cdns_buf_text(&line));
    cdns_buf_free(&line);
}

void cdns_progress(const clouddns_context *context, const char *task, uint64_t done, uint64_t total)
{
    for (; context; context = context->parent)
        if (context->observer.progress)
            context->observer.progress(context->self, task, done, total);
}

bool cdns_backoff_next(cdns_backoff *backoff, uint64_t *delay_ms)
{
    unsigned doublings = backoff->tries < 20 ? backoff->tries : 20;
    uint64_t longest = backoff->longest_ms ? backoff->longest_ms : 10000;
    uint64_t ceiling = (backoff->first_ms ? backoff->first_ms : 50) << doublings;
    ceiling = ceiling < longest ? ceiling : longest;
    uint32_t jitter;
    cdns_random(&jitter, sizeof jitter, NULL);
    *delay_ms = ceiling / 2 + jitter % (ceiling / 2 + 1);
    return ++backoff->tries < (backoff->max_tries ? backoff->max_tries : 8);
}

bool cdns_retry(const clouddns_context *context, cdns_backoff *backoff, clouddns_status *status,
                clouddns_error **cause)
{
    uint64_t delay;
    if (*status != CLOUDDNS_ERR_RETRY || !cdns_backoff_next(backoff, &delay))
        return false;
    cdns_log(context, CLOUDDNS_LEVEL_DEBUG, "trying again in %u ms: %s", (unsigned)delay,
             clouddns_error_message(*cause));
    clouddns_status slept = cdns_sleep(context, delay, NULL);
    if (slept != CLOUDDNS_OK) {
        *status = slept;
        cdns_error_prefix(cause, slept == CLOUDDNS_ERR_TIMEOUT ? "timed out" : "cancelled");
        return false;
    }
    cdns_error_clear(cause);
    return true;
}
