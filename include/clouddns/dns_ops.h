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

/** One request for a page of records, which the provider fills. */
typedef struct clouddns_page clouddns_page;

/** A list of deletes and creates in one zone, which take effect together or not at all. */
typedef struct clouddns_batch clouddns_batch;

/** The part of a zone that a page requests. */
typedef enum clouddns_range {
    CLOUDDNS_RANGE_ZONE = 0,    /**< Every record set. */
    CLOUDDNS_RANGE_NAME = 1,    /**< Those at one name; needs the capability `read_name`. */
    CLOUDDNS_RANGE_SUBTREE = 2, /**< Those at and below a name; needs `read_subtree`. */
} clouddns_range;

/**
 * The zone that the page is read from.
 * @param page (borrowed)
 * @return (borrowed-from page)
 * @since 1.0
 */
CLOUDDNS_API const clouddns_zone *clouddns_page_zone(const clouddns_page *page);

/**
 * The part of the zone to read. The library drops records outside the range, but the provider must
 * stop paging once it is past the range.
 * @param page (borrowed)
 * @since 1.0
 */
CLOUDDNS_API clouddns_range clouddns_page_range(const clouddns_page *page);

/**
 * The DNS name at which the range starts. For the whole zone it is the zone's name.
 * @param page (borrowed)
 * @return (borrowed-from page)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_page_name(const clouddns_page *page);

/**
 * The cursor that the previous page passed to clouddns_page_set_next(); NULL on the first page.
 * @param page (borrowed)
 * @return (borrowed-from page) (nullable)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_page_cursor(const clouddns_page *page);

/**
 * The list to which the provider adds the page's record sets.
 * @param page (borrowed)
 * @return (borrowed-from page)
 * @since 1.0
 */
CLOUDDNS_API clouddns_records *clouddns_page_records(clouddns_page *page);

/**
 * Sets the cursor of the next page or, in `read_changes`, the position at which the change log now
 * ends.
 * @param page (borrowed)
 * @param cursor (borrowed) Any text that differs from page to page. The audit reads a few pages a
 * cycle, so a cursor may come back much later, and after writes.
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_page_set_next(clouddns_page *page, const char *cursor,
                                                    clouddns_error **err);

/**
 * Marks one page of a `read_pages` call as failed. The other pages are still used.
 * @param page (borrowed)
 * @param status Not ::CLOUDDNS_OK.
 * @param message (borrowed)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_page_fail(clouddns_page *page, clouddns_status status,
                                     const char *message);

/**
 * Reports, from `read_changes`, a DNS name that an entry of the change log affected.
 * @param page (borrowed)
 * @param token (borrowed) The change's id, as clouddns_batch_set_token() gets it.
 * @param name (borrowed) In zone-file syntax.
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_page_add_change(clouddns_page *page, const char *token,
                                                      const char *name, clouddns_error **err);

/**
 * The zone that the batch changes.
 * @param batch (borrowed)
 * @return (borrowed-from batch)
 * @since 1.0
 */
CLOUDDNS_API const clouddns_zone *clouddns_batch_zone(const clouddns_batch *batch);

/**
 * The record sets to delete, first and in this order. Each must match what is stored exactly.
 * @param batch (borrowed)
 * @return (borrowed-from batch)
 * @since 1.0
 */
CLOUDDNS_API const clouddns_records *clouddns_batch_deletes(const clouddns_batch *batch);

/**
 * The record sets to create, after the deletes and in this order. None may exist by then.
 * @param batch (borrowed)
 * @return (borrowed-from batch)
 * @since 1.0
 */
CLOUDDNS_API const clouddns_records *clouddns_batch_creates(const clouddns_batch *batch);

/**
 * Sets the provider's id for this write, which `wait` and `read_changes` use.
 * @param batch (borrowed)
 * @param token (borrowed)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_batch_set_token(clouddns_batch *batch, const char *token,
                                                      clouddns_error **err);

/**
 * Names a record that made the batch stale or rejected. This hint saves requests.
 * @param batch (borrowed)
 * @param name (borrowed) In zone-file syntax.
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_batch_blame(clouddns_batch *batch, const char *name,
                                                  clouddns_error **err);

/**
 * The table of callbacks that read and write DNS zones. The library makes one call at a time on a
 * provider, and tries again after ::CLOUDDNS_ERR_RETRY.
 */
