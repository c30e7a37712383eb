#include "source/objects/kind.h"

#include <string.h>

#include "base/text.h"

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

static const cdns_field service[] = {
    MAP("spec", TEXT("type"), TEXT("clusterIP"), TEXTS("clusterIPs"), TEXTS("externalIPs"),
        TEXT("externalName"), TEXT("externalTrafficPolicy"), FLAG("publishNotReadyAddresses")),
    BALANCER_STATUS,
    {0}};

static const cdns_field ingress[] = {
    MAP("spec", MAPS("rules", TEXT("host")), MAPS("tls", TEXTS("hosts"))),
    BALANCER_STATUS,
    {0}};

static const cdns_field route[] = {
    MAP("spec", TEXTS("hostnames"), MAPS("parentRefs", PARENT)),
    MAP("status", MAPS("parents", MAP("parentRef", PARENT), CONDITIONS)),
    {0}};

static const cdns_field dns_endpoint[] = {
    MAP("spec", MAPS("endpoints", TEXT("dnsName"), TEXTS("targets"), TEXT("recordType"),
                     TEXT("setIdentifier"), TEXT("recordTTL"),
                     MAPS("providerSpecific", TEXT("name"), TEXT("value")))),
    {0}};

static const cdns_field gateway[] = {
    MAP("spec", MAPS("listeners", TEXT("name"), TEXT("hostname"), TEXT("port"), TEXT("protocol"),
        MAP("allowedRoutes", MAPS("kinds", TEXT("kind")),
            MAP("namespaces", TEXT("from"),
                MAP("selector", PAIRS("matchLabels"),
                    MAPS("matchExpressions", TEXT("key"), TEXT("operator"), TEXTS("values"))))))),
    MAP("status", MAPS("addresses", TEXT("value"))),
    {0}};

static const cdns_field slice[] = {
    TEXT("addressType"),
    MAPS("endpoints", TEXTS("addresses"), TEXT("hostname"), TEXT("nodeName"),
         MAP("conditions", FLAG("ready"))),
    {0}};

static const cdns_field node[] = {
    MAP("spec", TEXT("providerID"), FLAG("unschedulable"),
        MAPS("taints", TEXT("key"), TEXT("value"), TEXT("effect"))),
    MAP("status", MAPS("addresses", TEXT("type"), TEXT("address")), CONDITIONS),
    {0}};

static const cdns_field nothing[] = {{0}};

#define GATEWAY_API "gateway.networking.k8s.io"

const cdns_kind cdns_kinds[CDNS_KINDS] = {
    {CDNS_KIND_SERVICE, "Service", "service", "", "services", {"v1"}, .fields = service},
    {CDNS_KIND_INGRESS, "Ingress", "ingress", "networking.k8s.io", "ingresses", {"v1"},
     .fields = ingress},
    {CDNS_KIND_HTTP_ROUTE, "HTTPRoute", "httproute", GATEWAY_API, "httproutes", {"v1", "v1beta1"},
     .custom = true, .fields = route},
    {CDNS_KIND_GRPC_ROUTE, "GRPCRoute", "grpcroute", GATEWAY_API, "grpcroutes", {"v1", "v1alpha2"},
     .custom = true, .fields = route},
    {CDNS_KIND_DNS_ENDPOINT, "DNSEndpoint", "crd", "externaldns.k8s.io", "dnsendpoints",
     {"v1alpha1"}, .custom = true, .fields = dns_endpoint},
    {CDNS_KIND_GATEWAY, "Gateway", "gateway", GATEWAY_API, "gateways", {"v1", "v1beta1"},
     .custom = true, .fields = gateway},
    {CDNS_KIND_SLICE, "EndpointSlice", "endpointslice", "discovery.k8s.io", "endpointslices",
     {"v1"}, .fields = slice},
    {CDNS_KIND_NODE, "Node", "node", "", "nodes", {"v1"},
     .cluster_wide = true, .keeps_labels = true, .fields = node},
    {CDNS_KIND_NAMESPACE, "Namespace", "namespace", "", "namespaces", {"v1"},
     .cluster_wide = true, .keeps_labels = true, .fields = nothing},
};
/* clang-format on */

/* Knative has a Service too, and Istio a Gateway. */
static bool in_group(const cdns_kind *kind, const char *api_version)
{
    if (!api_version)
        return true;
    if (kind->id == CDNS_KIND_INGRESS && cdns_after(api_version, "extensions/"))
        return true;
    const char *slash = strchr(api_version, '/');
    if (!slash)
        return true;
    size_t same = 0;
    while (kind->group[same] && kind->group[same] == cdns_lower(api_version[same]))
        same++;
    return !kind->group[same] && api_version + same == slash;
}

const cdns_kind *cdns_kind_find(const char *name, const char *api_version, size_t typos)
{
    for (const cdns_kind *kind = cdns_kinds; kind < cdns_kinds + CDNS_KINDS; kind++) {
        bool named = cdns_equal_nocase(name, kind->name) ||
                     (typos && cdns_edit_distance(name, kind->name) <= typos);
        if (named && in_group(kind, api_version))
            return kind;
    }
    return NULL;
}

bool cdns_kind_group_is_near(const cdns_kind *kind, const char *api_version)
{
    char group[64] = "";
    size_t length = strcspn(api_version, "/");
    if (!*kind->group || length >= sizeof group)
        return false;
    memcpy(group, api_version, length);
    return cdns_edit_distance(group, kind->group) <= 2;
}
