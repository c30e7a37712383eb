#include "net/call.h"

#include <string.h>

enum {
    MAX_CONCURRENT = 8,
    DEFAULT_TRIES = 6,
    TRIES_PER_STALL = 3, /* A timeout takes long, so it uses up several tries. */
    RETRY_BUDGET_MS = 2 * 60 * 1000,
    /* Short, because a token bucket that fills up while we sleep wastes its refill. */
    MAX_THROTTLE_DELAY_MS = 2000,
};

clouddns_status cdns_call_classify_code(cdns_call *call)
{
    int code = call->request.code;
    switch (code) {
    case 401:
        call->refresh = true;
        return CLOUDDNS_ERR_CREDENTIALS;
    case 403:
        return CLOUDDNS_ERR_DENIED;
    case 404:
        return CLOUDDNS_ERR_NOT_FOUND;
    case 408:
        return CLOUDDNS_ERR_RETRY;
    case 429:
        call->throttled = true;
        return CLOUDDNS_ERR_RETRY;
    case 501:
        return CLOUDDNS_ERR_UNSUPPORTED;
    default:
        if (code / 100 == 2)
            return CLOUDDNS_OK;
        if (code / 100 == 4)
            return CLOUDDNS_ERR_REJECTED;
        return code / 100 == 5 ? CLOUDDNS_ERR_UNKNOWN : CLOUDDNS_ERR_PROTOCOL;
    }
}

static clouddns_status classify_result(cdns_service *service, cdns_call *call)
{
    cdns_request *request = &call->request;
    const char *what = call->what ? call->what : "request";
    if (request->status) {
        call->error = request->error;
        request->error = NULL;
        cdns_error_prefix(&call->error, "%s", what);
        bool outcome_unknown = request->sent && !cdns_status_is_fatal(request->status) &&
                               (request->at_most_once || request->status == CLOUDDNS_ERR_RETRY);
        return outcome_unknown ? CLOUDDNS_ERR_UNKNOWN : request->status;
    }
    if (request->code / 100 == 3)
        return cdns_fail(&call->error, CLOUDDNS_ERR_PROTOCOL,
                         "%s: got a redirect (HTTP %d), which is never followed; check the "
                         "endpoint and any proxy",
                         what, request->code);
    clouddns_status status = service->classify
                                 ? service->classify(service->self, call, &call->error)
                                 : cdns_call_classify_code(call);
    return status ? cdns_fail(&call->error, status, "%s: HTTP %d", what, request->code) : status;
}

/* Whether a failed call gets another try, and after how long. */
static bool plan_retry(cdns_service *service, cdns_call *call, uint64_t *delay_ms)
{
    *delay_ms = 0;
    if (call->refresh && !call->loop.refreshed && call->status != CLOUDDNS_ERR_UNKNOWN)
        return call->loop.refreshed = true;
    call->refresh = false;
    if (call->status != CLOUDDNS_ERR_RETRY || call->busy)
        return false;
    bool again;
    if (call->throttled) {
        call->loop.throttle_backoff.max_tries = UINT32_MAX;
        call->loop.throttle_backoff.longest_ms = MAX_THROTTLE_DELAY_MS;
        cdns_backoff_next(&call->loop.throttle_backoff, delay_ms);
        again = cdns_now() - call->loop.throttled_since_ms < RETRY_BUDGET_MS;
    } else {
        call->loop.error_backoff.max_tries =
            service->max_tries ? service->max_tries : DEFAULT_TRIES;
        call->loop.error_backoff.tries += call->request.timed_out ? TRIES_PER_STALL - 1 : 0;
        again = cdns_backoff_next(&call->loop.error_backoff, delay_ms);
    }
    if (call->request.retry_after_ms > *delay_ms)
        *delay_ms = call->request.retry_after_ms;
    return again && *delay_ms <= RETRY_BUDGET_MS;
}

