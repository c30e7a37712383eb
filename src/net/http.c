#include "net/http.h"

#include <errno.h>
#include <openssl/crypto.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/list.h"
#include "base/os.h"
#include "net/transfer.h"

struct cdns_http {
    CURLM *multi;  /* owns the connections; NULL until a request needs one */
    pid_t process; /* the process that created `multi` */
    cdns_arena arena;
    cdns_http_options options;
    cdns_transfer *running;
    bool has_events;     /* a request ended, or a sink got data, since the last poll */
    bool has_unanswered; /* a request was stopped before any response came */
    cdns_request ping;
    uint64_t ping_ended_ms;
};

static const char *libcurl_ca_file;

static void init_libcurl(void)
{
    curl_global_init(CURL_GLOBAL_DEFAULT);
    libcurl_ca_file = curl_version_info(CURLVERSION_NOW)->cainfo;
}

clouddns_status cdns_http_new(const cdns_http_options *options, cdns_http **out,
                              clouddns_error **err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, init_libcurl);
    *out = NULL;
    cdns_http *http = calloc(1, sizeof *http);
    if (!http)
        return cdns_no_memory(err);
    if (options)
        http->options = *options;
    cdns_http_options *own = &http->options;
    /* A libcurl that is bundled in a wheel knows only the path on the system that built it. */
    own->system_ca_file = cdns_system_ca_file(libcurl_ca_file);
    const char **strings[] = {&own->ca_file,         &own->ca_pem,   &own->certificate_file,
                              &own->certificate_pem, &own->key_file, &own->key_pem,
                              &own->server_name,     &own->proxy,    &own->system_ca_file};
    for (size_t i = 0; i < CDNS_COUNT(strings); i++)
        *strings[i] =
            *strings[i] && **strings[i] ? cdns_arena_strdup(&http->arena, *strings[i]) : NULL;
    if (http->arena.failed) {
        cdns_http_free(http);
        return cdns_no_memory(err);
    }
    *out = http;
    return CLOUDDNS_OK;
}

const cdns_http_options *cdns_http_options_of(const cdns_http *http)
{
    return &http->options;
}

static void unlink_transfer(cdns_transfer *transfer)
{
    cdns_http *http = transfer->http;
    for (cdns_transfer **link = &http->running; *link; link = &(*link)->next) {
        if (*link == transfer) {
            *link = transfer->next;
            break;
        }
    }
    transfer->request->transfer = NULL;
    if (transfer->request == &http->ping)
        http->ping_ended_ms = cdns_now();
    else
        http->has_events |= transfer->request->done;
}

static void remove_transfer(cdns_transfer *transfer)
{
    unlink_transfer(transfer);
    cdns_sigpipe_guard guard;
    cdns_block_sigpipe(&guard);
    curl_multi_remove_handle(transfer->http->multi, transfer->easy);
    cdns_transfer_free(transfer);
    cdns_unblock_sigpipe(&guard);
}

/* libcurl keeps using an HTTP/2 connection after a request on it timed out, and has no call that
 * closes one connection. So all are closed, and the running requests fail as retryable. */
static void close_connections(cdns_http *http)
{
    while (http->running) {
        cdns_transfer_interrupt(http->running,
                                "the connection was closed because another request timed out");
        remove_transfer(http->running);
    }
    cdns_sigpipe_guard guard;
    cdns_block_sigpipe(&guard);
    curl_multi_cleanup(http->multi);
    cdns_unblock_sigpipe(&guard);
    http->multi = NULL;
    http->has_unanswered = false;
}

/* After fork(), the connections are still the parent's. Freeing libcurl's handles would send the
 * end of TLS or of an HTTP/2 stream on them, so the child leaves those handles allocated. */
static void detach_after_fork(cdns_http *http)
{
    if (!http->multi || http->process == getpid())
        return;
    for (cdns_transfer *transfer; (transfer = http->running);) {
        cdns_transfer_interrupt(transfer, "the request was started by the parent process");
        unlink_transfer(transfer);
        transfer->easy = NULL;
        cdns_transfer_free(transfer);
    }
    http->multi = NULL;
}

