/* Private to this folder. Turns name changes into calls of a provider. It runs without the lock. */
#ifndef CDNS_SYNC_SEND_BATCH_H
#define CDNS_SYNC_SEND_BATCH_H

#include "plan/plan.h"
#include "provider/batch.h"

/* `batch` has its zone set, and gets the answer. */
clouddns_status cdns_send_name_changes(clouddns_provider *provider, const clouddns_context *context,
                                       const cdns_list *name_changes, clouddns_batch *batch,
                                       clouddns_error **err);

#endif
