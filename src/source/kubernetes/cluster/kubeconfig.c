/* Reading kubeconfig files. No message quotes a value that could be a secret. */
#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "source/document/document.h"
#include "source/kubernetes/cluster/client_config.h"

/* A map, and the file that it is in. */
typedef struct {
    const char *path;
    const cdns_value *value;
} section;

clouddns_status cdns_kubeconfig_parse(cdns_client_config *client, const char *path,
                                      const char *text, cdns_list *configs, clouddns_error **err)
{
    section config = {.path = path};
    CDNS_TRY(cdns_document_parse(path, text, &client->arena, &config.value, err));
    if (!config.value)
        return CLOUDDNS_OK;
    if (config.value->shape != CDNS_VALUE_MAP)
        return cdns_bad_input(err, path, config.value->line, "this is %s, not a kubeconfig",
                              cdns_value_describe(config.value));
    return cdns_list_add(configs, cdns_arena_copy(&client->arena, &config, sizeof config), err);
}

static const char *text_of(const section *in, const char *key)
{
    const char *text = cdns_value_text(cdns_value_get(in->value, key));
    return text && *text ? text : NULL;
}

/* Finds, say, the `cluster` with this name among the `clusters`. */
static clouddns_status find_named(const cdns_list *configs, const char *plural,
                                  const char *singular, const char *name, section *out,
                                  clouddns_error **err)
{
    CDNS_EACH (const section, config, configs) {
        CDNS_EACH_VALUE (entry, cdns_value_get(config->value, plural)) {
            *out = (section){config->path, cdns_value_get(entry, singular)};
            if (out->value && cdns_equal(cdns_value_find_text(entry, "name"), name))
                return CLOUDDNS_OK;
        }
    }
    const section *first = configs->items[0];
    return cdns_fail(err, CLOUDDNS_ERR_INPUT, "%s: there is no %s named \"%s\"", first->path,
                     singular, name ? name : "");
}

static const char *path_of(cdns_client_config *client, const section *in, const char *key)
{
    const char *path = text_of(in, key);
    const char *slash = strrchr(in->path, '/');
    if (!path || *path == '/' || !slash)
        return path;
    return cdns_arena_printf(&client->arena, "%.*s/%s", (int)(slash - in->path), in->path, path);
}

static clouddns_status decode(cdns_client_config *client, const section *in, const char *key,
                              const char **out, clouddns_error **err)
{
    const char *text = text_of(in, key);
    if (!text)
        return CLOUDDNS_OK;
    unsigned char *packed = cdns_arena_alloc(&client->arena, strlen(text) + 1);
    unsigned char *bytes = cdns_arena_alloc(&client->arena, strlen(text) + 1);
    if (!packed || !bytes)
        return cdns_no_memory(err);
    int length = 0;
    for (; *text; text++)
        if (!cdns_is_space(*text))
            packed[length++] = (unsigned char)*text;
    *out = (const char *)bytes;
    if (EVP_DecodeBlock(bytes, packed, length) <= 0)
        return cdns_bad_input(err, in->path, cdns_value_get(in->value, key)->line,
                              "%s is not base64", key);
    return CLOUDDNS_OK;
}

static clouddns_status read_cluster(cdns_client_config *client, const section *cluster,
                                    clouddns_error **err)
{
    client->server = client->server ? client->server : text_of(cluster, "server");
    if (!client->server)
        return cdns_bad_input(err, cluster->path, cluster->value->line, "%s",
                              "this cluster has no server");
    client->transport.ca_file = path_of(client, cluster, "certificate-authority");
    client->transport.server_name = text_of(cluster, "tls-server-name");
    client->transport.proxy = text_of(cluster, "proxy-url");
    client->transport.insecure =
        cdns_value_is_true(cdns_value_get(cluster->value, "insecure-skip-tls-verify"));
    return decode(client, cluster, "certificate-authority-data", &client->transport.ca_pem, err);
}

static clouddns_status add_ca_file(const char *path, cdns_buf *info, clouddns_error **err)
{
    cdns_buf pem = {0};
    clouddns_status status = cdns_file_read(path, CDNS_MAX_KUBECONFIG_BYTES, &pem, err);
    unsigned char *base64 = status == CLOUDDNS_OK ? malloc(pem.length / 3 * 4 + 5) : NULL;
    if (base64) {
        EVP_EncodeBlock(base64, (const unsigned char *)cdns_buf_text(&pem), (int)pem.length);
        cdns_json_add_field(info, "certificate-authority-data", (const char *)base64);
    } else if (status == CLOUDDNS_OK) {
        status = cdns_no_memory(err);
    }
    free(base64);
    cdns_buf_free(&pem);
    return status == CLOUDDNS_ERR_NOT_FOUND ? CLOUDDNS_ERR_INPUT : status;
}

/* The fields of client-go's type Cluster. */
static clouddns_status add_cluster_info(const cdns_client_config *client, const section *cluster,
                                        cdns_buf *info, clouddns_error **err)
{
    static const char *const texts[] = {"tls-server-name", "proxy-url",
                                        "certificate-authority-data"};
    static const char *const flags[] = {"insecure-skip-tls-verify", "disable-compression"};
    cdns_buf_add(info, ", \"cluster\": {");
    cdns_json_add_field(info, "server", client->server);
    for (size_t i = 0; i < CDNS_COUNT(texts); i++)
        cdns_json_add_field(info, texts[i], text_of(cluster, texts[i]));
    for (size_t i = 0; i < CDNS_COUNT(flags); i++)
        if (cdns_value_is_true(cdns_value_get(cluster->value, flags[i])))
            cdns_buf_printf(info, ", \"%s\": true", flags[i]);
    if (client->transport.ca_file && !client->transport.ca_pem)
        CDNS_TRY(add_ca_file(client->transport.ca_file, info, err));
    const cdns_value *config = NULL;
    CDNS_EACH_VALUE (entry, cdns_value_get(cluster->value, "extensions"))
        if (cdns_equal(cdns_value_find_text(entry, "name"), "client.authentication.k8s.io/exec"))
            config = cdns_value_get(entry, "extension");
    cdns_json_add_key(info, "config");
    cdns_value_add_json(config, info);
    cdns_buf_add_char(info, '}');
    return CLOUDDNS_OK;
}

