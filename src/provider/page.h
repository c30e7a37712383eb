/* Reading records page by page. */
#ifndef CDNS_PROVIDER_PAGE_H
#define CDNS_PROVIDER_PAGE_H

#include "base/table.h"
#include "model/records.h"
#include "model/zone.h"
#include "provider/provider.h"

typedef struct {
    const char *token;
    const char *name;
} cdns_logged_change;

/* Set `zone`, `range` and `name`, and zero the rest. One page object serves a whole listing. */
struct clouddns_page {
    const clouddns_zone *zone;
    clouddns_range range;
    const char *name;
    const char *cursor;
    const char *next;
    clouddns_records records;
    cdns_list changes; /* of cdns_logged_change */
    cdns_arena arena;
    cdns_table cursors; /* all seen so far, to notice a listing that goes in circles */
    clouddns_status status;
    clouddns_error *cause;
};

/* Reads the next page of each listing, at once where the provider can. A page that fails gets its
 * own status and cause; the call fails only if nothing can go on. */
clouddns_status cdns_pages_read(clouddns_provider *provider, const clouddns_context *context,
                                clouddns_page *const *pages, size_t count, clouddns_error **err);

/* Whether the listing has further pages. */
bool cdns_page_has_more(const clouddns_page *page);

/* Asks the change log what happened after `page->cursor`. */
clouddns_status cdns_page_read_changes(clouddns_provider *provider, const clouddns_context *context,
                                       clouddns_page *page, clouddns_error **err);

void cdns_page_clear(clouddns_page *page);

#endif
