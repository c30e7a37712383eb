/* Sending one batch. */
#ifndef CDNS_PROVIDER_BATCH_H
#define CDNS_PROVIDER_BATCH_H

#include "base/table.h"
#include "model/records.h"
#include "provider/provider.h"

/* Set `zone`, push to the two lists, and zero the rest. */
struct clouddns_batch {
    const clouddns_zone *zone;
    clouddns_records deletes;
    clouddns_records creates;
    cdns_arena arena;
    const char *token;
    cdns_table blamed; /* canonical names */
    bool sent;         /* the last attempt reached the provider, which did not ask for another */
    bool zone_is_busy; /* with CLOUDDNS_ERR_RETRY: an earlier write to the zone is not done yet */
};

enum {
    CDNS_BUSY_ZONE_LIMIT_MS = 2 * 60 * 1000, /* after this, a busy zone has failed */
    CDNS_BUSY_ZONE_DELAY_MS = 2000,          /* the longest time between two tries */
};

/* Returns at once if the zone is busy, so that the caller can do other work. A provider without
 * atomic batches gets one set at a time, with no check in between. */
clouddns_status cdns_batch_try(clouddns_provider *provider, const clouddns_context *context,
                               clouddns_batch *batch, clouddns_error **err);

/* Also waits for a busy zone. */
clouddns_status cdns_batch_send(clouddns_provider *provider, const clouddns_context *context,
                                clouddns_batch *batch, clouddns_error **err);

/* Blocks until the write with this token is done; at once if the provider cannot tell. */
clouddns_status cdns_batch_wait(clouddns_provider *provider, const clouddns_context *context,
                                const clouddns_zone *zone, const char *token, clouddns_error **err);

void cdns_batch_clear(clouddns_batch *batch);

#endif
