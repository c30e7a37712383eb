/* Counts the names that a zone has lost lately, so that a slow mass delete is held too. */
#ifndef CDNS_SAFETY_REMOVAL_WINDOW_H
#define CDNS_SAFETY_REMOVAL_WINDOW_H

#include <stddef.h>
#include <stdint.h>

/* Removals are counted in slices of the window, so that the memory is fixed. */
enum {
    CDNS_WINDOW_SLICES = 21
};

typedef struct {
    uint64_t slice[CDNS_WINDOW_SLICES];
    uint64_t count[CDNS_WINDOW_SLICES];
} cdns_removal_history;

void cdns_removals_add(cdns_removal_history *history, uint64_t window_ms, uint64_t now,
                       uint64_t count);
uint64_t cdns_removals_recent(const cdns_removal_history *history, uint64_t window_ms,
                              uint64_t now);

#endif
