/* A desired state that is kept between cycles and revised one source at a time, so that only the
 * names of those sources need be planned again. A zeroed incremental state is closed. */
#ifndef CDNS_MODEL_INCREMENTAL_STATE_H
#define CDNS_MODEL_INCREMENTAL_STATE_H

#include "model/endpoints.h"

typedef struct {
    clouddns_endpoints *endpoints; /* NULL while closed; `all` also lists what was withdrawn */
    cdns_table touched;            /* the names of this revision */
    bool needs_full_plan; /* it may matter to other names too: close the incremental state */

    cdns_arena arena;
    cdns_table sources;
    cdns_table alias_targets;
    size_t entered; /* of `endpoints->all` */
    size_t withdrawn;
} cdns_incremental_state;

/* Keeps a reference to the endpoints. If memory runs out it stays closed. */
void cdns_incremental_open(cdns_incremental_state *incremental,
                           const clouddns_endpoints *endpoints);
void cdns_incremental_close(cdns_incremental_state *incremental);

/* A revision: withdraw these sources, add their new endpoints as usual, and enter those. */
void cdns_incremental_withdraw(cdns_incremental_state *incremental, const cdns_list *sources);
void cdns_incremental_enter(cdns_incremental_state *incremental);

#endif
