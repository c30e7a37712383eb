/* Classifies Google's responses and errors. */
#include <string.h>

#include "base/text.h"
#include "provider/google/client.h"

static bool same_reason(const char *given, const char *camel)
{
    for (; given && *given; given++)
        if (*given != '_' && cdns_lower(*given) != cdns_lower(*camel++))
            return false;
    return given && !*camel;
}

static const char *reason_at(const json_t *error, size_t index)
{
    const json_t *entry = json_array_get(json_object_get(error, "errors"), index);
    const char *reason = cdns_json_text(entry, "reason");
    return reason ? reason : cdns_json_text(entry, "code");
}

bool cdns_google_has_reason(const json_t *error, const char *reason)
{
    for (size_t i = 0; i < json_array_size(json_object_get(error, "errors")); i++)
        if (same_reason(reason_at(error, i), reason))
            return true;
    return false;
}

const char *cdns_google_message(const json_t *error)
{
    const char *message = cdns_json_text(error, "message");
    if (!message)
        message = cdns_json_text(json_array_get(json_object_get(error, "errors"), 0), "message");
    return message ? message : "no cause was given";
}

clouddns_status cdns_google_status(cdns_call *call, const json_t *error)
{
    static const struct {
        const char *reason;
        clouddns_status status;
        bool throttled;
    } reasons[] = {
        {"rateLimitExceeded", CLOUDDNS_ERR_RETRY, true},
        {"userRateLimitExceeded", CLOUDDNS_ERR_RETRY, true},
        {"resourceOperationRateExceeded", CLOUDDNS_ERR_RETRY, true},
        {"resourceNotReady", CLOUDDNS_ERR_RETRY},
        {"quotaExceeded", CLOUDDNS_ERR_REJECTED},
        {"alreadyExists", CLOUDDNS_ERR_STALE},
        {"resourceAlreadyExists", CLOUDDNS_ERR_STALE},
        {"conditionNotMet", CLOUDDNS_ERR_STALE},
        {"resourceNotFound", CLOUDDNS_ERR_NOT_FOUND},
        {"peeringChangeDisallowed", CLOUDDNS_ERR_UNSUPPORTED},
    };
    int code = call->request.code;
    for (size_t i = 0; i < CDNS_COUNT(reasons) && code != 429; i++) {
        if (cdns_google_has_reason(error, reasons[i].reason)) {
            call->throttled = reasons[i].throttled;
            return reasons[i].status;
        }
    }
    return code == 409 || code == 412 ? CLOUDDNS_ERR_STALE : cdns_call_classify_code(call);
}

static clouddns_status classify_error(cdns_google_call *call, const char *secret,
                                      clouddns_error **err)
{
    const char *what = call->call.what;
    int code = call->call.request.code;
    const json_t *error = json_object_get(call->response, "error");
    clouddns_status status = cdns_google_status(&call->call, error);
    if (!json_is_object(error)) {
        /* A proxy's "not found" says nothing about the resource. */
        if (status == CLOUDDNS_ERR_NOT_FOUND || status == CLOUDDNS_ERR_STALE ||
            (status == CLOUDDNS_ERR_REJECTED && code != 413))
            status = CLOUDDNS_ERR_PROTOCOL;
        return cdns_fail(err, status,
                         "%s: HTTP %d, and the body is not an error from Google; check any proxy",
                         what, code);
    }
    const char *message = cdns_google_message(error);
    const char *reason = reason_at(error, 0);
    if (secret && strstr(message, secret))
        message = "the message is withheld, because it quotes the token";
    return cdns_fail(err, status, "%s: %.1000s (HTTP %d%s%.60s)", what, message, code,
                     reason ? " " : "", reason ? reason : "");
}

clouddns_status cdns_google_classify(cdns_google_call *call, const char *secret,
                                     clouddns_error **err)
{
    const cdns_request *request = &call->call.request;
    json_decref(call->response);
    call->response = NULL;
    if (cdns_json_parse(cdns_buf_text(&request->response), request->response.length, "answer",
                        CLOUDDNS_ERR_PROTOCOL, &call->response, NULL) == CLOUDDNS_ERR_NO_MEMORY)
        return cdns_no_memory(err);
    if (request->code / 100 != 2)
        return classify_error(call, secret, err);
    if (!call->kind && (!request->response.length || json_is_object(call->response)))
        return CLOUDDNS_OK;
    if (!call->kind)
        return cdns_fail(err, CLOUDDNS_ERR_UNKNOWN,
                         "%s: the response is not from Google; check the endpoint and any proxy",
                         call->call.what);
    if (cdns_equal(cdns_json_text(call->response, "kind"), call->kind) ||
        (call->key_member && json_object_get(call->response, call->key_member)))
        return CLOUDDNS_OK;
    return cdns_fail(err, CLOUDDNS_ERR_UNKNOWN,
                     "%s: the response is not a complete %s; check the endpoint and any proxy",
                     call->call.what, call->kind);
}

clouddns_status cdns_google_array(const json_t *object, const char *key, const json_t **out,
                                  clouddns_error **err)
{
    *out = json_object_get(object, key);
    if (*out && !json_is_array(*out))
        return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "Google's \"%s\" is not a list", key);
    return CLOUDDNS_OK;
}
