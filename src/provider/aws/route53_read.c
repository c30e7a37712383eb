/* Reading pages of records. A cursor is the query string that asks for the next page. */
#include <stdlib.h>

#include "base/text.h"
#include "net/url.h"
#include "provider/aws/credentials.h"
#include "provider/aws/route53.h"
#include "provider/aws/rrset.h"

static void start(const cdns_route53 *route53, cdns_aws_call *call, const clouddns_page *page)
{
    const char *cursor = clouddns_page_cursor(page);
    clouddns_range range = clouddns_page_range(page);
    cdns_route53_call_init(route53, call, "ListResourceRecordSets",
                           clouddns_zone_id(clouddns_page_zone(page)), "/rrset");
    /* `name` is a start position and not a filter, so a read of one name asks for a short page. */
    cdns_url_add_query(&call->url, "maxitems",
                       range == CLOUDDNS_RANGE_NAME && !cursor ? "16" : "300");
    if (cursor) {
        cdns_buf_printf(&call->url, "&%s", cursor);
    } else if (range != CLOUDDNS_RANGE_ZONE) {
        cdns_buf name = {0};
        cdns_rrset_encode_name(&name, clouddns_page_name(page));
        cdns_url_add_query(&call->url, "name", name.data);
        call->url.failed |= name.failed;
        cdns_buf_free(&name);
    }
}

/* A range is contiguous in the listing, so the first name outside it ends it. */
static clouddns_status is_in_range(const clouddns_page *page, const cdns_buf *listed, bool *inside,
                                   clouddns_error **err)
{
    cdns_buf decoded = {0};
    cdns_buf name = {0};
    cdns_buf top = {0};
    cdns_rrset_decode(&decoded, listed->data, listed->length);
    cdns_buf_add_char(&name, '.');
    cdns_rrset_encode_name(&name, cdns_buf_text(&decoded));
    cdns_buf_add_char(&top, '.');
    cdns_rrset_encode_name(&top, clouddns_page_name(page));
    bool failed = decoded.failed || name.failed || top.failed;
    clouddns_range range = clouddns_page_range(page);
    *inside = !failed && (range == CLOUDDNS_RANGE_ZONE || cdns_equal(name.data, top.data) ||
                          (range == CLOUDDNS_RANGE_SUBTREE && cdns_ends_with(name.data, top.data)));
    cdns_buf_free(&decoded);
    cdns_buf_free(&name);
    cdns_buf_free(&top);
    return failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

static clouddns_status set_next(clouddns_page *page, const cdns_rrset_position *next,
                                clouddns_error **err)
{
    bool more = false;
    if (next->name.length)
        CDNS_TRY(is_in_range(page, &next->name, &more, err));
    if (!more)
        return CLOUDDNS_OK;
    cdns_buf cursor = {0};
    cdns_form_add(&cursor, "name", next->name.data);
    cdns_form_add(&cursor, "type", next->type.length ? next->type.data : NULL);
    cdns_form_add(&cursor, "identifier", next->identifier.length ? next->identifier.data : NULL);
    clouddns_status status =
        cursor.failed ? cdns_no_memory(err) : clouddns_page_set_next(page, cursor.data, err);
    cdns_buf_free(&cursor);
    return status;
}

static clouddns_status finish(const cdns_aws_call *call, clouddns_page *page, clouddns_error **err)
{
    const cdns_buf *response = &call->base.request.response;
    cdns_rrset_position next = {0};
    clouddns_status status = cdns_rrset_parse(cdns_buf_text(response), response->length,
                                              clouddns_page_records(page), &next, err);
    if (status)
        cdns_error_prefix(err, "%s", call->what);
    else
        status = set_next(page, &next, err);
    cdns_rrset_position_free(&next);
    return status;
}

clouddns_status cdns_route53_read_page(void *self, clouddns_context *context, clouddns_page *page,
                                       clouddns_error **err)
{
    cdns_route53 *route53 = self;
    cdns_aws_call call;
    start(route53, &call, page);
    clouddns_status status = cdns_call_run(&route53->aws.apis, context, &call.base, err);
    if (!status)
        status = finish(&call, page, err);
    cdns_aws_call_clear(&call);
    return status;
}

clouddns_status cdns_route53_read_pages(void *self, clouddns_context *context,
                                        clouddns_page *const *pages, size_t count,
                                        clouddns_error **err)
{
    cdns_route53 *route53 = self;
    CDNS_TRY(cdns_aws_refresh_keys(&route53->aws, context, err));
    cdns_aws_call *calls = calloc(count + 1, sizeof *calls);
    if (!calls)
        return cdns_no_memory(err);
    cdns_list bases = {0};
    for (size_t i = 0; i < count; i++) {
        start(route53, &calls[i], pages[i]);
        cdns_list_push(&bases, &calls[i].base);
    }
    clouddns_status status = bases.failed
                                 ? cdns_no_memory(err)
                                 : cdns_call_run_all(&route53->aws.apis, context,
                                                     (cdns_call *const *)bases.items, count, err);
    for (size_t i = 0; i < count; i++) {
        cdns_call *call = &calls[i].base;
        if (!status && !call->status)
            call->status = finish(&calls[i], pages[i], &call->error);
        if (!status && call->status == CLOUDDNS_ERR_NO_MEMORY)
            status = cdns_no_memory(err);
        if (!status && call->status)
            clouddns_page_fail(pages[i], call->status, clouddns_error_message(call->error));
        cdns_aws_call_clear(&calls[i]);
    }
    cdns_list_free(&bases);
    free(calls);
    return status;
}
