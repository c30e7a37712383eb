/* Listing and describing hosted zones. */
#include <string.h>

#include "base/text.h"
#include "net/url.h"
#include "net/xml.h"
#include "provider/aws/route53.h"
#include "provider/aws/rrset.h"

enum {
    ZONES_PER_TAG_REQUEST = 10,
    MAX_ID_LENGTH = 32,
};

typedef struct {
    cdns_arena arena;
    cdns_list list;
} zone_settings;

/* Adds KEY=FIRST, or KEY=FIRST<separator>SECOND; nothing if FIRST is missing. */
static void put(zone_settings *settings, const char *key, const char *first, const char *separator,
                const char *second)
{
    if (first && *first)
        cdns_list_push(&settings->list, cdns_arena_printf(&settings->arena, "%s=%s%s%s", key, first,
                                                          separator, second ? second : ""));
}

static const char *id_of(const json_t *zone)
{
    return cdns_route53_bare_id(cdns_json_text(zone, "Id"));
}

/* The service that manages a zone, such as Cloud Map, or NULL. Nobody else can write to it. */
static const char *linked_service(const json_t *zone)
{
    const json_t *link = json_object_get(zone, "LinkedService");
    const char *principal = cdns_json_text(link, "ServicePrincipal");
    return json_is_object(link) && !principal ? "another AWS service" : principal;
}

static void remove_linked_zones(const clouddns_context *context, json_t *zones)
{
    for (size_t i = json_array_size(zones); i-- > 0;) {
        const json_t *zone = json_array_get(zones, i);
        if (!linked_service(zone))
            continue;
        cdns_log(context, CLOUDDNS_LEVEL_DEBUG, "skipping the zone %s, which is managed by %s",
                 id_of(zone), linked_service(zone));
        json_array_remove(zones, i);
    }
}

clouddns_status cdns_route53_add_zone(clouddns_zones *into, const json_t *zone,
                                      const json_t *details, const json_t *tags,
                                      clouddns_error **err)
{
    const char *listed_name = cdns_json_text(zone, "Name");
    if (!*id_of(zone) || !listed_name)
        return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "Route 53 gave a zone with no id or no name");
    const json_t *config = json_object_get(zone, "Config");
    zone_settings settings = {0};
    put(&settings, "private", cdns_json_text(config, "PrivateZone"), "", NULL);
    put(&settings, "comment", cdns_json_text(config, "Comment"), "", NULL);
    put(&settings, "reference", cdns_json_text(zone, "CallerReference"), "", NULL);
    put(&settings, "record_count", cdns_json_text(zone, "ResourceRecordSetCount"), "", NULL);
    put(&settings, "other_id", "/hostedzone", "/", id_of(zone));
    size_t i;
    const json_t *item = json_object_get(details, "VPC");
    put(&settings, "network", cdns_json_text(item, "VPCRegion"), "/",
        cdns_json_text(item, "VPCId"));
    json_array_foreach (json_object_get(details, "VPCs"), i, item)
        put(&settings, "network", cdns_json_text(item, "VPCRegion"), "/",
            cdns_json_text(item, "VPCId"));
    const json_t *servers =
        json_object_get(json_object_get(details, "DelegationSet"), "NameServers");
    json_array_foreach (servers, i, item)
        put(&settings, "name_server", json_string_value(item), "", NULL);
    json_array_foreach (tags, i, item)
        put(&settings, "tag", cdns_json_text(item, "Key"), "=", cdns_json_text(item, "Value"));

    cdns_buf name = {0};
    cdns_rrset_decode(&name, listed_name, strlen(listed_name));
    clouddns_error *cause = NULL;
    clouddns_status status = name.failed || settings.list.failed
                                 ? cdns_no_memory(&cause)
                                 : clouddns_zones_add(into, id_of(zone), name.data,
                                                      cdns_list_strings(&settings.list), &cause);
    cdns_buf_free(&name);
    cdns_list_free(&settings.list);
    cdns_arena_free(&settings.arena);
    return cdns_error_pass(err, status == CLOUDDNS_ERR_INVALID ? CLOUDDNS_ERR_PROTOCOL : status,
                           cause);
}

/* Adds `count` zones from `first` on, with their tags if those are wanted. */
static clouddns_status add_zones(cdns_route53 *route53, clouddns_context *context,
                                 const json_t *zones, size_t first, size_t count,
                                 const json_t *details, clouddns_zones *into, clouddns_error **err)
{
    json_t *response = NULL;
    clouddns_status status = CLOUDDNS_OK;
    if (clouddns_zones_wants_tags(into)) {
        cdns_aws_call call;
        cdns_aws_call_init(&route53->aws, &call, &cdns_api_route53, NULL, "ListTagsForResources");
        cdns_buf_add(&call.url, "/tags/hostedzone");
        cdns_buf_add(&call.body,
                     "<ListTagsForResourcesRequest " CDNS_ROUTE53_XMLNS "><ResourceIds>");
        for (size_t i = first; i < first + count; i++)
            cdns_xml_add(&call.body, "ResourceId", id_of(json_array_get(zones, i)));
        cdns_buf_add(&call.body, "</ResourceIds></ListTagsForResourcesRequest>");
        status = cdns_aws_call_run(&route53->aws, context, &call, &response, err);
        cdns_aws_call_clear(&call);
    }
    for (size_t i = first; !status && i < first + count; i++) {
        const json_t *zone = json_array_get(zones, i);
        const json_t *tags = NULL;
        const json_t *set;
        size_t at;
        json_array_foreach (json_object_get(response, "ResourceTagSets"), at, set)
            if (cdns_equal(cdns_route53_bare_id(cdns_json_text(set, "ResourceId")), id_of(zone)))
                tags = json_object_get(set, "Tags");
        status = cdns_route53_add_zone(into, zone, details, tags, err);
    }
    json_decref(response);
    return status;
}

