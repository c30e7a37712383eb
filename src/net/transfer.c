#include "net/transfer.h"

#include <openssl/crypto.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "config.h"
#include "net/url.h"

enum {
    DEFAULT_LIMIT = 64 << 20,
    DEFAULT_STALL_MS = 30 * 1000,
    DEFAULT_TIMEOUT_MS = 10 * 60 * 1000,
};

static size_t on_body(char *bytes, size_t size, size_t count, void *self)
{
    cdns_transfer *transfer = self;
    cdns_request *request = transfer->request;
    size_t length = size * count;
    size_t limit = request->limit ? request->limit : DEFAULT_LIMIT;
    if (request->sink && request->code / 100 == 2) {
        transfer->sink_called = true;
        request->status = request->sink(request->sink_self, bytes, length, &request->error);
    } else if (length > limit - request->response.length) {
        request->status =
            cdns_fail(&request->error, CLOUDDNS_ERR_PROTOCOL,
                      "%s: the response is over the limit of %zu bytes", transfer->origin, limit);
    } else {
        cdns_buf_add_bytes(&request->response, bytes, length);
        request->status = cdns_buf_check(&request->response, &request->error);
    }
    transfer->last_activity_ms = cdns_now();
    return request->status ? length + 1 : length;
}

/* curl_easy_header() would need libcurl 7.84. */
static void read_date(cdns_request *request, const char *line, size_t length)
{
    static const char name[] = "Date:";
    char copy[64];
    if (length >= sizeof copy || length < sizeof name || !curl_strnequal(line, name, strlen(name)))
        return;
    snprintf(copy, sizeof copy, "%.*s", (int)length, line);
    time_t parsed = curl_getdate(copy + strlen(name), NULL);
    request->date = parsed > 0 ? parsed : 0;
}

static size_t on_header(char *bytes, size_t size, size_t count, void *self)
{
    cdns_transfer *transfer = self;
    read_date(transfer->request, bytes, size * count);
    long code = 0;
    curl_easy_getinfo(transfer->easy, CURLINFO_RESPONSE_CODE, &code);
    transfer->request->code = (int)code;
    transfer->last_activity_ms = cdns_now();
    return size * count;
}

/* libcurl quietly sends a request again when a reused connection dies, a POST too. */
/* NOLINTNEXTLINE(readability-non-const-parameter): libcurl sets the signature. */
static int before_sending(void *self, char *remote, char *local, int remote_port, int local_port)
{
    (void)remote, (void)local, (void)remote_port, (void)local_port;
    cdns_transfer *transfer = self;
    if (transfer->request->sent && transfer->request->at_most_once)
        return CURL_PREREQFUNC_ABORT;
    long new_connections = 0;
    curl_easy_getinfo(transfer->easy, CURLINFO_NUM_CONNECTS, &new_connections);
    transfer->request->reused_connection = !new_connections;
    transfer->request->sent = true;
    transfer->last_activity_ms = cdns_now();
    return CURL_PREREQFUNC_OK;
}

static bool append(struct curl_slist **list, const char *line)
{
    struct curl_slist *longer = curl_slist_append(*list, line);
    *list = longer ? longer : *list;
    return longer != NULL;
}

