/** @file
 * What a controller wants: names, and where they should point.
 */
#ifndef CLOUDDNS_ENDPOINT_H
#define CLOUDDNS_ENDPOINT_H

#include <clouddns/problem.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A desired state. It only grows, and one thread uses it at a time. */
typedef struct clouddns_endpoints clouddns_endpoints;

/** One wanted name and its targets. It never changes. (value) */
typedef struct clouddns_endpoint clouddns_endpoint;

/**
 * Make an empty desired state.
 * @param out (out) (owned clouddns_endpoints_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_endpoints_new(clouddns_endpoints **out, clouddns_error **err);

/**
 * Want a name. A bad name, target or value does not fail this call: the plan reports it as
 * `invalid`, and keeps what the name has. An unknown key does fail it.
 * @param endpoints (borrowed)
 * @param name (borrowed) In any case, Unicode or not, with or without the final dot.
 * @param targets (strings) (nullable) Addresses, host names, references such as
 * `elb://REGION/NAME`, or the values of `type`. None means pending.
 * @param settings (settings) (nullable)
 * @key type (string) A, AAAA, CNAME, TXT, MX, SRV, NS, CAA or PTR. Without it the targets decide.
 * @key ttl (duration) Default 300 seconds.
 * @key visibility (string) "public" or "private": only zones of that kind.
 * @key zone_id (string) Only the zone with this id.
 * @key alias (bool) (explicit) False forces a CNAME; true allows an alias to a name in the same
 * zone.
 * @key alias_zone (string) The zone id of the alias's target.
 * @key evaluate_health (bool) (explicit) Whether an alias follows its target's health; default
 * true.
 * @key set_id (string) Tells routed sets apart; goes with one routing policy.
 * @key weight (int) (explicit) Weighted routing.
 * @key region (string) Latency routing.
 * @key failover (string) PRIMARY or SECONDARY.
 * @key continent (string) Geolocation routing.
 * @key country (string) Geolocation routing; "*" is the default.
 * @key subdivision (string) Narrows `country`.
 * @key location (string) Routing by the nearest cloud region.
 * @key multivalue (bool) Multivalue answers.
 * @key health_check (string) The id of a health check.
 * @key source (string) The object that wants it, as KIND/NAMESPACE/NAME or KIND/NAME. Default
 * "file".
 * @key file (string) The file that it was read from, for messages.
 * @key line (int) Its line in that file.
 * @key pending (string) Why it has no targets yet. With an empty name, why its source cannot tell
 * its names yet: all that source's records are kept.
 * @key invalid (string) Why its source could not make sense of it.
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_endpoints_add(clouddns_endpoints *endpoints, const char *name,
                                                    const char *const *targets,
                                                    const char *const *settings,
                                                    clouddns_error **err);

/**
 * Want a zone: it is found or created, and never deleted.
 * @param endpoints (borrowed)
 * @param name (borrowed)
 * @param settings (settings) (nullable)
 * @key id (string) Use the zone with this id, and create none.
 * @key private (bool) Only its networks see it.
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
 * Say that a source could not be read, so that this state is incomplete and removes nothing.
 * @param endpoints (borrowed)
 * @param source (borrowed) A kind, an object or a file's path.
 * @param message (borrowed) Why.
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_endpoints_fail_source(clouddns_endpoints *endpoints,
                                                            const char *source, const char *message,
                                                            clouddns_error **err);

/**
 * Say that every object of a kind was read. Once any kind is named, the records of kinds that
 * are not named are kept.
 * @param endpoints (borrowed)
 * @param kind (borrowed) In lower case, such as "ingress" or "file".
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_endpoints_cover_kind(clouddns_endpoints *endpoints,
                                                           const char *kind, clouddns_error **err);

/**
 * Pass a warning about the input on to the plan.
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
 * How many endpoints there are.
 * @param endpoints (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_endpoints_item_count(const clouddns_endpoints *endpoints);

/**
 * An endpoint, in the order added.
 * @param endpoints (borrowed)
 * @param index From zero.
 * @return (borrowed-from endpoints) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const clouddns_endpoint *clouddns_endpoints_item(const clouddns_endpoints *endpoints,
                                                              size_t index);

/**
 * How many sources failed, and how many warnings about the input there are, together.
 * @param endpoints (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_endpoints_problem_count(const clouddns_endpoints *endpoints);

/**
 * A failed source or a warning, in the order added.
 * @param endpoints (borrowed)
 * @param index From zero.
 * @return (borrowed-from endpoints) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const clouddns_problem *clouddns_endpoints_problem(const clouddns_endpoints *endpoints,
                                                                size_t index);

/**
 * Free a desired state. Plans made from it stay usable.
 * @param endpoints (consumed) (nullable)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_endpoints_free(clouddns_endpoints *endpoints);

/**
 * The name in canonical form, or as given if it is invalid.
 * @param endpoint (borrowed)
 * @return (borrowed-from endpoint)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_endpoint_name(const clouddns_endpoint *endpoint);

/**
 * The object that wants it, or "file".
 * @param endpoint (borrowed)
 * @return (borrowed-from endpoint)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_endpoint_source(const clouddns_endpoint *endpoint);

/**
 * Why it is invalid; NULL if it is not.
 * @param endpoint (borrowed)
 * @return (borrowed-from endpoint) (nullable)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_endpoint_flaw(const clouddns_endpoint *endpoint);

/**
 * How many targets there are.
 * @param endpoint (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_endpoint_target_count(const clouddns_endpoint *endpoint);

/**
 * A target in canonical form; they are sorted and hold no repeats.
 * @param endpoint (borrowed)
 * @param index From zero.
 * @return (borrowed-from endpoint) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_endpoint_target(const clouddns_endpoint *endpoint, size_t index);

/**
 * One of the settings that clouddns_endpoints_add() takes, but for `line`, in canonical form.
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
