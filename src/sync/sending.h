/* Sending one round of units, batch by batch. */
#ifndef CDNS_SYNC_SENDING_H
#define CDNS_SYNC_SENDING_H

#include "sync/sync.h"

typedef struct {
    cdns_cycle *cycle;
    unsigned round;
    cdns_arena arena;
    cdns_table again;    /* names that this round could not settle */
    cdns_table troubled; /* names with a write that did not go through at once, in any round */
    cdns_table refused;  /* names with a write that failed for good */
    bool alias_waits;    /* an alias was set aside, so its target may not be removed yet */
    cdns_list awaited;   /* writes to wait for */
    size_t done;
    size_t total;
} cdns_sending;

/* Sends the plan's units from `first` on. One that is stale stays CLOUDDNS_RESULT_PLANNED. */
clouddns_status cdns_send_round(cdns_sending *sending, size_t first, clouddns_error **err);

clouddns_status cdns_await_writes(cdns_sending *sending, clouddns_error **err);

/* Calls `visit` for the unit's own name, and those of other tools' markers. False if it fails. */
bool cdns_unit_visit_names(const cdns_unit *unit, bool (*visit)(cdns_site *site, const char *name));

#endif
