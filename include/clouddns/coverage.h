/** @file
 * Whether an AWS load balancer reaches every availability zone that its members are in.
 *
 * Ask the `elb` provider with clouddns_provider_describe(). The reference is a load balancer's, or
 * "" with the attribute `vpc=[REGION/]ID`. The attribute `subnets=true` asks for the VPC's subnets
 * too, and `verify=true` fails if a load balancer that was added beforehand has lost one since.
 * These parts come back, and a host may also add them itself:
 *
 * - `balancer`, whose id is `elb://REGION/NAME`: name, region, type, host, alias_zone, scheme,
 *   address_type, source_nat, vpc, arn or account, and each zone and subnet.
 * - `member`: balancer, and where they are known zone and state.
 * - `subnet`: vpc, region, zone, zone_type, free, public, ipv6, and each tag as KEY=VALUE.
 * - `vpc`, which says that all its subnets are there.
 */
#ifndef CLOUDDNS_COVERAGE_H
#define CLOUDDNS_COVERAGE_H

#include <clouddns/backends.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * A report of which availability zones a load balancer reaches, with the steps that add the missing
 * ones.
 */
typedef struct clouddns_coverage clouddns_coverage;

/**
 * Adds the load balancers in the JSON of `aws elb describe-load-balancers` or `aws elbv2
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
 * Formats the load balancers, with their zones, subnets and members, as text or JSON.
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
 * Compares each load balancer's availability zones with those that it needs. With no load balancer,
 * it checks only the VPC's subnets. It does no I/O.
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
 * Whether every needed availability zone is covered or, for a VPC alone, has a usable subnet.
 * @param coverage (borrowed)
 * @since 1.0
 */
CLOUDDNS_API bool clouddns_coverage_is_complete(const clouddns_coverage *coverage);

/**
 * The number of availability zones in the report.
 * @param coverage (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_coverage_zone_count(const clouddns_coverage *coverage);

/**
 * One availability zone of the report. Its attributes are `of` (the load balancer or VPC), `state`
 * (covered, missing, or for a VPC ready), `subnet` (the one attached or chosen) or `reason`, and
 * each `member`.
 * @param coverage (borrowed)
 * @param index Counts from zero.
 * @return (borrowed-from coverage) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const clouddns_part *clouddns_coverage_zone(const clouddns_coverage *coverage,
                                                         size_t index);

/**
 * The report's problems, and its steps for clouddns_provider_apply_steps(). The steps never remove
 * anything.
 * @param coverage (borrowed)
 * @return (borrowed-from coverage)
 * @since 1.0
 */
CLOUDDNS_API clouddns_steps *clouddns_coverage_steps(clouddns_coverage *coverage);

/**
 * Formats the availability zones and the steps as text or JSON.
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
 * Frees a coverage report.
 * @param coverage (consumed) (nullable)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_coverage_free(clouddns_coverage *coverage);

#ifdef __cplusplus
}
#endif

#endif
