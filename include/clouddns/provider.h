/** @file
 * Opening a built-in provider, or creating one from callbacks.
 */
#ifndef CLOUDDNS_PROVIDER_H
#define CLOUDDNS_PROVIDER_H

#include <clouddns/backends.h>
#include <clouddns/credentials.h>
#include <clouddns/dns_ops.h>
#include <clouddns/lookup.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * A connection to a DNS service, such as a cloud account or a folder of zone files. Any thread may
 * use it. Calls run one at a time, unless it declares `concurrent`. (shared)
 */
typedef struct clouddns_provider clouddns_provider;

/** The tables of callbacks that make up a provider. All tables are copied. */
typedef struct clouddns_provider_ops {
    size_t size;                           /**< The caller's `sizeof` of this struct. */
    const clouddns_dns_ops *dns;           /**< (copied) (nullable) Zones and records. */
    const clouddns_lookup_ops *lookup;     /**< (copied) (nullable) References. */
    const clouddns_backends_ops *backends; /**< (copied) (nullable) Groups and subnets. */
    /**
     * Releases the provider's resources. No callback is called after it. (optional)
     * @param self (closure)
     * @since 1.0
     */
    void (*destroy)(void *self);
} clouddns_provider_ops;

/**
 * Opens a built-in provider. It makes no request yet.
 * @param spec (borrowed) `NAME[:key=value,...]`, such as "zonefile:dir=zones" or "route53".
 * @param settings (settings) (nullable) More of the provider's keys; these may hold commas.
 * @param out (out) (owned clouddns_provider_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_provider_open(const char *spec, const char *const *settings,
                                                    clouddns_provider **out, clouddns_error **err);

/**
 * Opens a built-in provider that gets its credentials from the host program.
 * @param spec (borrowed) As for clouddns_provider_open().
 * @param credentials (copied)
 * @param self (closure credentials) (nullable) Destroyed with the provider, or at once on failure.
 * @param settings (settings) (nullable) More of the provider's keys.
 * @param out (out) (owned clouddns_provider_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_provider_open_with_credentials(
    const char *spec, const clouddns_credentials_ops *credentials, void *self,
    const char *const *settings, clouddns_provider **out, clouddns_error **err);

/**
 * Creates a provider from the caller's own callbacks.
 * @param name (borrowed) For messages.
 * @param ops (copied)
 * @param self (closure ops) (nullable) Destroyed with the provider, or at once on failure.
 * @param settings (settings) (nullable) Its capabilities and limits. A limit that is not set is
 * none.
 * @key type (strings) The record types that it stores; default A, AAAA, CNAME, TXT, MX, SRV, NS,
 * CAA and PTR.
 * @key alias (bool) It has Route 53's aliases.
 * @key routing (strings) Its policies: weighted, latency, failover, geolocation, location,
 * multivalue, geoproximity.
 * @key health_checks (bool) A routed set may name a health check.
 * @key primary_health_check (bool) A failover PRIMARY that is no alias must name a health check.
 * @key unique_zone_ids (bool) No two accounts have the same zone id. So it is no error that
 * `get_zone` is denied for a zone that another provider has.
 * @key folded_sets (bool) Routed sets have no ids, and those of one name and type are deleted and
 * created together, in order.
 * @key optional_final_dot (bool) A host name in a value is absolute without its final dot too.
 * @key private_delegation (bool) (explicit) Private zones take NS records; default true.
 * @key read_name (bool) It can read one name.
 * @key read_subtree (bool) It can read a subtree, and lists in the order of reversed labels.
 * @key local (bool) Reading is free, so every cycle looks for changes.
 * @key concurrent (bool) Its callbacks may be called from several threads at once, but never for
 * two writes of one sync object to one zone.
 * @key atomic (bool) (explicit) A batch takes effect whole or not at all; default true. If false,
 * each call of `apply` gets one record set.
 * @key exact_deletes (bool) With `atomic=false`: a delete that does not match, and a create of a
 * set that exists, still fail as stale. Otherwise the library reads before and after each write.
 * @key page_size (int) Record sets in a full page.
 * @key max_weight (int) The highest weight.
 * @key max_set_values (int) Values in one set.
 * @key max_value_bytes (int) Bytes in one value, in zone-file syntax.
 * @key max_batch_values (int) Values in a batch, deletes included.
 * @key max_batch_bytes (int) Bytes of values in a batch, deletes included.
 * @key max_batch_sets (int) Deletes in a batch, and likewise creates.
 * @key zone_quota (int) Record sets in a zone, by default. A plan warns when a zone is near it.
 * @key properties (bool) It stores provider-specific properties with a record set.
 * @key default_ttl (bool) A TTL of 0 means that the provider chooses, or that it keeps none. An
 * endpoint without a TTL is then written with 0.
 * @key scheme (strings) The schemes of the references that it looks up.
 * @param out (out) (owned clouddns_provider_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_provider_new(const char *name,
                                                   const clouddns_provider_ops *ops, void *self,
                                                   const char *const *settings,
                                                   clouddns_provider **out, clouddns_error **err);

/**
 * The provider's name, such as "route53".
 * @param provider (borrowed)
 * @return (borrowed-from provider)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_provider_name(const clouddns_provider *provider);

/**
 * Whether a batch takes effect whole or not at all.
 * @param provider (borrowed)
 * @since 1.1
 */
