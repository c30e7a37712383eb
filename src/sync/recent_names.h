/* The names that we wrote in the last two intervals. While a second replica is at work they are
 * read again, because one that lags behind may have put an old value back. A zeroed list is empty.
 */
#ifndef CDNS_SYNC_RECENT_NAMES_H
#define CDNS_SYNC_RECENT_NAMES_H

#include "cache/snapshot.h"

typedef struct {
    cdns_arena arenas[2];
    cdns_table names[2]; /* of this interval, and of the one before */
    unsigned wary_for;   /* for how many more intervals another writer is assumed */
} cdns_recent_names;

/* Beyond a limit, or if memory runs out, the name is left to the audit. */
void cdns_recent_names_add(cdns_recent_names *recent, const char *name);

/* Call it when a write was stale, or a marker had changed. */
void cdns_recent_names_note_other_writer(cdns_recent_names *recent);

/* Call it once in each interval. It invalidates the names if there is reason to. */
void cdns_recent_names_advance(cdns_recent_names *recent, cdns_snapshot *snapshot);
void cdns_recent_names_free(cdns_recent_names *recent);

#endif
