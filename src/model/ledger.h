/* A desired state that is kept between cycles and revised one source at a time, so that only the
 * names of those sources need be planned again. A zeroed ledger is closed. */
#ifndef CDNS_MODEL_LEDGER_H
#define CDNS_MODEL_LEDGER_H

#include "model/endpoints.h"

typedef struct {
    clouddns_endpoints *endpoints; /* NULL while closed; `all` also lists what was withdrawn */
    cdns_table touched;            /* the names of this revision */
    bool far_reaching;             /* it may matter to other names too: close the ledger */

    cdns_arena arena;
    cdns_table sources;
    cdns_table alias_targets;
    size_t entered; /* of `endpoints->all` */
    size_t withdrawn;
} cdns_ledger;

/* Keeps a reference to the endpoints. If memory runs out it stays closed. */
void cdns_ledger_open(cdns_ledger *ledger, const clouddns_endpoints *endpoints);
void cdns_ledger_close(cdns_ledger *ledger);

/* A revision: withdraw these sources, add their new endpoints as usual, and enter those. */
void cdns_ledger_withdraw(cdns_ledger *ledger, const cdns_list *sources);
void cdns_ledger_enter(cdns_ledger *ledger);

#endif
