/* The kinds of Kubernetes object that we read, and the fields that we keep of each. */
#ifndef CDNS_SOURCE_KUBERNETES_KIND_H
#define CDNS_SOURCE_KUBERNETES_KIND_H

#include "base/list.h"
#include "source/document/value.h"

/* The table of kinds. Each row X(ID, file) stands for `cdns_FILE_kind` in kinds/FILE.c.
 * Traefik's kinds share one file. */
/* clang-format off */
#define CDNS_EACH_KIND(X) \
    X(SERVICE, service) \
    X(INGRESS, ingress) \
    X(HTTP_ROUTE, http_route) \
    X(GRPC_ROUTE, grpc_route) \
    X(DNS_ENDPOINT, dns_endpoint) \
    X(TLS_ROUTE, tls_route) \
    X(TCP_ROUTE, tcp_route) \
    X(UDP_ROUTE, udp_route) \
    X(GATEWAY, gateway) \
    X(LISTENER_SET, listener_set) \
    X(ISTIO_GATEWAY, istio_gateway) \
    X(VIRTUAL_SERVICE, virtual_service) \
    X(TRAEFIK_HTTP, traefik_http) \
    X(TRAEFIK_TCP, traefik_tcp) \
    X(TRAEFIK_UDP, traefik_udp) \
    X(LEGACY_TRAEFIK_HTTP, legacy_traefik_http) \
    X(LEGACY_TRAEFIK_TCP, legacy_traefik_tcp) \
    X(LEGACY_TRAEFIK_UDP, legacy_traefik_udp) \
    X(HTTP_PROXY, http_proxy) \
    X(OPENSHIFT_ROUTE, openshift_route) \
    X(ROUTE_GROUP, route_group) \
    X(POD, pod) \
    X(ENDPOINT_SLICE, endpoint_slice) \
    X(NODE, node) \
    X(NAMESPACE, namespace)

typedef enum {
#define CDNS_KIND_ID(id, file) CDNS_KIND_##id,
    CDNS_EACH_KIND(CDNS_KIND_ID)
    CDNS_KINDS,
} cdns_kind_id;
/* clang-format on */

struct cdns_converter;
struct cdns_source_options;

typedef struct cdns_field {
    const char *key; /* NULL ends a list of fields */
    enum {
        CDNS_FIELD_TEXT,
        CDNS_FIELD_FLAG,
        CDNS_FIELD_TEXTS,
        CDNS_FIELD_PAIRS, /* a map of any keys to texts */
        CDNS_FIELD_MAP,
        CDNS_FIELD_MAPS,
    } form;
    const struct cdns_field *fields;
} cdns_field;

/* Groups of external-dns's annotations, as bits. */
typedef enum {
    CDNS_USES_HOSTNAME = 1 << 0,
    CDNS_USES_INTERNAL_HOSTNAME = 1 << 1,
    CDNS_USES_TARGET = 1 << 2,
    CDNS_USES_TTL = 1 << 3,
    CDNS_USES_ROUTING = 1 << 4, /* the alias, the set identifier and all that start with aws- */
    CDNS_USES_RECORD_TYPE = 1 << 5,
    CDNS_USES_CONTROLLER = 1 << 6,
    CDNS_USES_ACCESS = 1 << 7,
    CDNS_USES_ENDPOINTS_TYPE = 1 << 8,
    CDNS_USES_INGRESS_HOSTNAME_SOURCE = 1 << 9,
    CDNS_USES_GATEWAY_HOSTNAME_SOURCE = 1 << 10,
    CDNS_USES_INGRESS = 1 << 11,
    CDNS_USES_COMMON = CDNS_USES_HOSTNAME | CDNS_USES_TARGET | CDNS_USES_TTL | CDNS_USES_ROUTING |
                       CDNS_USES_RECORD_TYPE | CDNS_USES_CONTROLLER,
} cdns_annotation_group;

typedef struct {
    cdns_kind_id id;
    const char *name;  /* as in `kind:` */
    const char *key;   /* as in a source's key */
    const char *group; /* "" for the core */
    const char *resource;
    const char *versions[4]; /* to ask a cluster for, the best first */
    bool cluster_wide;
    bool custom;           /* defined by a CRD, so perhaps not there */
    const char *old_group; /* a group that it had in earlier versions; may be NULL */

    /* How it is chosen, if its objects ask for names. */
    const char *source_name; /* as in external-dns's --source */
    bool opt_in;             /* read only if the setting `source` names it */
    bool (*is_enabled)(const struct cdns_source_options *options); /* may be NULL */

    /* What is kept of each object. */
    const cdns_field *fields; /* besides the metadata */
    /* With some settings, these and the labels are kept instead. Both may be NULL. */
    const cdns_field *more_fields;
    bool (*needs_more_fields)(const struct cdns_source_options *options);
    unsigned annotations;             /* the groups that have an effect on it */
    unsigned ignored_by_external_dns; /* those of them that external-dns does not read */
    bool keeps_labels;
    bool keeps_identity; /* its kind and name */
    bool keeps_deletion; /* whether it has a deletionTimestamp */
    bool needs_spec;     /* without one, an object is invalid */

    /* Its objects are parts of objects of `parent`, and this label names theirs. May be NULL. */
    const char *parent_label;
    cdns_kind_id parent;

    /* For a kind whose objects ask for names; NULL for one that only supplies targets. `settings`
     * come from the object's annotations. */
    void (*add_names)(struct cdns_converter *converter, const cdns_list *settings);
    /* A filter that only this kind has. May be NULL. */
    bool (*is_selected)(const struct cdns_source_options *options, const cdns_value *root);
    /* Whether an object is kept even if it is not selected, because others may take targets from
     * it. May be NULL. Objects of a kind that gives no names are always kept. */
    bool (*is_supplier)(const struct cdns_source_options *options, const char *key);
    bool supplies_annotations; /* those others read its annotations too */
    bool may_be_forbidden;     /* as a supplier it only refines targets, so RBAC may deny it */
    bool takes_default_targets;
    const char *private_address_hint; /* advice for the warning `private-address`; may be NULL */
} cdns_kind;

#define CDNS_KIND_DECLARATION(id, file) extern const cdns_kind cdns_##file##_kind;
CDNS_EACH_KIND(CDNS_KIND_DECLARATION)

extern const cdns_kind *const cdns_kinds[CDNS_KINDS];

/* Searches a table like `cdns_kinds`. NULL for a kind that we do not know. `api_version` may be
 * NULL. With `typos`, the name may be that many edits away. */
const cdns_kind *cdns_kind_find(const cdns_kind *const *kinds, const char *name,
                                const char *api_version, size_t typos);

/* An `is_supplier` for kinds of which every object is one. */
bool cdns_always_supplies(const struct cdns_source_options *options, const char *key);

/* Whether the group in an apiVersion is at most two edits away from that of a kind. */
bool cdns_kind_group_is_near(const cdns_kind *kind, const char *api_version);

#endif
