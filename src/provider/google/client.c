#include "provider/google/client.h"

#include <string.h>

#include "base/settings.h"
#include "base/table.h"
#include "base/text.h"
#include "net/url.h"

enum {
    MAX_PAGES = 10000
};

static const char *const keys[] = {
    "project",     "quota_project", "credentials_file", "credentials_json", "access_token",
    "impersonate", "endpoint",      "auth_endpoint",    "ca_bundle",        "timeout",
    "rate",        "batch_sets",    "batch_bytes",      "set_values",       NULL};

static clouddns_status prepare(void *self, clouddns_context *context, cdns_call *plain,
                               clouddns_error **err)
{
    cdns_google *google = self;
    cdns_google_auth *auth = &google->auth;
    cdns_google_call *call = plain->self;
    /* Of several calls that were refused together, only the first fetches a token. */
    bool refused = plain->refresh && call->generation == auth->generation;
    CDNS_TRY(cdns_google_auth_refresh(auth, google->service.http, context, refused, err));
    call->generation = auth->generation;

    cdns_buf_wipe(&google->authorization);
    cdns_buf_free(&google->quota_header);
    cdns_buf_printf(&google->authorization, "Authorization: Bearer %s", auth->token.text.data);
    const char *quota_project = cdns_google_auth_quota_project(auth);
    if (quota_project)
        cdns_buf_printf(&google->quota_header, "X-Goog-User-Project: %s", quota_project);
    google->headers[0] = "Content-Type: application/json";
    google->headers[1] = google->authorization.data;
    google->headers[2] = google->quota_header.data;
    plain->request.headers = google->headers + (plain->request.body ? 0 : 1);
    CDNS_TRY(cdns_buf_check(&google->authorization, err));
    return cdns_buf_check(&google->quota_header, err);
}

static clouddns_status classify(void *self, cdns_call *plain, clouddns_error **err)
{
    const cdns_google *google = self;
    return cdns_google_classify(plain->self, google->auth.token.text.data, err);
}

/* Checks an endpoint, which may be NULL, and copies it without final slashes. */
static clouddns_status set_endpoint(cdns_google *google, const char *origin, const char *text,
                                    const char **out, clouddns_error **err)
{
    cdns_url url;
    if (!text)
        return CLOUDDNS_OK;
    clouddns_status status = cdns_url_parse(text, &url, err);
    if (status) {
        cdns_error_prefix(err, "%s", origin);
        return status;
    }
    size_t length = strlen(text);
    while (text[length - 1] == '/')
        length--;
    *out = cdns_arena_strndup(&google->auth.arena, text, length);
    return *out ? CLOUDDNS_OK : cdns_no_memory(err);
}

static clouddns_status find_base(cdns_google *google, const cdns_google_api *api,
                                 const char *const *settings, clouddns_error **err)
{
    cdns_arena *arena = &google->auth.arena;
    const char *given = cdns_settings_get(settings, "endpoint");
    const char *origin = cdns_arena_printf(arena, "https://%s.googleapis.com", api->name);
    const char *path = cdns_arena_printf(arena, "/%s/v1", api->name);
    CDNS_TRY(set_endpoint(google, given ? "endpoint" : api->variable,
                          given ? given : cdns_google_variable(api->variable), &origin, err));
    if (origin && path)
        google->base = cdns_arena_printf(arena, "%s%s/projects/", origin,
                                         cdns_ends_with(origin, path) ? "" : path);
    return google->base ? CLOUDDNS_OK : cdns_no_memory(err);
}

