#include "sync/send_batch.h"

static void add_writes(clouddns_batch *batch, const cdns_name_change *name_change)
{
    for (const clouddns_record *const *record = name_change->deletes; *record; record++)
        cdns_list_push(&batch->deletes.list, *record);
    for (const clouddns_record *const *record = name_change->creates; *record; record++)
        cdns_list_push(&batch->creates.list, *record);
}

/* After the first step the name has changed. So a later failure counts as a lost answer, and the
 * name is read and planned again. */
static clouddns_status send_steps(clouddns_provider *provider, const clouddns_context *context,
                                  cdns_name_change *const *steps, clouddns_batch *batch,
                                  clouddns_error **err)
{
    add_writes(batch, *steps);
    CDNS_TRY(cdns_batch_try(provider, context, batch, err));
    clouddns_error *cause = NULL;
    clouddns_status status = CLOUDDNS_OK;
    while (!status && *++steps) {
        cdns_list_truncate(&batch->deletes.list, 0);
        cdns_list_truncate(&batch->creates.list, 0);
        add_writes(batch, *steps);
        status = cdns_batch_send(provider, context, batch, &cause);
    }
    batch->sent = true;
    batch->zone_is_busy = false;
    return cdns_error_pass(
        err, !status || cdns_status_is_fatal(status) ? status : CLOUDDNS_ERR_UNKNOWN, cause);
}

clouddns_status cdns_send_name_changes(clouddns_provider *provider, const clouddns_context *context,
                                       const cdns_list *name_changes, clouddns_batch *batch,
                                       clouddns_error **err)
{
    if (name_changes->failed)
        return cdns_no_memory(err);
    const cdns_name_change *first = name_changes->items[0];
    if (first->steps)
        return send_steps(provider, context, first->steps, batch, err);
    CDNS_EACH (const cdns_name_change, name_change, name_changes)
        add_writes(batch, name_change);
    return cdns_batch_try(provider, context, batch, err);
}
