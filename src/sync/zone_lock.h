/* Private to this folder. Decides when a cycle may make a request for a zone. */
#ifndef CDNS_SYNC_ZONE_LOCK_H
#define CDNS_SYNC_ZONE_LOCK_H

#include "sync/cycle.h"

/* False if the zone is locked, or if a reader is waiting and it is not the writers' turn. */
bool cdns_zone_is_free(const cdns_zone_cache *zone, bool to_write);
bool cdns_zone_try_lock(cdns_zone_cache *zone, bool to_write);
void cdns_zone_unlock(const cdns_cycle *cycle, cdns_zone_cache *zone);

/* Whether the zone is locked for a request that has been silent for CDNS_PATIENCE_MS. */
bool cdns_zone_is_silent(const cdns_zone_cache *zone);

/* Compacts or forgets the snapshot as needed, unless the zone is locked. */
void cdns_zone_tidy(cdns_zone_cache *zone);

/* The holder of the lock reports each answer. `cause` is NULL unless the zone as a whole failed. */
void cdns_zone_note_answer(const cdns_cycle *cycle, cdns_zone_cache *zone,
                           const clouddns_error *cause);

/* The cause of the zone's last failure, if it is too early to try again; else NULL. */
const char *cdns_zone_backoff_cause(const cdns_cycle *cycle, const cdns_zone_cache *zone);

#endif
