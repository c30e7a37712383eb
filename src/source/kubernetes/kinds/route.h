/* Private to this folder. What the route kinds of the Gateway API have in common. */
#ifndef CDNS_SOURCE_KUBERNETES_KINDS_ROUTE_H
#define CDNS_SOURCE_KUBERNETES_KINDS_ROUTE_H

#include "source/kubernetes/converter.h"
#include "source/kubernetes/kinds/fields.h"

extern const cdns_field cdns_route_fields[];

#define ROUTE_ANNOTATIONS (CDNS_USES_COMMON | CDNS_USES_GATEWAY_HOSTNAME_SOURCE)

/* `protocols` are those of the listeners that the route can attach to, and end with NULL. */
void cdns_route_add_names(cdns_converter *converter, const char *const *protocols);

#endif
