/* The requests that give an access token. */
#include <openssl/evp.h>
#include <stdio.h>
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
    METADATA_TIMEOUT_MS = 5000,
    MAX_LIFETIME_SECONDS = 24 * 3600,
};

/* One request for a token. Zero it; post() releases it. */
typedef struct {
    cdns_buf url;
    cdns_buf body;
    cdns_buf authorization; /* the whole header; may be empty */
    cdns_buf quota_header;  /* likewise; only beside an authorization */
    bool impersonates;      /* the body is JSON, and not a form */
    const char *secrets[3]; /* never quoted, should the server repeat them */
} token_request;

clouddns_status cdns_google_token_parse(const char *bytes, size_t length, int64_t now,
                                        cdns_google_token *token, clouddns_error **err)
{
    json_t *response = NULL;
    CDNS_TRY(cdns_json_parse(bytes, length, "the answer with the token", CLOUDDNS_ERR_PROTOCOL,
                             &response, err));
    const char *text = cdns_json_text(response, "access_token");
    double seconds = json_number_value(json_object_get(response, "expires_in"));
    int64_t expiry;
    if (cdns_timestamp_parse(cdns_json_text(response, "expireTime"), &expiry))
        seconds = expiry > now ? (double)(expiry - now) : 1;
    if (seconds < 0 || seconds > MAX_LIFETIME_SECONDS)
        seconds = MAX_LIFETIME_SECONDS;
    token->lifetime_ms = (uint64_t)(seconds * 1000);
    clouddns_status status =
        cdns_google_token_set(token, text ? text : cdns_json_text(response, "accessToken"), err);
    json_decref(response);
    return status;
}

static const char *without_secrets(const char *text, const char *const *secrets)
{
    for (; text && *secrets; secrets++)
        if (strstr(text, *secrets))
            return "";
    return text ? text : "";
}

static clouddns_status classify(void *self, cdns_call *call, clouddns_error **err)
{
    const token_request *grant = self;
    const cdns_request *request = &call->request;
    clouddns_status status = cdns_call_classify_code(call);
    call->refresh = false;
    if (!status)
        return CLOUDDNS_OK;
    if (status != CLOUDDNS_ERR_RETRY && status != CLOUDDNS_ERR_UNKNOWN)
        status = CLOUDDNS_ERR_CREDENTIALS;
    json_t *response;
    (void)cdns_json_parse(cdns_buf_text(&request->response), request->response.length, call->what,
                          status, &response, NULL);
    const json_t *error = json_object_get(response, "error");
    const char *code = without_secrets(json_string_value(error), grant->secrets);
    const char *why = cdns_json_text(response, "error_description");
    why = without_secrets(why ? why : cdns_json_text(error, "message"), grant->secrets);
    cdns_error_format(err, status, "%s: HTTP %d%s%.100s%s%.500s", call->what, request->code,
                      *code ? " " : "", code, *why ? ": " : "", why);
    json_decref(response);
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
                            token_request *grant, cdns_google_token *token, clouddns_error **err)
{
    const char *headers[] = {grant->impersonates
                                 ? "Content-Type: application/json"
                                 : "Content-Type: application/x-www-form-urlencoded",
                             grant->authorization.data, grant->quota_header.data, NULL};
    cdns_service service = {.http = exchange->http, .classify = classify, .self = grant};
    cdns_call call = {.request = {"POST", grant->url.data, headers, grant->body.data,
                                  grant->body.length, .limit = CDNS_GOOGLE_FILE_LIMIT},
                      .what = grant->impersonates ? "impersonating" : "getting a token"};
    if (!status && (grant->url.failed || grant->body.failed || grant->authorization.failed ||
                    grant->quota_header.failed))
        status = cdns_no_memory(err);
    if (!status)
        status = check_destination(grant->url.data, err);
    if (!status)
        status = cdns_call_run(&service, exchange->context, &call, err);
    const cdns_request *done = &call.request;
    if (!status)
        status = cdns_google_token_parse(cdns_buf_text(&done->response), done->response.length,
                                         done->date ? done->date : time(NULL), token, err);
    cdns_call_clear(&call);
    cdns_buf_free(&grant->url);
    cdns_buf_wipe(&grant->body);
    cdns_buf_wipe(&grant->authorization);
    cdns_buf_free(&grant->quota_header);
    return status;
}

static void set_url(token_request *grant, const cdns_google_exchange *exchange, const char *given,
                    const char *host, const char *path)
{
    if (given)
        cdns_buf_add(&grant->url, given);
    else
        cdns_buf_printf(&grant->url, "%s%s", exchange->endpoint ? exchange->endpoint : host, path);
}