static void finish_attempt(cdns_service *service, const clouddns_context *context, cdns_call *call)
{
    cdns_error_clear(&call->error);
    call->throttled = call->busy = call->refresh = false;
    if (call->request.timed_out && service->lock)
        cdns_http_pool_flush(&service->clients);
    call->status = classify_result(service, call);
    if (call->status == CLOUDDNS_ERR_UNKNOWN && !call->request.at_most_once)
        call->status = CLOUDDNS_ERR_RETRY;
    uint64_t now = cdns_now();
    cdns_log(context, CLOUDDNS_LEVEL_DEBUG, "%s: HTTP %d in %u ms",
             call->what ? call->what : "request", call->request.code,
             (unsigned)(now - call->loop.started_ms));
    if (call->throttled) {
        if (!call->throttles++)
            call->loop.throttled_since_ms = now;
        if (service->traffic)
            service->traffic->throttles++;
        if (!call->separate_quota && !call->busy)
            cdns_rate_limit_slow_down(&service->rate_limit, call->loop.started_ms, now);
    } else if (!call->status) {
        cdns_rate_limit_speed_up(&service->rate_limit);
    }
    uint64_t delay_ms;
    call->loop.stage = CDNS_CALL_DONE;
    if (call->status && plan_retry(service, call, &delay_ms)) {
        cdns_log(context, CLOUDDNS_LEVEL_DEBUG, "trying again in %u ms: %s", (unsigned)delay_ms,
                 clouddns_error_message(call->error));
        call->loop.stage = CDNS_CALL_WAITING;
        call->not_before_ms = cdns_time_after(delay_ms);
        call->request.sent = false;
    }
}

static void start_attempt(cdns_service *service, cdns_http *http, clouddns_context *context,
                          cdns_call *call)
{
    clouddns_error *cause = NULL;
    clouddns_status status =
        service->prepare ? service->prepare(service->self, context, call, &cause) : CLOUDDNS_OK;
    if (!status)
        status = cdns_http_start(http, &call->request, &cause);
    if (status) {
        cdns_error_clear(&call->error);
        call->error = cause;
        call->status = status;
        call->loop.stage = CDNS_CALL_DONE;
        return;
    }
    call->loop.stage = CDNS_CALL_RUNNING;
    call->loop.started_ms = cdns_now();
    if (service->traffic)
        service->traffic->requests++;
}

/* A graceful stop lets a write in flight finish, but cancels one that has not been sent. */
static bool cancel_if_stopping(const clouddns_context *context, cdns_call *call)
{
    while (context && !context->stopping)
        context = context->parent;
    if (!context)
        return false;
    cdns_error_prefix(&call->error, "stopped");
    call->status = cdns_fail(&call->error, CLOUDDNS_ERR_RETRY, "stopped before the write was sent");
    call->loop.stage = CDNS_CALL_DONE;
    return true;
}

/* Advances one call without blocking. Returns the milliseconds until it must be advanced again. */
static uint64_t advance(cdns_service *service, cdns_http *http, clouddns_context *context,
                        cdns_call *call)
{
    if (call->loop.stage == CDNS_CALL_RUNNING && call->request.done)
        finish_attempt(service, context, call);
    if (call->loop.stage != CDNS_CALL_WAITING)
        return UINT64_MAX;
    uint64_t now = cdns_now();
    uint64_t wait_ms = call->not_before_ms > now ? call->not_before_ms - now
                                                 : cdns_rate_limit_take(&service->rate_limit, now);
    if (!wait_ms)
        start_attempt(service, http, context, call);
    else if (call->request.at_most_once)
        return cancel_if_stopping(context, call) || wait_ms > CDNS_POLL_MS ? CDNS_POLL_MS : wait_ms;
    return wait_ms;
}

