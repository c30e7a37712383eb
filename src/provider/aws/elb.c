/* Finds load balancers. AWS cannot filter by host name, so each region is listed once per cycle. */
#include "provider/aws/elb.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "model/lookup.h"
#include "provider/aws/query.h"

/* One API's load balancers in one region, or the error from listing them. */
typedef struct {
    const cdns_aws_api *api;
    char region[32];
    clouddns_backends *balancers;
    clouddns_status status;
    clouddns_error *error;
} listing;

static void free_listing(listing *old)
{
    clouddns_backends_free(old->balancers);
    clouddns_error_free(old->error);
    free(old);
}

void cdns_elb_clear_cache(void *self)
{
    cdns_elb *elb = self;
    CDNS_EACH (listing, old, &elb->listings)
        free_listing(old);
    cdns_list_free(&elb->listings);
    elb->listings = (cdns_list){0};
}

static clouddns_status fetch(cdns_elb *elb, clouddns_context *context, listing *into)
{
    cdns_query query = {into->api, into->region, "DescribeLoadBalancers",
                        into->api == &cdns_api_elb ? "LoadBalancerDescriptions" : "LoadBalancers"};
    CDNS_TRY(clouddns_backends_new("", NULL, &into->balancers, &into->error));
    json_t *items = NULL;
    cdns_buf_add(&query.form, "PageSize=400");
    CDNS_TRY(cdns_query_run(&elb->aws, context, &query, &items, &into->error));
    json_t *response = json_pack("{so}", query.list, items);
    clouddns_status status =
        response ? cdns_balancers_add(into->balancers, response, into->region, &into->error)
                 : cdns_no_memory(&into->error);
    json_decref(response);
    return status;
}

static clouddns_status list_region(cdns_elb *elb, clouddns_context *context,
                                   const cdns_aws_api *api, const char *region,
                                   const clouddns_backends **out, clouddns_error **err)
{
    listing *found = NULL;
    CDNS_EACH (listing, each, &elb->listings)
        if (each->api == api && cdns_equal(each->region, region))
            found = each;
    if (!found) {
        found = calloc(1, sizeof *found);
        if (!cdns_list_push(&elb->listings, found)) {
            free(found);
            return cdns_no_memory(err);
        }
        found->api = api;
        snprintf(found->region, sizeof found->region, "%s", region);
        found->status = fetch(elb, context, found);
    }
    *out = found->balancers;
    clouddns_status status =
        clouddns_error_set(err, found->status, clouddns_error_message(found->error));
    if (cdns_status_is_fatal(status)) {
        cdns_list_truncate(&elb->listings, elb->listings.count - 1);
        free_listing(found);
    }
    return status;
}

clouddns_status cdns_elb_find(cdns_elb *elb, clouddns_context *context, const char *reference,
                              const char *type, const clouddns_part **out, clouddns_error **err)
{
    *out = NULL;
    cdns_balancer_reference wanted;
    CDNS_TRY(cdns_balancer_reference_parse(reference, &wanted, err));
    const char *region = *wanted.region ? wanted.region : elb->aws.config.region;
    if (!region)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "name the region, as in elb://REGION/%s",
                         wanted.name);
    const cdns_aws_api *apis[] = {&cdns_api_elbv2, &cdns_api_elb};
    /* A host name or an ARN is unique, but both APIs may know one name. */
    for (size_t i = 0; i < CDNS_COUNT(apis) && (!*out || *wanted.name); i++) {
        if (type && cdns_equal(type, "classic") != (apis[i] == &cdns_api_elb))
            continue;
        const clouddns_backends *balancers = NULL;
        CDNS_TRY(list_region(elb, context, apis[i], region, &balancers, err));
        CDNS_EACH (const clouddns_part, balancer, &balancers->parts) {
            if (!cdns_part_get(balancer, "host") || !cdns_balancer_matches(balancer, &wanted))
                continue;
            if (*out && !cdns_equal(cdns_part_get(*out, "host"), cdns_part_get(balancer, "host")))
                return cdns_fail(
                    err, CLOUDDNS_ERR_REJECTED,
                    "two load balancers in %s are named %s; give an ARN or a host name", region,
                    wanted.name);
            *out = balancer;
        }
    }
    if (!*out)
        return cdns_fail(err, CLOUDDNS_ERR_NOT_FOUND,
                         "this account has no load balancer %s%s%s in %s", wanted.name, wanted.arn,
                         wanted.host, region);
    return CLOUDDNS_OK;
}

static clouddns_status resolve(void *self, clouddns_context *context, clouddns_lookup *lookup,
                               clouddns_error **err)
{
    const clouddns_part *balancer = NULL;
    CDNS_TRY(cdns_elb_find(self, context, clouddns_lookup_reference(lookup), NULL, &balancer, err));
    const char *address_type = cdns_part_get(balancer, "address_type");
    const char *settings[5] = {
        address_type && cdns_after(address_type, "dualstack") ? "dual_stack=true"
                                                              : "dual_stack=false",
        cdns_part_is(balancer, "balancer", "scheme", "internal") ? "internal=true"
                                                                 : "internal=false"};
    const char **next = settings + 2;
    for (const char *const *attribute = balancer->attributes; *attribute; attribute++)
        if (cdns_after(*attribute, "alias_zone=") ||
            cdns_address_type_parse(cdns_after(*attribute, "address_type=")))
            *next++ = *attribute;
    return clouddns_lookup_set_host(lookup, cdns_part_get(balancer, "host"), settings, err);
}

static void destroy(void *self)
{
    cdns_elb *elb = self;
    cdns_elb_clear_cache(elb);
    cdns_aws_free(&elb->aws);
    free(elb);
}

clouddns_status cdns_elb_open(const cdns_opening *opening, clouddns_provider **out,
                              clouddns_error **err)
{
    static const clouddns_lookup_ops lookup = {sizeof lookup, resolve, cdns_elb_clear_cache};
    static const clouddns_backends_ops backends = {sizeof backends, cdns_elb_describe,
                                                   cdns_elb_apply_step};
    static const clouddns_provider_ops ops = {sizeof ops, NULL, &lookup, &backends, destroy};
    static const char *const capabilities[] = {"scheme=elb", NULL};
    cdns_elb *elb = calloc(1, sizeof *elb);
    if (!elb)
        return cdns_no_memory(err);
    clouddns_status status = cdns_aws_init(&elb->aws, "elb", opening, err);
    if (status) {
        destroy(elb);
        return status;
    }
    return clouddns_provider_new("elb", &ops, elb, capabilities, out, err);
}
