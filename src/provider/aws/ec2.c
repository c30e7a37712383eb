/* Subnets and instances. */
#include "base/text.h"
#include "net/url.h"
#include "provider/aws/elb.h"
#include "provider/aws/query.h"

enum {
    FILTER_VALUES = 200
};

static clouddns_status list_in_vpc(cdns_aws *aws, clouddns_context *context, cdns_query query,
                                   const char *vpc, const char *page_size, json_t **out,
                                   clouddns_error **err)
{
    cdns_form_add(&query.form, "Filter.1.Name", "vpc-id");
    cdns_form_add(&query.form, "Filter.1.Value.1", vpc);
    cdns_form_add(&query.form, "MaxResults", page_size);
    return cdns_query_run(aws, context, &query, out, err);
}

/* The first item of a list whose `key` starts with `value`, or with `exact` equals it. */
static const json_t *find(const json_t *list, const char *key, const char *value, bool exact)
{
    const json_t *item;
    size_t i;
    json_array_foreach (list, i, item) {
        const char *text = cdns_json_text(item, key);
        const char *rest = text && value ? cdns_after(text, value) : NULL;
        if (rest && !(exact && *rest))
            return item;
    }
    return NULL;
}

/* A subnet with no route table of its own uses the main one. */
static bool is_public(const json_t *tables, const char *subnet)
{
    const json_t *own = NULL;
    const json_t *main_table = NULL;
    const json_t *table;
    size_t i;
    json_array_foreach (tables, i, table) {
        const json_t *associations = json_object_get(table, "associationSet");
        own = find(associations, "subnetId", subnet, true) ? table : own;
        main_table = find(associations, "main", "true", true) ? table : main_table;
    }
    return find(json_object_get(own ? own : main_table, "routeSet"), "gatewayId", "igw", false);
}

static bool has_ipv6_range(const json_t *subnet)
{
    const json_t *range;
    size_t i;
    json_array_foreach (json_object_get(subnet, "ipv6CidrBlockAssociationSet"), i, range)
        if (cdns_equal(cdns_json_text(json_object_get(range, "ipv6CidrBlockState"), "state"),
                       "associated"))
            return true;
    return false;
}

static clouddns_status add_subnet(const json_t *subnet, const char *region, const json_t *tables,
                                  const json_t *zones, clouddns_backends *into,
                                  clouddns_error **err)
{
    const char *id = cdns_json_text(subnet, "subnetId");
    const char *zone = cdns_json_text(subnet, "availabilityZone");
    cdns_part_builder builder = {0};
    cdns_part_builder_put(&builder, "vpc", cdns_json_text(subnet, "vpcId"));
    cdns_part_builder_put(&builder, "region", region);
    cdns_part_builder_put(&builder, "zone", zone);
    cdns_part_builder_put(&builder, "zone_type",
                          cdns_json_text(find(zones, "zoneName", zone, true), "zoneType"));
    cdns_part_builder_put(&builder, "free", cdns_json_text(subnet, "availableIpAddressCount"));
    cdns_part_builder_put(&builder, "public", is_public(tables, id) ? "true" : "false");
    cdns_part_builder_put(&builder, "ipv6", has_ipv6_range(subnet) ? "true" : "false");
    const json_t *tag;
    size_t i;
    json_array_foreach (json_object_get(subnet, "tagSet"), i, tag) {
        const char *key = cdns_json_text(tag, "key");
        const char *value = cdns_json_text(tag, "value");
        if (key)
            cdns_part_builder_put(
                &builder, "tag",
                cdns_arena_printf(&builder.arena, "%s=%s", key, value ? value : ""));
    }
    return cdns_part_builder_finish(&builder, into, "subnet", id, err);
}

clouddns_status cdns_ec2_add_subnets(cdns_aws *aws, clouddns_context *context, const char *region,
                                     const char *vpc, clouddns_backends *into, clouddns_error **err)
{
    json_t *subnets = NULL;
    json_t *tables = NULL;
    json_t *zones = NULL;
    cdns_query subnets_query = {&cdns_api_ec2, region, "DescribeSubnets", "subnetSet"};
    cdns_query tables_query = {&cdns_api_ec2, region, "DescribeRouteTables", "routeTableSet"};
    cdns_query zones_query = {&cdns_api_ec2, region, "DescribeAvailabilityZones",
                              "availabilityZoneInfo"};
    clouddns_status status = list_in_vpc(aws, context, subnets_query, vpc, "1000", &subnets, err);
    if (!status && !json_array_size(subnets))
        status = cdns_fail(err, CLOUDDNS_ERR_NOT_FOUND,
                           "%s is not in this account and region (%s), or has no subnets", vpc,
                           region ? region : "the default");
    if (!status)
        status = list_in_vpc(aws, context, tables_query, vpc, "100", &tables, err);
    if (!status)
        status = cdns_query_run(aws, context, &zones_query, &zones, err);
    for (size_t i = 0; !status && i < json_array_size(subnets); i++)
        status = add_subnet(json_array_get(subnets, i), region, tables, zones, into, err);
    json_decref(subnets);
    json_decref(tables);
    json_decref(zones);
    return status ? status : clouddns_backends_add(into, "vpc", vpc, NULL, err);
}

static clouddns_status set_instance_zones(const json_t *reservations, json_t *members,
                                          clouddns_error **err)
{
    const json_t *reservation;
    const json_t *instance;
    size_t i;
    size_t k;
    json_array_foreach (reservations, i, reservation) {
        json_array_foreach (json_object_get(reservation, "instancesSet"), k, instance) {
            const char *id = cdns_json_text(instance, "instanceId");
            json_t *member = id ? json_object_get(members, id) : NULL;
            json_t *zone =
                json_object_get(json_object_get(instance, "placement"), "availabilityZone");
            if (member && zone && json_object_set(member, "zone", zone))
                return cdns_no_memory(err);
        }
    }
    return CLOUDDNS_OK;
}

/* It uses a filter, because a request by instance ids fails if one instance no longer exists. */
clouddns_status cdns_ec2_find_instance_zones(cdns_aws *aws, clouddns_context *context,
                                             const char *region, json_t *members,
                                             clouddns_error **err)
{
    for (void *at = json_object_iter(members); at;) {
        cdns_query query = {&cdns_api_ec2, region, "DescribeInstances", "reservationSet"};
        size_t count = 0;
        for (; at && count < FILTER_VALUES; at = json_object_iter_next(members, at))
            if (cdns_after(json_object_iter_key(at), "i-"))
                cdns_query_add_item(&query, "Filter.1.Value", ++count, NULL,
                                    json_object_iter_key(at));
        if (!count)
            break;
        cdns_form_add(&query.form, "Filter.1.Name", "instance-id");
        json_t *reservations = NULL;
        CDNS_TRY(cdns_query_run(aws, context, &query, &reservations, err));
        clouddns_status status = set_instance_zones(reservations, members, err);
        json_decref(reservations);
        CDNS_TRY(status);
    }
    return CLOUDDNS_OK;
}
