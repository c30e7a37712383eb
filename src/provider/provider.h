/* A provider, and the one way in which its operations are called. */
#ifndef CDNS_PROVIDER_PROVIDER_H
#define CDNS_PROVIDER_PROVIDER_H

#include <clouddns/provider.h>

#include "base/lock.h"
#include "model/capabilities.h"
#include "provider/builtin.h"

/* How a built-in was opened. */
typedef struct {
    cdns_arena arena;
    cdns_opening opening;
    cdns_traffic traffic;
    const char *cloud; /* NULL for one that needs no network */
} cdns_origin;

struct clouddns_provider {
    atomic_size_t references;
    cdns_lock lock;
    bool shares_lock; /* a built-in releases the lock while it waits for its server */
    cdns_arena arena;
    const char *name;
    const char *const *settings;
    cdns_capabilities capabilities;
    clouddns_dns_ops dns;
    clouddns_lookup_ops lookup;
    clouddns_backends_ops backends;
    bool (*has_scheme)(void *self, const char *scheme); /* for schemes that change; may be NULL */
    void (*destroy)(void *self);
    void *self;
    cdns_origin *origin; /* NULL for an outside provider */
};

clouddns_provider *cdns_provider_retain(clouddns_provider *provider);
void cdns_origin_free(cdns_origin *origin);

/* Sets `shares_lock`, and returns the lock. */
cdns_lock *cdns_provider_share_lock(clouddns_provider *provider);

/* Whether a second call can run while one waits for the server. */
static inline bool cdns_provider_is_concurrent(const clouddns_provider *provider)
{
    return provider->shares_lock || provider->capabilities.concurrent;
}

/* Calls one slot, with a context that is never NULL. */
typedef clouddns_status cdns_attempt(clouddns_provider *provider, clouddns_context *context,
                                     void *argument, clouddns_error **err);

/* Takes the provider's lock if it needs one, and makes the attempt, again after CLOUDDNS_ERR_RETRY.
 * A failure always has a message and a known status, and a success has none. */
clouddns_status cdns_provider_call(clouddns_provider *provider, const clouddns_context *context,
                                   cdns_attempt *attempt, void *argument, clouddns_error **err);

/* The error for a slot that is NULL; `what` completes "cannot ...". */
clouddns_status cdns_provider_lacks(const clouddns_provider *provider, const char *what,
                                    clouddns_error **err);

/* For an operation that reported success although the library refused part of its answer. */
clouddns_status cdns_provider_check_sticky_error(const clouddns_provider *provider,
                                                 clouddns_status sticky_error,
                                                 clouddns_error **err);

/* Whether it looks up references that start with this scheme. */
bool cdns_provider_has_scheme(const clouddns_provider *provider, const char *scheme);
clouddns_status cdns_provider_lookup(clouddns_provider *provider, const clouddns_context *context,
                                     clouddns_lookup *lookup, clouddns_error **err);
clouddns_status cdns_provider_forget(clouddns_provider *provider, const clouddns_context *context,
                                     clouddns_error **err);

#endif
