/* The requests that give an access token. */
#include <string.h>
#include <time.h>

#include "base/arena.h"
#include "base/file.h"
#include "base/list.h"
#include "base/text.h"
#include "net/call.h"
#include "net/timestamp.h"
#include "net/url.h"
#include "provider/google/credentials.h"

enum {
    METADATA_PATIENCE_MS = 5000,
    LONGEST_LIFETIME_SECONDS = 24 * 3600,
};

/* One request for a token. Zero it; post() releases it. */
typedef struct {
    cdns_buf url;
    cdns_buf body;
    cdns_buf bearer;        /* with it the body is JSON, else a form */
    const char *secrets[3]; /* never quoted, should the server repeat them */
} grant;

clouddns_status cdns_google_token_parse(const char *bytes, size_t length, int64_t now,
                                        cdns_google_token *token, clouddns_error **err)
{
    json_t *answer = NULL;
    CDNS_TRY(cdns_json_parse(bytes, length, "the answer with the token", CLOUDDNS_ERR_PROTOCOL,
                             &answer, err));
    const char *text = cdns_json_text(answer, "access_token");
    double seconds = json_number_value(json_object_get(answer, "expires_in"));
    int64_t expiry;
    if (cdns_timestamp_parse(cdns_json_text(answer, "expireTime"), &expiry))
        seconds = expiry > now ? (double)(expiry - now) : 1;
    if (seconds < 0 || seconds > LONGEST_LIFETIME_SECONDS)
        seconds = LONGEST_LIFETIME_SECONDS;
    token->lifetime_ms = (uint64_t)(seconds * 1000);
    clouddns_status status =
        cdns_google_token_set(token, text ? text : cdns_json_text(answer, "accessToken"), err);
    json_decref(answer);
    return status;
}

static const char *quotable(const char *text, const char *const *secrets)
{
    for (; text && *secrets; secrets++)
        if (strstr(text, *secrets))
            return "";
    return text ? text : "";
}

static clouddns_status classify(void *self, cdns_call *call, clouddns_error **err)
{
    const grant *asked = self;
    const cdns_request *request = &call->request;
    clouddns_status status = cdns_call_classify_code(call);
    call->refresh = false;
    if (!status)
        return CLOUDDNS_OK;
    if (status != CLOUDDNS_ERR_RETRY && status != CLOUDDNS_ERR_UNKNOWN)
        status = CLOUDDNS_ERR_CREDENTIALS;
    json_t *answer;
    (void)cdns_json_parse(cdns_buf_text(&request->response), request->response.length, call->what,
                          status, &answer, NULL);
    const json_t *error = json_object_get(answer, "error");
    const char *code = quotable(json_string_value(error), asked->secrets);
    const char *why = cdns_json_text(answer, "error_description");
    why = quotable(why ? why : cdns_json_text(error, "message"), asked->secrets);
    cdns_error_format(err, status, "%s: HTTP %d%s%.100s%s%.500s", call->what, request->code,
                      *code ? " " : "", code, *why ? ": " : "", why);
    json_decref(answer);
    return status;
}

static clouddns_status check_destination(const char *text, clouddns_error **err)
{
    cdns_url url;
    if (cdns_url_parse(text, &url, NULL) || (!url.secure && !cdns_url_is_loopback(&url)))
        return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS,
                         "the address to get a token from must be an https URL");
    return CLOUDDNS_OK;
}

/* Sends the grant unless `status` is a failure. */
static clouddns_status post(const cdns_google_exchange *exchange, clouddns_status status,
                            grant *asked, cdns_google_token *token, clouddns_error **err)
{
    const char *headers[] = {asked->bearer.data ? "Content-Type: application/json"
                                                : "Content-Type: application/x-www-form-urlencoded",
                             asked->bearer.data, NULL};
    cdns_service service = {.http = exchange->http, .classify = classify, .self = asked};
    cdns_call call = {.request = {"POST", asked->url.data, headers, asked->body.data,
                                  asked->body.length, .limit = CDNS_GOOGLE_FILE_LIMIT},
                      .what = asked->bearer.data ? "impersonating" : "getting a token"};
    if (!status && (asked->url.failed || asked->body.failed || asked->bearer.failed))
        status = cdns_no_memory(err);
    if (!status)
        status = check_destination(asked->url.data, err);
    if (!status)
        status = cdns_call_run(&service, exchange->context, &call, err);
    const cdns_request *done = &call.request;
    if (!status)
        status = cdns_google_token_parse(cdns_buf_text(&done->response), done->response.length,
                                         done->date ? done->date : time(NULL), token, err);
    cdns_call_clear(&call);
    cdns_buf_free(&asked->url);
    cdns_buf_wipe(&asked->body);
    cdns_buf_wipe(&asked->bearer);
    return status;
}

