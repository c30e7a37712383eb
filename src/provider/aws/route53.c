#include "provider/aws/route53.h"

#include <stdlib.h>
#include <string.h>

#include "model/record_type.h"
#include "net/url.h"
#include "provider/provider.h"

void cdns_route53_call_init(const cdns_route53 *route53, cdns_aws_call *call, const char *action,
                            const char *zone_id, const char *rest)
{
    cdns_aws_call_init(&route53->aws, call, &cdns_api_route53, NULL, action);
    cdns_buf_add(&call->url, "/hostedzone/");
    cdns_url_add_encoded(&call->url, zone_id);
    cdns_buf_add(&call->url, rest);
}

const char *cdns_route53_bare_id(const char *id)
{
    const char *slash = id ? strrchr(id, '/') : NULL;
    return slash ? slash + 1 : id ? id : "";
}

static void destroy(void *self)
{
    cdns_route53 *route53 = self;
    cdns_aws_free(&route53->aws);
    free(route53);
}

clouddns_status cdns_route53_open(const cdns_opening *opening, clouddns_provider **out,
                                  clouddns_error **err)
{
    static const clouddns_dns_ops dns = {
        .size = sizeof dns,
        .list_zones = cdns_route53_list_zones,
        .read_page = cdns_route53_read_page,
        .apply = cdns_route53_apply,
        .wait = cdns_route53_wait,
        .get_zone = cdns_route53_get_zone,
        .create_zone = cdns_route53_create_zone,
        .attach_network = cdns_route53_attach,
        .read_pages = cdns_route53_read_pages,
        .delete_zone = cdns_route53_delete_zone,
    };
    static const clouddns_provider_ops ops = {.size = sizeof ops, .dns = &dns, .destroy = destroy};
    static const char *const capabilities[] = {
        CDNS_CLOUD_TYPES,
        "alias=true",
        "optional_final_dot=true",
        "routing=weighted",
        "routing=latency",
        "routing=failover",
        "routing=geolocation",
        "routing=multivalue",
        "routing=geoproximity",
        "health_checks=true",
        "primary_health_check=true",
        "unique_zone_ids=true",
        "read_name=true",
        "read_subtree=true",
        "page_size=300",
        "max_weight=255",
        "max_set_values=400",
        "max_value_bytes=4000",
        "max_batch_values=1000",
        "max_batch_bytes=32000",
        "zone_quota=10000",
        NULL,
    };
    cdns_route53 *route53 = calloc(1, sizeof *route53);
    if (!route53)
        return cdns_no_memory(err);
    clouddns_status status = cdns_aws_init(&route53->aws, "route53", opening, err);
    if (status) {
        destroy(route53);
        return status;
    }
    CDNS_TRY(clouddns_provider_new("route53", &ops, route53, capabilities, out, err));
    cdns_service_share(&route53->aws.apis, cdns_provider_share_lock(*out));
    return CLOUDDNS_OK;
}
