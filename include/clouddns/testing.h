/** @file
 * Canned lookups and injected faults for the `memory` provider, for a host's unit tests.
 */
#ifndef CLOUDDNS_TESTING_H
#define CLOUDDNS_TESTING_H

#include <clouddns/provider.h>

#ifdef __cplusplus
extern "C" {
#endif

/** An operation of a provider that a fault can hit. */
typedef enum clouddns_operation {
    CLOUDDNS_OPERATION_LIST_ZONES = 0,     /**< Listing the zones, or fetching one by its id. */
    CLOUDDNS_OPERATION_READ = 1,           /**< Reading records, or the change log. */
    CLOUDDNS_OPERATION_WRITE = 2,          /**< Writing a batch of records. */
    CLOUDDNS_OPERATION_CREATE_ZONE = 3,    /**< Creating a zone. */
    CLOUDDNS_OPERATION_ATTACH_NETWORK = 4, /**< Attaching a network to a zone. */
    CLOUDDNS_OPERATION_DELETE_ZONE = 5,    /**< Deleting a zone. */
    CLOUDDNS_OPERATION_LOOKUP = 6,         /**< Looking up a reference. */
} clouddns_operation;

/**
 * Sets the answer of a `memory` provider to a reference, in place of an earlier one. The provider
 * then looks up every reference of that scheme, and does not find those that were not set. A sync
 * object keeps an answer for its `interval`.
 * @param provider (borrowed)
 * @param reference (borrowed) Such as `elb://us-east-1/web`.
 * @param targets (strings) (nullable) One host name, or addresses. None means no address yet.
 * @param settings (settings) (nullable) For a host name.
 * @keys clouddns_lookup_set_host
 * @param err (error) (nullable)
 * @since 1.1
 */
CLOUDDNS_API clouddns_status clouddns_provider_set_lookup(clouddns_provider *provider,
                                                          const char *reference,
                                                          const char *const *targets,
                                                          const char *const *settings,
                                                          clouddns_error **err);

/**
 * Makes an operation of a `memory` provider fail. The library tries several times after
 * ::CLOUDDNS_ERR_RETRY. A write with ::CLOUDDNS_ERR_UNKNOWN takes effect, and loses its response.
 * @param provider (borrowed)
 * @param operation The operation to hit.
 * @param status The failure. ::CLOUDDNS_OK only delays the operation.
 * @param settings (settings) (nullable)
 * @key times (int) How often it fails; by default every time.
 * @key zone (string) Hit only the zone with this name.
 * @key name (string) Hit only writes to this DNS name, or lookups of this reference.
 * @key message (string) The error's message.
 * @key delay (duration) Wait this long first, as a slow cloud would.
 * @param err (error) (nullable)
 * @since 1.1
 */
CLOUDDNS_API clouddns_status clouddns_provider_inject_fault(clouddns_provider *provider,
                                                            clouddns_operation operation,
                                                            clouddns_status status,
                                                            const char *const *settings,
                                                            clouddns_error **err);

/**
 * Removes all injected faults from a `memory` provider.
 * @param provider (borrowed)
 * @param err (error) (nullable)
 * @since 1.1
 */
CLOUDDNS_API clouddns_status clouddns_provider_clear_faults(clouddns_provider *provider,
                                                            clouddns_error **err);

#ifdef __cplusplus
}
#endif

#endif