static void set_url(grant *asked, const cdns_google_exchange *exchange, const char *given,
                    const char *host, const char *path)
{
    if (given)
        cdns_buf_add(&asked->url, given);
    else
        cdns_buf_printf(&asked->url, "%s%s", exchange->endpoint ? exchange->endpoint : host, path);
}

/* `asked` has its URL. `credentials` may be NULL. */
static clouddns_status impersonate_at(const cdns_google_exchange *exchange, grant *asked,
                                      const json_t *credentials, cdns_google_token *token,
                                      clouddns_error **err)
{
    const json_t *delegates = json_object_get(credentials, "delegates");
    cdns_buf_printf(&asked->bearer, "Authorization: Bearer %s", token->text.data);
    asked->secrets[0] = token->text.data;
    cdns_buf_add(&asked->body, "{\"scope\": [\"" CDNS_GOOGLE_SCOPE "\"], \"lifetime\": \"3600s\"");
    if (json_array_size(delegates)) {
        cdns_json_add_key(&asked->body, "delegates");
        cdns_json_add_tree(&asked->body, delegates);
    }
    cdns_buf_add_char(&asked->body, '}');
    return post(exchange, CLOUDDNS_OK, asked, token, err);
}

clouddns_status cdns_google_impersonate(const cdns_google_exchange *exchange, const char *account,
                                        cdns_google_token *token, clouddns_error **err)
{
    grant asked = {0};
    set_url(&asked, exchange, NULL, "https://iamcredentials.googleapis.com",
            "/v1/projects/-/serviceAccounts/");
    cdns_url_add_encoded(&asked.url, account);
    cdns_buf_add(&asked.url, ":generateAccessToken");
    return impersonate_at(exchange, &asked, NULL, token, err);
}

static clouddns_status redeem_key(const cdns_google_exchange *exchange, const json_t *credentials,
                                  grant *asked, cdns_google_token *token, clouddns_error **err)
{
    cdns_buf assertion = {0};
    clouddns_status status = cdns_google_sign_assertion(credentials, time(NULL), &assertion, err);
    asked->secrets[0] = assertion.data;
    cdns_form_add(&asked->body, "grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer");
    cdns_form_add(&asked->body, "assertion", assertion.data);
    status = post(exchange, status, asked, token, err);
    cdns_buf_wipe(&assertion);
    return status;
}

static clouddns_status redeem_login(const cdns_google_exchange *exchange, const json_t *credentials,
                                    grant *asked, cdns_google_token *token, clouddns_error **err)
{
    asked->secrets[0] = cdns_json_text(credentials, "client_secret");
    asked->secrets[1] = cdns_json_text(credentials, "refresh_token");
    cdns_form_add(&asked->body, "grant_type", "refresh_token");
    cdns_form_add(&asked->body, "client_id", cdns_json_text(credentials, "client_id"));
    cdns_form_add(&asked->body, "client_secret", asked->secrets[0]);
    cdns_form_add(&asked->body, "refresh_token", asked->secrets[1]);
    return post(exchange, CLOUDDNS_OK, asked, token, err);
}

/* A GET of something on this machine or its link. Moves the answer into `out`. */
static clouddns_status get(const cdns_google_exchange *exchange, cdns_call *call, cdns_buf *out,
                           clouddns_error **err)
{
    cdns_service service = {.http = exchange->http};
    call->request.limit = CDNS_GOOGLE_FILE_LIMIT;
    call->request.no_proxy = cdns_after(call->request.url, "http:") != NULL;
    clouddns_status status = cdns_call_run(&service, exchange->context, call, err);
    if (!status) {
        cdns_buf_wipe(out);
        *out = call->request.response;
        call->request.response = (cdns_buf){0};
    }
    cdns_call_clear(call);
    return status;
}

clouddns_status cdns_google_ask_metadata(const cdns_google_exchange *exchange, const char *host,
                                         const char *path, cdns_buf *out, clouddns_error **err)
{
    static const char *const headers[] = {"Metadata-Flavor: Google", NULL};
    cdns_buf url = {0};
    cdns_buf_printf(&url, "http://%s/computeMetadata/v1/%s", host, path);
    cdns_call call = {
        .request = {.url = url.data, .headers = headers, .timeout_ms = METADATA_PATIENCE_MS},
        .what = "the metadata server"};
    clouddns_status status = url.failed ? cdns_no_memory(err) : get(exchange, &call, out, err);
    cdns_buf_free(&url);
    return status;
}

