#include "net/rate_limit.h"

#include "base/settings.h"
#include "base/text.h"

enum {
    INITIAL_INTERVAL_US = 50 * 1000,
    MAX_INTERVAL_US = 1000 * 1000,
};

clouddns_status cdns_rate_limit_configure(cdns_rate_limit *rate_limit, const char *const *settings,
                                          clouddns_error **err)
{
    const char *text = cdns_settings_get(settings, "rate");
    if (!text)
        return CLOUDDNS_OK;
    uint64_t thousandths = 0;
    const char *at = text;
    for (; cdns_is_digit(*at) && thousandths < UINT32_MAX; at++)
        thousandths = thousandths * 10 + (uint64_t)(*at - '0') * 1000;
    if (*at == '.')
        for (uint64_t unit = 100; cdns_is_digit(*++at); unit /= 10)
            thousandths += unit * (uint64_t)(*at - '0');
    if (*at || !thousandths)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "rate must be requests a second, above 0, not \"%s\"", text);
    rate_limit->min_interval_us = 1000000000 / thousandths;
    return CLOUDDNS_OK;
}

uint64_t cdns_rate_limit_take(cdns_rate_limit *rate_limit, uint64_t now_ms)
{
    if (rate_limit->next_us / 1000 > now_ms)
        return rate_limit->next_us / 1000 - now_ms;
    uint64_t from_us = rate_limit->next_us > now_ms * 1000 ? rate_limit->next_us : now_ms * 1000;
    rate_limit->next_us = from_us + (rate_limit->interval_us > rate_limit->min_interval_us
                                         ? rate_limit->interval_us
                                         : rate_limit->min_interval_us);
    return 0;
}

void cdns_rate_limit_slow_down(cdns_rate_limit *rate_limit, uint64_t started_ms, uint64_t now_ms)
{
    if (started_ms <= rate_limit->slowed_at_ms)
        return;
    rate_limit->slowed_at_ms = now_ms;
    uint64_t interval = rate_limit->interval_us > rate_limit->min_interval_us
                            ? rate_limit->interval_us
                            : rate_limit->min_interval_us;
    interval = interval < INITIAL_INTERVAL_US ? INITIAL_INTERVAL_US : interval + interval / 2;
    rate_limit->interval_us = interval < MAX_INTERVAL_US ? interval : MAX_INTERVAL_US;
}

void cdns_rate_limit_speed_up(cdns_rate_limit *rate_limit)
{
    rate_limit->interval_us = rate_limit->interval_us < INITIAL_INTERVAL_US / 10
                                  ? 0
                                  : rate_limit->interval_us - rate_limit->interval_us / 10;
}