/* `grant` has its URL. `credentials` may be NULL. The quota project stays with the old token. */
static clouddns_status impersonate_at(const cdns_google_exchange *exchange, token_request *grant,
                                      const json_t *credentials, cdns_google_token *token,
                                      clouddns_error **err)
{
    const json_t *delegates = json_object_get(credentials, "delegates");
    grant->impersonates = true;
    cdns_buf_printf(&grant->authorization, "Authorization: Bearer %s", token->text.data);
    if (*token->quota_project)
        cdns_buf_printf(&grant->quota_header, "X-Goog-User-Project: %s", token->quota_project);
    *token->quota_project = '\0';
    grant->secrets[0] = token->text.data;
    cdns_buf_add(&grant->body, "{\"scope\": [\"" CDNS_GOOGLE_SCOPE "\"], \"lifetime\": \"3600s\"");
    if (json_array_size(delegates)) {
        cdns_json_add_key(&grant->body, "delegates");
        cdns_json_add_tree(&grant->body, delegates);
    }
    cdns_buf_add_char(&grant->body, '}');
    return post(exchange, CLOUDDNS_OK, grant, token, err);
}

clouddns_status cdns_google_impersonate(const cdns_google_exchange *exchange, const char *account,
                                        cdns_google_token *token, clouddns_error **err)
{
    token_request grant = {0};
    set_url(&grant, exchange, NULL, "https://iamcredentials.googleapis.com",
            "/v1/projects/-/serviceAccounts/");
    cdns_url_add_encoded(&grant.url, account);
    cdns_buf_add(&grant.url, ":generateAccessToken");
    return impersonate_at(exchange, &grant, NULL, token, err);
}

static clouddns_status token_from_key(const cdns_google_exchange *exchange,
                                      const json_t *credentials, token_request *grant,
                                      cdns_google_token *token, clouddns_error **err)
{
    cdns_buf assertion = {0};
    clouddns_status status = cdns_google_sign_assertion(credentials, time(NULL), &assertion, err);
    grant->secrets[0] = assertion.data;
    cdns_form_add(&grant->body, "grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer");
    cdns_form_add(&grant->body, "assertion", assertion.data);
    status = post(exchange, status, grant, token, err);
    cdns_buf_wipe(&assertion);
    return status;
}

static clouddns_status token_from_user(const cdns_google_exchange *exchange,
                                       const json_t *credentials, token_request *grant,
                                       cdns_google_token *token, clouddns_error **err)
{
    grant->secrets[0] = cdns_json_text(credentials, "client_secret");
    grant->secrets[1] = cdns_json_text(credentials, "refresh_token");
    cdns_form_add(&grant->body, "grant_type", "refresh_token");
    cdns_form_add(&grant->body, "client_id", cdns_json_text(credentials, "client_id"));
    cdns_form_add(&grant->body, "client_secret", grant->secrets[0]);
    cdns_form_add(&grant->body, "refresh_token", grant->secrets[1]);
    return post(exchange, CLOUDDNS_OK, grant, token, err);
}

/* Google's token exchange service takes the OAuth client as HTTP basic authentication. */
static void add_client(token_request *grant, const json_t *credentials)
{
    const char *secret = cdns_json_text(credentials, "client_secret");
    cdns_buf pair = {0};
    cdns_buf_printf(&pair, "%s:%s", cdns_json_text(credentials, "client_id"), secret ? secret : "");
    cdns_buf_add(&grant->authorization, "Authorization: Basic ");
    for (size_t at = 0; at < pair.length; at += 3) {
        unsigned char group[5];
        EVP_EncodeBlock(group, (const unsigned char *)pair.data + at,
                        pair.length - at < 3 ? (int)(pair.length - at) : 3);
        cdns_buf_add(&grant->authorization, (const char *)group);
    }
    grant->authorization.failed |= pair.failed;
    grant->secrets[1] = secret;
    cdns_buf_wipe(&pair);
}

static clouddns_status token_from_workforce_login(const cdns_google_exchange *exchange,
                                                  const json_t *credentials,
                                                  cdns_google_token *token, clouddns_error **err)
{
    token_request grant = {.secrets = {cdns_json_text(credentials, "refresh_token")}};
    set_url(&grant, exchange, cdns_json_text(credentials, "token_url"),
            "https://sts.googleapis.com", "/v1/oauthtoken");
    add_client(&grant, credentials);
    cdns_form_add(&grant.body, "grant_type", "refresh_token");
    cdns_form_add(&grant.body, "refresh_token", grant.secrets[0]);
    return post(exchange, CLOUDDNS_OK, &grant, token, err);
}

/* The metadata server explains an error in plain text. On GKE it names the missing IAM binding. */
static clouddns_status classify_metadata(void *self, cdns_call *call, clouddns_error **err)
{
    (void)self;
    clouddns_status status = cdns_call_classify_code(call);
    if (!status)
        return CLOUDDNS_OK;
    char why[600];
    const char *text = cdns_buf_text(&call->request.response);
    size_t length = cdns_trim(&text, strlen(text));
    (void)snprintf(why, sizeof why, "%.*s", (int)length, text);
    for (char *at = why; (at = strpbrk(at, "\r\n"));)
        *at = ' ';
    return cdns_fail(err, status, "%s: HTTP %d%s%s", call->what, call->request.code,
                     *why ? ": " : "", why);
}

