#include "safety/removal_window.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    uint64_t slice;
} young_name;

static uint64_t slice_of(uint64_t window_ms, uint64_t now)
{
    return now / (window_ms / (CDNS_WINDOW_SLICES - 1) + 1);
}

void cdns_window_add_creation(cdns_removal_window *window, uint64_t window_ms, uint64_t now,
                              const char *name)
{
    size_t size = strlen(name) + 1;
    young_name *young = window_ms && !cdns_table_get(&window->young_names, name)
                            ? malloc(sizeof *young + size)
                            : NULL;
    if (!young)
        return;
    *young = (young_name){memcpy(young + 1, name, size), slice_of(window_ms, now)};
    if (!cdns_table_put(&window->young_names, young))
        free(young);
}

void cdns_window_add_removal(cdns_removal_window *window, uint64_t window_ms, uint64_t now,
                             const char *name)
{
    young_name *young = cdns_table_remove(&window->young_names, name);
    uint64_t slice = slice_of(window_ms, now);
    size_t at = slice % CDNS_WINDOW_SLICES;
    window->removals[at] = (window->slice[at] == slice ? window->removals[at] : 0) + !young;
    window->slice[at] = slice;
    free(young);
}

static void forget_old_names(cdns_removal_window *window, uint64_t slice)
{
    cdns_table *names = &window->young_names;
    for (size_t slot = 0; slot < names->capacity;) {
        const young_name *young = cdns_table_at(names, slot);
        /* A removal moves another item into this slot. */
        if (young && slice - young->slice >= CDNS_WINDOW_SLICES)
            free(cdns_table_remove(names, young->name));
        else
            slot++;
    }
    if (names->count == 0)
        cdns_table_free(names);
    window->swept_slice = slice;
}

uint64_t cdns_window_advance(cdns_removal_window *window, uint64_t window_ms, uint64_t now)
{
    uint64_t slice = slice_of(window_ms, now);
    if (slice != window->swept_slice)
        forget_old_names(window, slice);
    uint64_t total = 0;
    for (size_t at = 0; window_ms && at < CDNS_WINDOW_SLICES; at++)
        if (slice - window->slice[at] < CDNS_WINDOW_SLICES)
            total += window->removals[at];
    return total;
}

void cdns_window_forget_removals(cdns_removal_window *window)
{
    memset(window->removals, 0, sizeof window->removals);
}

void cdns_window_free(cdns_removal_window *window)
{
    young_name *young;
    for (size_t at = 0; (young = cdns_table_next(&window->young_names, &at));)
        free(young);
    cdns_table_free(&window->young_names);
}
