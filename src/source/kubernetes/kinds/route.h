/* Private to this folder. What the route kinds of the Gateway API have in common. */
#ifndef CDNS_SOURCE_KUBERNETES_KINDS_ROUTE_H
#define CDNS_SOURCE_KUBERNETES_KINDS_ROUTE_H

#include "source/kubernetes/converter.h"
#include "source/kubernetes/kinds/fields.h"

extern const cdns_field cdns_route_fields[];

void cdns_route_add_names(cdns_converter *converter, const cdns_list *settings);

#endif
