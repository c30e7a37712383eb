/* Private to this folder. Updates a zone's cache from the answer to a write. Each function returns
 * false if memory ran out. */
#ifndef CDNS_SYNC_WRITE_RESULTS_H
#define CDNS_SYNC_WRITE_RESULTS_H

#include "sync/write_queue.h"

bool cdns_note_applied(const clouddns_sync *sync, const cdns_submission *submission);

/* For a write whose answer was lost. */
bool cdns_note_unknown(const clouddns_sync *sync, const cdns_submission *submission);

/* Has the names of a change read again before they are next used. */
bool cdns_invalidate_names(cdns_zone_cache *zone, const cdns_name_change *name_change);

#endif
