/* API calls: HTTP requests with rate limiting, signing, error classification and safe retries. */
#ifndef CDNS_NET_CALL_H
#define CDNS_NET_CALL_H

#include "base/lock.h"
#include "net/http_pool.h"
#include "net/rate_limit.h"
#include "net/traffic.h"

/* Zero it, fill in `request` and what else is needed, and end with cdns_call_clear(). */
typedef struct {
    cdns_request request;   /* set at_most_once for a write that is not idempotent */
    const char *what;       /* for logs and messages, such as "route53:ListHostedZones" */
    void *self;             /* user data for the callbacks */
    uint64_t not_before_ms; /* on the monotonic clock */
    bool separate_quota;    /* throttling of this call does not slow down other calls */

    /* `classify` sets these when it returns a failure. */
    bool throttled; /* slow down, and keep trying for two minutes */
    bool busy; /* with `throttled`: only this resource is, and the caller decides when to retry */
    bool refresh; /* the credentials or the clock were wrong: retry once, with no delay */

    clouddns_status status;
    clouddns_error *error;
    unsigned throttles; /* how many tries were throttled */

    struct {
        enum {
            CDNS_CALL_WAITING,
            CDNS_CALL_RUNNING,
            CDNS_CALL_DONE
        } stage;
        cdns_backoff error_backoff;
        cdns_backoff throttle_backoff;
        uint64_t started_ms;
        uint64_t throttled_since_ms;
        bool refreshed;
    } loop;
} cdns_call;

typedef struct {
    cdns_http *http;
    cdns_rate_limit rate_limit;
    cdns_traffic *traffic; /* may be NULL */
    unsigned max_tries;    /* default 6. A timeout counts as 3, and throttling as none */
    void *self;

    /* Optional. The caller holds this lock, and it is released while a call waits, so that other
     * threads can make calls too. After a fatal status the caller may no longer hold it. */
    cdns_lock *lock;
    cdns_http_pool clients; /* with `lock`, in place of `http`: one for each running call */

    /* Optional. Runs before each try, to set the request's headers (they are copied before the
     * next `prepare`). call->refresh is set if the last try failed authentication. It
     * may make calls of its own. A failure ends the call. */
    clouddns_status (*prepare)(void *self, clouddns_context *context, cdns_call *call,
                               clouddns_error **err);

    /* Optional. Classifies a complete response; redirects never get here. CLOUDDNS_ERR_RETRY: the
     * server did nothing, try again. CLOUDDNS_ERR_UNKNOWN: it may have acted, try again unless
     * at_most_once. Any other status is final. The default is cdns_call_classify_code(). */
    clouddns_status (*classify)(void *self, cdns_call *call, clouddns_error **err);
} cdns_service;

/* Runs a call with its retries. The last response, even an error, is in call->request. Returns
 * CLOUDDNS_ERR_RETRY when the tries are used up, and CLOUDDNS_ERR_UNKNOWN only for an at_most_once
 * request that may have taken effect. If the context ends first, request.sent tells the same. */
clouddns_status cdns_call_run(cdns_service *service, clouddns_context *context, cdns_call *call,
                              clouddns_error **err);

/* Runs calls concurrently, eight at a time. Each gets its own `status` and `error`; this fails only
 * if the context ends, memory runs out or a callback of the host fails. */
clouddns_status cdns_call_run_all(cdns_service *service, clouddns_context *context,
                                  cdns_call *const *calls, size_t count, clouddns_error **err);

/* Sets `lock`, and prepares `clients`. */
void cdns_service_share(cdns_service *service, cdns_lock *lock);
void cdns_service_free(cdns_service *service);

/* Sleeps between two calls, without the service's lock. */
clouddns_status cdns_service_sleep(cdns_service *service, const clouddns_context *context,
                                   uint64_t milliseconds, clouddns_error **err);

/* The status that an HTTP code usually stands for, for `classify` to fall back on. It sets
 * `throttled` for 429 and `refresh` for 401, and makes no error. */
clouddns_status cdns_call_classify_code(cdns_call *call);

void cdns_call_clear(cdns_call *call);

#endif
