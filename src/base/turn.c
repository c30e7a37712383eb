#include "base/turn.h"

#include <time.h>

clouddns_status cdns_turn_init(cdns_turn *turn, clouddns_error **err)
{
    *turn = (cdns_turn){.mutex = PTHREAD_MUTEX_INITIALIZER};
    pthread_condattr_t attributes;
    if (pthread_condattr_init(&attributes) != 0)
        return cdns_no_memory(err);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    int failure = pthread_cond_init(&turn->released, &attributes);
    pthread_condattr_destroy(&attributes);
    return failure ? cdns_no_memory(err) : CLOUDDNS_OK;
}

clouddns_status cdns_turn_take(cdns_turn *turn, const clouddns_context *context,
                               clouddns_error **err)
{
    clouddns_status status = clouddns_context_check(context, err);
    pthread_mutex_lock(&turn->mutex);
    if (!status && turn->held && pthread_equal(turn->holder, pthread_self()))
        status = cdns_fail(err, CLOUDDNS_ERR_INVALID,
                           "a callback may not use the object that is calling it");
    while (!status && turn->held) {
        uint64_t wake = cdns_now() + CDNS_POLL_MS;
        struct timespec until = {(time_t)(wake / 1000), (long)(wake % 1000) * 1000000};
        pthread_cond_timedwait(&turn->released, &turn->mutex, &until);
        /* A check may call the host, which may want this turn too. */
        pthread_mutex_unlock(&turn->mutex);
        status = clouddns_context_check(context, err);
        pthread_mutex_lock(&turn->mutex);
    }
    if (!status) {
        turn->held = true;
        turn->holder = pthread_self();
    }
    pthread_mutex_unlock(&turn->mutex);
    return status;
}

void cdns_turn_release(cdns_turn *turn)
{
    pthread_mutex_lock(&turn->mutex);
    turn->held = false;
    pthread_cond_signal(&turn->released);
    pthread_mutex_unlock(&turn->mutex);
}

void cdns_turn_destroy(cdns_turn *turn)
{
    pthread_cond_destroy(&turn->released);
    pthread_mutex_destroy(&turn->mutex);
}
