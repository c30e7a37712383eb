/* Reading pages of record sets. */
#include "net/url.h"
#include "provider/google/dns.h"
#include "provider/google/rrset.h"

enum {
    /* Each response is held as a tree until its group is done. */
    PAGES_AT_ONCE = 16
};

static void begin_page(const cdns_google *google, const clouddns_page *page, cdns_google_call *call)
{
    *call =
        (cdns_google_call){.kind = "dns#resourceRecordSetsListResponse", .key_member = "rrsets"};
    cdns_google_begin(google, call, "dns.resourceRecordSets.list", NULL, "/managedZones/%s/rrsets",
                      clouddns_zone_id(clouddns_page_zone(page)), NULL);
    cdns_url_add_query(&call->url, "fields",
                       "kind,nextPageToken,rrsets(name,type,ttl,rrdatas,routingPolicy)");
    cdns_url_add_query(&call->url, "pageToken", clouddns_page_cursor(page));
    cdns_buf text = {0};
    if (clouddns_page_range(page) == CLOUDDNS_RANGE_NAME) {
        cdns_buf_printf(&text, "%s.", clouddns_page_name(page));
        cdns_url_add_query(&call->url, "name", text.data);
    } else if (clouddns_page_range(page) == CLOUDDNS_RANGE_SUBTREE) {
        cdns_buf_add(&text, "name=has_suffix(\"");
        for (const char *at = clouddns_page_name(page); *at; at++)
            cdns_buf_printf(&text, *at == '\\' || *at == '"' ? "\\%c" : "%c", *at);
        cdns_buf_add(&text, ".\")");
        cdns_url_add_query(&call->url, "filter", text.data);
    }
    call->url.failed |= text.failed;
    cdns_buf_free(&text);
}

static clouddns_status read_response(const json_t *response, clouddns_page *page,
                                     clouddns_error **err)
{
    const char *next = cdns_google_next_page(response);
    if (clouddns_page_range(page) == CLOUDDNS_RANGE_ZONE && !clouddns_page_cursor(page) && !next &&
        !json_array_size(json_object_get(response, "rrsets")))
        return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL,
                         "the listing lacks even the zone's SOA, so it is incomplete");
    CDNS_TRY(cdns_rrsets_read(response, clouddns_page_records(page), err));
    return next ? clouddns_page_set_next(page, next, err) : CLOUDDNS_OK;
}

clouddns_status cdns_cloud_dns_read_page(void *self, clouddns_context *context, clouddns_page *page,
                                         clouddns_error **err)
{
    cdns_google *google = &((cdns_cloud_dns *)self)->google;
    CDNS_TRY(cdns_google_find_project(google, context, err));
    cdns_google_call call;
    begin_page(google, page, &call);
    clouddns_status status = cdns_google_run(google, context, &call, err);
    if (!status)
        status = read_response(call.response, page, err);
    cdns_google_end(&call);
    return status;
}

static clouddns_status read_group(cdns_google *google, clouddns_context *context,
                                  clouddns_page *const *pages, size_t count, clouddns_error **err)
{
    cdns_google_call calls[PAGES_AT_ONCE];
    cdns_call *plain[PAGES_AT_ONCE];
    clouddns_status status = CLOUDDNS_OK;
    for (size_t i = 0; i < count; i++) {
        begin_page(google, pages[i], &calls[i]);
        plain[i] = &calls[i].call;
        if (!status)
            status = cdns_google_finish_request(&calls[i], err);
    }
    if (!status)
        status = cdns_call_run_all(&google->service, context, plain, count, err);
    for (size_t i = 0; i < count; i++) {
        cdns_call *call = plain[i];
        if (!status && !call->status)
            call->status = read_response(calls[i].response, pages[i], &call->error);
        if (!status && call->status == CLOUDDNS_ERR_NO_MEMORY)
            status = cdns_no_memory(err);
        if (!status && call->status)
            clouddns_page_fail(pages[i], call->status, clouddns_error_message(call->error));
        cdns_google_end(&calls[i]);
    }
    return status;
}

clouddns_status cdns_cloud_dns_read_pages(void *self, clouddns_context *context,
                                          clouddns_page *const *pages, size_t count,
                                          clouddns_error **err)
{
    cdns_google *google = &((cdns_cloud_dns *)self)->google;
    CDNS_TRY(cdns_google_find_project(google, context, err));
    for (size_t at = 0; at < count; at += PAGES_AT_ONCE)
        CDNS_TRY(read_group(google, context, pages + at,
                            count - at < PAGES_AT_ONCE ? count - at : PAGES_AT_ONCE, err));
    return CLOUDDNS_OK;
}
