/* Private to this folder. The results that the host has not taken yet: the newest for each object,
 * and a descriptor that is readable while there are any. */
#ifndef CDNS_CONTROLLER_RESULT_QUEUE_H
#define CDNS_CONTROLLER_RESULT_QUEUE_H

#include <pthread.h>

#include "controller/object_result.h"

typedef struct {
    pthread_mutex_t mutex;
    cdns_table results;
    int pipe[2]; /* it holds one byte while `results` is not empty */
} cdns_result_queue;

clouddns_status cdns_result_queue_new(cdns_result_queue **out, clouddns_error **err);
clouddns_status cdns_result_queue_push(cdns_result_queue *queue, clouddns_object_result *result,
                                       clouddns_error **err);

/* Empties the queue into a list that is sorted by source. */
clouddns_status cdns_result_queue_take(cdns_result_queue *queue, clouddns_object_results **out,
                                       clouddns_error **err);
void cdns_result_queue_free(cdns_result_queue *queue);

#endif
