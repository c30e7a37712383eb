/* Creating and deleting a hosted zone, and attaching VPCs to one. */
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "net/xml.h"
#include "provider/aws/route53.h"
#include "provider/aws/rrset.h"

enum {
    CREATE_TRIES = 4
};

typedef struct {
    char region[64];
    const char *id;
} vpc;

static clouddns_status parse_vpc(const cdns_route53 *route53, const char *network, vpc *out,
                                 clouddns_error **err)
{
    const char *slash = strchr(network, '/');
    const char *fallback = route53->aws.config.region;
    out->id = slash ? slash + 1 : network;
    if (slash)
        snprintf(out->region, sizeof out->region, "%.*s", (int)(slash - network), network);
    else
        snprintf(out->region, sizeof out->region, "%s", fallback ? fallback : "");
    if (!cdns_aws_is_region(out->region) || !cdns_after(out->id, "vpc-"))
        return cdns_fail(err, CLOUDDNS_ERR_REJECTED,
                         "the network \"%s\" must be REGION/VPC, such as eu-west-1/vpc-0a1b2c",
                         network);
    return CLOUDDNS_OK;
}

static void add_vpc(cdns_buf *body, const vpc *network)
{
    cdns_buf_add(body, "<VPC>");
    cdns_xml_add(body, "VPCRegion", network->region);
    cdns_xml_add(body, "VPCId", network->id);
    cdns_buf_add(body, "</VPC>");
}

/* Adds the zone with this caller reference, or returns CLOUDDNS_ERR_NOT_FOUND with no message. */
static clouddns_status find_created(cdns_route53 *route53, clouddns_context *context,
                                    const char *reference, clouddns_zones *into,
                                    clouddns_error **err)
{
    json_t *zones = json_array();
    clouddns_status status = cdns_route53_fetch_zones(route53, context, zones, err);
    const char *id = NULL;
    const json_t *zone;
    size_t i;
    json_array_foreach (zones, i, zone)
        if (cdns_equal(cdns_json_text(zone, "CallerReference"), reference))
            id = cdns_json_text(zone, "Id");
    if (!status)
        status =
            id ? cdns_route53_get_zone(route53, context, id, into, err) : CLOUDDNS_ERR_NOT_FOUND;
    json_decref(zones);
    return status;
}

static void add_create_request(cdns_buf *body, const clouddns_zone *wanted, const vpc *network)
{
    cdns_buf_add(body, "<CreateHostedZoneRequest " CDNS_ROUTE53_XMLNS "><Name>");
    cdns_rrset_encode_name(body, clouddns_zone_name(wanted));
    cdns_buf_add(body, "</Name>");
    if (network->id)
        add_vpc(body, network);
    cdns_xml_add(body, "CallerReference", clouddns_zone_setting(wanted, "reference"));
    cdns_buf_add(body, "<HostedZoneConfig>");
    cdns_xml_add(body, "Comment", clouddns_zone_setting(wanted, "comment"));
    cdns_xml_add(body, "PrivateZone", network->id ? "true" : "false");
    cdns_buf_add(body, "</HostedZoneConfig></CreateHostedZoneRequest>");
}

/* CLOUDDNS_ERR_UNKNOWN means that the response was lost, and the zone is not listed yet. */
static clouddns_status create_once(cdns_route53 *route53, clouddns_context *context,
                                   const clouddns_zone *wanted, clouddns_zones *into,
                                   clouddns_error **err)
{
    const char *reference = clouddns_zone_setting(wanted, "reference");
    CDNS_REQUIRE(reference, err);
    vpc network = {0};
    if (clouddns_zone_is_private(wanted) && !clouddns_zone_network_count(wanted))
        return cdns_fail(err, CLOUDDNS_ERR_REJECTED, "a private hosted zone needs a VPC");
    if (clouddns_zone_is_private(wanted))
        CDNS_TRY(parse_vpc(route53, clouddns_zone_network(wanted, 0), &network, err));
    cdns_aws_call call;
    cdns_aws_call_init(&route53->aws, &call, &cdns_api_route53, NULL, "CreateHostedZone");
    cdns_buf_add(&call.url, "/hostedzone");
    add_create_request(&call.body, wanted, &network);
    call.base.request.at_most_once = true;

    json_t *response = NULL;
    clouddns_error *cause = NULL;
    clouddns_status status = cdns_aws_call_run(&route53->aws, context, &call, &response, &cause);
    if (!status) {
        status = cdns_route53_add_zone(into, json_object_get(response, "HostedZone"), response,
                                       NULL, &cause);
    } else if (status == CLOUDDNS_ERR_UNKNOWN ||
               cdns_aws_failed_with(&call, "HostedZoneAlreadyExists") ||
               cdns_aws_failed_with(&call, "ConflictingDomainExists")) {
        clouddns_status found = find_created(route53, context, reference, into, err);
        if (found != CLOUDDNS_ERR_NOT_FOUND)
            status = found;
        /* Only an earlier try can have used the reference, so the listing lags. */
        else if (cdns_aws_failed_with(&call, "HostedZoneAlreadyExists"))
            status = CLOUDDNS_ERR_UNKNOWN;
    }
    json_decref(response);
    cdns_aws_call_clear(&call);
    return cdns_error_pass(err, status, cause);
}

