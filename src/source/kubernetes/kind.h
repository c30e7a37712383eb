/* The kinds of Kubernetes object that we read, and the fields that we keep of each. */
#ifndef CDNS_SOURCE_KUBERNETES_KIND_H
#define CDNS_SOURCE_KUBERNETES_KIND_H

#include "base/list.h"
#include "source/document/value.h"

/* The table of kinds. Each row X(ID, file) stands for `cdns_FILE_kind` in kinds/FILE.c. */
/* clang-format off */
#define CDNS_EACH_KIND(X) \
    X(SERVICE, service) \
    X(INGRESS, ingress) \
    X(HTTP_ROUTE, http_route) \
    X(GRPC_ROUTE, grpc_route) \
    X(DNS_ENDPOINT, dns_endpoint) \
    X(GATEWAY, gateway) \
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

typedef struct {
    cdns_kind_id id;
    const char *name;  /* as in `kind:` */
    const char *key;   /* as in a source's key */
    const char *group; /* "" for the core */
    const char *resource;
    const char *versions[3]; /* to ask a cluster for, the best first */
    bool cluster_wide;
    bool custom;           /* defined by a CRD, so perhaps not there */
    const char *old_group; /* a group that it had in earlier versions; may be NULL */

    /* What is kept of each object. */
    const cdns_field *fields; /* besides the metadata */
    bool keeps_labels;
    bool keeps_annotations; /* only those about DNS */
    bool keeps_identity;    /* its kind and name */
    bool needs_spec;        /* without one, an object is invalid */

    /* Its objects are parts of objects of `parent`, and this label names theirs. May be NULL. */
    const char *parent_label;
    cdns_kind_id parent;

    /* For a kind whose objects ask for names; NULL for one that only supplies targets. `settings`
     * come from the object's annotations. */
    void (*add_names)(struct cdns_converter *converter, const cdns_list *settings);
    /* A filter that only this kind has. May be NULL. */
    bool (*is_selected)(const struct cdns_source_options *options, const cdns_value *root);
    /* The key of one object that is kept even if it is filtered out, because other objects take
     * their targets from it. The function may be NULL, and may return NULL. */
    const char *(*always_kept)(const struct cdns_source_options *options);
    const char *private_address_hint; /* advice for the warning `private-address`; may be NULL */
} cdns_kind;

#define CDNS_KIND_DECLARATION(id, file) extern const cdns_kind cdns_##file##_kind;
CDNS_EACH_KIND(CDNS_KIND_DECLARATION)

extern const cdns_kind *const cdns_kinds[CDNS_KINDS];

static inline bool cdns_kind_has_names(cdns_kind_id id)
{
    return cdns_kinds[id]->add_names != NULL;
}

/* NULL for a kind that we do not read. `api_version` may be NULL. With `typos`, the name may be
 * that many edits away. */
const cdns_kind *cdns_kind_find(const char *name, const char *api_version, size_t typos);

/* Whether the group in an apiVersion is at most two edits away from that of a kind. */
bool cdns_kind_group_is_near(const cdns_kind *kind, const char *api_version);

#endif
