#include "source/kubernetes/cluster/api_queue.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"

enum {
    MAX_WAITING = 10000,
    PAUSE_MS = 20, /* between two requests */
    FIRST_RETRY_MS = 1000,
    LONGEST_RETRY_MS = 60000,
    FAILURES_BEFORE_WARNING = 3,
};

/* RBAC is by namespace, so a namespace that fails waits alone. */
typedef struct {
    const char *key;
    cdns_backoff backoff;
    uint64_t retry_at;
    bool warned;
} failure_state;

/* One allocation. */
typedef struct cdns_queued_write {
    const char *url;
    const cdns_write_kind *kind;
    failure_state *failures;
    const char *collection_url;
    const char *create; /* "" for none, and once the object is known to exist */
    const char *patch;
    bool replaced;
} queued_write;

static queued_write *copy_write(const cdns_api_write *write, failure_state *failures)
{
    const char *const texts[] = {write->url, write->url, write->create ? write->create : "",
                                 write->patch ? write->patch : ""};
    size_t size = sizeof(queued_write);
    for (size_t i = 0; i < CDNS_COUNT(texts); i++)
        size += strlen(texts[i]) + 1;
    queued_write *copy = malloc(size);
    if (!copy)
        return NULL;
    char *copies[CDNS_COUNT(texts) + 1] = {(char *)(copy + 1)};
    for (size_t i = 0; i < CDNS_COUNT(texts); i++)
        copies[i + 1] = stpcpy(copies[i], texts[i]) + 1;
    *strrchr(copies[1], '/') = '\0';
    *copy = (queued_write){copies[0], write->kind, failures, copies[1], copies[2], copies[3]};
    return copy;
}

clouddns_status cdns_api_queue_add(cdns_api_queue *queue, const cdns_api_write *write,
                                   clouddns_error **err)
{
    queued_write *earlier = cdns_table_get(&queue->by_url, write->url);
    if (earlier && !write->create && cdns_equal(earlier->patch, write->patch))
        return CLOUDDNS_OK;
    if (queue->waiting.count >= MAX_WAITING) {
        queue->dropped++;
        return CLOUDDNS_OK;
    }
    char key[160];
    (void)snprintf(key, sizeof key, "%s in the namespace %s", write->kind->what, write->namespace);
    failure_state *failures =
        cdns_table_obtain(&queue->failures, &queue->arena, key, sizeof *failures);
    queued_write *copy = failures ? copy_write(write, failures) : NULL;
    if (!cdns_list_push(&queue->waiting, copy)) {
        free(copy);
        return cdns_no_memory(err);
    }
    if (earlier)
        earlier->replaced = true;
    return cdns_table_put(&queue->by_url, copy) ? CLOUDDNS_OK : cdns_no_memory(err);
}

static void remove_write(cdns_api_queue *queue, queued_write *write)
{
    size_t kept = 0;
    CDNS_EACH (queued_write, other, &queue->waiting)
        if (other != write)
            queue->waiting.items[kept++] = other;
    cdns_list_truncate(&queue->waiting, kept);
    if (cdns_table_get(&queue->by_url, write->url) == write)
        cdns_table_remove(&queue->by_url, write->url);
    free(write);
}

static void note_failure(const queued_write *write, const clouddns_context *context,
                         const clouddns_error *cause, bool is_lasting)
{
    failure_state *failures = write->failures;
    uint64_t delay = LONGEST_RETRY_MS;
    failures->backoff.first_ms = FIRST_RETRY_MS;
    failures->backoff.longest_ms = LONGEST_RETRY_MS;
    failures->backoff.max_tries = UINT32_MAX;
    (void)cdns_backoff_next(&failures->backoff, &delay);
    failures->retry_at = cdns_time_after(delay);
    if (failures->warned || (!is_lasting && failures->backoff.tries < FAILURES_BEFORE_WARNING))
        return;
    failures->warned = true;
    bool denied = clouddns_error_status(cause) == CLOUDDNS_ERR_DENIED;
    cdns_log(context, CLOUDDNS_LEVEL_WARNING, "cannot write %s, but DNS is not affected: %s%s%s",
             failures->key, clouddns_error_message(cause), denied ? "; add the RBAC rule " : "",
             denied ? write->kind->rbac_rule : "");
}

/* The object or its namespace is being deleted, or another object has taken its name. */
static bool target_is_gone(const cdns_request *request)
{
    const char *body = cdns_buf_text(&request->response);
    return request->code == 409 || (request->code == 422 && strstr(body, "metadata.uid")) ||
           (request->code == 403 && strstr(body, "NamespaceTerminating")) ||
           (request->code == 404 && strstr(body, "\"namespaces\""));
}

