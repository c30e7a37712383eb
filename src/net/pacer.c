#include "net/pacer.h"

#include "base/settings.h"
#include "base/text.h"

enum {
    FIRST_GAP_US = 50 * 1000,
    LONGEST_GAP_US = 1000 * 1000,
};

clouddns_status cdns_pacer_configure(cdns_pacer *pacer, const char *const *settings,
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
    pacer->least_gap_us = 1000000000 / thousandths;
    return CLOUDDNS_OK;
}

uint64_t cdns_pacer_take(cdns_pacer *pacer, uint64_t now_ms)
{
    if (pacer->next_us / 1000 > now_ms)
        return pacer->next_us / 1000 - now_ms;
    uint64_t from_us = pacer->next_us > now_ms * 1000 ? pacer->next_us : now_ms * 1000;
    pacer->next_us =
        from_us + (pacer->gap_us > pacer->least_gap_us ? pacer->gap_us : pacer->least_gap_us);
    return 0;
}

void cdns_pacer_slow_down(cdns_pacer *pacer, uint64_t started_ms, uint64_t now_ms)
{
    if (started_ms <= pacer->slowed_at_ms)
        return;
    pacer->slowed_at_ms = now_ms;
    uint64_t gap = pacer->gap_us > pacer->least_gap_us ? pacer->gap_us : pacer->least_gap_us;
    gap = gap < FIRST_GAP_US ? FIRST_GAP_US : gap + gap / 2;
    pacer->gap_us = gap < LONGEST_GAP_US ? gap : LONGEST_GAP_US;
}

void cdns_pacer_speed_up(cdns_pacer *pacer)
{
    pacer->gap_us = pacer->gap_us < FIRST_GAP_US / 10 ? 0 : pacer->gap_us - pacer->gap_us / 10;
}
