/** @file
 * Whether an AWS load balancer reaches every availability zone that its members are in.
 *
 * Ask the `elb` provider with clouddns_provider_describe(). The reference is a load balancer's, or
 * "" with the attribute `vpc=[REGION/]ID`. The attribute `subnets=true` asks for the VPC's subnets
 * too, and `verify=true` fails if a load balancer that was added beforehand has lost one since.
 * These parts come back, and a host may also add them itself:
 *
 * - `balancer`, whose id is `elb://REGION/NAME`: name, region, type, host, alias_zone, scheme,
 *   address_type, vpc, arn or account, and each zone and subnet.
 * - `member`: balancer, and where they are known zone and state.
 * - `subnet`: vpc, region, zone, zone_type, free, public, and each tag as KEY=VALUE.
 * - `vpc`, which says that all its subnets are there.
 */
#ifndef CLOUDDNS_COVERAGE_H
#define CLOUDDNS_COVERAGE_H

#include <clouddns/backends.h>

#ifdef __cplusplus
extern "C" {
#endif

/** What each zone has and lacks, and the steps that add the missing ones. */
typedef struct clouddns_coverage clouddns_coverage;

/**
 * Add the load balancers in the JSON of `aws elb describe-load-balancers` or `aws elbv2
 * describe-load-balancers`: all, or the one that the reference names. Describing them then adds
 * only their members and subnets.
 * @param backends (borrowed)
 * @param context (borrowed) (nullable)
 * @param path (borrowed) A file, or "-" for standard input.
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_backends_read_balancers(clouddns_backends *backends,
                                                              clouddns_context *context,
                                                              const char *path,
                                                              clouddns_error **err);

/**
 * Write out the load balancers, with their zones, subnets and members.
 * @param backends (borrowed)
 * @param format Text or JSON.
 * @param out (out) (owned clouddns_string_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_backends_render_balancers(const clouddns_backends *backends,
                                                                clouddns_format format, char **out,
                                                                clouddns_error **err);

/**
 * Compare each load balancer's zones with those needed, or with no load balancer check the VPC's
 * subnets alone. It contacts nothing.
 * @param backends (borrowed)
 * @param settings (settings) (nullable)
 * @key zone (strings) The zones where members may land later. For a VPC alone, default all.
 * @key cluster (string) The Kubernetes cluster's name; default the one that the attached subnets
 * are tagged for.
 * @key tag_subnets (bool) Also tag the subnets as shared with `cluster`.
 * @key internal (bool) For a VPC alone: the load balancer will be internal.
 * @key fixing (bool) The steps are meant to be applied, so a zone that they leave out is an error.
 * @param out (out) (owned clouddns_coverage_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_coverage_new(const clouddns_backends *backends,
                                                   const char *const *settings,
                                                   clouddns_coverage **out, clouddns_error **err);

/**
 * Whether every needed zone was covered, or for a VPC alone has a subnet that qualifies.
 * @param coverage (borrowed)
 * @since 1.0
 */
CLOUDDNS_API bool clouddns_coverage_is_complete(const clouddns_coverage *coverage);

/**
 * How many zones there are.
 * @param coverage (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_coverage_zone_count(const clouddns_coverage *coverage);

/**
 * A zone. Its attributes are `of` (the load balancer or VPC), `state` (covered, missing, or for a
 * VPC ready), `subnet` (the one attached or chosen) or `reason`, and each `member`.
 * @param coverage (borrowed)
 * @param index From zero.
 * @return (borrowed-from coverage) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const clouddns_part *clouddns_coverage_zone(const clouddns_coverage *coverage,
                                                         size_t index);

/**
 * The problems, and the steps for clouddns_provider_apply_steps(). They only ever add.
 * @param coverage (borrowed)
 * @return (borrowed-from coverage)
 * @since 1.0
 */
CLOUDDNS_API clouddns_steps *clouddns_coverage_steps(clouddns_coverage *coverage);

/**
 * Write out the zones and the steps.
 * @param coverage (borrowed)
 * @param format Text leaves the problems out.
 * @param out (out) (owned clouddns_string_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_coverage_render(const clouddns_coverage *coverage,
                                                      clouddns_format format, char **out,
                                                      clouddns_error **err);

/**
 * Free a coverage.
 * @param coverage (consumed) (nullable)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_coverage_free(clouddns_coverage *coverage);

#ifdef __cplusplus
}
#endif

#endif
