/** @file
 * Turning a reference such as `elb://REGION/NAME` into targets.
 */
#ifndef CLOUDDNS_LOOKUP_H
#define CLOUDDNS_LOOKUP_H

#include <clouddns/context.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * A reference such as `elb://REGION/NAME`, and the addresses or the host name that it resolves to.
 */
typedef struct clouddns_lookup clouddns_lookup;

/** Whether a load balancer can be reached from the internet. */
typedef enum clouddns_scheme {
    CLOUDDNS_SCHEME_UNKNOWN = 0, /**< It is not known, or there are addresses of both kinds. */
    CLOUDDNS_SCHEME_INTERNET_FACING = 1, /**< It has public addresses. */
    CLOUDDNS_SCHEME_INTERNAL = 2,        /**< It has private addresses only. */
} clouddns_scheme;

/** The IP versions on which a load balancer can be reached. */
typedef enum clouddns_address_type {
    CLOUDDNS_ADDRESS_TYPE_UNKNOWN = 0,                       /**< It is not known. */
    CLOUDDNS_ADDRESS_TYPE_IPV4 = 1,                          /**< IPv4 only. */
    CLOUDDNS_ADDRESS_TYPE_IPV6 = 2,                          /**< IPv6 only. */
    CLOUDDNS_ADDRESS_TYPE_DUALSTACK = 3,                     /**< IPv4 and IPv6. */
    CLOUDDNS_ADDRESS_TYPE_DUALSTACK_WITHOUT_PUBLIC_IPV4 = 4, /**< IPv6, and private IPv4. */
} clouddns_address_type;

/**
 * The reference to look up. For the scheme `elb` it may also be a load balancer's host name.
 * @param lookup (borrowed)
 * @return (borrowed-from lookup)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_lookup_reference(const clouddns_lookup *lookup);

/**
 * Adds an address to the result of a lookup.
 * @param lookup (borrowed)
 * @param address (borrowed) IPv4 or IPv6.
 * @param visibility The zones that it is meant for.
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_lookup_add_address(clouddns_lookup *lookup,
                                                         const char *address,
                                                         clouddns_visibility visibility,
                                                         clouddns_error **err);

/**
 * Sets a host name as the result of a lookup.
 * @param lookup (borrowed)
 * @param host (borrowed)
 * @param settings (settings) (nullable)
 * @key alias_zone (string) The zone id for an alias to it.
 * @key dual_stack (bool) It also has IPv6 addresses.
 * @key internal (bool) It has private addresses only.
 * @key address_type (string) In place of `dual_stack`: "ipv4", "ipv6", "dualstack" or
 * "dualstack-without-public-ipv4".
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_lookup_set_host(clouddns_lookup *lookup, const char *host,
                                                      const char *const *settings,
                                                      clouddns_error **err);

/**
 * The host name that the lookup found; NULL if there is none.
 * @param lookup (borrowed)
 * @return (borrowed-from lookup) (nullable)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_lookup_host(const clouddns_lookup *lookup);

/**
 * The zone id for an alias to the host name that the lookup found, or "".
 * @param lookup (borrowed)
 * @return (borrowed-from lookup)
 * @since 1.1
 */
CLOUDDNS_API const char *clouddns_lookup_alias_zone(const clouddns_lookup *lookup);

/**
 * Whether the target is internal or faces the internet. For addresses, their ranges decide.
 * @param lookup (borrowed)
 * @since 1.1
 */
CLOUDDNS_API clouddns_scheme clouddns_lookup_scheme(const clouddns_lookup *lookup);

/**
 * The IP versions on which the target can be reached.
 * @param lookup (borrowed)
 * @since 1.1
 */
CLOUDDNS_API clouddns_address_type clouddns_lookup_address_type(const clouddns_lookup *lookup);

/**
 * The number of addresses that the lookup found.
 * @param lookup (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_lookup_address_count(const clouddns_lookup *lookup);

/**
 * One address that the lookup found.
 * @param lookup (borrowed)
 * @param index Counts from zero.
 * @return (borrowed-from lookup) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_lookup_address(const clouddns_lookup *lookup, size_t index);

/**
 * Frees a lookup that clouddns_provider_resolve() returned.
 * @param lookup (consumed) (nullable)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_lookup_free(clouddns_lookup *lookup);

/** The table of callbacks that resolve references, for the schemes that the provider declares. */
typedef struct clouddns_lookup_ops {
    size_t size; /**< The caller's `sizeof` of this struct. */
    /**
     * Resolves one reference. An empty result means that the target has no address yet, so a result
     * that may be incomplete must be an error. (required)
     * @param self (closure)
     * @param context (borrowed)
     * @param lookup (borrowed)
     * @param err (error) (nullable)
     * @since 1.0
     */
    clouddns_status (*resolve)(void *self, clouddns_context *context, clouddns_lookup *lookup,
                               clouddns_error **err);
    /**
     * Clears the cached results, because a new cycle begins. (optional)
     * @param self (closure)
     * @since 1.0
     */
    void (*forget)(void *self);
} clouddns_lookup_ops;

#ifdef __cplusplus
}
#endif

#endif
