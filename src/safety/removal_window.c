#include "safety/removal_window.h"

static uint64_t slice_of(uint64_t window_ms, uint64_t now)
{
    return now / (window_ms / (CDNS_WINDOW_SLICES - 1) + 1);
}

void cdns_removals_add(cdns_removal_history *history, uint64_t window_ms, uint64_t now,
                       uint64_t count)
{
    uint64_t slice = slice_of(window_ms, now);
    size_t at = slice % CDNS_WINDOW_SLICES;
    history->count[at] = (history->slice[at] == slice ? history->count[at] : 0) + count;
    history->slice[at] = slice;
}

uint64_t cdns_removals_recent(const cdns_removal_history *history, uint64_t window_ms, uint64_t now)
{
    uint64_t total = 0;
    for (size_t at = 0; window_ms && at < CDNS_WINDOW_SLICES; at++)
        if (slice_of(window_ms, now) - history->slice[at] < CDNS_WINDOW_SLICES)
            total += history->count[at];
    return total;
}