static clouddns_status open_connection_pool(cdns_http *http, clouddns_error **err)
{
    detach_after_fork(http);
    if (http->multi)
        return CLOUDDNS_OK;
    http->multi = curl_multi_init();
    if (!http->multi)
        return cdns_no_memory(err);
    http->process = getpid();
    /* The default shrinks with the number of running requests, and would close idle ones. */
    curl_multi_setopt(http->multi, CURLMOPT_MAXCONNECTS, 32L);
    return CLOUDDNS_OK;
}

/* A caller whose deadline is shorter than the stall time never sees a timeout, and must not get the
 * same silent connection for ever. */
static void stop_request(cdns_request *request)
{
    if (!request->transfer)
        return;
    cdns_http *http = request->transfer->http;
    detach_after_fork(http);
    if (!request->transfer)
        return;
    remove_transfer(request->transfer);
    http->has_unanswered |= request->sent && !request->code;
    if (http->has_unanswered && !http->running)
        close_connections(http);
}

void cdns_http_free(cdns_http *http)
{
    if (!http)
        return;
    detach_after_fork(http);
    cdns_request_clear(&http->ping);
    close_connections(http);
    if (http->options.key_pem)
        OPENSSL_cleanse((char *)http->options.key_pem, strlen(http->options.key_pem));
    cdns_arena_free(&http->arena);
    free(http);
}

void cdns_request_clear(cdns_request *request)
{
    stop_request(request);
    cdns_buf_wipe(&request->response);
    cdns_error_clear(&request->error);
    request->response = (cdns_buf){0};
    request->status = CLOUDDNS_OK;
    request->done = request->sent = request->timed_out = request->reused_connection = false;
    request->code = 0;
    request->retry_after_ms = 0;
    request->date = 0;
}

clouddns_status cdns_http_start(cdns_http *http, cdns_request *request, clouddns_error **err)
{
    cdns_request_clear(request);
    CDNS_TRY(open_connection_pool(http, err));
    cdns_transfer *transfer = NULL;
    CDNS_TRY(cdns_transfer_new(&http->options, request, &transfer, err));
    if (curl_multi_add_handle(http->multi, transfer->easy) != CURLM_OK) {
        cdns_transfer_free(transfer);
        return cdns_no_memory(err);
    }
    transfer->http = http;
    transfer->next = http->running;
    http->running = request->transfer = transfer;
    return CLOUDDNS_OK;
}

static bool has_stalled(cdns_transfer *transfer)
{
    curl_off_t uploaded = 0;
    curl_easy_getinfo(transfer->easy, CURLINFO_SIZE_UPLOAD_T, &uploaded);
    if (uploaded != transfer->uploaded) {
        transfer->uploaded = uploaded;
        transfer->last_activity_ms = cdns_now();
    }
    return cdns_now() - transfer->last_activity_ms > transfer->stall_ms;
}

/* Removes finished and stalled transfers. */
static void collect_finished(cdns_http *http)
{
    int queued;
    for (CURLMsg *message; (message = curl_multi_info_read(http->multi, &queued));) {
        char *transfer = NULL;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &transfer);
        if (message->msg == CURLMSG_DONE)
            cdns_transfer_finish((cdns_transfer *)transfer, message->data.result);
    }
    bool silent_connection = false;
    for (cdns_transfer *transfer = http->running, *next; transfer; transfer = next) {
        const cdns_request *request = transfer->request;
        next = transfer->next;
        if (!request->done && has_stalled(transfer)) {
            snprintf(transfer->detail, sizeof transfer->detail, "the server was silent for %u ms",
                     (unsigned)transfer->stall_ms);
            cdns_transfer_finish(transfer, CURLE_OPERATION_TIMEDOUT);
        }
        silent_connection |= request->timed_out && request->sent;
        http->has_events |= transfer->sink_called;
        transfer->sink_called = false;
        if (request->done)
            remove_transfer(transfer);
    }
    if (silent_connection)
        close_connections(http);
}

