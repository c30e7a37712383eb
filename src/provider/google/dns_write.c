/* Sending a change, and waiting for it. */
#include <string.h>

#include "base/text.h"
#include "net/url.h"
#include "provider/google/dns.h"
#include "provider/google/rrset.h"

enum {
    MAX_POLL_DELAY_MS = 2000,
    WAIT_POLLS = 900,
};

/* Blames the entry that a message points at, as "SIDE[3]" or as "SIDE[www.example.com.][A]". */
static clouddns_status blame_side(clouddns_batch *batch, const char *message, const char *side,
                                  const cdns_list *names, clouddns_error **err)
{
    const char *entry = strstr(message, side);
    if (!entry)
        return CLOUDDNS_OK;
    entry += strlen(side);
    cdns_buf text = {0};
    cdns_buf_add_bytes(&text, entry, strcspn(entry, "]"));
    uint64_t index;
    const char *name = cdns_buf_text(&text);
    if (cdns_parse_uint(name, SIZE_MAX, &index))
        name = cdns_list_at(names, index);
    /* It is only a hint, so an invalid name is ignored. */
    bool failed =
        text.failed || (name && clouddns_batch_blame(batch, name, NULL) == CLOUDDNS_ERR_NO_MEMORY);
    cdns_buf_free(&text);
    return failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

static clouddns_status blame(clouddns_batch *batch, const json_t *error, const cdns_list *deleted,
                             const cdns_list *added, clouddns_error **err)
{
    const json_t *errors = json_object_get(error, "errors");
    for (size_t i = 0; i == 0 || i < json_array_size(errors); i++) {
        const char *message = cdns_json_text(json_array_get(errors, i), "message");
        message = message ? message : cdns_google_message(error);
        CDNS_TRY(blame_side(batch, message, "entity.change.deletions[", deleted, err));
        CDNS_TRY(blame_side(batch, message, "entity.change.additions[", added, err));
    }
    return CLOUDDNS_OK;
}

/* Two errors mean that the zone has changed since it was read, though their codes do not say so. */
static bool is_stale(clouddns_status status, const json_t *error)
{
    if (status == CLOUDDNS_ERR_NOT_FOUND)
        return strstr(cdns_google_message(error), "entity.change") != NULL;
    return cdns_google_has_reason(error, "cnameResourceRecordSetConflict");
}

/* The write has happened, so nothing here may fail it: at worst the zone is read once more. */
static void remember_change(cdns_cloud_dns *dns, clouddns_batch *batch, const char *id)
{
    if (!id || clouddns_batch_set_token(batch, id, NULL))
        return;
    cdns_own_change *own = cdns_table_obtain(
        &dns->own_changes, &dns->arena, clouddns_zone_id(clouddns_batch_zone(batch)), sizeof *own);
    if (own)
        cdns_parse_uint(id, INT64_MAX, &own->id);
}

static clouddns_status write_side(clouddns_batch *batch, cdns_buf *body, const char *key,
                                  const clouddns_records *records, cdns_list *names,
                                  clouddns_error **err)
{
    clouddns_status status = cdns_rrsets_write(body, key, records, names, err);
    if (status == CLOUDDNS_ERR_REJECTED)
        clouddns_batch_blame(batch, cdns_list_at(names, names->count - 1), NULL);
    return status;
}

static clouddns_status send_change(cdns_cloud_dns *dns, clouddns_context *context,
                                   clouddns_batch *batch, cdns_google_call *call,
                                   const cdns_list *deleted, const cdns_list *added,
                                   clouddns_error **err)
{
    clouddns_error *cause = NULL;
    clouddns_status status = cdns_google_run(&dns->google, context, call, &cause);
    if (!status) {
        remember_change(dns, batch, cdns_json_text(call->response, "id"));
        return CLOUDDNS_OK;
    }
    const json_t *error = json_object_get(call->response, "error");
    if (!cdns_status_is_fatal(status) && is_stale(status, error))
        status = CLOUDDNS_ERR_STALE;
    if ((status == CLOUDDNS_ERR_STALE || status == CLOUDDNS_ERR_REJECTED) &&
        blame(batch, error, deleted, added, err))
        status = CLOUDDNS_ERR_NO_MEMORY;
    cdns_error_format(err, status, "%s", clouddns_error_message(cause));
    clouddns_error_free(cause);
    return status;
}

clouddns_status cdns_cloud_dns_apply(void *self, clouddns_context *context, clouddns_batch *batch,
                                     clouddns_error **err)
{
    cdns_cloud_dns *dns = self;
    CDNS_TRY(cdns_google_find_project(&dns->google, context, err));
    cdns_list deleted = {0};
    cdns_list added = {0};
    cdns_google_call call = {
        .call.request.at_most_once = true, .kind = "dns#change", .key_member = "id"};
    cdns_google_begin(&dns->google, &call, "dns.changes.create", NULL, "/managedZones/%s/changes",
                      clouddns_zone_id(clouddns_batch_zone(batch)), NULL);
    cdns_url_add_query(&call.url, "fields", "kind,id,status");
    cdns_buf_add_char(&call.body, '{');
    clouddns_status status =
        write_side(batch, &call.body, "deletions", clouddns_batch_deletes(batch), &deleted, err);
    if (!status)
        status =
            write_side(batch, &call.body, "additions", clouddns_batch_creates(batch), &added, err);
    cdns_buf_add_char(&call.body, '}');
    if (!status && deleted.count + added.count > 0)
        status = send_change(dns, context, batch, &call, &deleted, &added, err);
    cdns_google_end(&call);
    cdns_list_free(&deleted);
    cdns_list_free(&added);
    return status;
}

clouddns_status cdns_cloud_dns_wait(void *self, clouddns_context *context,
                                    const clouddns_zone *zone, const char *token,
                                    clouddns_error **err)
{
    cdns_google *google = &((cdns_cloud_dns *)self)->google;
    CDNS_TRY(cdns_google_find_project(google, context, err));
    cdns_google_call call = {.kind = "dns#change", .key_member = "status"};
    cdns_google_begin(google, &call, "dns.changes.get", NULL, "/managedZones/%s/changes/%s",
                      clouddns_zone_id(zone), token);
    cdns_url_add_query(&call.url, "fields", "kind,status");
    cdns_backoff polls = {.max_tries = WAIT_POLLS, .longest_ms = MAX_POLL_DELAY_MS};
    clouddns_status status = cdns_google_run(google, context, &call, err);
    while (!status && !cdns_equal_nocase(cdns_json_text(call.response, "status"), "done")) {
        uint64_t delay_ms;
        status = cdns_backoff_next(&polls, &delay_ms)
                     ? cdns_service_sleep(&google->service, context, delay_ms, err)
                     : cdns_fail(err, CLOUDDNS_ERR_TIMEOUT, "change %s is still pending", token);
        if (!status)
            status = cdns_google_run(google, context, &call, err);
    }
    cdns_google_end(&call);
    return status;
}
