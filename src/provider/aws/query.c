#include "provider/aws/query.h"

#include <stdio.h>

#include "net/url.h"

static clouddns_status fetch_page(cdns_aws *aws, clouddns_context *context, const cdns_query *query,
                                  cdns_aws_pager *pager, json_t *items, clouddns_error **err)
{
    bool ec2 = query->api == &cdns_api_ec2;
    cdns_aws_call call;
    cdns_aws_call_init(aws, &call, query->api, query->region, query->action);
    if (query->form.length)
        cdns_buf_printf(&call.body, "&%s", query->form.data);
    cdns_form_add(&call.body, ec2 ? "NextToken" : "Marker", pager->token);
    json_t *response = NULL;
    clouddns_status status = cdns_aws_call_run(aws, context, &call, &response, err);
    json_t *page = query->list ? json_object_get(response, query->list) : NULL;
    if (!status && query->list && (!page || json_is_object(page)))
        status = cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "%s: the response has no list %s", call.what,
                           query->list);
    if (!status && json_is_array(page) && json_array_extend(items, page))
        status = cdns_no_memory(err);
    if (!status && query->list)
        status = cdns_aws_pager_next(
            pager, &call, cdns_json_text(response, ec2 ? "nextToken" : "NextMarker"), err);
    json_decref(response);
    cdns_aws_call_clear(&call);
    return status;
}

clouddns_status cdns_query_run(cdns_aws *aws, clouddns_context *context, cdns_query *query,
                               json_t **items, clouddns_error **err)
{
    json_t *all = json_array();
    cdns_aws_pager pager = {0};
    clouddns_status status = all ? cdns_buf_check(&query->form, err) : cdns_no_memory(err);
    if (!status && query->region && !cdns_aws_is_region(query->region))
        status = cdns_fail(err, CLOUDDNS_ERR_INVALID, "\"%s\" is not a region such as us-east-1",
                           query->region);
    for (bool first = true; !status && (first || pager.token); first = false)
        status = fetch_page(aws, context, query, &pager, all, err);
    if (items)
        *items = status ? NULL : json_incref(all);
    json_decref(all);
    cdns_aws_pager_free(&pager);
    cdns_buf_free(&query->form);
    return status;
}

void cdns_query_add_item(cdns_query *query, const char *prefix, size_t number, const char *field,
                         const char *value)
{
    char key[128];
    snprintf(key, sizeof key, "%s.%zu%s%s", prefix, number, field ? "." : "", field ? field : "");
    cdns_form_add(&query->form, key, value);
}