CLOUDDNS_API bool clouddns_provider_is_atomic(const clouddns_provider *provider);

/**
 * Whether a delete that does not match, and a create of a set that exists, fail as stale.
 * @param provider (borrowed)
 * @since 1.1
 */
CLOUDDNS_API bool clouddns_provider_has_exact_deletes(const clouddns_provider *provider);

/**
 * Tells whether the provider stores a record type.
 * @param provider (borrowed)
 * @param type (borrowed) Such as "MX".
 * @since 1.1
 */
CLOUDDNS_API bool clouddns_provider_stores_type(const clouddns_provider *provider,
                                                const char *type);

/**
 * The number of HTTP or DNS requests that a built-in provider has sent; 0 for any other provider.
 * @param provider (borrowed)
 * @since 1.0
 */
CLOUDDNS_API uint64_t clouddns_provider_requests(const clouddns_provider *provider);

/**
 * The number of the provider's requests that were throttled.
 * @param provider (borrowed)
 * @since 1.0
 */
CLOUDDNS_API uint64_t clouddns_provider_throttles(const clouddns_provider *provider);

/**
 * Lists the provider's zones. Blocks.
 * @param provider (borrowed)
 * @param context (borrowed) (nullable)
 * @param out (out) (owned clouddns_zones_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_provider_list_zones(clouddns_provider *provider,
                                                          clouddns_context *context,
                                                          clouddns_zones **out,
                                                          clouddns_error **err);

/**
 * Reads all record sets of a zone, ownership markers included. Blocks.
 * @param provider (borrowed)
 * @param context (borrowed) (nullable)
 * @param zone (borrowed)
 * @param out (out) (owned clouddns_records_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_provider_read_zone(clouddns_provider *provider,
                                                         clouddns_context *context,
                                                         const clouddns_zone *zone,
                                                         clouddns_records **out,
                                                         clouddns_error **err);

/**
 * Reads the record sets at one name. Blocks. It does not read the whole zone, unless the provider
 * lacks the capability `read_name`.
 * @param provider (borrowed)
 * @param context (borrowed) (nullable)
 * @param zone (borrowed)
 * @param name (borrowed) A name in that zone.
 * @param out (out) (owned clouddns_records_free)
 * @param err (error) (nullable)
 * @since 1.1
 */
CLOUDDNS_API clouddns_status clouddns_provider_read_name(clouddns_provider *provider,
                                                         clouddns_context *context,
                                                         const clouddns_zone *zone,
                                                         const char *name, clouddns_records **out,
                                                         clouddns_error **err);

/**
 * Sends one batch as it is, with no ownership check and no safety check. It is meant for tests and
 * tools. Blocks.
 * @param provider (borrowed)
 * @param context (borrowed) (nullable)
 * @param zone (borrowed)
 * @param deletes (borrowed) (nullable)
 * @param creates (borrowed) (nullable)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_provider_write_unguarded(
    clouddns_provider *provider, clouddns_context *context, const clouddns_zone *zone,
    const clouddns_records *deletes, const clouddns_records *creates, clouddns_error **err);

/**
 * Looks up a reference, without using cached results. Blocks.
 * @param provider (borrowed)
 * @param context (borrowed) (nullable)
 * @param reference (borrowed)
 * @param out (out) (owned clouddns_lookup_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_provider_resolve(clouddns_provider *provider,
                                                       clouddns_context *context,
                                                       const char *reference, clouddns_lookup **out,
                                                       clouddns_error **err);

/**
 * Fills a description of backends with what the provider finds. Blocks.
 * @param provider (borrowed)
 * @param context (borrowed) (nullable)
 * @param backends (borrowed) Gets the parts.
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_provider_describe(clouddns_provider *provider,
                                                        clouddns_context *context,
                                                        clouddns_backends *backends,
                                                        clouddns_error **err);

/**
 * Applies a plan for backends, and records the results and problems in it. Blocks.
 * @param provider (borrowed)
 * @param context (borrowed) (nullable)
 * @param steps (borrowed)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_provider_apply_steps(clouddns_provider *provider,
                                                           clouddns_context *context,
                                                           clouddns_steps *steps,
                                                           clouddns_error **err);

/**
 * Releases the caller's reference to a provider. It is freed once no sync object uses it.
 * @param provider (consumed) (nullable)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_provider_free(clouddns_provider *provider);

#ifdef __cplusplus
}
#endif

#endif
