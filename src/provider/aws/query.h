/* Calls to the load balancer and EC2 APIs, which take forms. */
#ifndef CDNS_PROVIDER_AWS_QUERY_H
#define CDNS_PROVIDER_AWS_QUERY_H

#include "provider/aws/client.h"

typedef struct {
    const cdns_aws_api *api;
    const char *region;
    const char *action;
    const char *list; /* the response's list to collect from all pages; NULL for a write */
    cdns_buf form;    /* further parameters */
} cdns_query;

/* Runs it, and frees its form. *items becomes an array, unless `items` is NULL. */
clouddns_status cdns_query_run(cdns_aws *aws, clouddns_context *context, cdns_query *query,
                               json_t **items, clouddns_error **err);

/* Adds `PREFIX.NUMBER=value`, or `PREFIX.NUMBER.FIELD=value`. */
void cdns_query_add_item(cdns_query *query, const char *prefix, size_t number, const char *field,
                         const char *value);

#endif
