/* The names whose writes one zone has rejected, and when each may be tried again. A zeroed list is
 * empty. Times are on the sync object's clock. */
#ifndef CDNS_SYNC_REJECTED_NAMES_H
#define CDNS_SYNC_REJECTED_NAMES_H

#include "base/table.h"

typedef struct {
    const char *name;
    uint64_t digest; /* of the writes; if they differ, the name is tried at once */
    unsigned tries;  /* in a batch of its own; 0 if splitting stopped before that */
    clouddns_status status;
    uint64_t tried_at;
    uint64_t seen_at; /* when a plan last had it */
    char cause[];
} cdns_rejected_name;

typedef struct {
    cdns_table names;
    uint64_t retried_at; /* the last retry of any of them */
} cdns_rejected_names;

/* Replaces the entry. If memory runs out, the name is only tried sooner. */
void cdns_rejected_names_put(cdns_rejected_names *rejected, const cdns_rejected_name *entry,
                             const char *cause);
void cdns_rejected_names_remove(cdns_rejected_names *rejected, const char *name);

bool cdns_rejected_name_is_due(const cdns_rejected_names *rejected, const cdns_rejected_name *entry,
                               uint64_t interval_ms, uint64_t now);

/* How many names one call may try again. */
size_t cdns_rejected_names_per_call(const cdns_rejected_names *rejected);

/* Forgets the names that no plan has had for long. */
void cdns_rejected_names_sweep(cdns_rejected_names *rejected, uint64_t now);
void cdns_rejected_names_free(cdns_rejected_names *rejected);

#endif
