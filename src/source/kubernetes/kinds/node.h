/* Private to this folder. The addresses of Nodes. */
#ifndef CDNS_SOURCE_KUBERNETES_KINDS_NODE_H
#define CDNS_SOURCE_KUBERNETES_KINDS_NODE_H

#include "source/kubernetes/converter.h"

/* Adds the addresses of one type, such as "ExternalIP". `node` may be NULL. */
void cdns_add_node_addresses(const cdns_value *node, const char *type, cdns_list *targets);

/* Adds the internal IPv6 addresses, which are often reachable from outside too. */
void cdns_add_internal_ipv6(const cdns_value *node, cdns_list *targets);

/* Whether it is cordoned, and the settings leave such Nodes out. */
bool cdns_node_is_excluded(const cdns_source_options *options, const cdns_value *node);

#endif
