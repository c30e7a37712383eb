/** @file
 * Turning a reference such as `elb://REGION/NAME` into targets.
 */
#ifndef CLOUDDNS_LOOKUP_H
#define CLOUDDNS_LOOKUP_H

#include <clouddns/context.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A reference, and the addresses or the host that it stands for. */
typedef struct clouddns_lookup clouddns_lookup;

/**
 * What to look up. For the scheme `elb` it may also be a load balancer's host name.
 * @param lookup (borrowed)
 * @return (borrowed-from lookup)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_lookup_reference(const clouddns_lookup *lookup);

/**
 * Answer with an address.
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
 * Answer with a host name.
 * @param lookup (borrowed)
 * @param host (borrowed)
 * @param settings (settings) (nullable)
 * @key alias_zone (string) The zone id for an alias to it.
 * @key dual_stack (bool) It also has IPv6 addresses.
 * @key internal (bool) It has private addresses only.
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_lookup_set_host(clouddns_lookup *lookup, const char *host,
                                                      const char *const *settings,
                                                      clouddns_error **err);

/**
 * The host name found; NULL if there is none.
 * @param lookup (borrowed)
 * @return (borrowed-from lookup) (nullable)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_lookup_host(const clouddns_lookup *lookup);

/**
 * How many addresses there are.
 * @param lookup (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_lookup_address_count(const clouddns_lookup *lookup);

/**
 * An address found.
 * @param lookup (borrowed)
 * @param index From zero.
 * @return (borrowed-from lookup) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_lookup_address(const clouddns_lookup *lookup, size_t index);

/**
 * Free a lookup that clouddns_provider_resolve() made.
 * @param lookup (consumed) (nullable)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_lookup_free(clouddns_lookup *lookup);

/** Lookup operations, for the schemes that the provider declares. */
typedef struct clouddns_lookup_ops {
    size_t size; /**< The caller's `sizeof` of this struct. */
    /**
     * Answer a lookup. No answer means that the target has no address yet; doubt is an error.
     * @param self (closure)
     * @param context (borrowed)
     * @param lookup (borrowed)
     * @param err (error) (nullable)
     * @since 1.0
     */
    clouddns_status (*resolve)(void *self, clouddns_context *context, clouddns_lookup *lookup,
                               clouddns_error **err);
    /**
     * Optional. Drop cached answers: a new cycle begins.
     * @param self (closure)
     * @since 1.0
     */
    void (*forget)(void *self);
} clouddns_lookup_ops;

#ifdef __cplusplus
}
#endif

#endif