/* The caller reference prevents a retry from creating a second zone. */
clouddns_status cdns_route53_create_zone(void *self, clouddns_context *context,
                                         const clouddns_zone *wanted, clouddns_zones *into,
                                         clouddns_error **err)
{
    cdns_backoff backoff = {.max_tries = CREATE_TRIES};
    for (;;) {
        clouddns_error *cause = NULL;
        clouddns_status status = create_once(self, context, wanted, into, &cause);
        uint64_t pause_ms;
        if (status != CLOUDDNS_ERR_UNKNOWN || !cdns_backoff_next(&backoff, &pause_ms))
            return cdns_error_pass(err, status, cause);
        clouddns_error_free(cause);
        CDNS_TRY(cdns_sleep(context, pause_ms, err));
    }
}

static clouddns_status is_attached(cdns_route53 *route53, clouddns_context *context,
                                   const clouddns_zone *zone, const vpc *network, bool *attached,
                                   clouddns_error **err)
{
    json_t *response = NULL;
    CDNS_TRY(cdns_route53_fetch_zone(route53, context, clouddns_zone_id(zone), &response, err));
    const json_t *each;
    size_t i;
    json_array_foreach (json_object_get(response, "VPCs"), i, each)
        *attached |= cdns_equal(cdns_json_text(each, "VPCId"), network->id) &&
                     cdns_equal(cdns_json_text(each, "VPCRegion"), network->region);
    json_decref(response);
    return CLOUDDNS_OK;
}

clouddns_status cdns_route53_attach(void *self, clouddns_context *context,
                                    const clouddns_zone *zone, const char *network,
                                    clouddns_error **err)
{
    cdns_route53 *route53 = self;
    vpc wanted;
    bool attached = false;
    CDNS_TRY(parse_vpc(route53, network, &wanted, err));
    CDNS_TRY(is_attached(route53, context, zone, &wanted, &attached, err));
    if (attached)
        return CLOUDDNS_OK;
    cdns_aws_call call;
    cdns_route53_call_init(route53, &call, "AssociateVPCWithHostedZone", clouddns_zone_id(zone),
                           "/associatevpc");
    cdns_buf_add(&call.body, "<AssociateVPCWithHostedZoneRequest " CDNS_ROUTE53_XMLNS ">");
    add_vpc(&call.body, &wanted);
    cdns_buf_add(&call.body, "</AssociateVPCWithHostedZoneRequest>");
    json_t *response = NULL;
    clouddns_error *cause = NULL;
    clouddns_status status = cdns_aws_call_run(&route53->aws, context, &call, &response, &cause);
    /* After a lost response, the conflict may be with this zone itself. */
    if (cdns_aws_failed_with(&call, "ConflictingDomainExists")) {
        clouddns_status asked = is_attached(route53, context, zone, &wanted, &attached, err);
        status = asked || attached ? asked : status;
    }
    json_decref(response);
    cdns_aws_call_clear(&call);
    return cdns_error_pass(err, status, cause);
}

/* Route 53 itself refuses a zone that holds more than its SOA and NS. */
clouddns_status cdns_route53_delete_zone(void *self, clouddns_context *context,
                                         const clouddns_zone *zone, clouddns_error **err)
{
    cdns_route53 *route53 = self;
    cdns_aws_call call;
    cdns_route53_call_init(route53, &call, "DeleteHostedZone", clouddns_zone_id(zone), "");
    call.base.request.method = "DELETE";
    json_t *response = NULL;
    clouddns_status status = cdns_aws_call_run(&route53->aws, context, &call, &response, err);
    json_decref(response);
    cdns_aws_call_clear(&call);
    return status;
}
