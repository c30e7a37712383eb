#include "provider/aws/endpoints.h"

#include <string.h>

#include "base/text.h"

const cdns_aws_api cdns_api_route53 = {0, "route53", "route_53", "AWS_ENDPOINT_URL_ROUTE_53",
                                       "2013-04-01"};
const cdns_aws_api cdns_api_elb = {1, "elasticloadbalancing", "elastic_load_balancing",
                                   "AWS_ENDPOINT_URL_ELASTIC_LOAD_BALANCING", "2012-06-01"};
const cdns_aws_api cdns_api_elbv2 = {2, "elasticloadbalancing", "elastic_load_balancing_v2",
                                     "AWS_ENDPOINT_URL_ELASTIC_LOAD_BALANCING_V2", "2015-12-01"};
const cdns_aws_api cdns_api_ec2 = {3, "ec2", "ec2", "AWS_ENDPOINT_URL_EC2", "2016-11-15"};
const cdns_aws_api cdns_api_sts = {4, "sts", "sts", "AWS_ENDPOINT_URL_STS", "2011-06-15"};
const cdns_aws_api *const cdns_aws_apis[] = {&cdns_api_route53, &cdns_api_elb, &cdns_api_elbv2,
                                             &cdns_api_ec2, &cdns_api_sts};

struct cdns_aws_partition {
    const char *name;
    const char *region_prefix;
    const char *default_region;
    const char *domain;
    const char *dual_stack_domain;
};

enum {
    COMMERCIAL,
    CHINA,
    EUROPEAN_SOVEREIGN,
    GOVCLOUD,
};

/* A test compares every URL that follows from this table with botocore's endpoint rules. */
static const cdns_aws_partition partitions[] = {
    [COMMERCIAL] = {"aws", "", "us-east-1", "amazonaws.com", "api.aws"},
    [CHINA] = {"aws-cn", "cn-", "cn-northwest-1", "amazonaws.com.cn",
               "api.amazonwebservices.com.cn"},
    [EUROPEAN_SOVEREIGN] = {"aws-eusc", "eusc-", "eusc-de-east-1", "amazonaws.eu",
                            "api.amazonwebservices.eu"},
    [GOVCLOUD] = {"aws-us-gov", "us-gov-", "us-gov-west-1", "amazonaws.com", "api.aws"},
    {"aws-iso", "us-iso-", "us-iso-east-1", "c2s.ic.gov", "api.aws.ic.gov"},
    {"aws-iso-b", "us-isob-", "us-isob-east-1", "sc2s.sgov.gov", "api.aws.scloud"},
    {"aws-iso-e", "eu-isoe-", "eu-isoe-west-1", "cloud.adc-e.uk", "api.cloud-aws.adc-e.uk"},
    {"aws-iso-f", "us-isof-", "us-isof-south-1", "csp.hci.ic.gov", "api.aws.hci.ic.gov"},
};

bool cdns_aws_is_region(const char *text)
{
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789-");
    return length && length < 32 && !text[length] && strchr(text, '-') &&
           cdns_is_digit(text[length - 1]);
}

const cdns_aws_partition *cdns_aws_partition_of_region(const char *region)
{
    for (size_t i = COMMERCIAL + 1; region && i < CDNS_COUNT(partitions); i++)
        if (cdns_after(region, partitions[i].region_prefix))
            return &partitions[i];
    return &partitions[COMMERCIAL];
}

const cdns_aws_partition *cdns_aws_partition_of_arn(const char *arn)
{
    const char *name = arn ? cdns_after(arn, "arn:") : NULL;
    for (size_t i = 0; name && i < CDNS_COUNT(partitions); i++) {
        const char *rest = cdns_after(name, partitions[i].name);
        if (rest && *rest == ':')
            return &partitions[i];
    }
    return &partitions[COMMERCIAL];
}

const cdns_aws_partition *cdns_aws_partition_of_global_region(const char *region)
{
    for (size_t i = 0; region && i < CDNS_COUNT(partitions); i++)
        if (cdns_equal(cdns_after(region, partitions[i].name), "-global"))
            return &partitions[i];
    return NULL;
}

const char *cdns_aws_default_region(const cdns_aws_partition *partition)
{
    return partition->default_region;
}

/* The label between "route53" and the domain, with its dot, or "". */
static const char *route53_scope(const cdns_aws_partition *partition,
                                 cdns_aws_endpoint_variant variant)
{
    if (partition == &partitions[GOVCLOUD])
        return "us-gov.";
    bool has_global_name = partition == &partitions[COMMERCIAL] ||
                           (!variant.fips && (partition == &partitions[CHINA] ||
                                              partition == &partitions[EUROPEAN_SOVEREIGN]));
    return variant.dual_stack && has_global_name ? "global." : "";
}

void cdns_aws_add_default_endpoint(const cdns_aws_api *api, const char *region,
                                   cdns_aws_endpoint_variant variant, cdns_buf *out)
{
    const cdns_aws_partition *partition = cdns_aws_partition_of_region(region);
    /* GovCloud's ordinary endpoints are FIPS endpoints already. */
    bool implied_fips =
        partition == &partitions[GOVCLOUD] && (api == &cdns_api_route53 || !variant.dual_stack);
    bool global_sts = api == &cdns_api_sts && variant.global_sts && !variant.fips &&
                      !variant.dual_stack && partition == &partitions[COMMERCIAL];
    cdns_buf_printf(out, "https://%s%s.", api->name, variant.fips && !implied_fips ? "-fips" : "");
    if (api == &cdns_api_route53)
        cdns_buf_add(out, route53_scope(partition, variant));
    else if (!global_sts)
        cdns_buf_printf(out, "%s.", region);
    cdns_buf_add(out, variant.dual_stack ? partition->dual_stack_domain : partition->domain);
}
