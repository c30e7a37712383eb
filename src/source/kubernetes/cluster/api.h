/* Requests to an API server, with credentials that are renewed as they age. */
#ifndef CDNS_SOURCE_KUBERNETES_CLUSTER_API_H
#define CDNS_SOURCE_KUBERNETES_CLUSTER_API_H

#include "source/kubernetes/cluster/client_config.h"
#include "source/kubernetes/kind.h"

enum {
    CDNS_RESOURCE_SIZE = 64
};

typedef struct {
    cdns_client_config client;
    uint64_t timeout_ms;
    cdns_http *http; /* NULL until the first request */

    /* A new client certificate needs new connections, so this must clear the running requests. */
    void (*stop_watches)(void *self);
    void *self;

    cdns_buf authorization;
    cdns_buf certificate; /* and its key, from a plugin */
    cdns_buf key;
    uint64_t renew_at; /* on the monotonic clock */
    cdns_list headers;
    bool unreachable; /* the last failure was not about what was asked for */
} cdns_api;

/* Starts a request that has its URL. */
clouddns_status cdns_api_start(cdns_api *api, const clouddns_context *context,
                               cdns_request *request, clouddns_error **err);

/* Runs a request that has its URL, with retries. Anything but a 200 fails; see request->code. */
clouddns_status cdns_api_get(cdns_api *api, const clouddns_context *context, cdns_request *request,
                             clouddns_error **err);

/* The failure that an answer other than 200 stands for. After a 401 the credentials are renewed. */
clouddns_status cdns_api_error(cdns_api *api, const cdns_request *request, clouddns_error **err);

/* Adds the URL of the kind's group in one version. */
void cdns_api_add_group_url(const cdns_api *api, const cdns_kind *kind, const char *version,
                            cdns_buf *url);

/* Finds the version in which a CRD is served, and its plural name. *version is NULL if it is not
 * served, or is being deleted. */
clouddns_status cdns_api_discover(cdns_api *api, const clouddns_context *context,
                                  const cdns_kind *kind, const char **version,
                                  char resource[CDNS_RESOURCE_SIZE], clouddns_error **err);
void cdns_api_free(cdns_api *api);

/* Brings the credentials and the HTTP client up to date. */
clouddns_status cdns_api_authenticate(cdns_api *api, const clouddns_context *context,
                                      clouddns_error **err);

#endif
