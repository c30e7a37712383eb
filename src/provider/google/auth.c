#include "provider/google/auth.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/settings.h"
#include "base/text.h"

enum {
    REFRESH_EARLY_MS = 225 * 1000,
    RETRY_REFRESH_MS = 10 * 1000,
};

const char *cdns_google_variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* Sets a project unless one is known. `origin` is for the message. */
static clouddns_status set_project(cdns_google_auth *auth, const char **project, const char *text,
                                   const char *origin, clouddns_error **err)
{
    if (*project || !text)
        return CLOUDDNS_OK;
    if (!cdns_google_is_project(text))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "%s is not the id of a Google Cloud project",
                         origin);
    *project = cdns_arena_strdup(&auth->arena, text);
    return *project ? CLOUDDNS_OK : cdns_no_memory(err);
}

static clouddns_status read_environment(cdns_google_auth *auth, clouddns_error **err)
{
    static const char *const projects[] = {"GOOGLE_CLOUD_PROJECT", "GCLOUD_PROJECT",
                                           "CLOUDSDK_CORE_PROJECT"};
    static const char quota[] = "GOOGLE_CLOUD_QUOTA_PROJECT";
    static const char file[] = "application_default_credentials.json";
    for (size_t i = 0; i < CDNS_COUNT(projects); i++)
        CDNS_TRY(
            set_project(auth, &auth->project, cdns_google_variable(projects[i]), projects[i], err));
    CDNS_TRY(set_project(auth, &auth->quota_project, cdns_google_variable(quota), quota, err));

    cdns_arena *arena = &auth->arena;
    const char *folder = cdns_google_variable("CLOUDSDK_CONFIG");
    const char *home = cdns_google_variable("HOME");
    const char *host = cdns_google_variable("GCE_METADATA_HOST");
    host = host ? host : cdns_google_variable("GCE_METADATA_ROOT");
    if (!auth->explicit_file)
        auth->explicit_file =
            cdns_arena_strdup(arena, cdns_google_variable("GOOGLE_APPLICATION_CREDENTIALS"));
    if (folder)
        auth->gcloud_file = cdns_arena_printf(arena, "%s/%s", folder, file);
    else if (home)
        auth->gcloud_file = cdns_arena_printf(arena, "%s/.config/gcloud/%s", home, file);
    if (!cdns_equal_nocase(cdns_google_variable("NO_GCE_CHECK"), "true"))
        auth->metadata_host = cdns_arena_strdup(arena, host ? host : "metadata.google.internal");
    return arena->failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

clouddns_status cdns_google_auth_init(cdns_google_auth *auth, const cdns_opening *opening,
                                      clouddns_error **err)
{
    const char *const *settings = auth->settings = opening->settings;
    auth->host = opening->host;
    auth->explicit_file = cdns_settings_get(settings, "credentials_file");
    bool has_token = cdns_settings_get(settings, "access_token") != NULL;
    bool has_json = cdns_settings_get(settings, "credentials_json") != NULL;
    if (has_token + has_json + (auth->explicit_file != NULL) > 1)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "give only one of access_token, credentials_file and credentials_json");
    CDNS_TRY(
        set_project(auth, &auth->project, cdns_settings_get(settings, "project"), "project", err));
    CDNS_TRY(set_project(auth, &auth->quota_project, cdns_settings_get(settings, "quota_project"),
                         "quota_project", err));
    return auth->host || has_token || has_json ? CLOUDDNS_OK : read_environment(auth, err);
}

