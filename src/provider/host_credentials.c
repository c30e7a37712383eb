#include "provider/host_credentials.h"

#include <openssl/crypto.h>
#include <stdlib.h>
#include <string.h>

#include "base/lock.h"
#include "base/settings.h"

struct cdns_host_credentials {
    atomic_size_t references;
    cdns_lock lock;
    clouddns_credentials_ops ops;
    void *self;
};

clouddns_status cdns_host_credentials_new(const clouddns_credentials_ops *ops, void *self,
                                          cdns_host_credentials **out, clouddns_error **err)
{
    clouddns_credentials_ops mine;
    CDNS_TRY(cdns_copy_ops(&mine, sizeof mine, ops, offsetof(clouddns_credentials_ops, destroy),
                           "clouddns_credentials_ops", err));
    cdns_host_credentials *host = calloc(1, sizeof *host);
    clouddns_status status;
    if (!mine.fetch)
        status = cdns_fail(err, CLOUDDNS_ERR_INVALID, "the credentials callback needs fetch");
    else
        status = host ? cdns_lock_init(&host->lock, err) : cdns_no_memory(err);
    if (status) {
        if (mine.destroy)
            mine.destroy(self);
        free(host);
        return status;
    }
    host->references = 1;
    host->ops = mine;
    host->self = self;
    *out = host;
    return CLOUDDNS_OK;
}

cdns_host_credentials *cdns_host_credentials_retain(cdns_host_credentials *host)
{
    if (host)
        host->references++;
    return host;
}

void cdns_host_credentials_release(cdns_host_credentials *host)
{
    if (!host || --host->references > 0)
        return;
    if (host->ops.destroy)
        host->ops.destroy(host->self);
    cdns_lock_destroy(&host->lock);
    free(host);
}

clouddns_status cdns_host_credentials_fetch(cdns_host_credentials *host, clouddns_context *context,
                                            clouddns_credentials *into, clouddns_error **err)
{
    clouddns_context child;
    cdns_context_child(&child, context);
    CDNS_TRY(cdns_lock_acquire(&host->lock, context, err));
    clouddns_error *cause = NULL;
    clouddns_status status = host->ops.fetch(host->self, &child, into, &cause);
    cdns_lock_release(&host->lock);
    if (status) {
        cdns_error_format(&cause, status, "it gave no cause");
        cdns_error_prefix(&cause, "the credentials callback failed");
    }
    return cdns_error_pass(err, status, cause);
}

static void wipe(char *secret)
{
    if (secret)
        OPENSSL_cleanse(secret, strlen(secret));
    free(secret);
}

void cdns_credentials_clear(clouddns_credentials *credentials)
{
    wipe(credentials->access_key_id);
    wipe(credentials->secret_access_key);
    wipe(credentials->session_token);
    wipe(credentials->access_token);
    wipe(credentials->tsig_key);
    *credentials = (clouddns_credentials){0};
}

clouddns_status clouddns_credentials_set(clouddns_credentials *credentials,
                                         const char *const *settings, clouddns_error **err)
{
    static const char *const keys[] = {"access_key_id",
                                       "secret_access_key",
                                       "session_token",
                                       "access_token",
                                       "tsig_key",
                                       "expires_in",
                                       NULL};
    CDNS_REQUIRE(credentials, err);
    CDNS_TRY(cdns_settings_check(settings, keys, "credentials", err));
    cdns_credentials_clear(credentials);
    char **const fields[] = {&credentials->access_key_id, &credentials->secret_access_key,
                             &credentials->session_token, &credentials->access_token,
                             &credentials->tsig_key};
    for (size_t i = 0; i < CDNS_COUNT(fields); i++) {
        const char *value = cdns_settings_get(settings, keys[i]);
        if (!value || !*value)
            continue;
        *fields[i] = strdup(value);
        if (!*fields[i])
            return cdns_no_memory(err);
    }
    return cdns_settings_duration(settings, "expires_in", &credentials->expires_in_ms, err);
}
