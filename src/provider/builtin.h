/* How built-in providers are opened. Each then calls clouddns_provider_new() like anyone else. */
#ifndef CDNS_PROVIDER_BUILTIN_H
#define CDNS_PROVIDER_BUILTIN_H

#include <clouddns/provider.h>
#include <stdatomic.h>

#include "base/arena.h"
#include "net/traffic.h"

/* The host's credentials callback, shared by a provider and the lookups opened beside it. */
typedef struct cdns_host_credentials cdns_host_credentials;

/* What the host handed over; a field that it left out is NULL or 0. */
struct clouddns_credentials {
    char *access_key_id;
    char *secret_access_key;
    char *session_token;
    char *access_token;
    char *tsig_key;
    uint64_t expires_in_ms;
};

/* Fills a zeroed `into`, which the caller then clears, also after a failure. */
clouddns_status cdns_host_credentials_fetch(cdns_host_credentials *host, clouddns_context *context,
                                            clouddns_credentials *into, clouddns_error **err);
void cdns_credentials_clear(clouddns_credentials *credentials);

/* All that this points to outlives the provider's `destroy`. */
typedef struct {
    const char *const *settings; /* the keys are not checked yet */
    cdns_host_credentials *host; /* NULL: use the settings, then the environment */
    cdns_traffic *traffic;       /* for the provider to count in */
} cdns_opening;

typedef clouddns_status cdns_open_fn(const cdns_opening *opening, clouddns_provider **out,
                                     clouddns_error **err);

cdns_open_fn cdns_memory_open;
cdns_open_fn cdns_zonefile_open;
cdns_open_fn cdns_rfc2136_open;
cdns_open_fn cdns_webhook_open;
cdns_open_fn cdns_route53_open;
cdns_open_fn cdns_elb_open;
cdns_open_fn cdns_google_open;
cdns_open_fn cdns_gce_open;

/* Opens the built-in that looks up `scheme`, with the settings of the first of `beside` that is in
 * the same cloud. CLOUDDNS_ERR_INVALID if no built-in knows the scheme. */
clouddns_status cdns_provider_open_for_scheme(const char *scheme, clouddns_provider *const *beside,
                                              size_t count, clouddns_provider **out,
                                              clouddns_error **err);

/* The error in place of that call, for the setting `no_auto_lookup`. */
clouddns_status cdns_provider_refuse_scheme(const char *scheme, clouddns_error **err);

#endif