/* Aborts the unfinished calls, and adds the first one's last error to the cause. */
static void abort_calls(cdns_call *const *calls, size_t count, clouddns_status status,
                        clouddns_error **cause)
{
    bool explained = status == CLOUDDNS_ERR_NO_MEMORY;
    for (size_t i = 0; i < count; i++) {
        cdns_call *call = calls[i];
        if (call->loop.stage == CDNS_CALL_DONE)
            continue;
        if (!explained && (call->error || call->what))
            cdns_error_prefix(cause, "%s",
                              call->error ? clouddns_error_message(call->error) : call->what);
        explained = true;
        bool sent = call->request.sent;
        cdns_request_clear(&call->request);
        call->request.sent = sent;
        call->status = status;
    }
}

static void release_lock(cdns_service *service)
{
    if (service->lock)
        cdns_lock_release(service->lock);
}

static clouddns_status take_lock_again(cdns_service *service, const clouddns_context *context,
                                       clouddns_status status, clouddns_error **err)
{
    return status || !service->lock ? status : cdns_lock_acquire(service->lock, context, err);
}

clouddns_status cdns_service_sleep(cdns_service *service, const clouddns_context *context,
                                   uint64_t milliseconds, clouddns_error **err)
{
    release_lock(service);
    return take_lock_again(service, context, cdns_sleep(context, milliseconds, err), err);
}

static clouddns_status run_calls(cdns_service *service, cdns_http *http, clouddns_context *context,
                                 cdns_call *const *calls, size_t count, clouddns_error **err)
{
    for (size_t i = 0; i < count; i++) {
        memset(&calls[i]->loop, 0, sizeof calls[i]->loop);
        cdns_error_clear(&calls[i]->error);
        calls[i]->throttled = calls[i]->refresh = false;
        calls[i]->throttles = 0;
    }
    clouddns_error *cause = NULL;
    clouddns_status status = clouddns_context_check(context, &cause);
    while (!status) {
        uint64_t wait_ms = UINT64_MAX;
        size_t open = 0;
        for (size_t i = 0; i < count && open < MAX_CONCURRENT && !status; i++) {
            cdns_call *call = calls[i];
            uint64_t next_ms = advance(service, http, context, call);
            wait_ms = next_ms < wait_ms ? next_ms : wait_ms;
            if (call->loop.stage != CDNS_CALL_DONE) {
                open++;
            } else if (cdns_status_is_fatal(call->status)) {
                status = cdns_error_pass(&cause, call->status, call->error);
                call->error = NULL;
            }
        }
        if (status || !open)
            break;
        release_lock(service);
        status = take_lock_again(service, context, cdns_http_poll(http, context, wait_ms, &cause),
                                 &cause);
    }
    if (status)
        abort_calls(calls, count, status, &cause);
    return cdns_error_pass(err, status, cause);
}

clouddns_status cdns_call_run_all(cdns_service *service, clouddns_context *context,
                                  cdns_call *const *calls, size_t count, clouddns_error **err)
{
    if (!service->lock)
        return run_calls(service, service->http, context, calls, count, err);
    cdns_http *http;
    CDNS_TRY(cdns_http_pool_take(&service->clients, &http, err));
    clouddns_status status = run_calls(service, http, context, calls, count, err);
    cdns_http_pool_give(&service->clients, http);
    return status;
}

void cdns_service_share(cdns_service *service, cdns_lock *lock)
{
    service->lock = lock;
    cdns_http_pool_init(&service->clients, service->http);
}

void cdns_service_free(cdns_service *service)
{
    cdns_http_pool_free(&service->clients);
    cdns_http_free(service->http);
}

clouddns_status cdns_call_run(cdns_service *service, clouddns_context *context, cdns_call *call,
                              clouddns_error **err)
{
    CDNS_TRY(cdns_call_run_all(service, context, &call, 1, err));
    clouddns_error *cause = call->error;
    call->error = NULL;
    return cdns_error_pass(err, call->status, cause);
}

void cdns_call_clear(cdns_call *call)
{
    cdns_request_clear(&call->request);
    cdns_error_clear(&call->error);
}
