#include "provider/zones.h"

#include <stdlib.h>

typedef struct {
    const clouddns_zone *zone;
    const char *text; /* an id or a network */
    clouddns_zones *into;
} zone_call;

static clouddns_status attempt_list(clouddns_provider *provider, clouddns_context *context,
                                    void *argument, clouddns_error **err)
{
    clouddns_zones *into = argument;
    cdns_zones_clear(into);
    CDNS_TRY(provider->dns.list_zones(provider->self, context, into, err));
    return cdns_provider_check_sticky_error(provider, into->sticky_error, err);
}

clouddns_status cdns_zones_list(clouddns_provider *provider, const clouddns_context *context,
                                clouddns_zones *into, clouddns_error **err)
{
    if (!provider->dns.list_zones)
        return cdns_provider_lacks(provider, "hold zones", err);
    return cdns_provider_call(provider, context, attempt_list, into, err);
}

static clouddns_status check_single(const clouddns_provider *provider, const clouddns_zones *answer,
                                    clouddns_error **err)
{
    CDNS_TRY(cdns_provider_check_sticky_error(provider, answer->sticky_error, err));
    if (answer->list.count != 1)
        return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "%s answered with %zu zones instead of one",
                         provider->name, answer->list.count);
    return CLOUDDNS_OK;
}

static clouddns_status attempt_get(clouddns_provider *provider, clouddns_context *context,
                                   void *argument, clouddns_error **err)
{
    const zone_call *call = argument;
    cdns_zones_clear(call->into);
    CDNS_TRY(provider->dns.get_zone(provider->self, context, call->text, call->into, err));
    return check_single(provider, call->into, err);
}

clouddns_status cdns_zones_get(clouddns_provider *provider, const clouddns_context *context,
                               const char *id, clouddns_zones *into, clouddns_error **err)
{
    if (!provider->dns.get_zone)
        return cdns_fail(err, CLOUDDNS_ERR_NOT_FOUND, "the provider %s cannot fetch a zone by id",
                         provider->name);
    return cdns_provider_call(provider, context, attempt_get,
                              &(zone_call){.text = id, .into = into}, err);
}

/* These writes may be repeated safely, so a lost answer is just a reason to try again. */
static clouddns_status repeatable(clouddns_status status)
{
    return status == CLOUDDNS_ERR_UNKNOWN ? CLOUDDNS_ERR_RETRY : status;
}

static clouddns_status attempt_create(clouddns_provider *provider, clouddns_context *context,
                                      void *argument, clouddns_error **err)
{
    const zone_call *call = argument;
    cdns_zones_clear(call->into);
    CDNS_TRY(repeatable(
        provider->dns.create_zone(provider->self, context, call->zone, call->into, err)));
    return check_single(provider, call->into, err);
}

clouddns_status cdns_zones_create(clouddns_provider *provider, const clouddns_context *context,
                                  const clouddns_zone *wanted, clouddns_zones *into,
                                  clouddns_error **err)
{
    if (!provider->dns.create_zone)
        return cdns_provider_lacks(provider, "create zones", err);
    return cdns_provider_call(provider, context, attempt_create,
                              &(zone_call){.zone = wanted, .into = into}, err);
}

static clouddns_status attempt_attach(clouddns_provider *provider, clouddns_context *context,
                                      void *argument, clouddns_error **err)
{
    const zone_call *call = argument;
    return repeatable(
        provider->dns.attach_network(provider->self, context, call->zone, call->text, err));
}

clouddns_status cdns_zones_attach(clouddns_provider *provider, const clouddns_context *context,
                                  const clouddns_zone *zone, const char *network,
                                  clouddns_error **err)
{
    if (!provider->dns.attach_network)
        return cdns_provider_lacks(provider, "attach networks", err);
    return cdns_provider_call(provider, context, attempt_attach,
                              &(zone_call){.zone = zone, .text = network}, err);
}

static clouddns_status attempt_delete(clouddns_provider *provider, clouddns_context *context,
                                      void *argument, clouddns_error **err)
{
    const zone_call *call = argument;
    clouddns_status status = provider->dns.delete_zone(provider->self, context, call->zone, err);
    return status == CLOUDDNS_ERR_NOT_FOUND ? CLOUDDNS_OK : repeatable(status);
}

clouddns_status cdns_provider_delete_zone(clouddns_provider *provider,
                                          const clouddns_context *context,
                                          const clouddns_zone *zone, clouddns_error **err)
{
    if (!provider->dns.delete_zone)
        return cdns_provider_lacks(provider, "delete zones", err);
    return cdns_provider_call(provider, context, attempt_delete, &(zone_call){.zone = zone}, err);
}

clouddns_status clouddns_provider_list_zones(clouddns_provider *provider, clouddns_context *context,
                                             clouddns_zones **out, clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = NULL;
    CDNS_REQUIRE(provider, err);
    clouddns_zones *zones = calloc(1, sizeof *zones);
    clouddns_status status =
        zones ? cdns_zones_list(provider, context, zones, err) : cdns_no_memory(err);
    if (status)
        clouddns_zones_free(zones);
    else
        *out = zones;
    return status;
}
