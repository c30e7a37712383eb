/* A lock that may be held for long, so waiting for it obeys a context. */
#ifndef CDNS_BASE_LOCK_H
#define CDNS_BASE_LOCK_H

#include <pthread.h>

#include "base/context.h"

typedef struct {
    pthread_mutex_t mutex;
    pthread_cond_t released;
    pthread_cond_t notified;
    pthread_t owner;
    bool held;
} cdns_lock;

clouddns_status cdns_lock_init(cdns_lock *lock, clouddns_error **err);

/* A callback that calls back into its own object gets an error, not a deadlock. */
clouddns_status cdns_lock_acquire(cdns_lock *lock, const clouddns_context *context,
                                  clouddns_error **err);

/* Does nothing if this thread does not hold it. */
void cdns_lock_release(cdns_lock *lock);

/* Releases the lock, and waits for cdns_lock_notify() or until the time is up. */
void cdns_lock_release_and_wait(cdns_lock *lock, uint64_t milliseconds);
void cdns_lock_notify(cdns_lock *lock);
void cdns_lock_destroy(cdns_lock *lock);

#endif
