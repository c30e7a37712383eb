/* AWS load balancers as parts; coverage.h lists their attributes. */
#ifndef CDNS_LOADBALANCER_BALANCERS_H
#define CDNS_LOADBALANCER_BALANCERS_H

#include <clouddns/coverage.h>

#include "base/json.h"
#include "loadbalancer/parts.h"

/* Collects the attributes of a new part. A zeroed builder is empty. */
typedef struct {
    cdns_arena arena;
    cdns_list attributes;
} cdns_part_builder;

/* Does nothing for a NULL or empty value. */
void cdns_part_builder_put(cdns_part_builder *builder, const char *key, const char *value);

/* Adds the part, and resets the builder. A NULL id is CLOUDDNS_ERR_PROTOCOL. */
clouddns_status cdns_part_builder_finish(cdns_part_builder *builder, clouddns_backends *into,
                                         const char *kind, const char *id, clouddns_error **err);

const char *cdns_part_get(const clouddns_part *part, const char *key);

/* Whether a part is of this kind, and has this value under `key`. */
bool cdns_part_is(const clouddns_part *part, const char *kind, const char *key, const char *value);

/* A parsed load balancer reference. Exactly one of `name`, `arn` and `host` is filled in. */
typedef struct {
    char region[32]; /* "" if it names none */
    char name[33];
    char arn[256];
    char host[256];
} cdns_balancer_reference;

/* Takes elb://REGION/NAME, an ARN, a host name or a bare name. */
clouddns_status cdns_balancer_reference_parse(const char *text, cdns_balancer_reference *out,
                                              clouddns_error **err);
bool cdns_balancer_matches(const clouddns_part *balancer, const cdns_balancer_reference *reference);

/* Adds those in a DescribeLoadBalancers response of either API, in the AWS CLI's JSON shape. With a
 * NULL region, the region comes from each ARN or host name. Another shape is CLOUDDNS_ERR_PROTOCOL.
 */
clouddns_status cdns_balancers_add(clouddns_backends *into, const json_t *response,
                                   const char *region, clouddns_error **err);

/* clouddns_backends_read_balancers() on text that is already read. */
clouddns_status cdns_balancers_parse(clouddns_backends *into, const char *bytes, size_t length,
                                     const char *file, clouddns_error **err);

#endif
