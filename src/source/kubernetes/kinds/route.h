/* Private to this folder. What the route kinds of the Gateway API have in common. */
#ifndef CDNS_SOURCE_KUBERNETES_KINDS_ROUTE_H
#define CDNS_SOURCE_KUBERNETES_KINDS_ROUTE_H

#include "source/kubernetes/kinds/fields.h"
#include "source/kubernetes/naming.h"

extern const cdns_field cdns_route_fields[];

void cdns_route_add_names(cdns_naming *naming, const cdns_list *settings);

#endif
