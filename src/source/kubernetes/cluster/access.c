#include "source/kubernetes/cluster/access.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/settings.h"
#include "base/text.h"
#include "net/url.h"

static const char *variable(const char *name)
{
    const char *value = getenv(name); /* NOLINT(concurrency-mt-unsafe): we never set any. */
    return value && *value ? value : NULL;
}

static clouddns_status add_config(cdns_access *access, const char *path, cdns_list *configs,
                                  clouddns_error **err)
{
    if (!path)
        return cdns_no_memory(err);
    cdns_buf text = {0};
    clouddns_status status = cdns_file_read_text(path, CDNS_MAX_KUBECONFIG_BYTES, &text, err);
    if (status == CLOUDDNS_OK)
        status = cdns_kubeconfig_parse(access, path, cdns_buf_text(&text), configs, err);
    cdns_buf_wipe(&text);
    return status;
}

/* As with kubectl, some of several files may be missing. */
static clouddns_status add_configs(cdns_access *access, const char *paths, const char *separators,
                                   cdns_list *configs, clouddns_error **err)
{
    clouddns_error *cause = NULL;
    for (const char *at = paths; *at;) {
        size_t length = strcspn(at, separators);
        const char *path = cdns_arena_strndup(&access->arena, at, length);
        at += length + (at[length] != '\0');
        cdns_error_clear(&cause);
        clouddns_status status = add_config(access, path, configs, &cause);
        if (status != CLOUDDNS_OK && status != CLOUDDNS_ERR_NOT_FOUND)
            return cdns_error_pass(err, status, cause);
    }
    if (!configs->count)
        cdns_error_format(err, CLOUDDNS_ERR_INPUT,
                          "no kubeconfig: %s%s; name one, or the API server's URL",
                          cause ? clouddns_error_message(cause) : paths, cause ? "" : " is empty");
    clouddns_error_free(cause);
    return configs->count ? CLOUDDNS_OK : CLOUDDNS_ERR_INPUT;
}

static clouddns_status from_kubeconfig(cdns_access *access, const char *paths,
                                       const char *separators, const char *context,
                                       clouddns_error **err)
{
    if (!paths)
        return cdns_no_memory(err);
    cdns_list configs = {0};
    clouddns_status status = add_configs(access, paths, separators, &configs, err);
    if (status == CLOUDDNS_OK)
        status = cdns_kubeconfig_choose(access, &configs, context, err);
    cdns_list_free(&configs);
    return status;
}

static void from_service_account(cdns_access *access, const char *host, const char *folder)
{
    const char *port = variable("KUBERNETES_SERVICE_PORT");
    bool ipv6 = strchr(host, ':');
    folder = folder ? folder : "/var/run/secrets/kubernetes.io/serviceaccount";
    access->server = cdns_arena_printf(&access->arena, "https://%s%s%s:%s", ipv6 ? "[" : "", host,
                                       ipv6 ? "]" : "", port ? port : "443");
    access->token_file = cdns_arena_printf(&access->arena, "%s/token", folder);
    access->transport.ca_file = cdns_arena_printf(&access->arena, "%s/ca.crt", folder);
}

static clouddns_status find(cdns_access *access, const char *const *settings, clouddns_error **err)
{
    const char *path = cdns_settings_get(settings, "kubeconfig");
    const char *context = cdns_settings_get(settings, "context");
    const char *listed = variable("KUBECONFIG");
    const char *host = variable("KUBERNETES_SERVICE_HOST");
    const char *home = variable("HOME");
    if (path)
        return from_kubeconfig(access, path, "", context, err);
    if (cdns_settings_get(settings, "server") && !context)
        return CLOUDDNS_OK;
    if (listed)
        return from_kubeconfig(access, listed, ":", context, err);
    if (host && !context) {
        from_service_account(access, host, cdns_settings_get(settings, "service_account"));
        return CLOUDDNS_OK;
    }
    return from_kubeconfig(access,
                           cdns_arena_printf(&access->arena, "%s/.kube/config", home ? home : ""),
                           "", context, err);
}

clouddns_status cdns_access_find(cdns_access *access, const char *const *settings,
                                 clouddns_error **err)
{
    CDNS_TRY(find(access, settings, err));
    const char *server = cdns_settings_get(settings, "server");
    server = server ? server : access->server;
    size_t length = server ? cdns_trim(&server, strlen(server)) : 0;
    while (length && server[length - 1] == '/')
        length--;
    access->server = cdns_arena_strndup(&access->arena, server ? server : "", length);
    if (access->arena.failed || access->plugin.failed || access->plugin_environment.failed ||
        access->headers.failed)
        return cdns_no_memory(err);
    cdns_url url;
    clouddns_status status = cdns_url_parse(access->server, &url, err);
    if (status != CLOUDDNS_OK) {
        cdns_error_prefix(err, "the Kubernetes server");
        return status;
    }
    /* As with kubectl, no credentials travel in the clear. */
    if (!url.secure) {
        access->token = access->token_file = NULL;
        cdns_list_truncate(&access->plugin, 0);
    }
    return CLOUDDNS_OK;
}

void cdns_access_free(cdns_access *access)
{
    cdns_list_free(&access->plugin);
    cdns_list_free(&access->plugin_environment);
    cdns_list_free(&access->headers);
    cdns_arena_free(&access->arena);
}
