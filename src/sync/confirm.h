/* Private to this folder. A name's sets and its marker are read at different times, and another
 * replica may write both in between. So `not-owned` and `drift` are only reported once the marker
 * has been read again. */
#ifndef CDNS_SYNC_CONFIRM_H
#define CDNS_SYNC_CONFIRM_H

#include "sync/cycle.h"

/* Asks for the markers behind such problems, from `first_problem` on. */
void cdns_find_unconfirmed(cdns_cycle *cycle, const cdns_zone_index *zones, size_t first_problem,
                           cdns_missing *missing);

/* Invalidates the names whose marker is not as cached. `node` is NULL unless `listed` is all that
 * stands at its marker's name. False if memory ran out. */
bool cdns_compare_markers(cdns_zone_cache *zone, const cdns_list *listed, const cdns_node *node);

/* Marks a node, which may be NULL, as confirmed unless it is stale. */
void cdns_confirm(cdns_node *node);

/* For a zone that was listed in one answer. */
void cdns_confirm_all(cdns_zone_cache *zone);

#endif
