/* Resolves the host names of load balancers, each once during a read. */
#ifndef CDNS_SOURCE_KUBERNETES_HOSTNAME_RESOLVER_H
#define CDNS_SOURCE_KUBERNETES_HOSTNAME_RESOLVER_H

#include "base/context.h"
#include "base/list.h"
#include "base/table.h"

/* Set `servers`; zero the rest. */
typedef struct {
    const cdns_list *servers;
    cdns_arena arena;
    cdns_table results;
    unsigned failures; /* in a row */
} cdns_hostname_resolver;

typedef struct {
    const char *host;
    cdns_list addresses; /* empty if the name does not exist */
    const char *error;   /* why the addresses are unknown */
} cdns_resolved_host;

/* Fills `servers` from the setting `hostname_resolver`, or else from /etc/resolv.conf. */
clouddns_status cdns_hostname_resolver_find_servers(const char *const *settings, cdns_arena *arena,
                                                    cdns_list *servers, clouddns_error **err);

/* Fails only for what ends a whole call. The result lives as long as the resolver. */
clouddns_status cdns_hostname_resolve(cdns_hostname_resolver *resolver,
                                      const clouddns_context *context, const char *host,
                                      const cdns_resolved_host **out, clouddns_error **err);
void cdns_hostname_resolver_free(cdns_hostname_resolver *resolver);

#endif
