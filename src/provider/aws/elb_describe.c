/* Describes a load balancer's instances or targets, and the subnets of its VPC. */
#include <stdio.h>
#include <string.h>

#include "base/settings.h"
#include "base/text.h"
#include "net/url.h"
#include "provider/aws/elb.h"
#include "provider/aws/query.h"

/* A target may be in several groups or on several ports; its worst state counts. */
static clouddns_status add_member(json_t *members, const char *id, const char *state,
                                  const char *zone, clouddns_error **err)
{
    const char *known = id ? cdns_json_text(json_object_get(members, id), "state") : NULL;
    if (!id || (known && !cdns_equal(known, "healthy")))
        return CLOUDDNS_OK;
    json_t *member = json_object();
    zone = cdns_equal(zone, "all") ? NULL : zone;
    /* Not json_pack(), which leaves an optional member out when memory runs out. */
    bool failed = json_object_set_new(members, id, member) ||
                  (state && json_object_set_new(member, "state", json_string(state))) ||
                  (zone && json_object_set_new(member, "zone", json_string(zone)));
    return failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

static clouddns_status list_instances(cdns_elb *elb, clouddns_context *context,
                                      const clouddns_part *balancer, json_t *members,
                                      clouddns_error **err)
{
    const char *id;
    for (size_t i = 0; (id = cdns_settings_nth(balancer->attributes, "instance", i)); i++)
        CDNS_TRY(add_member(members, id, NULL, NULL, err));
    if (!json_object_size(members) || !cdns_part_get(balancer, "name"))
        return CLOUDDNS_OK;
    cdns_query query = {&cdns_api_elb, cdns_part_get(balancer, "region"), "DescribeInstanceHealth",
                        "InstanceStates"};
    cdns_form_add(&query.form, "LoadBalancerName", cdns_part_get(balancer, "name"));
    json_t *states = NULL;
    clouddns_status status = cdns_query_run(&elb->aws, context, &query, &states, err);
    for (size_t i = 0; !status && i < json_array_size(states); i++) {
        const json_t *each = json_array_get(states, i);
        status = add_member(members, cdns_json_text(each, "InstanceId"),
                            cdns_json_text(each, "State"), NULL, err);
    }
    json_decref(states);
    return status;
}

static clouddns_status list_group(cdns_aws *aws, clouddns_context *context, const char *region,
                                  const json_t *group, json_t *members, clouddns_error **err)
{
    cdns_query query = {&cdns_api_elbv2, region, "DescribeTargetHealth",
                        "TargetHealthDescriptions"};
    cdns_form_add(&query.form, "TargetGroupArn", cdns_json_text(group, "TargetGroupArn"));
    json_t *targets = NULL;
    clouddns_status status = cdns_query_run(aws, context, &query, &targets, err);
    for (size_t i = 0; !status && i < json_array_size(targets); i++) {
        const json_t *target = json_object_get(json_array_get(targets, i), "Target");
        const json_t *health = json_object_get(json_array_get(targets, i), "TargetHealth");
        status = add_member(members, cdns_json_text(target, "Id"), cdns_json_text(health, "State"),
                            cdns_json_text(target, "AvailabilityZone"), err);
    }
    json_decref(targets);
    return status;
}

static clouddns_status list_targets(cdns_elb *elb, clouddns_context *context,
                                    const clouddns_part *balancer, json_t *members,
                                    clouddns_error **err)
{
    cdns_aws *aws = &elb->aws;
    if (!cdns_part_get(balancer, "arn") && !cdns_part_get(balancer, "name"))
        return cdns_fail(err, CLOUDDNS_ERR_NOT_FOUND,
                         "%s has no name or ARN, so its targets cannot be read", balancer->id);
    if (!cdns_part_get(balancer, "arn"))
        CDNS_TRY(cdns_elb_find(elb, context, balancer->id, cdns_part_get(balancer, "type"),
                               &balancer, err));
    const char *arn = cdns_part_get(balancer, "arn");
    if (!arn)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "%s has no ARN", balancer->id);
    cdns_query query = {&cdns_api_elbv2, cdns_part_get(balancer, "region"), "DescribeTargetGroups",
                        "TargetGroups"};
    cdns_form_add(&query.form, "LoadBalancerArn", arn);
    json_t *groups = NULL;
    clouddns_status status = cdns_query_run(aws, context, &query, &groups, err);
    for (size_t i = 0; !status && i < json_array_size(groups); i++)
        status = list_group(aws, context, query.region, json_array_get(groups, i), members, err);
    json_decref(groups);
    return status;
}

