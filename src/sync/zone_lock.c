#include "sync/zone_lock.h"

#include <stdlib.h>

enum {
    FIRST_DELAY_MS = 250,
    MOST_DOUBLINGS = 7, /* to 32 seconds */
};

bool cdns_zone_is_free(const cdns_zone_cache *zone, bool to_write)
{
    const cdns_zone_lock *lock = &zone->lock;
    return !lock->held && !(to_write && lock->after_write && lock->readers);
}

bool cdns_zone_try_lock(cdns_zone_cache *zone, bool to_write)
{
    if (!cdns_zone_is_free(zone, to_write))
        return false;
    zone->lock = (cdns_zone_lock){true, to_write, zone->lock.readers, cdns_now()};
    return true;
}

void cdns_zone_unlock(const cdns_cycle *cycle, cdns_zone_cache *zone)
{
    zone->lock.held = false;
    if (zone->must_forget)
        cdns_zone_cache_forget(zone);
    cdns_lock_notify(&cycle->sync->lock);
}

bool cdns_zone_is_silent(const cdns_zone_cache *zone)
{
    return zone->lock.held && cdns_now() - zone->lock.active_at >= CDNS_PATIENCE_MS;
}

void cdns_zone_tidy(cdns_zone_cache *zone)
{
    if (!zone->lock.held && (zone->must_forget || !cdns_snapshot_compact(&zone->snapshot)))
        cdns_zone_cache_forget(zone);
}

void cdns_zone_note_answer(const cdns_cycle *cycle, cdns_zone_cache *zone,
                           const clouddns_error *cause)
{
    cdns_zone_backoff *backoff = &zone->backoff;
    /* One quick failure costs little, so the next call may try again at once. */
    unsigned failures = backoff->failures + 1 + cdns_zone_is_silent(zone);
    unsigned doublings = failures - 1 < MOST_DOUBLINGS ? failures - 1 : MOST_DOUBLINGS;
    uint64_t delay = failures > 1 ? (uint64_t)FIRST_DELAY_MS << doublings : 0;
    free(backoff->cause);
    *backoff = cause ? (cdns_zone_backoff){failures, cdns_sync_clock(cycle->sync) + delay,
                                           clouddns_error_status(cause),
                                           strdup(clouddns_error_message(cause))}
                     : (cdns_zone_backoff){0};
    zone->lock.active_at = cdns_now();
}

const char *cdns_zone_backoff_cause(const cdns_cycle *cycle, const cdns_zone_cache *zone)
{
    const cdns_zone_backoff *backoff = &zone->backoff;
    if (!backoff->failures)
        return NULL;
    bool waits = cdns_sync_clock(cycle->sync) < backoff->retry_at &&
                 !cdns_context_reads_afresh(cycle->context);
    return waits || cdns_zone_is_silent(zone) ? backoff->cause : NULL;
}
