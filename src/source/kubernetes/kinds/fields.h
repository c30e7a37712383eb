/* Private to this folder. Lists the fields that are kept of a kind, and reads common ones. */
#ifndef CDNS_SOURCE_KUBERNETES_KINDS_FIELDS_H
#define CDNS_SOURCE_KUBERNETES_KINDS_FIELDS_H

#include "base/text.h"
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
#define NAMESPACES MAP("namespaces", TEXT("from"), MAP("selector", PAIRS("matchLabels"), \
    MAPS("matchExpressions", TEXT("key"), TEXT("operator"), TEXTS("values"))))
#define LISTENERS MAPS("listeners", TEXT("name"), TEXT("hostname"), TEXT("port"), TEXT("protocol"), \
    MAP("allowedRoutes", MAPS("kinds", TEXT("group"), TEXT("kind")), NAMESPACES))
/* clang-format on */

/* A text member of a map, which may be NULL. An empty one counts as absent. */
static inline const char *text_or(const cdns_value *map, const char *key, const char *otherwise)
{
    const char *text = cdns_value_find_text(map, key);
    return text && *text ? text : otherwise;
}

/* Whether the `conditions` of a status have this one, and it is true. */
static inline bool has_condition(const cdns_value *status, const char *type)
{
    CDNS_EACH_VALUE (condition, cdns_value_get(status, "conditions"))
        if (cdns_equal(cdns_value_find_text(condition, "type"), type))
            return cdns_value_is_true(cdns_value_get(condition, "status"));
    return false;
}

#define GATEWAY_API "gateway.networking.k8s.io"

#endif