static clouddns_status add_plugin_info(cdns_client_config *client, const section *plugin,
                                       const section *cluster, clouddns_error **err)
{
    const char *version = text_of(plugin, "apiVersion");
    cdns_buf info = {0};
    cdns_buf_add(&info, "KUBERNETES_EXEC_INFO={");
    cdns_json_add_field(&info, "kind", "ExecCredential");
    cdns_json_add_field(&info, "apiVersion", version ? version : "client.authentication.k8s.io/v1");
    cdns_buf_add(&info, ", \"spec\": {\"interactive\": false");
    clouddns_status status = cdns_value_is_true(cdns_value_get(plugin->value, "provideClusterInfo"))
                                 ? add_cluster_info(client, cluster, &info, err)
                                 : CLOUDDNS_OK;
    cdns_buf_add(&info, "}}");
    cdns_list_push(&client->plugin_environment,
                   info.failed ? NULL : cdns_arena_strdup(&client->arena, info.data));
    cdns_buf_wipe(&info);
    return status;
}

static const char *on_one_line(cdns_client_config *client, const char *text)
{
    char *line = cdns_arena_strdup(&client->arena, text);
    if (!line)
        return NULL;
    char *end = line;
    for (; *text; text++)
        if (!cdns_is_space(*text) || (text[1] && !cdns_is_space(text[1])))
            *end++ = (char)(cdns_is_space(*text) ? ' ' : *text);
    *end = '\0';
    return line;
}

static clouddns_status read_plugin(cdns_client_config *client, const section *plugin,
                                   const section *cluster, clouddns_error **err)
{
    const char *command = text_of(plugin, "command");
    if (!command)
        return cdns_bad_input(err, plugin->path, plugin->value->line, "%s", "exec has no command");
    cdns_list_push(&client->plugin,
                   strchr(command, '/') ? path_of(client, plugin, "command") : command);
    CDNS_EACH_VALUE (argument, cdns_value_get(plugin->value, "args"))
        cdns_list_push(&client->plugin, argument->text ? argument->text : "");
    CDNS_EACH_VALUE (pair, cdns_value_get(plugin->value, "env")) {
        const char *name = cdns_value_find_text(pair, "name");
        const char *value = cdns_value_find_text(pair, "value");
        if (name)
            cdns_list_push(&client->plugin_environment,
                           cdns_arena_printf(&client->arena, "%s=%s", name, value ? value : ""));
    }
    client->install_hint = on_one_line(client, text_of(plugin, "installHint"));
    return add_plugin_info(client, plugin, cluster, err);
}

static void impersonate(cdns_client_config *client, const char *header, const char *value)
{
    if (value && *value)
        cdns_list_push(&client->headers,
                       cdns_arena_printf(&client->arena, "Impersonate-%s: %s", header, value));
}

static clouddns_status read_user(cdns_client_config *client, const section *user,
                                 const section *cluster, clouddns_error **err)
{
    if (cdns_value_count(cdns_value_get(user->value, "auth-provider")) || text_of(user, "username"))
        return cdns_bad_input(err, user->path, user->value->line, "%s",
                              "auth-provider and passwords are not supported; use a token, a "
                              "client certificate or an exec plugin");
    client->token = text_of(user, "token");
    client->token_file = path_of(client, user, "tokenFile");
    client->transport.certificate_file = path_of(client, user, "client-certificate");
    client->transport.key_file = path_of(client, user, "client-key");
    CDNS_TRY(
        decode(client, user, "client-certificate-data", &client->transport.certificate_pem, err));
    CDNS_TRY(decode(client, user, "client-key-data", &client->transport.key_pem, err));
    impersonate(client, "User", text_of(user, "as"));
    impersonate(client, "Uid", text_of(user, "as-uid"));
    CDNS_EACH_VALUE (group, cdns_value_get(user->value, "as-groups"))
        impersonate(client, "Group", cdns_value_text(group));
    section plugin = {user->path, cdns_value_get(user->value, "exec")};
    return cdns_value_count(plugin.value) ? read_plugin(client, &plugin, cluster, err)
                                          : CLOUDDNS_OK;
}

clouddns_status cdns_kubeconfig_choose(cdns_client_config *client, const cdns_list *configs,
                                       const char *context, clouddns_error **err)
{
    CDNS_EACH (const section, config, configs)
        context = context ? context : text_of(config, "current-context");
    if (!context)
        return cdns_fail(err, CLOUDDNS_ERR_INPUT, "%s: there is no current-context; name a context",
                         ((const section *)configs->items[0])->path);
    section chosen;
    section cluster;
    section user;
    CDNS_TRY(find_named(configs, "contexts", "context", context, &chosen, err));
    CDNS_TRY(
        find_named(configs, "clusters", "cluster", text_of(&chosen, "cluster"), &cluster, err));
    CDNS_TRY(read_cluster(client, &cluster, err));
    if (!text_of(&chosen, "user"))
        return CLOUDDNS_OK;
    CDNS_TRY(find_named(configs, "users", "user", text_of(&chosen, "user"), &user, err));
    return read_user(client, &user, &cluster, err);
}
