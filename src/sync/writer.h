/* Private to this folder. Sends one round of name changes, batch by batch. */
#ifndef CDNS_SYNC_WRITER_H
#define CDNS_SYNC_WRITER_H

#include "sync/cycle.h"

typedef struct {
    cdns_cycle *cycle;
    unsigned round;
    cdns_arena arena;
    cdns_table retried; /* names that this round could not settle */
    cdns_table delayed; /* names with a write that did not go through at once, in any round */
    cdns_table refused; /* names with a write that failed for good */
    bool alias_waits;   /* an alias was set aside, so its target may not be removed yet */
    cdns_list awaited;  /* writes to wait for */
    size_t done;
    size_t total;
} cdns_writer;

/* Sends the plan's name changes from `first` on. One that is stale stays CLOUDDNS_RESULT_PLANNED.
 */
clouddns_status cdns_send_round(cdns_writer *writer, size_t first, clouddns_error **err);

clouddns_status cdns_await_writes(cdns_writer *writer, clouddns_error **err);

/* Has the names of a change read again before they are next used. False if memory ran out. */
bool cdns_invalidate_names(const cdns_name_change *name_change);

#endif