static clouddns_status read_zone_page(const cdns_aws_call *call, const json_t *response,
                                      json_t *zones, cdns_aws_pager *pager, clouddns_error **err)
{
    json_t *listed = json_object_get(response, "HostedZones");
    const char *marker = cdns_json_text(response, "NextMarker");
    const char *truncated = cdns_json_text(response, "IsTruncated");
    bool more = false;
    if (!listed || json_is_object(listed) || !truncated || !cdns_parse_bool(truncated, &more) ||
        (more && (!marker || !*marker)))
        return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL,
                         "%s: the response has no valid HostedZones, IsTruncated or NextMarker",
                         call->what);
    if (json_is_array(listed) && json_array_extend(zones, listed))
        return cdns_no_memory(err);
    return cdns_aws_pager_next(pager, call, more ? marker : NULL, err);
}

clouddns_status cdns_route53_fetch_zones(cdns_route53 *route53, clouddns_context *context,
                                         json_t *zones, clouddns_error **err)
{
    if (!zones)
        return cdns_no_memory(err);
    cdns_aws_pager pager = {0};
    clouddns_status status;
    do {
        cdns_aws_call call;
        cdns_aws_call_init(&route53->aws, &call, &cdns_api_route53, NULL, "ListHostedZones");
        cdns_buf_add(&call.url, "/hostedzone");
        cdns_url_add_query(&call.url, "marker", pager.token);
        json_t *response = NULL;
        status = cdns_aws_call_run(&route53->aws, context, &call, &response, err);
        if (!status)
            status = read_zone_page(&call, response, zones, &pager, err);
        json_decref(response);
        cdns_aws_call_clear(&call);
    } while (!status && pager.token);
    cdns_aws_pager_free(&pager);
    return status;
}

clouddns_status cdns_route53_list_zones(void *self, clouddns_context *context, clouddns_zones *into,
                                        clouddns_error **err)
{
    json_t *zones = json_array();
    clouddns_status status = cdns_route53_fetch_zones(self, context, zones, err);
    remove_linked_zones(context, zones);
    for (size_t i = 0; !status && i < json_array_size(zones); i += ZONES_PER_TAG_REQUEST) {
        size_t left = json_array_size(zones) - i;
        status =
            add_zones(self, context, zones, i,
                      left < ZONES_PER_TAG_REQUEST ? left : ZONES_PER_TAG_REQUEST, NULL, into, err);
    }
    json_decref(zones);
    return status;
}

clouddns_status cdns_route53_fetch_zone(cdns_route53 *route53, clouddns_context *context,
                                        const char *id, json_t **out, clouddns_error **err)
{
    cdns_aws_call call;
    cdns_route53_call_init(route53, &call, "GetHostedZone", id, "");
    clouddns_status status = cdns_aws_call_run(&route53->aws, context, &call, out, err);
    if (status == CLOUDDNS_ERR_DENIED)
        cdns_error_prefix(err, "the zone %s is in another account, or is not allowed", id);
    cdns_aws_call_clear(&call);
    return status;
}

clouddns_status cdns_route53_get_zone(void *self, clouddns_context *context, const char *id,
                                      clouddns_zones *into, clouddns_error **err)
{
    const char *bare = cdns_after(id, "/hostedzone/");
    bare = bare ? bare : id;
    size_t length = strspn(bare, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789");
    if (!length || length > MAX_ID_LENGTH || bare[length])
        return cdns_fail(err, CLOUDDNS_ERR_NOT_FOUND, "\"%s\" is not a hosted zone id", id);
    json_t *response = NULL;
    CDNS_TRY(cdns_route53_fetch_zone(self, context, bare, &response, err));
    json_t *zone = json_object_get(response, "HostedZone");
    json_t *zones = json_pack("[O?]", zone);
    clouddns_status status;
    if (linked_service(zone))
        status = cdns_fail(err, CLOUDDNS_ERR_UNSUPPORTED,
                           "the zone %s is managed by %s, so its records cannot be changed", bare,
                           linked_service(zone));
    else
        status = zones ? add_zones(self, context, zones, 0, 1, response, into, err)
                       : cdns_no_memory(err);
    json_decref(zones);
    json_decref(response);
    return status;
}
