/* Private to this folder. Macros that list the fields which are kept of a kind. */
#ifndef CDNS_SOURCE_KUBERNETES_KINDS_FIELDS_H
#define CDNS_SOURCE_KUBERNETES_KINDS_FIELDS_H

#include "source/kubernetes/kind.h"

/* clang-format off */
#define FIELDS(...) ((const cdns_field[]){__VA_ARGS__, {0}})
#define TEXT(key) {key, CDNS_FIELD_TEXT, NULL}
#define FLAG(key) {key, CDNS_FIELD_FLAG, NULL}
#define TEXTS(key) {key, CDNS_FIELD_TEXTS, NULL}
#define PAIRS(key) {key, CDNS_FIELD_PAIRS, NULL}
#define MAP(key, ...) {key, CDNS_FIELD_MAP, FIELDS(__VA_ARGS__)}
#define MAPS(key, ...) {key, CDNS_FIELD_MAPS, FIELDS(__VA_ARGS__)}

#define BALANCER_STATUS MAP("status", MAP("loadBalancer", MAPS("ingress", TEXT("ip"), TEXT("hostname"))))
#define PARENT TEXT("group"), TEXT("kind"), TEXT("namespace"), TEXT("name"), TEXT("sectionName"), TEXT("port")
#define CONDITIONS MAPS("conditions", TEXT("type"), TEXT("status"))
/* clang-format on */

#define GATEWAY_API "gateway.networking.k8s.io"

#endif