/* A stream that has been quiet for its ping_ms, or NULL. Any other running request, and so also a
 * ping, already tests the connection with its own timeout. */
static const cdns_transfer *stream_to_ping(const cdns_http *http)
{
    const cdns_transfer *quiet = NULL;
    uint64_t now = cdns_now();
    for (const cdns_transfer *transfer = http->running; transfer; transfer = transfer->next) {
        const cdns_request *request = transfer->request;
        if (!request->ping_url)
            return NULL;
        if (request->sent && now - transfer->last_activity_ms >= request->ping_ms &&
            now - http->ping_ended_ms >= request->ping_ms)
            quiet = transfer;
    }
    return quiet;
}

/* libcurl does not report whether an HTTP/2 PING was answered, so a small request takes its place.
 * The response does not matter: only a timeout does. */
static clouddns_status ping_if_due(cdns_http *http, clouddns_error **err)
{
    const cdns_transfer *stream = stream_to_ping(http);
    if (!stream)
        return CLOUDDNS_OK;
    cdns_list headers = {0};
    for (const struct curl_slist *header = stream->headers; header; header = header->next)
        cdns_list_push(&headers, header->data);
    http->ping.url = stream->request->ping_url;
    http->ping.headers = cdns_list_strings(&headers);
    http->ping.stall_ms = stream->request->ping_ms;
    clouddns_status status =
        headers.failed ? cdns_no_memory(err) : cdns_http_start(http, &http->ping, err);
    http->ping.headers = NULL;
    cdns_list_free(&headers);
    return status;
}

static clouddns_status check_multi(CURLMcode result, clouddns_error **err)
{
    if (result == CURLM_OUT_OF_MEMORY)
        return cdns_no_memory(err);
    if (result)
        return cdns_fail(err, CLOUDDNS_ERR_IO, "libcurl: %s", curl_multi_strerror(result));
    return CLOUDDNS_OK;
}

static clouddns_status run_transfers(cdns_http *http, const clouddns_context *context,
                                     uint64_t milliseconds, clouddns_error **err)
{
    for (uint64_t start = cdns_now();;) {
        int running;
        CDNS_TRY(clouddns_context_check(context, err));
        CDNS_TRY(open_connection_pool(http, err));
        CDNS_TRY(check_multi(curl_multi_perform(http->multi, &running), err));
        collect_finished(http);
        CDNS_TRY(ping_if_due(http, err));
        uint64_t spent = cdns_now() - start;
        if (http->has_events || spent >= milliseconds)
            return CLOUDDNS_OK;
        uint64_t left = milliseconds - spent;
        int wait_ms = (int)(left < CDNS_POLL_MS ? left : CDNS_POLL_MS);
        if (http->multi)
            CDNS_TRY(check_multi(curl_multi_poll(http->multi, NULL, 0, wait_ms, NULL), err));
    }
}

clouddns_status cdns_http_poll(cdns_http *http, const clouddns_context *context,
                               uint64_t milliseconds, clouddns_error **err)
{
    cdns_sigpipe_guard guard;
    cdns_block_sigpipe(&guard);
    clouddns_status status = run_transfers(http, context, milliseconds, err);
    cdns_unblock_sigpipe(&guard);
    http->has_events = false;
    return status;
}

clouddns_status cdns_http_send(cdns_http *http, const clouddns_context *context,
                               cdns_request *request, clouddns_error **err)
{
    clouddns_status status = cdns_http_start(http, request, err);
    while (!status && !request->done)
        status = cdns_http_poll(http, context, UINT64_MAX, err);
    stop_request(request);
    if (status)
        return status;
    clouddns_error *cause = request->error;
    request->error = NULL;
    return cdns_error_pass(err, request->status, cause);
}