/* Leaves *out NULL if there is no file to use. */
static clouddns_status load_credentials(const cdns_google_auth *auth, json_t **out,
                                        const char **name, clouddns_error **err)
{
    const char *json = cdns_settings_get(auth->settings, "credentials_json");
    cdns_buf text = {0};
    clouddns_error *cause = NULL;
    clouddns_status status = CLOUDDNS_ERR_NOT_FOUND;
    *name = auth->explicit_file ? auth->explicit_file : auth->gcloud_file;
    if (json) {
        *name = "credentials_json";
        cdns_buf_add(&text, json);
        status = cdns_buf_check(&text, &cause);
    } else if (auth->explicit_file && strchr(auth->explicit_file, '{')) {
        return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS,
                         "the path of the credentials file looks like the file's contents");
    } else if (*name) {
        status = cdns_file_read(*name, CDNS_GOOGLE_FILE_LIMIT, &text, &cause);
    }
    if (status == CLOUDDNS_ERR_NOT_FOUND && !auth->explicit_file)
        status = CLOUDDNS_OK;
    else if (!status)
        status = cdns_google_credentials_parse(&text, *name, out, &cause);
    cdns_buf_wipe(&text);
    return cdns_error_pass(status ? err : NULL, status, cause);
}

static clouddns_status token_from_metadata(cdns_google_auth *auth,
                                           const cdns_google_exchange *exchange,
                                           cdns_google_token *token, clouddns_error **err)
{
    cdns_buf response = {0};
    clouddns_status status =
        auth->metadata_host
            ? cdns_google_get_metadata(exchange, auth->metadata_host,
                                       "instance/service-accounts/default/token", &response, err)
            : cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS, "NO_GCE_CHECK disables the metadata server");
    if (!status)
        status = cdns_google_token_parse(cdns_buf_text(&response), response.length, 0, token, err);
    cdns_buf_wipe(&response);
    auth->from_metadata |= !status;
    if (auth->from_metadata || status == CLOUDDNS_ERR_DENIED || cdns_status_is_fatal(status))
        return status;
    cdns_error_prefix(err,
                      "none found; run `gcloud auth application-default login`, or name a file. "
                      "GOOGLE_APPLICATION_CREDENTIALS is not set, %s does not exist, and the "
                      "metadata server gave no token",
                      auth->gcloud_file ? auth->gcloud_file : "gcloud's folder");
    return CLOUDDNS_ERR_CREDENTIALS;
}

static clouddns_status token_from_default_credentials(cdns_google_auth *auth,
                                                      const cdns_google_exchange *exchange,
                                                      cdns_google_token *token,
                                                      clouddns_error **err)
{
    json_t *credentials = NULL;
    const char *name = NULL;
    CDNS_TRY(load_credentials(auth, &credentials, &name, err));
    if (!credentials)
        return token_from_metadata(auth, exchange, token, err);
    clouddns_status status = set_project(
        auth, &auth->project, cdns_json_text(credentials, "project_id"), "project_id", err);
    if (!status)
        status = cdns_google_get_token(exchange, credentials, token, err);
    if (status)
        cdns_error_prefix(err, "%s", name);
    json_decref(credentials);
    return status;
}

static clouddns_status token_from_callback(cdns_host_credentials *host, clouddns_context *context,
                                           cdns_google_token *token, clouddns_error **err)
{
    clouddns_credentials given = {0};
    clouddns_status status = cdns_host_credentials_fetch(host, context, &given, err);
    if (!status && !given.access_token)
        status = cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS, "the callback set no access_token");
    if (!status)
        status = cdns_google_token_set(token, given.access_token, err);
    token->lifetime_ms = given.expires_in_ms;
    cdns_credentials_clear(&given);
    return status;
}

static clouddns_status fetch(cdns_google_auth *auth, const cdns_google_exchange *exchange,
                             cdns_google_token *token, clouddns_error **err)
{
    const char *fixed = cdns_settings_get(auth->settings, "access_token");
    const char *account = cdns_settings_get(auth->settings, "impersonate");
    if (auth->host)
        CDNS_TRY(token_from_callback(auth->host, exchange->context, token, err));
    else if (fixed)
        CDNS_TRY(cdns_google_token_set(token, fixed, err));
    else
        CDNS_TRY(token_from_default_credentials(auth, exchange, token, err));
    return account ? cdns_google_impersonate(exchange, account, token, err) : CLOUDDNS_OK;
}

