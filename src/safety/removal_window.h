/* The names that a zone has lost and gained lately, so that a slow mass delete is held too. A
 * zeroed window is empty. */
#ifndef CDNS_SAFETY_REMOVAL_WINDOW_H
#define CDNS_SAFETY_REMOVAL_WINDOW_H

#include "base/table.h"

/* Removals are counted in slices of the window, so that their memory is fixed. */
enum {
    CDNS_WINDOW_SLICES = 21
};

typedef struct {
    uint64_t slice[CDNS_WINDOW_SLICES];
    uint64_t removals[CDNS_WINDOW_SLICES];
    cdns_table young_names; /* created within the window, and not removed since */
    uint64_t swept_slice;   /* in which old entries were last taken out of `young_names` */
} cdns_removal_window;

/* If memory runs out, the name counts as old, which holds more. */
void cdns_window_add_creation(cdns_removal_window *window, uint64_t window_ms, uint64_t now,
                              const char *name);

/* The removal of a young name is not counted. */
void cdns_window_add_removal(cdns_removal_window *window, uint64_t window_ms, uint64_t now,
                             const char *name);

/* Forgets what is older than the window, and returns the removals that are left. */
uint64_t cdns_window_advance(cdns_removal_window *window, uint64_t window_ms, uint64_t now);

/* For when a person has allowed them. */
void cdns_window_forget_removals(cdns_removal_window *window);
void cdns_window_free(cdns_removal_window *window);

#endif
