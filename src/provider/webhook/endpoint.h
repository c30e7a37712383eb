/* Converts between record sets and the endpoints of external-dns. */
#ifndef CDNS_PROVIDER_WEBHOOK_ENDPOINT_H
#define CDNS_PROVIDER_WEBHOOK_ENDPOINT_H

#include "base/json.h"
#include "model/name.h"
#include "model/records.h"

/* Checks the shape of an endpoint, and gives its canonical name. That is "" if the name is not
 * valid, so that it is in no zone. */
clouddns_status cdns_webhook_check_endpoint(const json_t *endpoint, char name[CDNS_NAME_SIZE],
                                            clouddns_error **err);

/* Adds one record set from an array of checked endpoints with one name, type and set identifier.
 * `quote_txt` is the provider's setting. */
clouddns_status cdns_webhook_add_set(const char *name, const json_t *endpoints, bool quote_txt,
                                     clouddns_records *into, clouddns_error **err);

/* NULL if memory ran out, or a target is not UTF-8. */
json_t *cdns_webhook_endpoint_of(const clouddns_record *set, bool quote_txt);

/* One endpoint with the targets of all in the array. NULL if memory ran out. */
json_t *cdns_webhook_merge(const json_t *endpoints);

/* Whether a TXT target is an ownership marker, ours or external-dns's. */
bool cdns_webhook_is_marker(const char *name, const char *target);

#endif
