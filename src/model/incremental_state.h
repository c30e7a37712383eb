/* A desired state that is kept between cycles and revised one source at a time, so that only the
 * names of those sources need be planned again. A zeroed incremental state is closed. */
#ifndef CDNS_MODEL_INCREMENTAL_STATE_H
#define CDNS_MODEL_INCREMENTAL_STATE_H

#include "model/endpoints.h"

typedef struct {
    clouddns_endpoints *endpoints; /* NULL while closed; `all` also lists removed endpoints */
    cdns_table touched;            /* the names that this update affects */
    cdns_list changed_sources;     /* the sources that it replaces */
    bool needs_full_plan;          /* the change may affect other names, so close this state */

    cdns_arena arena;
    cdns_arena update_arena;
    cdns_table sources;
    cdns_table alias_targets;
    size_t indexed; /* of `endpoints->all` */
    size_t removed;
} cdns_incremental_state;

/* Keeps a reference to the endpoints. If memory runs out it stays closed. */
void cdns_incremental_open(cdns_incremental_state *incremental,
                           const clouddns_endpoints *endpoints);
void cdns_incremental_close(cdns_incremental_state *incremental);

/* To update: remove the changed sources, add their new endpoints as usual, and index those. */
void cdns_incremental_remove_sources(cdns_incremental_state *incremental, const cdns_list *sources);
void cdns_incremental_index_added(cdns_incremental_state *incremental);

#endif
