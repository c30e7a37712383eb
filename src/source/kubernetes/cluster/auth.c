/* Tokens and certificates, from a kubeconfig, a rotating file or an exec plugin. */
#include <string.h>
#include <time.h>

#include "base/file.h"
#include "base/text.h"
#include "net/process.h"
#include "net/timestamp.h"
#include "source/document/document.h"
#include "source/kubernetes/cluster/api.h"

enum {
    TOKEN_FILE_MS = 60000,
    EXPIRY_MARGIN_SECONDS = 30,
    MAX_TOKEN_BYTES = 1 << 20,
};

static clouddns_status set_token(cdns_api *api, const char *token, clouddns_error **err)
{
    cdns_buf_wipe(&api->authorization);
    size_t length = token ? cdns_trim(&token, strlen(token)) : 0;
    for (size_t i = 0; i < length; i++)
        if (token[i] <= ' ' || token[i] > '~')
            return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS,
                             "the token holds a space or a character that no token has");
    if (length)
        cdns_buf_printf(&api->authorization, "Authorization: Bearer %.*s", (int)length, token);
    return cdns_buf_check(&api->authorization, err);
}

static clouddns_status read_token_file(cdns_api *api, clouddns_error **err)
{
    cdns_buf token = {0};
    clouddns_status status =
        cdns_file_read_text(api->client.token_file, MAX_TOKEN_BYTES, &token, err);
    if (status == CLOUDDNS_OK)
        status = set_token(api, cdns_buf_text(&token), err);
    cdns_buf_wipe(&token);
    api->renew_at = cdns_now() + TOKEN_FILE_MS;
    return status;
}

static clouddns_status set_certificate(cdns_api *api, const char *certificate, const char *key,
                                       clouddns_error **err)
{
    if (!certificate || !key || cdns_equal(certificate, api->certificate.data))
        return CLOUDDNS_OK;
    api->stop_watches(api->self);
    cdns_http_free(api->http);
    api->http = NULL;
    cdns_buf_free(&api->certificate);
    cdns_buf_wipe(&api->key);
    cdns_buf_add(&api->key, key);
    CDNS_TRY(cdns_buf_check(&api->key, err));
    cdns_buf_add(&api->certificate, certificate);
    return cdns_buf_check(&api->certificate, err);
}

static clouddns_status take_credential(void *self, const cdns_value *root, clouddns_error **err)
{
    cdns_api *api = self;
    const cdns_value *status = cdns_value_get(root, "status");
    int64_t expiry;
    if (cdns_timestamp_parse(cdns_value_find_text(status, "expirationTimestamp"), &expiry)) {
        int64_t left = expiry - (int64_t)time(NULL) - EXPIRY_MARGIN_SECONDS;
        api->renew_at = cdns_now() + (uint64_t)(left > 1 ? left : 1) * 1000;
    }
    CDNS_TRY(set_token(api, cdns_value_find_text(status, "token"), err));
    return set_certificate(api, cdns_value_find_text(status, "clientCertificateData"),
                           cdns_value_find_text(status, "clientKeyData"), err);
}

static clouddns_status run_plugin(cdns_api *api, const clouddns_context *context,
                                  clouddns_error **err)
{
    const char *const *argv = cdns_list_strings(&api->client.plugin);
    cdns_buf output = {0};
    cdns_visitor visitor = {
        .name = argv[0], .secret = true, .document = take_credential, .self = api};
    clouddns_status status = cdns_process_run_with_hint(
        context, argv, cdns_list_strings(&api->client.plugin_environment), api->client.install_hint,
        &output, err);
    if (status == CLOUDDNS_OK)
        status = cdns_document_read_json(&visitor, cdns_buf_text(&output), output.length, 1, err);
    cdns_buf_wipe(&output);
    if (status == CLOUDDNS_OK && !api->authorization.length && !api->certificate.length)
        return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS, "%s printed no token and no certificate",
                         argv[0]);
    return status;
}

static clouddns_status renew(cdns_api *api, const clouddns_context *context, clouddns_error **err)
{
    api->renew_at = UINT64_MAX;
    if (api->client.token_file)
        return read_token_file(api, err);
    if (api->client.plugin.count && !api->client.token)
        return run_plugin(api, context, err);
    return set_token(api, api->client.token, err);
}

clouddns_status cdns_api_authenticate(cdns_api *api, const clouddns_context *context,
                                      clouddns_error **err)
{
    clouddns_status status = cdns_now() >= api->renew_at ? renew(api, context, err) : CLOUDDNS_OK;
    if (status != CLOUDDNS_OK) {
        api->renew_at = 0;
        return status;
    }
    cdns_list_free(&api->headers);
    cdns_list_push(&api->headers, "Accept: application/json");
    if (api->authorization.length)
        cdns_list_push(&api->headers, api->authorization.data);
    CDNS_EACH (const char, header, &api->client.headers)
        cdns_list_push(&api->headers, header);
    if (api->headers.failed)
        return cdns_no_memory(err);
    cdns_http_options transport = api->client.transport;
    if (api->certificate.length) {
        transport.certificate_pem = api->certificate.data;
        transport.key_pem = api->key.data;
    }
    return api->http ? CLOUDDNS_OK : cdns_http_new(&transport, &api->http, err);
}
