/* The host names of AWS's APIs in each partition. */
#ifndef CDNS_PROVIDER_AWS_ENDPOINTS_H
#define CDNS_PROVIDER_AWS_ENDPOINTS_H

#include "base/buf.h"

enum {
    CDNS_AWS_API_COUNT = 5
};

typedef struct {
    size_t index;         /* in cdns_aws_apis */
    const char *name;     /* in host names, signatures and IAM actions */
    const char *service;  /* its key in a [services] section */
    const char *variable; /* that overrides its endpoint */
    const char *version;
} cdns_aws_api;

extern const cdns_aws_api cdns_api_route53, cdns_api_elb, cdns_api_elbv2, cdns_api_ec2,
    cdns_api_sts;
extern const cdns_aws_api *const cdns_aws_apis[CDNS_AWS_API_COUNT];

typedef struct cdns_aws_partition cdns_aws_partition;

/* A region becomes part of a host name, so anything else must be refused. */
bool cdns_aws_is_region(const char *text);

/* These two give the partition `aws` for what they do not know, and for NULL. */
const cdns_aws_partition *cdns_aws_partition_of_region(const char *region);
const cdns_aws_partition *cdns_aws_partition_of_arn(const char *arn);

/* The partition of a pseudo-region such as aws-global or aws-cn-global; else NULL. */
const cdns_aws_partition *cdns_aws_partition_of_global_region(const char *region);

/* The region that signs for Route 53, and that is used where none is configured. */
const char *cdns_aws_default_region(const cdns_aws_partition *partition);

typedef struct {
    bool fips;
    bool dual_stack;
    bool global_sts; /* the region was given as a pseudo-region */
} cdns_aws_endpoint_variant;

/* Appends AWS's own URL of an API, with no final slash. */
void cdns_aws_add_default_endpoint(const cdns_aws_api *api, const char *region,
                                   cdns_aws_endpoint_variant variant, cdns_buf *out);

#endif