/* A GET from a local or link-local server. Moves the answer into `out`. */
static clouddns_status get(const cdns_google_exchange *exchange, cdns_service service,
                           cdns_call *call, cdns_buf *out, clouddns_error **err)
{
    service.http = exchange->http;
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

clouddns_status cdns_google_get_metadata(const cdns_google_exchange *exchange, const char *host,
                                         const char *path, cdns_buf *out, clouddns_error **err)
{
    static const char *const headers[] = {"Metadata-Flavor: Google", NULL};
    cdns_buf url = {0};
    cdns_buf_printf(&url, "http://%s/computeMetadata/v1/%s", host, path);
    cdns_call call = {
        .request = {.url = url.data, .headers = headers, .timeout_ms = METADATA_TIMEOUT_MS},
        .what = "the metadata server"};
    clouddns_status status =
        url.failed ? cdns_no_memory(err)
                   : get(exchange, (cdns_service){.classify = classify_metadata}, &call, out, err);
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
    clouddns_status status =
        headers.failed ? cdns_no_memory(err) : get(exchange, (cdns_service){0}, &call, out, err);
    cdns_list_free(&headers);
    cdns_arena_free(&arena);
    return status;
}

/* The external identity provider's token. It is read each time, because its issuer replaces it. */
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

/* A workforce pool belongs to no project, so the exchange names one, or else an OAuth client. */
static void add_user_project(token_request *grant, const json_t *credentials)
{
    const char *project = cdns_json_text(credentials, "workforce_pool_user_project");
    if (cdns_json_text(credentials, "client_id")) {
        add_client(grant, credentials);
    } else if (project) {
        cdns_buf options = {0};
        cdns_buf_add_char(&options, '{');
        cdns_json_add_field(&options, "userProject", project);
        cdns_buf_add_char(&options, '}');
        cdns_form_add(&grant->body, "options", options.data);
        grant->body.failed |= options.failed;
        cdns_buf_free(&options);
    }
}

static clouddns_status token_from_external_account(const cdns_google_exchange *exchange,
                                                   const json_t *credentials,
                                                   cdns_google_token *token, clouddns_error **err)
{
    cdns_buf subject = {0};
    clouddns_status status =
        read_subject(exchange, json_object_get(credentials, "credential_source"), &subject, err);
    token_request grant = {.secrets = {subject.data}};
    set_url(&grant, exchange, cdns_json_text(credentials, "token_url"),
            "https://sts.googleapis.com", "/v1/token");
    cdns_buf *form = &grant.body;
    cdns_form_add(form, "grant_type", "urn:ietf:params:oauth:grant-type:token-exchange");
    cdns_form_add(form, "requested_token_type", "urn:ietf:params:oauth:token-type:access_token");
    cdns_form_add(form, "scope", CDNS_GOOGLE_SCOPE);
    cdns_form_add(form, "audience", cdns_json_text(credentials, "audience"));
    cdns_form_add(form, "subject_token_type", cdns_json_text(credentials, "subject_token_type"));
    cdns_form_add(form, "subject_token", subject.data);
    add_user_project(&grant, credentials);
    status = post(exchange, status, &grant, token, err);
    cdns_buf_wipe(&subject);
    return status;
}

static void set_quota_project(cdns_google_token *token, const json_t *credentials)
{
    const char *project = cdns_json_text(credentials, "quota_project_id");
    (void)snprintf(token->quota_project, sizeof token->quota_project, "%s", project ? project : "");
}

clouddns_status cdns_google_get_token(const cdns_google_exchange *exchange,
                                      const json_t *credentials, cdns_google_token *token,
                                      clouddns_error **err)
{
    const char *type = cdns_json_text(credentials, "type");
    const char *url = cdns_json_text(credentials, "service_account_impersonation_url");
    token_request grant = {0};
    set_quota_project(token, credentials);
    if (cdns_equal(type, "external_account")) {
        CDNS_TRY(token_from_external_account(exchange, credentials, token, err));
    } else if (cdns_equal(type, "impersonated_service_account")) {
        CDNS_TRY(cdns_google_get_token(exchange, json_object_get(credentials, "source_credentials"),
                                       token, err));
    } else if (cdns_equal(type, "external_account_authorized_user")) {
        return token_from_workforce_login(exchange, credentials, token, err);
    } else {
        set_url(&grant, exchange, cdns_json_text(credentials, "token_uri"),
                "https://oauth2.googleapis.com", "/token");
        return cdns_equal(type, "service_account")
                   ? token_from_key(exchange, credentials, &grant, token, err)
                   : token_from_user(exchange, credentials, &grant, token, err);
    }
    if (!url)
        return CLOUDDNS_OK;
    cdns_buf_add(&grant.url, url);
    CDNS_TRY(impersonate_at(exchange, &grant, credentials, token, err));
    set_quota_project(token, credentials);
    return CLOUDDNS_OK;
}
