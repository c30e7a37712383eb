#include "provider/google/dns.h"

#include <stdlib.h>

#include "base/settings.h"
#include "model/record_type.h"
#include "provider/provider.h"

static void destroy(void *self)
{
    cdns_cloud_dns *dns = self;
    cdns_google_close(&dns->google);
    cdns_table_free(&dns->own_changes);
    cdns_arena_free(&dns->arena);
    free(dns);
}

/* Google's documented quota, unless the user's project has another. */
static clouddns_status limit(cdns_cloud_dns *dns, const char *const *settings, const char *key,
                             uint64_t value, const char **out, clouddns_error **err)
{
    CDNS_TRY(cdns_settings_uint(settings, key, INT32_MAX, &value, err));
    if (!value)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "%s must be at least 1", key);
    *out = cdns_arena_printf(&dns->arena, "max_%s=%u", key, (unsigned)value);
    return *out ? CLOUDDNS_OK : cdns_no_memory(err);
}

clouddns_status cdns_google_open(const cdns_opening *opening, clouddns_provider **out,
                                 clouddns_error **err)
{
    static const cdns_google_api api = {"dns", "CLOUDSDK_API_ENDPOINT_OVERRIDES_DNS"};
    static const clouddns_dns_ops dns_ops = {
        .size = sizeof dns_ops,
        .list_zones = cdns_cloud_dns_list_zones,
        .read_page = cdns_cloud_dns_read_page,
        .apply = cdns_cloud_dns_apply,
        .wait = cdns_cloud_dns_wait,
        .get_zone = cdns_cloud_dns_get_zone,
        .create_zone = cdns_cloud_dns_create_zone,
        .attach_network = cdns_cloud_dns_attach_network,
        .read_changes = cdns_cloud_dns_read_changes,
        .read_pages = cdns_cloud_dns_read_pages,
        .delete_zone = cdns_cloud_dns_delete_zone,
    };
    static const clouddns_provider_ops ops = {sizeof ops, .dns = &dns_ops, .destroy = destroy};
    cdns_cloud_dns *dns = calloc(1, sizeof *dns);
    if (!dns)
        return cdns_no_memory(err);
    const char *sets = NULL;
    const char *bytes = NULL;
    const char *values = NULL;
    clouddns_status status = cdns_google_connect(&dns->google, &api, opening, err);
    if (!status)
        status = limit(dns, opening->settings, "batch_sets", 1000, &sets, err);
    if (!status)
        status = limit(dns, opening->settings, "batch_bytes", 100000, &bytes, err);
    if (!status)
        status = limit(dns, opening->settings, "set_values", 10000, &values, err);
    if (status) {
        destroy(dns);
        return status;
    }
    const char *const capabilities[] = {CDNS_CLOUD_TYPES,
                                        "routing=weighted",
                                        "routing=location",
                                        "folded_sets=true",
                                        "private_delegation=false",
                                        "read_name=true",
                                        "read_subtree=true",
                                        "page_size=1000",
                                        "max_weight=1000",
                                        "max_value_bytes=1000",
                                        "zone_quota=10000",
                                        sets,
                                        bytes,
                                        values,
                                        NULL};
    CDNS_TRY(clouddns_provider_new("google", &ops, dns, capabilities, out, err));
    cdns_service_share(&dns->google.service, cdns_provider_share_lock(*out));
    return CLOUDDNS_OK;
}