static void set_token(cdns_google_auth *auth, const cdns_google_token *token,
                      uint64_t requested_at_ms)
{
    uint64_t lifetime = token->lifetime_ms;
    uint64_t early = lifetime / 2 < REFRESH_EARLY_MS ? lifetime / 2 : REFRESH_EARLY_MS;
    cdns_buf_wipe(&auth->token.text);
    auth->token = *token;
    auth->generation++;
    auth->expires_at_ms = lifetime ? requested_at_ms + lifetime : UINT64_MAX;
    auth->refresh_at_ms = auth->expires_at_ms - early;
}

clouddns_status cdns_google_auth_refresh(cdns_google_auth *auth, cdns_http *http,
                                         clouddns_context *context, bool refused,
                                         clouddns_error **err)
{
    uint64_t now = cdns_now();
    if (refused)
        auth->refresh_at_ms = auth->expires_at_ms = 0;
    if (now < auth->refresh_at_ms && now < auth->expires_at_ms)
        return CLOUDDNS_OK;
    cdns_google_exchange exchange = {http, context, auth->auth_endpoint};
    cdns_google_token token = {0};
    clouddns_error *cause = NULL;
    clouddns_status status = fetch(auth, &exchange, &token, &cause);
    if (!status) {
        set_token(auth, &token, now);
        return CLOUDDNS_OK;
    }
    cdns_buf_wipe(&token.text);
    if (cdns_status_is_fatal(status))
        return cdns_error_pass(err, status, cause);
    if (cdns_now() < auth->expires_at_ms) {
        cdns_log(context, CLOUDDNS_LEVEL_WARNING, "keeping the Google token until it expires: %s",
                 clouddns_error_message(cause));
        auth->refresh_at_ms = cdns_now() + RETRY_REFRESH_MS;
        status = CLOUDDNS_OK;
    } else {
        /* Callers would think that a NOT_FOUND or a REJECTED is about their own request. */
        status = status == CLOUDDNS_ERR_RETRY ? status : CLOUDDNS_ERR_CREDENTIALS;
        cdns_error_format(err, status, "Google credentials: %s", clouddns_error_message(cause));
    }
    clouddns_error_free(cause);
    return status;
}

clouddns_status cdns_google_auth_find_project(cdns_google_auth *auth, cdns_http *http,
                                              clouddns_context *context, clouddns_error **err)
{
    if (!auth->project)
        CDNS_TRY(cdns_google_auth_refresh(auth, http, context, false, err));
    if (!auth->project && auth->from_metadata) {
        cdns_google_exchange exchange = {http, context};
        cdns_buf response = {0};
        clouddns_error *cause = NULL;
        clouddns_status status = cdns_google_get_metadata(&exchange, auth->metadata_host,
                                                          "project/project-id", &response, &cause);
        if (!status)
            status = set_project(auth, &auth->project, cdns_buf_text(&response),
                                 "the metadata server's answer", &cause);
        cdns_buf_free(&response);
        if (status == CLOUDDNS_ERR_RETRY || cdns_status_is_fatal(status))
            return cdns_error_pass(err, status, cause);
        clouddns_error_free(cause);
    }
    if (!auth->project)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "which Google Cloud project? The credentials name none: add project=ID "
                         "to the provider, or set GOOGLE_CLOUD_PROJECT");
    return CLOUDDNS_OK;
}

const char *cdns_google_auth_quota_project(const cdns_google_auth *auth)
{
    if (auth->quota_project)
        return auth->quota_project;
    return *auth->token.quota_project ? auth->token.quota_project : NULL;
}

void cdns_google_auth_free(cdns_google_auth *auth)
{
    cdns_buf_wipe(&auth->token.text);
    cdns_arena_free(&auth->arena);
}
