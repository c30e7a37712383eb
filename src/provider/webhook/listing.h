/* A list of endpoints, grouped into record sets. Some webhooks list each value or TTL apart. */
#ifndef CDNS_PROVIDER_WEBHOOK_LISTING_H
#define CDNS_PROVIDER_WEBHOOK_LISTING_H

#include "base/table.h"
#include "provider/webhook/endpoint.h"

typedef struct {
    const char *key;
    const char *name;
    json_t *endpoints; /* as the webhook spelt them */
    bool is_marker;
} cdns_webhook_set;

/* A zeroed listing is empty. */
typedef struct {
    cdns_arena arena;
    cdns_table by_key;
    cdns_list sets; /* of cdns_webhook_set */
} cdns_webhook_listing;

/* Replaces the content with an array of endpoints. */
clouddns_status cdns_webhook_listing_fill(cdns_webhook_listing *self, const json_t *endpoints,
                                          clouddns_error **err);

/* The set with the same name, type and set id, or NULL. */
const cdns_webhook_set *cdns_webhook_listing_find(const cdns_webhook_listing *self,
                                                  const clouddns_record *like);

void cdns_webhook_listing_clear(cdns_webhook_listing *self);

#endif
