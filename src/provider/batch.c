#include "provider/batch.h"

#include "model/name.h"

typedef struct {
    const clouddns_zone *zone;
    const char *token;
} awaited_write;

static clouddns_status attempt_apply(clouddns_provider *provider, clouddns_context *context,
                                     void *argument, clouddns_error **err)
{
    clouddns_batch *batch = argument;
    /* A graceful stop lets this write finish. */
    context->shielded = true;
    bool replaces =
        !provider->capabilities.atomic && batch->deletes.list.count && batch->creates.list.count;
    clouddns_status status = (replaces ? provider->dns.replace
                                       : provider->dns.apply)(provider->self, context, batch, err);
    context->shielded = false;
    batch->sent = status != CLOUDDNS_ERR_RETRY;
    return status;
}

/* Sends a part of a batch, in which either set may be NULL. */
static clouddns_status send_one_set(clouddns_provider *provider, const clouddns_context *context,
                                    clouddns_batch *whole, const clouddns_record *before,
                                    const clouddns_record *after, clouddns_error **err)
{
    clouddns_batch part = {.zone = whole->zone};
    bool listed = (!before || cdns_list_push(&part.deletes.list, before)) &&
                  (!after || cdns_list_push(&part.creates.list, after));
    clouddns_status status = listed
                                 ? cdns_provider_call(provider, context, attempt_apply, &part, err)
                                 : cdns_no_memory(err);
    whole->sent |= part.sent;
    if (!status && part.token)
        status = clouddns_batch_set_token(whole, part.token, err);
    cdns_batch_clear(&part);
    return status;
}

static clouddns_status send_set_by_set(clouddns_provider *provider, const clouddns_context *context,
                                       clouddns_batch *batch, clouddns_error **err)
{
    const cdns_list *deletes = &batch->deletes.list;
    const cdns_list *creates = &batch->creates.list;
    bool can_replace = provider->dns.replace != NULL;
    CDNS_EACH (const clouddns_record, set, deletes)
        if (!can_replace || !cdns_records_find(creates, set))
            CDNS_TRY(send_one_set(provider, context, batch, set, NULL, err));
    CDNS_EACH (const clouddns_record, set, creates)
        CDNS_TRY(send_one_set(provider, context, batch,
                              can_replace ? cdns_records_find(deletes, set) : NULL, set, err));
    return CLOUDDNS_OK;
}

clouddns_status cdns_batch_try(clouddns_provider *provider, const clouddns_context *context,
                               clouddns_batch *batch, clouddns_error **err)
{
    if (!provider->dns.apply)
        return cdns_provider_lacks(provider, "write records", err);
    if (batch->deletes.list.failed || batch->creates.list.failed)
        return cdns_no_memory(err);
    if (!provider->capabilities.atomic)
        return send_set_by_set(provider, context, batch, err);
    return cdns_provider_call(provider, context, attempt_apply, batch, err);
}

clouddns_status cdns_batch_send(clouddns_provider *provider, const clouddns_context *context,
                                clouddns_batch *batch, clouddns_error **err)
{
    cdns_backoff backoff = {.max_tries = UINT32_MAX, .longest_ms = CDNS_BUSY_ZONE_DELAY_MS};
    uint64_t began = cdns_now();
    clouddns_error *cause = NULL;
    clouddns_status status;
    do
        status = cdns_batch_try(provider, context, batch, &cause);
    while (batch->zone_is_busy && cdns_now() - began < CDNS_BUSY_ZONE_LIMIT_MS &&
           cdns_retry(context, &backoff, &status, &cause));
    return cdns_error_pass(err, status, cause);
}

static clouddns_status attempt_wait(clouddns_provider *provider, clouddns_context *context,
                                    void *argument, clouddns_error **err)
{
    const awaited_write *write = argument;
    return provider->dns.wait(provider->self, context, write->zone, write->token, err);
}

clouddns_status cdns_batch_wait(clouddns_provider *provider, const clouddns_context *context,
                                const clouddns_zone *zone, const char *token, clouddns_error **err)
{
    if (!provider->dns.wait)
        return CLOUDDNS_OK;
    return cdns_provider_call(provider, context, attempt_wait, &(awaited_write){zone, token}, err);
}

void cdns_batch_clear(clouddns_batch *batch)
{
    cdns_records_clear(&batch->deletes);
    cdns_records_clear(&batch->creates);
    cdns_arena_free(&batch->arena);
    cdns_table_free(&batch->blamed);
}

clouddns_status
clouddns_provider_write_unguarded(clouddns_provider *provider, clouddns_context *context,
                                  const clouddns_zone *zone, const clouddns_records *deletes,
                                  const clouddns_records *creates, clouddns_error **err)
{
    CDNS_REQUIRE(provider, err);
    CDNS_REQUIRE(zone, err);
    clouddns_batch batch = {.zone = zone};
    for (size_t i = 0; i < clouddns_records_item_count(deletes); i++)
        cdns_list_push(&batch.deletes.list, clouddns_records_item(deletes, i));
    for (size_t i = 0; i < clouddns_records_item_count(creates); i++)
        cdns_list_push(&batch.creates.list, clouddns_records_item(creates, i));
    clouddns_status status = cdns_batch_send(provider, context, &batch, err);
    cdns_batch_clear(&batch);
    return status;
}

clouddns_status clouddns_batch_set_token(clouddns_batch *batch, const char *token,
                                         clouddns_error **err)
{
    CDNS_REQUIRE(batch, err);
    CDNS_REQUIRE(token, err);
    batch->token = cdns_arena_strdup(&batch->arena, token);
    return batch->token ? CLOUDDNS_OK : cdns_no_memory(err);
}

clouddns_status clouddns_batch_blame(clouddns_batch *batch, const char *name, clouddns_error **err)
{
    CDNS_REQUIRE(batch, err);
    CDNS_REQUIRE(name, err);
    char canonical[CDNS_NAME_SIZE];
    /* It is a hint taken from a message, so one that is no name is simply of no use. */
    if (cdns_name_from_zone(name, canonical))
        return CLOUDDNS_OK;
    return cdns_table_intern(&batch->blamed, &batch->arena, canonical) ? CLOUDDNS_OK
                                                                       : cdns_no_memory(err);
}

const clouddns_zone *clouddns_batch_zone(const clouddns_batch *batch)
{
    return batch ? batch->zone : NULL;
}

const clouddns_records *clouddns_batch_deletes(const clouddns_batch *batch)
{
    return batch ? &batch->deletes : NULL;
}

const clouddns_records *clouddns_batch_creates(const clouddns_batch *batch)
{
    return batch ? &batch->creates : NULL;
}