static clouddns_status add_members(cdns_elb *elb, clouddns_context *context,
                                   const clouddns_part *balancer, clouddns_backends *into,
                                   clouddns_error **err)
{
    json_t *members = json_object();
    if (!members)
        return cdns_no_memory(err);
    bool classic = cdns_part_is(balancer, "balancer", "type", "classic");
    clouddns_status status =
        (classic ? list_instances : list_targets)(elb, context, balancer, members, err);
    if (!status)
        status = cdns_ec2_find_instance_zones(&elb->aws, context, cdns_part_get(balancer, "region"),
                                              members, err);
    const char *id;
    const json_t *member;
    json_object_foreach (members, id, member) {
        if (status)
            break;
        cdns_part_builder builder = {0};
        cdns_part_builder_put(&builder, "balancer", balancer->id);
        cdns_part_builder_put(&builder, "zone", cdns_json_text(member, "zone"));
        cdns_part_builder_put(&builder, "state", cdns_json_text(member, "state"));
        status = cdns_part_builder_finish(&builder, into, "member", id, err);
    }
    json_decref(members);
    return status;
}

static clouddns_status describe_vpc(cdns_aws *aws, clouddns_context *context, const char *network,
                                    clouddns_backends *into, clouddns_error **err)
{
    const char *slash = strchr(network, '/');
    char region[64];
    snprintf(region, sizeof region, "%.*s", slash ? (int)(slash - network) : 0, network);
    if (!slash && !aws->config.region)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "name the region, as in REGION/%s", network);
    return cdns_ec2_add_subnets(aws, context, slash ? region : aws->config.region,
                                slash ? slash + 1 : network, into, err);
}

static bool has_subnets_of(const clouddns_part *balancer, const clouddns_part *other)
{
    for (const char *const *attribute = other->attributes; *attribute; attribute++)
        if (cdns_after(*attribute, "subnet=") &&
            !cdns_strings_have(balancer->attributes, *attribute))
            return false;
    return true;
}

static clouddns_status verify_balancers(cdns_elb *elb, clouddns_context *context,
                                        const clouddns_backends *backends, clouddns_error **err)
{
    cdns_elb_clear_cache(elb);
    CDNS_EACH (const clouddns_part, part, &backends->parts) {
        if (!cdns_equal(part->kind, "balancer"))
            continue;
        if (!cdns_part_get(part, "name") && !cdns_after(part->id, "elb://"))
            return cdns_fail(err, CLOUDDNS_ERR_INPUT,
                             "%s has no name, ARN or host name, so it cannot be changed", part->id);
        const clouddns_part *live = NULL;
        CDNS_TRY(cdns_elb_find(elb, context, part->id, cdns_part_get(part, "type"), &live, err));
        if (!has_subnets_of(live, part))
            return cdns_fail(err, CLOUDDNS_ERR_INPUT,
                             "%s has lost a subnet since it was described; describe it again, or "
                             "give its reference alone",
                             part->id);
    }
    return CLOUDDNS_OK;
}

clouddns_status cdns_elb_describe(void *self, clouddns_context *context,
                                  clouddns_backends *backends, clouddns_error **err)
{
    static const char *const keys[] = {"subnets", "verify", "vpc", NULL};
    cdns_elb *elb = self;
    bool with_subnets = false;
    bool verify = false;
    CDNS_TRY(cdns_settings_check(backends->attributes, keys, "elb", err));
    CDNS_TRY(cdns_settings_bool(backends->attributes, "subnets", &with_subnets, err));
    CDNS_TRY(cdns_settings_bool(backends->attributes, "verify", &verify, err));
    const char *network = cdns_settings_get(backends->attributes, "vpc");
    if (network)
        return describe_vpc(&elb->aws, context, network, backends, err);
    if (!cdns_backends_find(backends, "balancer", NULL)) {
        const clouddns_part *found = NULL;
        cdns_elb_clear_cache(elb);
        CDNS_TRY(cdns_elb_find(elb, context, backends->reference, NULL, &found, err));
        CDNS_TRY(clouddns_backends_add(backends, found->kind, found->id, found->attributes, err));
    } else if (verify) {
        CDNS_TRY(verify_balancers(elb, context, backends, err));
    }
    CDNS_EACH (const clouddns_part, part, &backends->parts) {
        if (!cdns_equal(part->kind, "balancer"))
            continue;
        CDNS_TRY(add_members(elb, context, part, backends, err));
        const char *vpc = cdns_part_get(part, "vpc");
        if (with_subnets && vpc && !cdns_backends_find(backends, "vpc", vpc))
            CDNS_TRY(cdns_ec2_add_subnets(&elb->aws, context, cdns_part_get(part, "region"), vpc,
                                          backends, err));
    }
    return CLOUDDNS_OK;
}
