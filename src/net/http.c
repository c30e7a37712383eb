#include "net/http.h"

#include <errno.h>
#include <openssl/crypto.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/os.h"
#include "net/transfer.h"

struct cdns_http {
    CURLM *multi;
    cdns_arena arena;
    cdns_http_options options;
    cdns_transfer *running;
};

static void init_libcurl(void)
{
    curl_global_init(CURL_GLOBAL_DEFAULT);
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
    const char **strings[] = {&own->ca_file,         &own->ca_pem,   &own->certificate_file,
                              &own->certificate_pem, &own->key_file, &own->key_pem,
                              &own->server_name,     &own->proxy};
    for (size_t i = 0; i < CDNS_COUNT(strings); i++)
        *strings[i] =
            *strings[i] && **strings[i] ? cdns_arena_strdup(&http->arena, *strings[i]) : NULL;
    http->multi = curl_multi_init();
    if (!http->multi || http->arena.failed) {
        cdns_http_free(http);
        return cdns_no_memory(err);
    }
    /* The default shrinks with the number of running requests, and would close idle ones. */
    curl_multi_setopt(http->multi, CURLMOPT_MAXCONNECTS, 32L);
    *out = http;
    return CLOUDDNS_OK;
}

static void remove_transfer(cdns_transfer *transfer)
{
    cdns_transfer **link = &transfer->http->running;
    while (*link != transfer)
        link = &(*link)->next;
    *link = transfer->next;
    transfer->request->transfer = NULL;
    cdns_sigpipe_guard guard;
    cdns_block_sigpipe(&guard);
    curl_multi_remove_handle(transfer->http->multi, transfer->easy);
    cdns_transfer_free(transfer);
    cdns_unblock_sigpipe(&guard);
}

void cdns_http_free(cdns_http *http)
{
    if (!http)
        return;
    cdns_sigpipe_guard guard;
    cdns_block_sigpipe(&guard);
    curl_multi_cleanup(http->multi);
    cdns_unblock_sigpipe(&guard);
    if (http->options.key_pem)
        OPENSSL_cleanse((char *)http->options.key_pem, strlen(http->options.key_pem));
    cdns_arena_free(&http->arena);
    free(http);
}

void cdns_request_clear(cdns_request *request)
{
    if (request->transfer)
        remove_transfer(request->transfer);
    cdns_buf_wipe(&request->response);
    cdns_error_clear(&request->error);
    request->response = (cdns_buf){0};
    request->status = CLOUDDNS_OK;
    request->done = request->sent = request->timed_out = false;
    request->code = 0;
    request->retry_after_ms = 0;
    request->date = 0;
}

clouddns_status cdns_http_start(cdns_http *http, cdns_request *request, clouddns_error **err)
{
    cdns_request_clear(request);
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

/* Removes finished and stalled transfers. Returns true if a request ended or a sink got data. */
static bool collect_finished(cdns_http *http)
{
    int queued;
    for (CURLMsg *message; (message = curl_multi_info_read(http->multi, &queued));) {
        char *transfer = NULL;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &transfer);
        if (message->msg == CURLMSG_DONE)
            cdns_transfer_finish((cdns_transfer *)transfer, message->data.result);
    }
    bool has_events = false;
    for (cdns_transfer *transfer = http->running, *next; transfer; transfer = next) {
        next = transfer->next;
        if (!transfer->request->done && has_stalled(transfer)) {
            snprintf(transfer->detail, sizeof transfer->detail, "the server was silent for %u ms",
                     (unsigned)transfer->stall_ms);
            cdns_transfer_finish(transfer, CURLE_OPERATION_TIMEDOUT);
        }
        has_events |= transfer->sink_called || transfer->request->done;
        transfer->sink_called = false;
        if (transfer->request->done)
            remove_transfer(transfer);
    }
    return has_events;
}

clouddns_status cdns_http_poll(cdns_http *http, const clouddns_context *context,
                               uint64_t milliseconds, clouddns_error **err)
{
    cdns_sigpipe_guard guard;
    cdns_block_sigpipe(&guard);
    clouddns_status status;
    CURLMcode result = CURLM_OK;
    for (uint64_t start = cdns_now(); !(status = clouddns_context_check(context, err));) {
        int running;
        result = curl_multi_perform(http->multi, &running);
        uint64_t spent = cdns_now() - start;
        if (result || collect_finished(http) || spent >= milliseconds)
            break;
        uint64_t left = milliseconds - spent;
        result = curl_multi_poll(http->multi, NULL, 0,
                                 (int)(left < CDNS_POLL_MS ? left : CDNS_POLL_MS), NULL);
        if (result)
            break;
    }
    cdns_unblock_sigpipe(&guard);
    if (result == CURLM_OUT_OF_MEMORY)
        return cdns_no_memory(err);
    if (result)
        return cdns_fail(err, CLOUDDNS_ERR_IO, "libcurl: %s", curl_multi_strerror(result));
    return status;
}

clouddns_status cdns_http_send(cdns_http *http, const clouddns_context *context,
                               cdns_request *request, clouddns_error **err)
{
    clouddns_status status = cdns_http_start(http, request, err);
    while (!status && !request->done)
        status = cdns_http_poll(http, context, UINT64_MAX, err);
    if (request->transfer)
        remove_transfer(request->transfer);
    if (status)
        return status;
    clouddns_error *cause = request->error;
    request->error = NULL;
    return cdns_error_pass(err, request->status, cause);
}
