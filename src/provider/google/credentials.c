#include "provider/google/credentials.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"

enum {
    MAX_CHAIN_LENGTH = 4
};

static const struct {
    const char *type;
    const char *needs[4];
} kinds[] = {
    {"service_account", {"client_email", "private_key"}},
    {"authorized_user", {"client_id", "client_secret", "refresh_token"}},
    {"external_account", {"audience", "subject_token_type"}},
    {"external_account_authorized_user", {"client_id", "client_secret", "refresh_token"}},
    {"impersonated_service_account", {"service_account_impersonation_url"}},
};

bool cdns_google_is_project(const char *text)
{
    return text && cdns_is_alnum(text[0]) &&
           text[strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789-.:")] == '\0';
}

static clouddns_status check_fields(const json_t *credentials, clouddns_error **err)
{
    const char *type = cdns_json_text(credentials, "type");
    size_t kind = 0;
    while (kind < CDNS_COUNT(kinds) && !cdns_equal(kinds[kind].type, type))
        kind++;
    if (kind == CDNS_COUNT(kinds))
        return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS,
                         "\"type\" must be service_account, authorized_user, external_account, "
                         "external_account_authorized_user or impersonated_service_account");
    for (const char *const *field = kinds[kind].needs; *field; field++)
        if (!json_string_length(json_object_get(credentials, *field)))
            return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS, "type %s needs \"%s\"", type, *field);
    const char *billed = cdns_json_text(credentials, "quota_project_id");
    if (billed && !cdns_google_is_project(billed))
        return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS,
                         "quota_project_id is not the id of a Google Cloud project");
    const char *universe = cdns_json_text(credentials, "universe_domain");
    if (universe && !cdns_equal(universe, "googleapis.com"))
        return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS,
                         "only the universe_domain googleapis.com is supported");
    const json_t *source = json_object_get(credentials, "credential_source");
    bool readable = !json_object_get(source, "environment_id") &&
                    (cdns_json_text(source, "file") || cdns_json_text(source, "url"));
    if (cdns_equal(type, "external_account") && !readable)
        return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS,
                         "credential_source must name a file or a url; AWS, executable and "
                         "certificate sources are not supported");
    return CLOUDDNS_OK;
}

static clouddns_status check_chain(const json_t *credentials, clouddns_error **err)
{
    for (unsigned link = 0; link < MAX_CHAIN_LENGTH; link++) {
        clouddns_status status = check_fields(credentials, err);
        if (status && link)
            cdns_error_prefix(err, "source_credentials");
        if (status ||
            !cdns_equal(cdns_json_text(credentials, "type"), "impersonated_service_account"))
            return status;
        credentials = json_object_get(credentials, "source_credentials");
    }
    return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS, "source_credentials are nested too deeply");
}

clouddns_status cdns_google_credentials_parse(cdns_buf *text, const char *name, json_t **out,
                                              clouddns_error **err)
{
    CDNS_TRY(cdns_text_decode(text, name, err));
    CDNS_TRY(cdns_json_parse(cdns_buf_text(text), text->length, name, CLOUDDNS_ERR_CREDENTIALS, out,
                             err));
    clouddns_status status = check_chain(*out, err);
    if (status) {
        cdns_error_prefix(err, "%s", name);
        json_decref(*out);
        *out = NULL;
    }
    return status;
}

clouddns_status cdns_google_token_set(cdns_google_token *token, const char *text,
                                      clouddns_error **err)
{
    size_t length = text ? cdns_trim(&text, strlen(text)) : 0;
    bool plain = length > 0;
    for (size_t i = 0; i < length; i++)
        plain &= text[i] > ' ' && text[i] <= '~';
    if (!plain)
        return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS,
                         "the access token is empty, or holds spaces or control characters");
    cdns_buf_wipe(&token->text);
    cdns_buf_add_bytes(&token->text, text, length);
    return cdns_buf_check(&token->text, err);
}
