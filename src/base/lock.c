#include "base/lock.h"

#include "base/os.h"

clouddns_status cdns_lock_init(cdns_lock *lock, clouddns_error **err)
{
    *lock = (cdns_lock){.mutex = PTHREAD_MUTEX_INITIALIZER};
    CDNS_TRY(cdns_cond_init(&lock->released, err));
    clouddns_status status = cdns_cond_init(&lock->notified, err);
    if (status)
        pthread_cond_destroy(&lock->released);
    return status;
}

clouddns_status cdns_lock_acquire(cdns_lock *lock, const clouddns_context *context,
                                  clouddns_error **err)
{
    clouddns_status status = clouddns_context_check(context, err);
    pthread_mutex_lock(&lock->mutex);
    if (!status && lock->held && pthread_equal(lock->owner, pthread_self()))
        status = cdns_fail(err, CLOUDDNS_ERR_INVALID,
                           "a callback may not use the object that is calling it");
    while (!status && lock->held) {
        cdns_cond_wait(&lock->released, &lock->mutex, CDNS_POLL_MS);
        /* A check may call the host, which may want this lock too. */
        pthread_mutex_unlock(&lock->mutex);
        status = clouddns_context_check(context, err);
        pthread_mutex_lock(&lock->mutex);
    }
    if (!status) {
        lock->held = true;
        lock->owner = pthread_self();
    }
    pthread_mutex_unlock(&lock->mutex);
    return status;
}

static void let_go(cdns_lock *lock)
{
    if (!lock->held || !pthread_equal(lock->owner, pthread_self()))
        return;
    lock->held = false;
    pthread_cond_signal(&lock->released);
}

void cdns_lock_release(cdns_lock *lock)
{
    pthread_mutex_lock(&lock->mutex);
    let_go(lock);
    pthread_mutex_unlock(&lock->mutex);
}

void cdns_lock_release_and_wait(cdns_lock *lock, uint64_t milliseconds)
{
    pthread_mutex_lock(&lock->mutex);
    let_go(lock);
    cdns_cond_wait(&lock->notified, &lock->mutex, milliseconds);
    pthread_mutex_unlock(&lock->mutex);
}

void cdns_lock_notify(cdns_lock *lock)
{
    pthread_mutex_lock(&lock->mutex);
    pthread_cond_broadcast(&lock->notified);
    pthread_mutex_unlock(&lock->mutex);
}

void cdns_lock_destroy(cdns_lock *lock)
{
    pthread_cond_destroy(&lock->notified);
    pthread_cond_destroy(&lock->released);
    pthread_mutex_destroy(&lock->mutex);
}
