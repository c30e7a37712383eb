#include "source/kubernetes/cluster/client_config.h"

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

static clouddns_status add_config(cdns_client_config *client, const char *path, cdns_list *configs,
                                  clouddns_error **err)
{
    if (!path)
        return cdns_no_memory(err);
    cdns_buf text = {0};
    clouddns_status status = cdns_file_read_text(path, CDNS_MAX_KUBECONFIG_BYTES, &text, err);
    if (status == CLOUDDNS_OK)
        status = cdns_kubeconfig_parse(client, path, cdns_buf_text(&text), configs, err);
    cdns_buf_wipe(&text);
    return status;
}

/* As with kubectl, some of several files may be missing. */
static clouddns_status add_configs(cdns_client_config *client, const char *paths,
                                   const char *separators, cdns_list *configs, clouddns_error **err)
{
    clouddns_error *cause = NULL;
    for (const char *at = paths; *at;) {
        size_t length = strcspn(at, separators);
        const char *path = cdns_arena_strndup(&client->arena, at, length);
        at += length + (at[length] != '\0');
        cdns_error_clear(&cause);
        clouddns_status status = add_config(client, path, configs, &cause);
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

static clouddns_status from_kubeconfig(cdns_client_config *client, const char *paths,
                                       const char *separators, const char *context,
                                       clouddns_error **err)
{
    if (!paths)
        return cdns_no_memory(err);
    cdns_list configs = {0};
    clouddns_status status = add_configs(client, paths, separators, &configs, err);
    if (status == CLOUDDNS_OK)
        status = cdns_kubeconfig_choose(client, &configs, context, err);
    cdns_list_free(&configs);
    return status;
}

static void from_service_account(cdns_client_config *client, const char *host, const char *folder)
{
    const char *port = variable("KUBERNETES_SERVICE_PORT");
    bool ipv6 = strchr(host, ':');
    folder = folder ? folder : "/var/run/secrets/kubernetes.io/serviceaccount";
    client->server = cdns_arena_printf(&client->arena, "https://%s%s%s:%s", ipv6 ? "[" : "", host,
                                       ipv6 ? "]" : "", port ? port : "443");
    client->token_file = cdns_arena_printf(&client->arena, "%s/token", folder);
    client->transport.ca_file = cdns_arena_printf(&client->arena, "%s/ca.crt", folder);
}

static clouddns_status find(cdns_client_config *client, const char *const *settings,
                            clouddns_error **err)
{
    const char *path = cdns_settings_get(settings, "kubeconfig");
    const char *context = cdns_settings_get(settings, "context");
    const char *listed = variable("KUBECONFIG");
    const char *host = variable("KUBERNETES_SERVICE_HOST");
    const char *home = variable("HOME");
    if (path)
        return from_kubeconfig(client, path, "", context, err);
    if (cdns_settings_get(settings, "server") && !context)
        return CLOUDDNS_OK;
    if (listed)
        return from_kubeconfig(client, listed, ":", context, err);
    if (host && !context) {
        from_service_account(client, host, cdns_settings_get(settings, "service_account"));
        return CLOUDDNS_OK;
    }
    return from_kubeconfig(client,
                           cdns_arena_printf(&client->arena, "%s/.kube/config", home ? home : ""),
                           "", context, err);
}

/* kubectl lets a socks5:// proxy resolve the server's name, which curl calls socks5h://. */
static clouddns_status resolve_at_proxy(cdns_client_config *client, const cdns_url *url,
                                        clouddns_error **err)
{
    const char *proxy = client->transport.proxy;
    if (!proxy && !cdns_url_is_loopback(url)) {
        proxy = variable(url->secure ? "https_proxy" : "http_proxy");
        proxy = proxy || !url->secure ? proxy : variable("HTTPS_PROXY");
    }
    const char *address = cdns_after(proxy, "socks5://");
    if (address)
        client->transport.proxy = cdns_arena_printf(&client->arena, "socks5h://%s", address);
    return client->arena.failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

clouddns_status cdns_client_config_find(cdns_client_config *client, const char *const *settings,
                                        clouddns_error **err)
{
    const char *server = client->server = cdns_settings_get(settings, "server");
    CDNS_TRY(find(client, settings, err));
    server = server ? server : client->server;
    size_t length = server ? cdns_trim(&server, strlen(server)) : 0;
    while (length && server[length - 1] == '/')
        length--;
    client->server = cdns_arena_strndup(&client->arena, server ? server : "", length);
    if (client->server)
        client->version_url = cdns_arena_printf(&client->arena, "%s/version", client->server);
    if (client->arena.failed || client->plugin.failed || client->plugin_environment.failed ||
        client->headers.failed)
        return cdns_no_memory(err);
    cdns_url url;
    clouddns_status status = cdns_url_parse(client->server, &url, err);
    if (status != CLOUDDNS_OK) {
        cdns_error_prefix(err, "the Kubernetes server");
        return status;
    }
    /* As with kubectl, no credentials are sent without TLS. */
    if (!url.secure) {
        client->token = client->token_file = NULL;
        cdns_list_truncate(&client->plugin, 0);
    }
    return resolve_at_proxy(client, &url, err);
}

void cdns_client_config_free(cdns_client_config *client)
{
    cdns_list_free(&client->plugin);
    cdns_list_free(&client->plugin_environment);
    cdns_list_free(&client->headers);
    cdns_arena_wipe(&client->arena);
}
