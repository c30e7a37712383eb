/* Compute Engine answers a write with an operation, which may fail long after. */
#include "base/os.h"
#include "base/text.h"
#include "provider/google/gce.h"

enum {
    MAX_POLL_DELAY_MS = 2000,
    /* A removal drains connections first, for up to an hour. */
    OPERATION_TIMEOUT_MS = 65 * 60 * 1000,
};

/* With a request id, Google does not apply a repeated write twice. */
static clouddns_status add_request_id(cdns_buf *url, clouddns_error **err)
{
    unsigned char bytes[16];
    CDNS_TRY(cdns_random(bytes, sizeof bytes, err));
    bytes[6] = (bytes[6] & 0x0f) | 0x40;
    bytes[8] = (bytes[8] & 0x3f) | 0x80;
    cdns_buf_add(url, "&requestId=");
    for (size_t i = 0; i < sizeof bytes; i++)
        cdns_buf_printf(url, i == 4 || i == 6 || i == 8 || i == 10 ? "-%02x" : "%02x", bytes[i]);
    return CLOUDDNS_OK;
}

static bool is_done(const json_t *operation)
{
    return cdns_equal(cdns_json_text(operation, "status"), "DONE");
}

/* Replaces the response of `write` with its finished operation. */
static clouddns_status await(cdns_google *google, clouddns_context *context,
                             const cdns_gce_scope *scope, cdns_google_call *write,
                             clouddns_error **err)
{
    const char *name = cdns_json_text(write->response, "name");
    if (!name || !cdns_is_alnum(name[0]))
        return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "the operation has no name");
    cdns_google_call poll = {.kind = "compute#operation", .key_member = "status"};
    cdns_gce_begin(google, &poll, "compute.operations.get", NULL, scope, "operations", name, NULL);
    cdns_backoff polls = {.max_tries = UINT32_MAX, .longest_ms = MAX_POLL_DELAY_MS};
    uint64_t started_ms = cdns_now();
    clouddns_status status = cdns_google_run(google, context, &poll, err);
    for (uint64_t delay_ms; !status && !is_done(poll.response);) {
        cdns_backoff_next(&polls, &delay_ms);
        status = cdns_now() - started_ms < OPERATION_TIMEOUT_MS
                     ? cdns_sleep(context, delay_ms, err)
                     : cdns_fail(err, CLOUDDNS_ERR_UNKNOWN, "%s does not end", name);
        if (!status)
            status = cdns_google_run(google, context, &poll, err);
    }
    if (!status) {
        json_decref(write->response);
        write->response = json_incref(poll.response);
    }
    cdns_google_end(&poll);
    return status;
}

static clouddns_status classify_operation(const cdns_google_call *write, clouddns_error **err)
{
    const json_t *error = json_object_get(write->response, "error");
    json_int_t code = json_integer_value(json_object_get(write->response, "httpErrorStatusCode"));
    if (!error && code < 400)
        return CLOUDDNS_OK;
    cdns_call as_response = {.request.code = code >= 400 && code < 600 ? (int)code : 400};
    clouddns_status status = cdns_google_status(&as_response, error);
    if (status == CLOUDDNS_ERR_UNKNOWN)
        status = CLOUDDNS_ERR_RETRY;
    return cdns_fail(err, status, "%s: %.1000s", write->call.what, cdns_google_message(error));
}

clouddns_status cdns_gce_write(cdns_google *google, clouddns_context *context,
                               const cdns_gce_scope *scope, cdns_google_call *call,
                               clouddns_error **err)
{
    call->kind = "compute#operation";
    call->key_member = "status";
    CDNS_TRY(add_request_id(&call->url, err));
    clouddns_error *cause = NULL;
    clouddns_status status = cdns_google_run(google, context, call, &cause);
    const cdns_request *request = &call->call.request;
    bool outcome_unknown =
        status == CLOUDDNS_ERR_RETRY && request->sent && request->code / 100 != 4;
    if (!status && !is_done(call->response)) {
        status = await(google, context, scope, call, &cause);
        outcome_unknown = status && !cdns_status_is_fatal(status);
    }
    if (!outcome_unknown)
        return status ? cdns_error_pass(err, status, cause) : classify_operation(call, err);
    cdns_error_format(err, CLOUDDNS_ERR_UNKNOWN, "%s may or may not have taken effect: %s",
                      call->call.what, clouddns_error_message(cause));
    clouddns_error_free(cause);
    return CLOUDDNS_ERR_UNKNOWN;
}
