/* AWS load balancers as parts; coverage.h lists their attributes. */
#ifndef CDNS_LOADBALANCER_BALANCERS_H
#define CDNS_LOADBALANCER_BALANCERS_H

#include <clouddns/coverage.h>

#include "base/json.h"
#include "loadbalancer/parts.h"

/* The attributes of a part being made. A zeroed draft is empty. */
typedef struct {
    cdns_arena arena;
    cdns_list attributes;
} cdns_draft;

/* Does nothing for a NULL or empty value. */
void cdns_draft_put(cdns_draft *draft, const char *key, const char *value);

/* Adds the part, and empties the draft. A NULL id is CLOUDDNS_ERR_PROTOCOL. */
clouddns_status cdns_draft_finish(cdns_draft *draft, clouddns_backends *into, const char *kind,
                                  const char *id, clouddns_error **err);

const char *cdns_part_get(const clouddns_part *part, const char *key);

/* Whether a part is of this kind, and has this value under `key`. */
bool cdns_part_is(const clouddns_part *part, const char *kind, const char *key, const char *value);

/* What a reference says. Exactly one of `name`, `arn` and `host` is filled in. */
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

/* Adds those in a DescribeLoadBalancers answer of either API, in the AWS CLI's JSON shape. With a
 * NULL region, each one's ARN or host tells. Another shape is CLOUDDNS_ERR_PROTOCOL. */
clouddns_status cdns_balancers_add(clouddns_backends *into, const json_t *answer,
                                   const char *region, clouddns_error **err);

/* clouddns_backends_read_balancers() on text that is already read. */
clouddns_status cdns_balancers_parse(clouddns_backends *into, const char *bytes, size_t length,
                                     const char *file, clouddns_error **err);

#endif
