/* The parts of the elb provider. */
#ifndef CDNS_PROVIDER_AWS_ELB_H
#define CDNS_PROVIDER_AWS_ELB_H

#include "loadbalancer/balancers.h"
#include "provider/aws/client.h"

typedef struct {
    cdns_aws aws;
    cdns_list listings; /* of this cycle */
} cdns_elb;

/* Finds the one load balancer that a reference names, of this type if that is not NULL. It lives
 * until cdns_elb_clear_cache(). */
clouddns_status cdns_elb_find(cdns_elb *elb, clouddns_context *context, const char *reference,
                              const char *type, const clouddns_part **out, clouddns_error **err);
void cdns_elb_clear_cache(void *self);

/* The slots of clouddns_backends_ops. */
clouddns_status cdns_elb_describe(void *self, clouddns_context *context,
                                  clouddns_backends *backends, clouddns_error **err);
clouddns_status cdns_elb_apply_step(void *self, clouddns_context *context,
                                    const clouddns_step *step, clouddns_error **err);

/* Adds the `subnet` parts of a VPC, and then its `vpc` part. */
clouddns_status cdns_ec2_add_subnets(cdns_aws *aws, clouddns_context *context, const char *region,
                                     const char *vpc, clouddns_backends *into,
                                     clouddns_error **err);

/* Sets "zone" in each object of `members` whose key is the id of an instance that exists. */
clouddns_status cdns_ec2_find_instance_zones(cdns_aws *aws, clouddns_context *context,
                                             const char *region, json_t *members,
                                             clouddns_error **err);

#endif
