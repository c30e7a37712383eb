/* Private to this folder. What Istio's Gateways and VirtualServices share. */
#ifndef CDNS_SOURCE_KUBERNETES_KINDS_ISTIO_H
#define CDNS_SOURCE_KUBERNETES_KINDS_ISTIO_H

#include "source/kubernetes/converter.h"

#define ISTIO_API "networking.istio.io"

/* An `is_supplier` for the kinds that Istio's Gateways take their targets from. */
bool cdns_supplies_istio(const cdns_source_options *options, const char *key);

/* Splits `NAMESPACE/NAME`, and returns the name. Without a slash, *namespace stays as it is. */
const char *cdns_istio_split(cdns_converter *converter, const char *text, const char **namespace);

/* The targets of a Gateway: its annotation, else its Ingress, else the Services that it selects. */
cdns_list *cdns_istio_gateway_targets(cdns_converter *converter, const cdns_value *gateway,
                                      const char *namespace, const char *name);

#endif
