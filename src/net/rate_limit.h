/* An adaptive rate limit: never above the user's `rate`, and slower while the server throttles. */
#ifndef CDNS_NET_RATE_LIMIT_H
#define CDNS_NET_RATE_LIMIT_H

#include "base/error.h"

/* A zeroed rate limit has no cap. Times are on the monotonic clock, and intervals in microseconds.
 */
typedef struct {
    uint64_t min_interval_us; /* from `rate` */
    uint64_t interval_us;     /* learnt from throttling */
    uint64_t next_us;
    uint64_t slowed_at_ms;
} cdns_rate_limit;

/* Takes the cap from the key `rate`: requests a second, such as 5 or 0.5. */
clouddns_status cdns_rate_limit_configure(cdns_rate_limit *rate_limit, const char *const *settings,
                                          clouddns_error **err);

/* 0 if a request may go now, which is then counted; else the milliseconds to wait. */
uint64_t cdns_rate_limit_take(cdns_rate_limit *rate_limit, uint64_t now_ms);

/* Reports a throttled request. Requests that were in flight together count once. */
void cdns_rate_limit_slow_down(cdns_rate_limit *rate_limit, uint64_t started_ms, uint64_t now_ms);
void cdns_rate_limit_speed_up(cdns_rate_limit *rate_limit);

#endif
