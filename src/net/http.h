/* An HTTP client that reuses connections and runs several requests at once, on the caller's thread.
 * It never follows a redirect. One thread uses a client at a time. For retries, see call.h.
 * After a timeout it opens new connections, and so does a child process after fork(). */
#ifndef CDNS_NET_HTTP_H
#define CDNS_NET_HTTP_H

#include "base/buf.h"
#include "base/context.h"

typedef struct cdns_http cdns_http;

/* All are optional, and copied. A PEM text wins over a file. */
typedef struct {
    const char *ca_file; /* replaces the system's trust store, as does ca_pem */
    const char *ca_pem;
    const char *system_ca_file; /* set by cdns_http_new() */
    const char *certificate_file;
    const char *certificate_pem;
    const char *key_file;
    const char *key_pem;
    const char *server_name; /* for SNI and certificate checks, in place of the URL's host */
    const char *proxy;       /* in place of the environment's */
    bool insecure;           /* do not verify the certificate */
    uint64_t stall_ms;       /* for requests that set none; default 30 s */
} cdns_http_options;

/* Receives the next chunk of a 2xx response body. A failure ends the request with that status. It
 * may not start or abort requests. */
typedef clouddns_status cdns_sink_fn(void *self, const char *bytes, size_t length,
                                     clouddns_error **err);

/* Zero it and fill in the first half. It must stay in place, with its body, until it is done. */
typedef struct {
    const char *method; /* default GET */
    const char *url;
    const char *const *headers; /* "Name: value", ended by NULL */
    const char *body;
    size_t body_length;
    bool at_most_once;   /* a write that must not be sent again if its response is lost */
    bool no_proxy;       /* loopback addresses never go through one anyway */
    uint64_t timeout_ms; /* for the whole request; default 10 minutes, or none with a sink */
    uint64_t stall_ms;   /* the longest time without any data */
    size_t limit;        /* on `response`, after decompression; default 64 MiB */
    cdns_sink_fn *sink;  /* gets a 2xx body in place of `response` */
    void *sink_self;
    /* For a stream that may be quiet for long. After ping_ms without data, this URL is requested
     * with the stream's headers. If that takes ping_ms too, the stream fails with ERR_RETRY. */
    const char *ping_url;
    uint64_t ping_ms;

    bool done;
    /* OK for a complete response with any HTTP code. ERR_RETRY for a broken or stalled connection,
     * ERR_IO for a permanent failure such as an untrusted certificate, or ERR_PROTOCOL. */
    clouddns_status status;
    clouddns_error *error;
    bool sent;              /* the request may have reached the server */
    bool timed_out;         /* by timeout_ms or stall_ms */
    bool reused_connection; /* so after a timeout, a new connection may still work */
    int code;               /* 0 until the headers have come */
    cdns_buf response;
    uint64_t retry_after_ms;
    int64_t date; /* the server's clock, in seconds since 1970; 0 if it did not say */

    struct cdns_transfer *transfer;
} cdns_request;

clouddns_status cdns_http_new(const cdns_http_options *options, cdns_http **out,
                              clouddns_error **err);

const cdns_http_options *cdns_http_options_of(const cdns_http *http);

/* Every request must be done or cleared by now. */
void cdns_http_free(cdns_http *http);

/* Sends one request, once, and returns its status; the cause moves to *err. */
clouddns_status cdns_http_send(cdns_http *http, const clouddns_context *context,
                               cdns_request *request, clouddns_error **err);

/* Starts a request, and discards any earlier response. cdns_http_poll() then runs it. */
clouddns_status cdns_http_start(cdns_http *http, cdns_request *request, clouddns_error **err);

/* Runs all started requests until one is done, a sink has received data, or the time is up (with 0,
 * it takes what has arrived). Fails only if the context ends or memory runs out; requests keep
 * running. */
clouddns_status cdns_http_poll(cdns_http *http, const clouddns_context *context,
                               uint64_t milliseconds, clouddns_error **err);

/* Stops a request if it is running, and wipes its response and error. It can be started again. */
void cdns_request_clear(cdns_request *request);

#endif
