/* A lock that is held for a whole blocking call, so waiting for it obeys a context. */
#ifndef CDNS_BASE_TURN_H
#define CDNS_BASE_TURN_H

#include <pthread.h>

#include "base/context.h"

typedef struct {
    pthread_mutex_t mutex;
    pthread_cond_t released;
    pthread_t holder;
    bool held;
} cdns_turn;

clouddns_status cdns_turn_init(cdns_turn *turn, clouddns_error **err);

/* A callback that calls back into its own object gets an error, not a deadlock. */
clouddns_status cdns_turn_take(cdns_turn *turn, const clouddns_context *context,
                               clouddns_error **err);
void cdns_turn_release(cdns_turn *turn);
void cdns_turn_destroy(cdns_turn *turn);

#endif
