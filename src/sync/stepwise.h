/* Private to this folder. Writes to a provider without atomic batches: one set at a time, in an
 * order that is safe at every step, with reads that show what took effect. */
#ifndef CDNS_SYNC_STEPWISE_H
#define CDNS_SYNC_STEPWISE_H

#include "model/sync_config.h"
#include "plan/plan.h"
#include "provider/batch.h"

/* What became of one name change. Its status means what that of a batch of this name alone would,
 * except that a part may have been written if `sent` is set. */
typedef struct {
    clouddns_status status;
    const char *cause;
    const char *token;
    bool sent;
} cdns_name_result;

/* `batch` has its zone set. *results gets one result for each name change, in the batch's arena,
 * and is NULL only if memory ran out before anything was sent. The call itself fails only if it had
 * to stop; the names that were not finished then fail too. It runs without the sync object's lock.
 */
clouddns_status cdns_send_stepwise(clouddns_provider *provider, const clouddns_context *context,
                                   const cdns_config *config, const cdns_list *name_changes,
                                   clouddns_batch *batch, cdns_name_result **results,
                                   clouddns_error **err);

#endif