typedef struct clouddns_dns_ops {
    size_t size; /**< The caller's `sizeof` of this struct. */
    /**
     * Lists every zone that can hold records. (required)
     * @param self (closure)
     * @param context (borrowed)
     * @param into (borrowed)
     * @param err (error) (nullable)
     * @since 1.0
     */
    clouddns_status (*list_zones)(void *self, clouddns_context *context, clouddns_zones *into,
                                  clouddns_error **err);
    /**
     * Reads one page of record sets. A failure must be an error, never an empty page. (required)
     * @param self (closure)
     * @param context (borrowed)
     * @param page (borrowed)
     * @param err (error) (nullable)
     * @since 1.0
     */
    clouddns_status (*read_page)(void *self, clouddns_context *context, clouddns_page *page,
                                 clouddns_error **err);
    /**
     * Applies a batch atomically. It returns ::CLOUDDNS_OK, ::CLOUDDNS_ERR_STALE,
     * ::CLOUDDNS_ERR_REJECTED, ::CLOUDDNS_ERR_RETRY or ::CLOUDDNS_ERR_UNKNOWN; any other status
     * fails the zone. It must never repeat a write whose response was lost. With `atomic=false`,
     * the batch holds one delete or one create. (required)
     * @param self (closure)
     * @param context (borrowed)
     * @param batch (borrowed)
     * @param err (error) (nullable)
     * @since 1.0
     */
    clouddns_status (*apply)(void *self, clouddns_context *context, clouddns_batch *batch,
                             clouddns_error **err);
    /**
     * Blocks until every name server serves the write with this token. (optional)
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
     * Adds the zone with this id, with its networks and name servers. If there is none, or the id
     * is malformed, it returns ::CLOUDDNS_ERR_NOT_FOUND. (optional)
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
     * Creates a zone on its first network and adds it to `into`. A second call with the same
     * `reference` setting must give the same zone. (optional)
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
     * Attaches a network to a private zone, unless it is attached already. (optional)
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
     * Reports every name that changed since the page's cursor, and sets the next cursor. With no
     * cursor, it only sets the next one. ::CLOUDDNS_ERR_STALE means that the zone must be read
     * again. (optional)
     * @param self (closure)
     * @param context (borrowed)
     * @param page (borrowed)
     * @param err (error) (nullable)
     * @since 1.0
     */
    clouddns_status (*read_changes)(void *self, clouddns_context *context, clouddns_page *page,
                                    clouddns_error **err);
    /**
     * Reads several pages at once. clouddns_page_fail() fails a single one. (optional)
     * @param self (closure)
     * @param context (borrowed)
     * @param pages (array count) (borrowed)
     * @param count The number of pages.
     * @param err (error) (nullable)
     * @since 1.0
     */
    clouddns_status (*read_pages)(void *self, clouddns_context *context,
                                  clouddns_page *const *pages, size_t count, clouddns_error **err);
    /**
     * Deletes a zone. If it holds more than its apex SOA and NS, the provider must delete nothing
     * and return ::CLOUDDNS_ERR_REJECTED. If it is gone already, it returns
     * ::CLOUDDNS_ERR_NOT_FOUND. (optional)
     * @param self (closure)
     * @param context (borrowed)
     * @param zone (borrowed)
     * @param err (error) (nullable)
     * @since 1.1
     */
    clouddns_status (*delete_zone)(void *self, clouddns_context *context, const clouddns_zone *zone,
                                   clouddns_error **err);
    /**
     * Replaces one record set in one step, for a provider with `atomic=false`. The batch has one
     * delete and one create, with the same name, type and set id. It returns what `apply` does.
     * (optional)
     * @param self (closure)
     * @param context (borrowed)
     * @param batch (borrowed)
     * @param err (error) (nullable)
     * @since 1.1
     */
    clouddns_status (*replace)(void *self, clouddns_context *context, clouddns_batch *batch,
                               clouddns_error **err);
    /**
     * Adds each wanted record set to `into` as the provider would store and list it. It may change
     * the TTL, the targets and the properties. A set that is left out is reported as invalid. After
     * ::CLOUDDNS_ERR_REJECTED it is called again with fewer sets. It runs in plans too, and must
     * write nothing. (optional)
     * @param self (closure)
     * @param context (borrowed)
     * @param zone (borrowed)
     * @param wanted (borrowed) No two have the same name and type.
     * @param into (borrowed)
     * @param err (error) (nullable)
     * @since 1.1
     */
    clouddns_status (*adjust)(void *self, clouddns_context *context, const clouddns_zone *zone,
                              const clouddns_records *wanted, clouddns_records *into,
                              clouddns_error **err);
} clouddns_dns_ops;

#ifdef __cplusplus
}
#endif

#endif
