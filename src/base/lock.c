#include "base/lock.h"

#include <time.h>

clouddns_status cdns_lock_init(cdns_lock *lock, clouddns_error **err)
{
    *lock = (cdns_lock){.mutex = PTHREAD_MUTEX_INITIALIZER};
    pthread_condattr_t attributes;
    if (pthread_condattr_init(&attributes) != 0)
        return cdns_no_memory(err);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    int failure = pthread_cond_init(&lock->released, &attributes);
    pthread_condattr_destroy(&attributes);
    return failure ? cdns_no_memory(err) : CLOUDDNS_OK;
}

clouddns_status cdns_lock_acquire(cdns_lock *lock, const clouddns_context *context,
                                  clouddns_error **err)
{
    clouddns_status status = clouddns_context_check(context, err);
    pthread_mutex_lock(&lock->mutex);
    if (!status && lock->held && pthread_equal(lock->holder, pthread_self()))
        status = cdns_fail(err, CLOUDDNS_ERR_INVALID,
                           "a callback may not use the object that is calling it");
    while (!status && lock->held) {
        uint64_t wake = cdns_now() + CDNS_POLL_MS;
        struct timespec until = {(time_t)(wake / 1000), (long)(wake % 1000) * 1000000};
        pthread_cond_timedwait(&lock->released, &lock->mutex, &until);
        /* A check may call the host, which may want this lock too. */
        pthread_mutex_unlock(&lock->mutex);
        status = clouddns_context_check(context, err);
        pthread_mutex_lock(&lock->mutex);
    }
    if (!status) {
        lock->held = true;
        lock->holder = pthread_self();
    }
    pthread_mutex_unlock(&lock->mutex);
    return status;
}

void cdns_lock_release(cdns_lock *lock)
{
    pthread_mutex_lock(&lock->mutex);
    lock->held = false;
    pthread_cond_signal(&lock->released);
    pthread_mutex_unlock(&lock->mutex);
}

void cdns_lock_destroy(cdns_lock *lock)
{
    pthread_cond_destroy(&lock->released);
    pthread_mutex_destroy(&lock->mutex);
}