/* Returns whether the write needs no further request. */
static bool take_response(cdns_api_queue *queue, const clouddns_context *context)
{
    queued_write *write = queue->running;
    const cdns_request *request = &queue->request;
    if (request->status) {
        note_failure(write, context, request->error, false);
        return false;
    }
    if (request->code == 409 && *write->create) {
        write->create = "";
        return !*write->patch;
    }
    if (request->code / 100 == 2)
        *write->failures = (failure_state){write->failures->key};
    if (request->code / 100 == 2 || target_is_gone(request))
        return true;
    /* A busy server is busy for every namespace, so the whole queue waits. */
    uint64_t pause_ms = request->retry_after_ms;
    if (pause_ms)
        queue->next_at = cdns_time_after(pause_ms < LONGEST_RETRY_MS ? pause_ms : LONGEST_RETRY_MS);
    clouddns_error *cause = NULL;
    clouddns_status status = cdns_api_error(queue->api, request, &cause);
    bool denied = status == CLOUDDNS_ERR_DENIED;
    bool retry = denied || status == CLOUDDNS_ERR_RETRY || status == CLOUDDNS_ERR_CREDENTIALS;
    note_failure(write, context, cause, denied || request->code == 422 || request->code == 400);
    clouddns_error_free(cause);
    return !retry;
}

static queued_write *next_write(const cdns_api_queue *queue)
{
    uint64_t now = cdns_now();
    CDNS_EACH (queued_write, write, &queue->waiting)
        if (write->replaced || write->failures->retry_at <= now)
            return write;
    return NULL;
}

static clouddns_status start(cdns_api_queue *queue, const clouddns_context *context,
                             queued_write *write, clouddns_error **err)
{
    cdns_api *api = queue->api;
    CDNS_TRY(cdns_api_authenticate(api, context, err));
    bool creates = *write->create;
    const char *body = creates ? write->create : write->patch;
    CDNS_TRY(cdns_list_add(&api->headers,
                           creates ? "Content-Type: application/json"
                                   : "Content-Type: application/merge-patch+json",
                           err));
    queue->request = (cdns_request){creates ? "POST" : "PATCH",
                                    creates ? write->collection_url : write->url,
                                    cdns_list_strings(&api->headers),
                                    body,
                                    strlen(body),
                                    .timeout_ms = api->timeout_ms};
    cdns_log(context, CLOUDDNS_LEVEL_DEBUG, "%s %s", queue->request.method, queue->request.url);
    CDNS_TRY(cdns_http_start(api->http, &queue->request, err));
    queue->running = write;
    return CLOUDDNS_OK;
}

clouddns_status cdns_api_queue_step(cdns_api_queue *queue, const clouddns_context *context,
                                    clouddns_error **err)
{
    if (queue->dropped)
        cdns_log(context, CLOUDDNS_LEVEL_WARNING,
                 "%zu Events or status updates were dropped, because %d are waiting already",
                 queue->dropped, MAX_WAITING);
    queue->dropped = 0;
    if (queue->running && queue->request.done) {
        if (take_response(queue, context))
            remove_write(queue, queue->running);
        cdns_api_queue_interrupt(queue);
    }
    if (queue->running || cdns_now() < queue->next_at)
        return CLOUDDNS_OK;
    queued_write *write;
    while ((write = next_write(queue)) && write->replaced)
        remove_write(queue, write);
    if (!write)
        return CLOUDDNS_OK;
    queue->next_at = cdns_now() + PAUSE_MS;
    clouddns_error *cause = NULL;
    clouddns_status status = start(queue, context, write, &cause);
    if (status && !cdns_status_is_fatal(status))
        note_failure(write, context, cause, false);
    return cdns_error_pass(err, cdns_status_is_fatal(status) ? status : CLOUDDNS_OK, cause);
}

bool cdns_api_queue_is_busy(const cdns_api_queue *queue)
{
    return queue->running || next_write(queue);
}

void cdns_api_queue_interrupt(cdns_api_queue *queue)
{
    cdns_request_clear(&queue->request);
    queue->running = NULL;
}

void cdns_api_queue_free(cdns_api_queue *queue)
{
    cdns_api_queue_interrupt(queue);
    CDNS_EACH (queued_write, write, &queue->waiting)
        free(write);
    cdns_list_free(&queue->waiting);
    cdns_table_free(&queue->by_url);
    cdns_table_free(&queue->failures);
    cdns_arena_free(&queue->arena);
}
