/* Private to this folder. One request on one libcurl easy handle. */
#ifndef CDNS_NET_TRANSFER_H
#define CDNS_NET_TRANSFER_H

#include <curl/curl.h>

#include "net/http.h"

enum {
    CDNS_ORIGIN_SIZE = 300
};

typedef struct cdns_transfer {
    struct cdns_transfer *next;
    cdns_http *http;
    cdns_request *request;
    CURL *easy;
    struct curl_slist *headers;
    struct curl_slist *connect_to;
    uint64_t stall_ms;
    uint64_t last_activity_ms; /* when a byte was last sent or received */
    curl_off_t uploaded;
    bool sink_called;
    char origin[CDNS_ORIGIN_SIZE];
    char detail[CURL_ERROR_SIZE];
} cdns_transfer;

clouddns_status cdns_transfer_new(const cdns_http_options *options, cdns_request *request,
                                  cdns_transfer **out, clouddns_error **err);

/* Records in the request how it ended. */
void cdns_transfer_finish(cdns_transfer *transfer, CURLcode result);

/* Ends a running request with CLOUDDNS_ERR_RETRY. It sends nothing on the connection. */
void cdns_transfer_interrupt(cdns_transfer *transfer, const char *reason);
void cdns_transfer_free(cdns_transfer *transfer);

#endif
