/* Attaching and tagging subnets. Every request here is idempotent. */
#include <stdio.h>
#include <string.h>

#include "base/settings.h"
#include "base/text.h"
#include "loadbalancer/steps.h"
#include "net/url.h"
#include "provider/aws/elb.h"
#include "provider/aws/query.h"

static void add_mapping(cdns_query *query, const clouddns_part *balancer, size_t number,
                        const char *subnet)
{
    if (!cdns_part_is(balancer, "balancer", "type", "network") ||
        !cdns_part_get(balancer, "address")) {
        cdns_query_add_item(query, "Subnets.member", number, NULL, subnet);
        return;
    }
    cdns_query_add_item(query, "SubnetMappings.member", number, "SubnetId", subnet);
    const char *address;
    for (size_t i = 0; (address = cdns_settings_nth(balancer->attributes, "address", i)); i++) {
        const char *rest = cdns_after(address, subnet);
        const char *value = rest && *rest == '/' ? strchr(rest, '=') : NULL;
        if (!value)
            continue;
        char field[32];
        snprintf(field, sizeof field, "%.*s", (int)(value - rest - 1), rest + 1);
        cdns_query_add_item(query, "SubnetMappings.member", number, field, value + 1);
    }
}

/* SetSubnets replaces the list, and a subnet left out loses its connections. So the list is read
 * again, and never taken from the plan. */
static clouddns_status attach(cdns_elb *elb, clouddns_context *context, const clouddns_step *step,
                              clouddns_error **err)
{
    const clouddns_part *balancer = NULL;
    cdns_elb_clear_cache(elb);
    CDNS_TRY(cdns_elb_find(elb, context, step->target, cdns_settings_get(step->attributes, "type"),
                           &balancer, err));
    bool classic = cdns_part_is(balancer, "balancer", "type", "classic");
    cdns_query query = {classic ? &cdns_api_elb : &cdns_api_elbv2,
                        cdns_part_get(balancer, "region"),
                        classic ? "AttachLoadBalancerToSubnets" : "SetSubnets"};
    cdns_form_add(&query.form, classic ? "LoadBalancerName" : "LoadBalancerArn",
                  cdns_part_get(balancer, classic ? "name" : "arn"));
    /* SetSubnets also takes these, and source NAT is turned off if it is left out. */
    if (!classic) {
        cdns_form_add(&query.form, "IpAddressType", cdns_part_get(balancer, "address_type"));
        if (cdns_part_is(balancer, "balancer", "source_nat", "on"))
            cdns_form_add(&query.form, "EnablePrefixForIpv6SourceNat", "on");
    }
    size_t count = 0;
    const char *subnet;
    for (size_t i = 0; !classic && (subnet = cdns_settings_nth(balancer->attributes, "subnet", i));
         i++)
        if (!cdns_strings_have(step->items, subnet))
            add_mapping(&query, balancer, ++count, subnet);
    for (size_t i = 0; i < step->item_count; i++)
        add_mapping(&query, balancer, ++count, step->items[i]);
    return cdns_query_run(&elb->aws, context, &query, NULL, err);
}

static clouddns_status tag(cdns_elb *elb, clouddns_context *context, const clouddns_step *step,
                           clouddns_error **err)
{
    const char *pair = cdns_settings_get(step->attributes, "tag");
    const char *equals = pair ? strrchr(pair, '=') : NULL;
    if (!equals)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "tag-subnets needs tag=KEY=VALUE");
    cdns_query query = {&cdns_api_ec2, cdns_settings_get(step->attributes, "region"), "CreateTags"};
    cdns_buf key = {0};
    cdns_buf_add_bytes(&key, pair, (size_t)(equals - pair));
    cdns_form_add(&query.form, "Tag.1.Key", key.data);
    cdns_form_add(&query.form, "Tag.1.Value", equals + 1);
    query.form.failed |= key.failed;
    cdns_buf_free(&key);
    for (size_t i = 0; i < step->item_count; i++)
        cdns_query_add_item(&query, "ResourceId", i + 1, NULL, step->items[i]);
    return cdns_query_run(&elb->aws, context, &query, NULL, err);
}

clouddns_status cdns_elb_apply_step(void *self, clouddns_context *context,
                                    const clouddns_step *step, clouddns_error **err)
{
    if (cdns_equal(step->action, "attach-subnets"))
        return attach(self, context, step, err);
    if (cdns_equal(step->action, "tag-subnets"))
        return tag(self, context, step, err);
    return cdns_fail(err, CLOUDDNS_ERR_UNSUPPORTED, "elb has no step \"%s\"", step->action);
}
