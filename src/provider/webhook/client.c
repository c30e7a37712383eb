#include "provider/webhook/client.h"

#include "base/settings.h"
#include "base/text.h"
#include "net/url.h"

#define MEDIA_TYPE "application/external.dns.webhook+json;version=1"

enum {
    DEFAULT_TIMEOUT_MS = 60000,
    MAX_TRIES = 4,
    MAX_QUOTED_LENGTH = 200
};

static const struct {
    const char *method;
    const char *path;
    const char *what;
} calls[] = {
    [CDNS_WEBHOOK_NEGOTIATE] = {"GET", "/", "webhook: GET /"},
    [CDNS_WEBHOOK_LIST] = {"GET", "/records", "webhook: GET /records"},
    [CDNS_WEBHOOK_ADJUST] = {"POST", "/adjustendpoints", "webhook: POST /adjustendpoints"},
    [CDNS_WEBHOOK_APPLY] = {"POST", "/records", "webhook: POST /records"},
};

static clouddns_status classify(void *self, cdns_call *call, clouddns_error **err)
{
    (void)self;
    const cdns_request *request = &call->request;
    clouddns_status status = cdns_call_classify_code(call);
    if (!status)
        return CLOUDDNS_OK;
    const char *advice = "the webhook's log has the reason";
    call->refresh = false;
    if (request->code == 500 && request->body) {
        status = CLOUDDNS_ERR_REJECTED;
    } else if (request->code == 401) {
        status = CLOUDDNS_ERR_DENIED;
    } else if (request->code == 404 || request->code == 405 || request->code == 406 ||
               request->code == 415) {
        status = CLOUDDNS_ERR_UNSUPPORTED;
        advice = "check that `url` is a webhook for external-dns, with version 1 of the protocol";
    }
    const char *text = cdns_buf_text(&request->response);
    size_t length = cdns_trim(&text, strcspn(text, "\n"));
    return cdns_fail(err, status, "%s: HTTP %d%s%.*s; %s", call->what, request->code,
                     length ? ": " : "",
                     length < MAX_QUOTED_LENGTH ? (int)length : MAX_QUOTED_LENGTH, text, advice);
}

clouddns_status cdns_webhook_client_init(cdns_webhook_client *self, const cdns_opening *opening,
                                         clouddns_error **err)
{
    const char *const *settings = opening->settings;
    const char *url = cdns_settings_get(settings, "url");
    self->url = url ? url : "http://localhost:8888";
    self->timeout_ms = DEFAULT_TIMEOUT_MS;
    self->service =
        (cdns_service){.traffic = opening->traffic, .max_tries = MAX_TRIES, .classify = classify};
    cdns_url parsed;
    if (cdns_url_parse(self->url, &parsed, NULL) || strpbrk(parsed.path, "?#"))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "webhook: `url` must be such as http://localhost:8888, with no user, "
                         "password or query");
    CDNS_TRY(cdns_settings_duration(settings, "timeout", &self->timeout_ms, err));
    if (!self->timeout_ms)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "webhook: `timeout` must be above 0");
    CDNS_TRY(cdns_rate_limit_configure(&self->service.rate_limit, settings, err));
    cdns_http_options options = {.ca_file = cdns_settings_get(settings, "ca_file"),
                                 .stall_ms = self->timeout_ms};
    return cdns_http_new(&options, &self->service.http, err);
}

void cdns_webhook_client_clear(cdns_webhook_client *self)
{
    cdns_http_free(self->service.http);
}

/* Go writes an empty list as null. */
static clouddns_status parse_response(cdns_webhook_call kind, const cdns_buf *response,
                                      json_t **out, clouddns_error **err)
{
    const char *text = cdns_buf_text(response);
    size_t length = cdns_trim(&text, response->length);
    bool is_filter = kind == CDNS_WEBHOOK_NEGOTIATE;
    if (length == strlen("null") && cdns_after(text, "null")) {
        *out = is_filter ? json_object() : json_array();
        return *out ? CLOUDDNS_OK : cdns_no_memory(err);
    }
    CDNS_TRY(cdns_json_parse(text, length, calls[kind].what, CLOUDDNS_ERR_PROTOCOL, out, err));
    if (is_filter ? json_is_object(*out) : json_is_array(*out))
        return CLOUDDNS_OK;
    json_decref(*out);
    *out = NULL;
    return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "%s: the response is not a JSON %s",
                     calls[kind].what, is_filter ? "object" : "array");
}

clouddns_status cdns_webhook_send(cdns_webhook_client *self, clouddns_context *context,
                                  cdns_webhook_call kind, const json_t *body, json_t **out,
                                  clouddns_error **err)
{
    static const char *const headers[] = {"Content-Type: " MEDIA_TYPE, "Accept: " MEDIA_TYPE, NULL};
    bool posts = cdns_equal(calls[kind].method, "POST");
    *out = NULL;
    cdns_buf url = {0};
    cdns_buf text = {0};
    cdns_buf_add(&url, self->url);
    while (url.length && url.data[url.length - 1] == '/')
        cdns_buf_truncate(&url, url.length - 1);
    cdns_buf_add(&url, calls[kind].path);
    if (posts)
        cdns_json_add_tree(&text, body);
    cdns_call call = {{calls[kind].method, url.data, headers + !posts, text.data, text.length,
                       .at_most_once = kind == CDNS_WEBHOOK_APPLY, .timeout_ms = self->timeout_ms},
                      calls[kind].what};
    clouddns_status status = url.failed || text.failed
                                 ? cdns_no_memory(err)
                                 : cdns_call_run(&self->service, context, &call, err);
    if (!status && kind != CDNS_WEBHOOK_APPLY)
        status = parse_response(kind, &call.request.response, out, err);
    cdns_call_clear(&call);
    cdns_buf_free(&url);
    cdns_buf_free(&text);
    return status;
}