clouddns_status cdns_google_connect(cdns_google *google, const cdns_google_api *api,
                                    const cdns_opening *opening, clouddns_error **err)
{
    const char *const *settings = opening->settings;
    cdns_http_options options = {.ca_file = cdns_settings_get(settings, "ca_bundle")};
    google->service = (cdns_service){
        .traffic = opening->traffic, .self = google, .prepare = prepare, .classify = classify};
    CDNS_TRY(
        cdns_settings_check(settings, keys, cdns_equal(api->name, "dns") ? "google" : "gce", err));
    CDNS_TRY(cdns_settings_duration(settings, "timeout", &options.stall_ms, err));
    CDNS_TRY(cdns_rate_limit_configure(&google->service.rate_limit, settings, err));
    CDNS_TRY(cdns_google_auth_init(&google->auth, opening, err));
    CDNS_TRY(set_endpoint(google, "auth_endpoint", cdns_settings_get(settings, "auth_endpoint"),
                          &google->auth.auth_endpoint, err));
    CDNS_TRY(find_base(google, api, settings, err));
    return cdns_http_new(&options, &google->service.http, err);
}

void cdns_google_close(cdns_google *google)
{
    cdns_service_free(&google->service);
    cdns_google_auth_free(&google->auth);
    cdns_buf_wipe(&google->authorization);
    cdns_buf_free(&google->quota_header);
}

clouddns_status cdns_google_find_project(cdns_google *google, clouddns_context *context,
                                         clouddns_error **err)
{
    return cdns_google_auth_find_project(&google->auth, google->service.http, context, err);
}

void cdns_google_begin(const cdns_google *google, cdns_google_call *call, const char *what,
                       const char *project, const char *path, const char *first, const char *second)
{
    call->call.what = what;
    call->call.self = call;
    cdns_buf_printf(&call->url, "%s%s", google->base, project ? project : google->auth.project);
    for (; *path; path++) {
        if (*path == '%') {
            cdns_url_add_encoded(&call->url, first);
            first = second;
            path++;
        } else {
            cdns_buf_add_char(&call->url, *path);
        }
    }
    cdns_url_add_query(&call->url, "prettyPrint", "false");
}

clouddns_status cdns_google_finish_request(cdns_google_call *call, clouddns_error **err)
{
    cdns_request *request = &call->call.request;
    request->url = call->url.data;
    request->body = call->body.data;
    request->body_length = call->body.length;
    if (request->body && !request->method)
        request->method = "POST";
    CDNS_TRY(cdns_buf_check(&call->url, err));
    return cdns_buf_check(&call->body, err);
}

clouddns_status cdns_google_run(cdns_google *google, clouddns_context *context,
                                cdns_google_call *call, clouddns_error **err)
{
    CDNS_TRY(cdns_google_finish_request(call, err));
    return cdns_call_run(&google->service, context, &call->call, err);
}

const char *cdns_google_next_page(const json_t *page)
{
    const char *token = cdns_json_text(page, "nextPageToken");
    return token && *token ? token : NULL;
}

clouddns_status cdns_google_list(cdns_google *google, clouddns_context *context,
                                 cdns_google_call *call, cdns_google_page_fn *on_page, void *self,
                                 clouddns_error **err)
{
    cdns_arena arena = {0};
    cdns_table seen = {0};
    size_t url_length = call->url.length;
    clouddns_status status;
    for (;;) {
        status = cdns_google_run(google, context, call, err);
        if (!status)
            status = on_page(self, call->response, err);
        const char *token = status ? NULL : cdns_google_next_page(call->response);
        if (!token || (call->is_done && *call->is_done))
            break;
        if (cdns_table_get(&seen, token) || seen.count == MAX_PAGES)
            status = cdns_fail(err, CLOUDDNS_ERR_PROTOCOL,
                               "%s: the page tokens repeat or never end", call->call.what);
        else if (!cdns_table_intern(&seen, &arena, token))
            status = cdns_no_memory(err);
        if (status)
            break;
        cdns_buf_truncate(&call->url, url_length);
        cdns_url_add_query(&call->url, "pageToken", token);
    }
    cdns_table_free(&seen);
    cdns_arena_free(&arena);
    return status;
}

void cdns_google_end(cdns_google_call *call)
{
    cdns_call_clear(&call->call);
    cdns_buf_free(&call->url);
    cdns_buf_free(&call->body);
    json_decref(call->response);
    *call = (cdns_google_call){0};
}

const char *cdns_google_link_path(const char *link)
{
    const char *path = link ? strstr(link, "/projects/") : NULL;
    return path ? path + 1 : link;
}
