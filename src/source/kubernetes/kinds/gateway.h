/* Private to this folder. What a route attaches to: a Gateway, or a ListenerSet of one. */
#ifndef CDNS_SOURCE_KUBERNETES_KINDS_GATEWAY_H
#define CDNS_SOURCE_KUBERNETES_KINDS_GATEWAY_H

#include "source/kubernetes/converter.h"

typedef enum {
    CDNS_PARENT_FOUND,
    CDNS_PARENT_IGNORED,  /* filtered out, or of another controller */
    CDNS_PARENT_MISSING,  /* so its listeners and addresses are unknown */
    CDNS_PARENT_DETACHED, /* a ListenerSet that its Gateway has not accepted */
} cdns_parent_state;

typedef struct {
    cdns_parent_state state;
    const char *description; /* such as "the Gateway infra/edge" */
    const char *namespace;
    const cdns_value *object; /* that has the listeners */
    const cdns_value *gateway;
} cdns_route_parent;

cdns_route_parent cdns_find_gateway(cdns_converter *converter, const char *namespace,
                                    const char *name);
cdns_route_parent cdns_find_listener_set(cdns_converter *converter, const char *namespace,
                                         const char *name);

/* False for a listener of a ListenerSet that has not been accepted. */
bool cdns_listener_is_accepted(const cdns_route_parent *parent, const cdns_value *listener);

cdns_list *cdns_parent_targets(cdns_converter *converter, const cdns_route_parent *parent);

/* Whether a rule such as `allowedRoutes.namespaces`, of an object in the namespace `own`, allows
 * the namespace `other`. `usual` is its default for `from`. */
bool cdns_allows_namespace(cdns_converter *converter, const cdns_value *rule, const char *usual,
                           const char *own, const char *other);

#endif