static clouddns_status fetch_subject(const cdns_google_exchange *exchange, const json_t *source,
                                     cdns_buf *out, clouddns_error **err)
{
    cdns_arena arena = {0};
    cdns_list headers = {0};
    const char *name;
    json_t *value;
    json_object_foreach (json_object_get(source, "headers"), name, value)
        if (json_is_string(value))
            cdns_list_push(&headers,
                           cdns_arena_printf(&arena, "%s: %s", name, json_string_value(value)));
    cdns_call call = {
        .request = {.url = cdns_json_text(source, "url"), .headers = cdns_list_strings(&headers)},
        .what = "credential_source.url"};
    clouddns_status status = headers.failed ? cdns_no_memory(err) : get(exchange, &call, out, err);
    cdns_list_free(&headers);
    cdns_arena_free(&arena);
    return status;
}

/* The outside identity's token. It is read each time, because its issuer replaces it. */
static clouddns_status read_subject(const cdns_google_exchange *exchange, const json_t *source,
                                    cdns_buf *subject, clouddns_error **err)
{
    const char *path = cdns_json_text(source, "file");
    const json_t *format = json_object_get(source, "format");
    const char *field = cdns_json_text(format, "subject_token_field_name");
    cdns_buf raw = {0};
    json_t *document = NULL;
    clouddns_status status = path ? cdns_file_read_text(path, CDNS_GOOGLE_FILE_LIMIT, &raw, err)
                                  : fetch_subject(exchange, source, &raw, err);
    const char *text = cdns_buf_text(&raw);
    if (!status && cdns_equal(cdns_json_text(format, "type"), "json")) {
        status = cdns_json_parse(text, raw.length, "the subject token", CLOUDDNS_ERR_CREDENTIALS,
                                 &document, err);
        text = field ? cdns_json_text(document, field) : NULL;
    }
    size_t length = text ? cdns_trim(&text, strlen(text)) : 0;
    if (!status && !length)
        status = cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS, "%s holds no subject token",
                           path ? path : "credential_source.url");
    if (!status) {
        cdns_buf_add_bytes(subject, text, length);
        status = cdns_buf_check(subject, err);
    }
    json_decref(document);
    cdns_buf_wipe(&raw);
    return status;
}

static clouddns_status redeem_federated(const cdns_google_exchange *exchange,
                                        const json_t *credentials, cdns_google_token *token,
                                        clouddns_error **err)
{
    cdns_buf subject = {0};
    clouddns_status status =
        read_subject(exchange, json_object_get(credentials, "credential_source"), &subject, err);
    grant asked = {.secrets = {subject.data}};
    set_url(&asked, exchange, cdns_json_text(credentials, "token_url"),
            "https://sts.googleapis.com", "/v1/token");
    cdns_buf *form = &asked.body;
    cdns_form_add(form, "grant_type", "urn:ietf:params:oauth:grant-type:token-exchange");
    cdns_form_add(form, "requested_token_type", "urn:ietf:params:oauth:token-type:access_token");
    cdns_form_add(form, "scope", CDNS_GOOGLE_SCOPE);
    cdns_form_add(form, "audience", cdns_json_text(credentials, "audience"));
    cdns_form_add(form, "subject_token_type", cdns_json_text(credentials, "subject_token_type"));
    cdns_form_add(form, "subject_token", subject.data);
    status = post(exchange, status, &asked, token, err);
    cdns_buf_wipe(&subject);
    return status;
}

clouddns_status cdns_google_redeem(const cdns_google_exchange *exchange, const json_t *credentials,
                                   cdns_google_token *token, clouddns_error **err)
{
    const char *type = cdns_json_text(credentials, "type");
    grant asked = {0};
    if (cdns_equal(type, "external_account")) {
        CDNS_TRY(redeem_federated(exchange, credentials, token, err));
    } else if (cdns_equal(type, "impersonated_service_account")) {
        CDNS_TRY(cdns_google_redeem(exchange, json_object_get(credentials, "source_credentials"),
                                    token, err));
    } else {
        set_url(&asked, exchange, cdns_json_text(credentials, "token_uri"),
                "https://oauth2.googleapis.com", "/token");
        return cdns_equal(type, "service_account")
                   ? redeem_key(exchange, credentials, &asked, token, err)
                   : redeem_login(exchange, credentials, &asked, token, err);
    }
    const char *url = cdns_json_text(credentials, "service_account_impersonation_url");
    if (!url)
        return CLOUDDNS_OK;
    cdns_buf_add(&asked.url, url);
    return impersonate_at(exchange, &asked, credentials, token, err);
}
