#include "controller/result_queue.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/os.h"

static clouddns_status pipe_failed(clouddns_error **err)
{
    char reason[CDNS_ERRNO_SIZE];
    return cdns_fail(err, CLOUDDNS_ERR_IO, "cannot use the pipe that announces results: %s",
                     cdns_errno_text(errno, reason));
}

clouddns_status cdns_result_queue_new(cdns_result_queue **out, clouddns_error **err)
{
    cdns_result_queue *queue = calloc(1, sizeof *queue);
    if (!queue || pthread_mutex_init(&queue->mutex, NULL) != 0) {
        free(queue);
        return cdns_no_memory(err);
    }
    queue->pipe[0] = queue->pipe[1] = -1;
    if (cdns_pipe(queue->pipe) == 0 && fcntl(queue->pipe[0], F_SETFL, O_NONBLOCK) == 0) {
        *out = queue;
        return CLOUDDNS_OK;
    }
    clouddns_status status = pipe_failed(err);
    cdns_result_queue_free(queue);
    return status;
}

static clouddns_status push(cdns_result_queue *queue, clouddns_object_result *result,
                            clouddns_error **err)
{
    clouddns_object_result *older = cdns_table_get(&queue->results, result->source);
    if (!cdns_table_put(&queue->results, result))
        return cdns_no_memory(err);
    cdns_object_result_retain(result);
    bool first = !older && queue->results.count == 1;
    cdns_object_result_release(older);
    return first && write(queue->pipe[1], "", 1) != 1 ? pipe_failed(err) : CLOUDDNS_OK;
}

clouddns_status cdns_result_queue_push(cdns_result_queue *queue, clouddns_object_result *result,
                                       clouddns_error **err)
{
    pthread_mutex_lock(&queue->mutex);
    clouddns_status status = push(queue, result, err);
    pthread_mutex_unlock(&queue->mutex);
    return status;
}

static clouddns_status take(cdns_result_queue *queue, cdns_list *into, clouddns_error **err)
{
    clouddns_object_result *result;
    for (size_t at = 0; (result = cdns_table_next(&queue->results, &at));)
        CDNS_TRY(cdns_list_add(into, result, err));
    char byte;
    if (read(queue->pipe[0], &byte, 1) < 0 && errno != EAGAIN)
        return pipe_failed(err);
    cdns_table_free(&queue->results);
    return CLOUDDNS_OK;
}

static int compare_sources(const void *left, const void *right)
{
    return strcmp((*(const clouddns_object_result *const *)left)->source,
                  (*(const clouddns_object_result *const *)right)->source);
}

clouddns_status cdns_result_queue_take(cdns_result_queue *queue, clouddns_object_results **out,
                                       clouddns_error **err)
{
    clouddns_object_results *results = calloc(1, sizeof *results);
    if (!results)
        return cdns_no_memory(err);
    pthread_mutex_lock(&queue->mutex);
    clouddns_status status = take(queue, &results->list, err);
    pthread_mutex_unlock(&queue->mutex);
    if (status) {
        cdns_list_free(&results->list);
        free(results);
        return status;
    }
    cdns_list_sort(&results->list, compare_sources);
    *out = results;
    return CLOUDDNS_OK;
}

void cdns_result_queue_free(cdns_result_queue *queue)
{
    if (!queue)
        return;
    clouddns_object_result *result;
    for (size_t at = 0; (result = cdns_table_next(&queue->results, &at));)
        cdns_object_result_release(result);
    cdns_table_free(&queue->results);
    for (size_t i = 0; i < CDNS_COUNT(queue->pipe); i++)
        if (queue->pipe[i] >= 0)
            close(queue->pipe[i]);
    pthread_mutex_destroy(&queue->mutex);
    free(queue);
}
