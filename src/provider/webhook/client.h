/* The HTTP calls of external-dns's webhook protocol. */
#ifndef CDNS_PROVIDER_WEBHOOK_CLIENT_H
#define CDNS_PROVIDER_WEBHOOK_CLIENT_H

#include "base/json.h"
#include "net/call.h"
#include "provider/builtin.h"

/* A zeroed client may be cleared. */
typedef struct {
    cdns_service service;
    const char *url; /* its final slashes do not count */
    uint64_t timeout_ms;
} cdns_webhook_client;

#define CDNS_WEBHOOK_CLIENT_KEYS "url", "timeout", "ca_file", "rate"

clouddns_status cdns_webhook_client_init(cdns_webhook_client *self, const cdns_opening *opening,
                                         clouddns_error **err);
void cdns_webhook_client_clear(cdns_webhook_client *self);

typedef enum {
    CDNS_WEBHOOK_NEGOTIATE, /* gives the domain filter */
    CDNS_WEBHOOK_LIST,      /* gives an array of endpoints */
    CDNS_WEBHOOK_ADJUST,    /* takes and gives one */
    CDNS_WEBHOOK_APPLY,     /* takes changes, and gives NULL */
} cdns_webhook_call;

/* A POST that the webhook fails is CLOUDDNS_ERR_REJECTED: the protocol gives no reason. */
clouddns_status cdns_webhook_send(cdns_webhook_client *self, clouddns_context *context,
                                  cdns_webhook_call kind, const json_t *body, json_t **out,
                                  clouddns_error **err);

#endif
