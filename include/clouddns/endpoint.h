/** @file
 * The desired state: DNS names, and where they should point.
 */
#ifndef CLOUDDNS_ENDPOINT_H
#define CLOUDDNS_ENDPOINT_H

#include <clouddns/problem.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * A desired state: the list of endpoints that should exist in DNS. Entries can only be added, and
 * one thread uses it at a time.
 */
typedef struct clouddns_endpoints clouddns_endpoints;

/** One desired DNS name and its targets. It never changes. (value) */
typedef struct clouddns_endpoint clouddns_endpoint;

/**
 * Creates an empty desired state.
 * @param out (out) (owned clouddns_endpoints_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_endpoints_new(clouddns_endpoints **out, clouddns_error **err);

/**
 * Adds a DNS name and its targets to the desired state. A bad name, target or value does not fail
 * this call: the plan reports it as `invalid`, and keeps the existing records. An unknown key does
 * fail it.
 * @param endpoints (borrowed)
 * @param name (borrowed) In any case, Unicode or not, with or without the final dot.
 * @param targets (strings) (nullable) Addresses, host names, references such as
 * `elb://REGION/NAME`, or the values of `type`. None means pending.
 * @param settings (settings) (nullable)
 * @key type (string) A, AAAA, CNAME, TXT, MX, SRV, NS, CAA, PTR, HTTPS, SVCB, TLSA, SSHFP, DS,
 * NAPTR or DNAME. Without it the targets decide.
 * @key strings (strings) More TXT targets, each in zone-file syntax such as `"a=1" "b=2"`. Their
 * strings stay apart. A plain target matches any split of its text.
 * @key ttl (duration) Default 300 seconds.
 * @key visibility (string) "public" or "private": only zones of that kind.
 * @key zone_id (string) Only the zone with this id.
 * @key alias (bool) (explicit) False forces a CNAME; true allows an alias to a name in the same
 * zone.
 * @key alias_zone (string) The zone id of the alias's target.
 * @key dual_stack (bool) The alias's target has IPv6 addresses too, so an AAAA alias is added.
 * @key evaluate_health (bool) (explicit) Whether an alias follows its target's health; default
 * true.
 * @key shared (bool) Add the targets to a record set to which other owners and sources may add
 * too. It cannot be a CNAME, an alias or routed.
 * @key set_id (string) Distinguishes the routed sets of one name; goes with one routing policy.
 * @key weight (int) (explicit) Weighted routing.
 * @key region (string) Latency routing.
 * @key failover (string) PRIMARY or SECONDARY.
 * @key continent (string) Geolocation routing.
 * @key country (string) Geolocation routing; "*" is the default.
 * @key subdivision (string) Narrows `country`.
 * @key location (string) Routing by the nearest cloud region.
 * @key proximity_region (string) Geoproximity routing to a resource in this AWS region.
 * @key local_zone_group (string) Geoproximity routing to a resource in this Local Zone group.
 * @key coordinates (string) Geoproximity routing to a resource at LATITUDE,LONGITUDE.
 * @key bias (string) From -99 to 99. It shrinks or expands the area of a geoproximity set.
 * @key multivalue (bool) Multivalue answers.
 * @key health_check (string) The id of a health check.
 * @key property (strings) Provider-specific properties, each as NAME=VALUE, for a webhook.
 * @key properties (string) The same as one JSON object. They are read back in this form.
 * @key source (string) The object that it comes from, as KIND/NAMESPACE/NAME or KIND/NAME. Default
 * "file".
 * @key file (string) The file that it was read from, for messages.
 * @key line (int) Its line in that file.
 * @key pending (string) Why it has no targets yet. With an empty name, why its source's names are
 * not known yet: all that source's records are kept.
 * @key invalid (string) The error message, if its source found it invalid.
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_endpoints_add(clouddns_endpoints *endpoints, const char *name,
                                                    const char *const *targets,
                                                    const char *const *settings,
                                                    clouddns_error **err);

/**
 * Adds a zone to the desired state. The zone is found or created. A sync never deletes it.
 * @param endpoints (borrowed)
 * @param name (borrowed)
 * @param settings (settings) (nullable)
 * @key id (string) Use the zone with this id, and create none.
 * @key private (bool) The zone is visible only from its networks.
 * @key network (strings) Networks to attach: REGION/VPC-ID on AWS, a network's name or URL on
 * Google.
 * @key provider (string) The name of the provider that creates it, where there are several.
 * @key origin (string) Where it was declared, for messages.
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_endpoints_declare_zone(clouddns_endpoints *endpoints,
                                                             const char *name,
                                                             const char *const *settings,
                                                             clouddns_error **err);

/**
 * Records that a source could not be read. The desired state is then incomplete, and removes
 * nothing.
 * @param endpoints (borrowed)
 * @param source (borrowed) A kind, an object or a file's path.
 * @param message (borrowed) The cause of the failure.
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_endpoints_fail_source(clouddns_endpoints *endpoints,
                                                            const char *source, const char *message,
                                                            clouddns_error **err);

/**
 * Records that every object of a kind was read. Once any kind is named, the records of the other
 * kinds are kept.
 * @param endpoints (borrowed)
 * @param kind (borrowed) In lower case, such as "ingress" or "file".
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_endpoints_cover_kind(clouddns_endpoints *endpoints,
                                                           const char *kind, clouddns_error **err);

/**
 * Adds a warning about the input, which the plan reports.
 * @param endpoints (borrowed)
 * @param code (borrowed) Such as "unsupported-annotation".
 * @param source (borrowed) The object, or the file and line.
 * @param message (borrowed)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_endpoints_warn(clouddns_endpoints *endpoints,
                                                     const char *code, const char *source,
                                                     const char *message, clouddns_error **err);

/**
 * The number of endpoints in the desired state.
 * @param endpoints (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_endpoints_item_count(const clouddns_endpoints *endpoints);

/**
 * One endpoint of the desired state, in the order added.
 * @param endpoints (borrowed)
 * @param index Counts from zero.
 * @return (borrowed-from endpoints) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const clouddns_endpoint *clouddns_endpoints_item(const clouddns_endpoints *endpoints,
                                                              size_t index);

/**
 * The number of failed sources plus the number of warnings about the input.
 * @param endpoints (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_endpoints_problem_count(const clouddns_endpoints *endpoints);

/**
 * One failed source or warning about the input, in the order added.
 * @param endpoints (borrowed)
 * @param index Counts from zero.
 * @return (borrowed-from endpoints) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const clouddns_problem *clouddns_endpoints_problem(const clouddns_endpoints *endpoints,
                                                                size_t index);

/**
 * Frees a desired state. Plans made from it stay usable.
 * @param endpoints (consumed) (nullable)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_endpoints_free(clouddns_endpoints *endpoints);

/**
 * The endpoint's DNS name in canonical form, or as given if it is invalid.
 * @param endpoint (borrowed)
 * @return (borrowed-from endpoint)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_endpoint_name(const clouddns_endpoint *endpoint);

/**
 * The object that the endpoint came from, or "file".
 * @param endpoint (borrowed)
 * @return (borrowed-from endpoint)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_endpoint_source(const clouddns_endpoint *endpoint);

/**
 * The message that says why the endpoint is invalid; NULL if it is valid.
 * @param endpoint (borrowed)
 * @return (borrowed-from endpoint) (nullable)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_endpoint_flaw(const clouddns_endpoint *endpoint);

/**
 * The number of targets of the endpoint.
 * @param endpoint (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_endpoint_target_count(const clouddns_endpoint *endpoint);

/**
 * One target of the endpoint in canonical form. Targets are sorted and have no duplicates.
 * @param endpoint (borrowed)
 * @param index Counts from zero.
 * @return (borrowed-from endpoint) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_endpoint_target(const clouddns_endpoint *endpoint, size_t index);

/**
 * The canonical value of a setting that clouddns_endpoints_add() takes, except `line`. For
 * `strings` it is the first value.
 * @param endpoint (borrowed)
 * @param key (borrowed) Such as "ttl".
 * @keys clouddns_endpoints_add
 * @return (borrowed-from endpoint) (nullable) NULL where it is not set.
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_endpoint_setting(const clouddns_endpoint *endpoint,
                                                   const char *key);

#ifdef __cplusplus
}
#endif

#endif