/* Keeps the first failure in `result`. */
#define SET(option, value)                                                                         \
    (result = result ? result : curl_easy_setopt(transfer->easy, CURLOPT_##option, value))

static CURLcode set_pem(cdns_transfer *transfer, CURLoption blob_option, const char *pem,
                        CURLoption file_option, const char *file)
{
    if (!pem)
        return file ? curl_easy_setopt(transfer->easy, file_option, file) : CURLE_OK;
    struct curl_blob blob = {(void *)pem, strlen(pem), CURL_BLOB_NOCOPY};
    return curl_easy_setopt(transfer->easy, blob_option, &blob);
}

static CURLcode set_tls(cdns_transfer *transfer, const cdns_http_options *options)
{
    const char *system_file = options->system_ca_file;
    if (system_file) /* not every TLS library can speak TLS to a proxy */
        curl_easy_setopt(transfer->easy, CURLOPT_PROXY_CAINFO, system_file);
    CURLcode result = set_pem(transfer, CURLOPT_CAINFO_BLOB, options->ca_pem, CURLOPT_CAINFO,
                              options->ca_file ? options->ca_file : system_file);
    if (!result && (options->ca_pem || options->ca_file))
        curl_easy_setopt(transfer->easy, CURLOPT_CAPATH, NULL); /* not every TLS library has one */
    if (!result)
        result = set_pem(transfer, CURLOPT_SSLCERT_BLOB, options->certificate_pem, CURLOPT_SSLCERT,
                         options->certificate_file);
    if (!result)
        result = set_pem(transfer, CURLOPT_SSLKEY_BLOB, options->key_pem, CURLOPT_SSLKEY,
                         options->key_file);
    SET(KEYPASSWD, ""); /* or OpenSSL would ask on the terminal */
    SET(SSL_VERIFYPEER, options->insecure ? 0L : 1L);
    SET(SSL_VERIFYHOST, options->insecure ? 0L : 2L);
    return result;
}

/* For another TLS server name, the URL gets that name, and the connection goes to the old one. */
static CURLcode set_url(cdns_transfer *transfer, const cdns_url *url, const char *server_name)
{
    CURLcode result = CURLE_OK;
    if (!server_name || !url->secure)
        return SET(URL, transfer->request->url);
    char route[sizeof url->host + 16];
    snprintf(route, sizeof route, "::%s:%u", url->host, url->port);
    cdns_buf renamed = {0};
    cdns_buf_printf(&renamed, strchr(server_name, ':') ? "https://[%s]:%u%s" : "https://%s:%u%s",
                    server_name, url->port, url->path);
    if (renamed.failed || !append(&transfer->connect_to, route))
        result = CURLE_OUT_OF_MEMORY;
    SET(URL, renamed.data);
    SET(CONNECT_TO, transfer->connect_to);
    cdns_buf_free(&renamed);
    return result;
}

static CURLcode set_request(cdns_transfer *transfer)
{
    const cdns_request *request = transfer->request;
    CURLcode result = append(&transfer->headers, "Expect:") ? CURLE_OK : CURLE_OUT_OF_MEMORY;
    for (const char *const *header = request->headers; !result && header && *header; header++)
        result = append(&transfer->headers, *header) ? CURLE_OK : CURLE_OUT_OF_MEMORY;
    SET(HTTPHEADER, transfer->headers);
    const char *method = request->method ? request->method : "GET";
    if (request->body || (!cdns_equal(method, "GET") && !cdns_equal(method, "DELETE"))) {
        SET(POSTFIELDSIZE_LARGE, (curl_off_t)(request->body ? request->body_length : 0));
        SET(POSTFIELDS, request->body ? request->body : "");
    }
    SET(CUSTOMREQUEST, method);
    uint64_t default_ms = request->sink ? 0 : DEFAULT_TIMEOUT_MS;
    SET(TIMEOUT_MS, (long)(request->timeout_ms ? request->timeout_ms : default_ms));
    SET(CONNECTTIMEOUT_MS, (long)DEFAULT_STALL_MS);
    return result;
}

static CURLcode set_up(cdns_transfer *transfer, const cdns_http_options *options,
                       const cdns_url *url)
{
    CURLcode result = set_url(transfer, url, options->server_name);
    result = result ? result : set_request(transfer);
    result = result ? result : set_tls(transfer, options);
    SET(PRIVATE, (void *)transfer);
    SET(ERRORBUFFER, transfer->detail);
    SET(NOSIGNAL, 1L);
    SET(PATH_AS_IS, 1L);
    SET(TCP_KEEPALIVE, 1L);
    /* Concurrent requests share one HTTP/2 connection, so that one ping tests them all. */
    SET(PIPEWAIT, url->secure ? 1L : 0L);
    SET(SUPPRESS_CONNECT_HEADERS, 1L);
    SET(ACCEPT_ENCODING, "gzip");
    /* Google compresses only for an agent whose name holds "gzip". */
    SET(USERAGENT, "libclouddns/" CDNS_VERSION " (gzip)");
    SET(WRITEFUNCTION, on_body);
    SET(WRITEDATA, (void *)transfer);
    SET(HEADERFUNCTION, on_header);
    SET(HEADERDATA, (void *)transfer);
    SET(PREREQFUNCTION, before_sending);
    SET(PREREQDATA, (void *)transfer);
    if (transfer->request->no_proxy || (!options->proxy && cdns_url_is_loopback(url)))
        SET(PROXY, "");
    else if (options->proxy)
        SET(PROXY, options->proxy);
    return result;
}

clouddns_status cdns_transfer_new(const cdns_http_options *options, cdns_request *request,
                                  cdns_transfer **out, clouddns_error **err)
{
    cdns_url url;
    CDNS_TRY(cdns_url_parse(request->url, &url, err));
    for (const char *const *header = request->headers; header && *header; header++)
        if (strpbrk(*header, "\r\n"))
            return cdns_fail(err, CLOUDDNS_ERR_INVALID, "the header %.*s contains a line break",
                             (int)strcspn(*header, ":\r\n"), *header);
    cdns_transfer *transfer = calloc(1, sizeof *transfer);
    if (!transfer)
        return cdns_no_memory(err);
    transfer->request = request;
    transfer->last_activity_ms = cdns_now();
    transfer->stall_ms = request->stall_ms ? request->stall_ms : options->stall_ms;
    transfer->stall_ms = transfer->stall_ms ? transfer->stall_ms : DEFAULT_STALL_MS;
    snprintf(transfer->origin, sizeof transfer->origin, "%.*s", (int)(url.path - request->url),
             request->url);
    transfer->easy = curl_easy_init();
    CURLcode result = transfer->easy ? set_up(transfer, options, &url) : CURLE_OUT_OF_MEMORY;
    if (result) {
        cdns_transfer_free(transfer);
        if (result == CURLE_OUT_OF_MEMORY)
            return cdns_no_memory(err);
        return cdns_fail(err, CLOUDDNS_ERR_UNSUPPORTED, "libcurl: %s", curl_easy_strerror(result));
    }
    *out = transfer;
    return CLOUDDNS_OK;
}

static clouddns_status status_of(CURLcode result)
{
    switch (result) {
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CERTPROBLEM:
    case CURLE_SSL_CIPHER:
    case CURLE_SSL_CACERT_BADFILE:
    case CURLE_SSL_ISSUER_ERROR:
    case CURLE_SSL_CLIENTCERT:
    case CURLE_URL_MALFORMAT:
    case CURLE_NOT_BUILT_IN:
    case CURLE_BAD_FUNCTION_ARGUMENT:
        return CLOUDDNS_ERR_IO;
    case CURLE_UNSUPPORTED_PROTOCOL:
    case CURLE_WEIRD_SERVER_REPLY:
    case CURLE_BAD_CONTENT_ENCODING:
        return CLOUDDNS_ERR_PROTOCOL;
    default:
        return CLOUDDNS_ERR_RETRY;
    }
}

static void read_retry_after(cdns_transfer *transfer)
{
    cdns_request *request = transfer->request;
    curl_off_t seconds = 0;
    curl_easy_getinfo(transfer->easy, CURLINFO_RETRY_AFTER, &seconds);
    if (seconds > 0)
        request->retry_after_ms = (uint64_t)(seconds < 3600 ? seconds : 3600) * 1000;
}

void cdns_transfer_finish(cdns_transfer *transfer, CURLcode result)
{
    cdns_request *request = transfer->request;
    request->done = true;
    request->timed_out = result == CURLE_OPERATION_TIMEDOUT;
    read_retry_after(transfer);
    if (request->status || !result)
        return;
    const char *detail = transfer->detail[0] ? transfer->detail : curl_easy_strerror(result);
    if (result == CURLE_ABORTED_BY_CALLBACK)
        detail = "the connection closed without a response";
    if (result == CURLE_OUT_OF_MEMORY)
        request->status = cdns_no_memory(&request->error);
    else
        request->status =
            cdns_fail(&request->error, status_of(result), "%s: %s", transfer->origin, detail);
}

void cdns_transfer_interrupt(cdns_transfer *transfer, const char *reason)
{
    /* Requests that stall together must use up their tries together. */
    bool stalled = cdns_now() - transfer->last_activity_ms > transfer->stall_ms / 2;
    snprintf(transfer->detail, sizeof transfer->detail, "%s", reason);
    cdns_transfer_finish(transfer, stalled ? CURLE_OPERATION_TIMEDOUT : CURLE_RECV_ERROR);
}

void cdns_transfer_free(cdns_transfer *transfer)
{
    curl_easy_cleanup(transfer->easy);
    for (struct curl_slist *header = transfer->headers; header; header = header->next)
        OPENSSL_cleanse(header->data, strlen(header->data));
    curl_slist_free_all(transfer->headers);
    curl_slist_free_all(transfer->connect_to);
    free(transfer);
}
