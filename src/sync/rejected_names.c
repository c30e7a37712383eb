#include "sync/rejected_names.h"

#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_DELAY_MS = 60 * 60 * 1000,
    FEW_NAMES = 8,
    MOST_DOUBLINGS = 24,
};

void cdns_rejected_names_put(cdns_rejected_names *rejected, const cdns_rejected_name *entry,
                             const char *cause)
{
    size_t cause_size = strlen(cause) + 1;
    size_t name_size = strlen(entry->name) + 1;
    cdns_rejected_name *added = malloc(sizeof *added + cause_size + name_size);
    if (!added)
        return;
    *added = *entry;
    memcpy(added->cause, cause, cause_size);
    added->name = memcpy(added->cause + cause_size, entry->name, name_size);
    cdns_rejected_names_remove(rejected, added->name);
    if (!cdns_table_put(&rejected->names, added))
        free(added);
}

void cdns_rejected_names_remove(cdns_rejected_names *rejected, const char *name)
{
    free(cdns_table_remove(&rejected->names, name));
}

/* The first retry has no delay, because a caller who has just fixed the cause expects that. Many
 * rejected names mostly have one cause, so they take turns, and one success frees them all. */
bool cdns_rejected_name_is_due(const cdns_rejected_names *rejected, const cdns_rejected_name *entry,
                               uint64_t interval_ms, uint64_t now)
{
    uint64_t waited = now - entry->tried_at;
    if (entry->tries == 0 || waited >= LONGEST_DELAY_MS)
        return true;
    if (rejected->names.count > FEW_NAMES && rejected->retried_at &&
        now - rejected->retried_at < interval_ms + interval_ms / 2)
        return false;
    unsigned doublings = entry->tries - 1 < MOST_DOUBLINGS ? entry->tries - 1 : MOST_DOUBLINGS;
    return waited >= interval_ms * ((1U << doublings) - 1);
}

size_t cdns_rejected_names_per_call(const cdns_rejected_names *rejected)
{
    return rejected->names.count > FEW_NAMES ? 1 : FEW_NAMES;
}

void cdns_rejected_names_sweep(cdns_rejected_names *rejected, uint64_t now)
{
    for (size_t slot = 0; slot < rejected->names.capacity;) {
        const cdns_rejected_name *entry = cdns_table_at(&rejected->names, slot);
        /* A removal moves another item into this slot. */
        if (entry && now - entry->seen_at > LONGEST_DELAY_MS)
            cdns_rejected_names_remove(rejected, entry->name);
        else
            slot++;
    }
}

void cdns_rejected_names_free(cdns_rejected_names *rejected)
{
    cdns_rejected_name *entry;
    for (size_t at = 0; (entry = cdns_table_next(&rejected->names, &at));)
        free(entry);
    cdns_table_free(&rejected->names);
}
