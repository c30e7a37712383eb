/** @file
 * The operations that a DNS provider implements.
 */
#ifndef CLOUDDNS_DNS_OPS_H
#define CLOUDDNS_DNS_OPS_H

#include <clouddns/context.h>
#include <clouddns/record.h>

#ifdef __cplusplus
extern "C" {
#endif

/** One request for records, and its answer. */
typedef struct clouddns_page clouddns_page;

/** Deletes and creates in one zone, which take effect together or not at all. */
typedef struct clouddns_batch clouddns_batch;

/** What a page asks for. */
typedef enum clouddns_range {
    CLOUDDNS_RANGE_ZONE = 0,    /**< Every record set. */
    CLOUDDNS_RANGE_NAME = 1,    /**< Those at one name; needs the capability `read_name`. */
    CLOUDDNS_RANGE_SUBTREE = 2, /**< Those at and below a name; needs `read_subtree`. */
} clouddns_range;

/**
 * The zone to read.
 * @param page (borrowed)
 * @return (borrowed-from page)
 * @since 1.0
 */
CLOUDDNS_API const clouddns_zone *clouddns_page_zone(const clouddns_page *page);

/**
 * What to read. Records outside the range are dropped, but the provider must stop paging once
 * past it.
 * @param page (borrowed)
 * @since 1.0
 */
CLOUDDNS_API clouddns_range clouddns_page_range(const clouddns_page *page);

/**
 * The name of the range; the zone's own for the whole zone.
 * @param page (borrowed)
 * @return (borrowed-from page)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_page_name(const clouddns_page *page);

/**
 * What the page before gave to clouddns_page_set_next(); NULL on the first.
 * @param page (borrowed)
 * @return (borrowed-from page) (nullable)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_page_cursor(const clouddns_page *page);

/**
 * The list to add the page's record sets to.
 * @param page (borrowed)
 * @return (borrowed-from page)
 * @since 1.0
 */
CLOUDDNS_API clouddns_records *clouddns_page_records(clouddns_page *page);

/**
 * Say that more follows, or for `read_changes`, where the log now ends.
 * @param page (borrowed)
 * @param cursor (borrowed) Any text that differs from page to page. The audit reads a few pages a
 * cycle, so a cursor may come back much later, and after writes.
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_page_set_next(clouddns_page *page, const char *cursor,
                                                    clouddns_error **err);

/**
 * Fail this page alone, from `read_pages`.
 * @param page (borrowed)
 * @param status Not ::CLOUDDNS_OK.
 * @param message (borrowed)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_page_fail(clouddns_page *page, clouddns_status status,
                                     const char *message);

/**
 * Report a name that a logged change touched, from `read_changes`.
 * @param page (borrowed)
 * @param token (borrowed) The change's id, as clouddns_batch_set_token() gets it.
 * @param name (borrowed) In zone-file syntax.
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_page_add_change(clouddns_page *page, const char *token,
                                                      const char *name, clouddns_error **err);

/**
 * The zone to change.
 * @param batch (borrowed)
 * @return (borrowed-from batch)
 * @since 1.0
 */
CLOUDDNS_API const clouddns_zone *clouddns_batch_zone(const clouddns_batch *batch);

/**
 * The sets to delete, first and in this order. Each must match what is stored exactly.
 * @param batch (borrowed)
 * @return (borrowed-from batch)
 * @since 1.0
 */
CLOUDDNS_API const clouddns_records *clouddns_batch_deletes(const clouddns_batch *batch);

/**
 * The sets to create, after the deletes and in this order. None may exist by then.
 * @param batch (borrowed)
 * @return (borrowed-from batch)
 * @since 1.0
 */
CLOUDDNS_API const clouddns_records *clouddns_batch_creates(const clouddns_batch *batch);

/**
 * Give the provider's id for this write, for `wait` and `read_changes`.
 * @param batch (borrowed)
 * @param token (borrowed)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_batch_set_token(clouddns_batch *batch, const char *token,
                                                      clouddns_error **err);

/**
 * Name a record that made the batch stale or rejected. It is a hint that saves requests.
 * @param batch (borrowed)
 * @param name (borrowed) In zone-file syntax.
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_batch_blame(clouddns_batch *batch, const char *name,
                                                  clouddns_error **err);

/**
 * DNS operations. The library makes one call at a time on a provider, and tries again after
 * ::CLOUDDNS_ERR_RETRY. The slots marked optional may be NULL.
 */
typedef struct clouddns_dns_ops {
    size_t size; /**< The caller's `sizeof` of this struct. */
    /**
     * List every zone that can hold records.
     * @param self (closure)
     * @param context (borrowed)
     * @param into (borrowed)
     * @param err (error) (nullable)
     * @since 1.0
     */
    clouddns_status (*list_zones)(void *self, clouddns_context *context, clouddns_zones *into,
                                  clouddns_error **err);
    /**
     * Read one page. A failure must be an error, never an empty page.
     * @param self (closure)
     * @param context (borrowed)
     * @param page (borrowed)
     * @param err (error) (nullable)
     * @since 1.0
     */
    clouddns_status (*read_page)(void *self, clouddns_context *context, clouddns_page *page,
                                 clouddns_error **err);
    /**
     * Apply a batch atomically. Answers ::CLOUDDNS_OK, ::CLOUDDNS_ERR_STALE,
     * ::CLOUDDNS_ERR_REJECTED, ::CLOUDDNS_ERR_RETRY or ::CLOUDDNS_ERR_UNKNOWN; any other status
     * fails the zone. Never send a write again whose answer was lost.
     * @param self (closure)
     * @param context (borrowed)
     * @param batch (borrowed)
     * @param err (error) (nullable)
     * @since 1.0
     */
    clouddns_status (*apply)(void *self, clouddns_context *context, clouddns_batch *batch,
                             clouddns_error **err);
    /**
     * Optional. Block until a write is served everywhere.
     * @param self (closure)
     * @param context (borrowed)
     * @param zone (borrowed)
     * @param token (borrowed)
     * @param err (error) (nullable)
     * @since 1.0
     */
    clouddns_status (*wait)(void *self, clouddns_context *context, const clouddns_zone *zone,
                            const char *token, clouddns_error **err);
    /**
     * Optional. Add the one zone with this id, with its networks and name servers, or answer
     * ::CLOUDDNS_ERR_NOT_FOUND, also for an id of the wrong shape.
     * @param self (closure)
     * @param context (borrowed)
     * @param id (borrowed)
     * @param into (borrowed)
     * @param err (error) (nullable)
     * @since 1.0
     */
    clouddns_status (*get_zone)(void *self, clouddns_context *context, const char *id,
                                clouddns_zones *into, clouddns_error **err);
    /**
     * Optional. Create a zone on its first network and add it to `into`. A second call with the
     * same `reference` setting must give the same zone.
     * @param self (closure)
     * @param context (borrowed)
     * @param wanted (borrowed) Has a name, `private`, `comment`, `reference` and networks.
     * @param into (borrowed)
     * @param err (error) (nullable)
     * @since 1.0
     */
    clouddns_status (*create_zone)(void *self, clouddns_context *context,
                                   const clouddns_zone *wanted, clouddns_zones *into,
                                   clouddns_error **err);
    /**
     * Optional. Attach a network to a private zone, unless it is attached already.
     * @param self (closure)
     * @param context (borrowed)
     * @param zone (borrowed)
     * @param network (borrowed)
     * @param err (error) (nullable)
     * @since 1.0
     */
    clouddns_status (*attach_network)(void *self, clouddns_context *context,
                                      const clouddns_zone *zone, const char *network,
                                      clouddns_error **err);
    /**
     * Optional. Report all that changed since the page's cursor, and set the next one. With no
     * cursor, only set the next one. ::CLOUDDNS_ERR_STALE means that the zone must be read again.
     * @param self (closure)
     * @param context (borrowed)
     * @param page (borrowed)
     * @param err (error) (nullable)
     * @since 1.0
     */
    clouddns_status (*read_changes)(void *self, clouddns_context *context, clouddns_page *page,
                                    clouddns_error **err);
    /**
     * Optional. Read several pages at once; fail single ones with clouddns_page_fail().
     * @param self (closure)
     * @param context (borrowed)
     * @param pages (array count) (borrowed)
     * @param count How many.
     * @param err (error) (nullable)
     * @since 1.0
     */
    clouddns_status (*read_pages)(void *self, clouddns_context *context,
                                  clouddns_page *const *pages, size_t count, clouddns_error **err);
} clouddns_dns_ops;

#ifdef __cplusplus
}
#endif

#endif
