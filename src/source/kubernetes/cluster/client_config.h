/* The API server's address and our credentials. */
#ifndef CDNS_SOURCE_KUBERNETES_CLUSTER_CLIENT_CONFIG_H
#define CDNS_SOURCE_KUBERNETES_CLUSTER_CLIENT_CONFIG_H

#include "base/arena.h"
#include "base/list.h"
#include "net/http.h"

enum {
    CDNS_MAX_KUBECONFIG_BYTES = 16 << 20
};

typedef struct {
    cdns_arena arena;
    const char *server;
    const char *version_url; /* a cheap request that every user may make */
    cdns_http_options transport;
    const char *token;
    const char *token_file; /* read regularly, because the token rotates */
    cdns_list plugin;       /* the program and its arguments */
    cdns_list plugin_environment;
    const char *install_hint; /* shown if the plugin is missing */
    cdns_list headers;        /* of impersonation */
} cdns_client_config;

/* Takes a zeroed struct, which must be freed also after a failure, and the settings of
 * clouddns_source_add_cluster(). */
clouddns_status cdns_client_config_find(cdns_client_config *client, const char *const *settings,
                                        clouddns_error **err);

/* Adds a kubeconfig's tree to `configs`. Relative paths in it will start from `path`'s folder. */
clouddns_status cdns_kubeconfig_parse(cdns_client_config *client, const char *path,
                                      const char *text, cdns_list *configs, clouddns_error **err);

/* Fills `access` in. The first config that has a name wins. `context` may be NULL. */
clouddns_status cdns_kubeconfig_choose(cdns_client_config *client, const cdns_list *configs,
                                       const char *context, clouddns_error **err);
void cdns_client_config_free(cdns_client_config *client);

#endif
