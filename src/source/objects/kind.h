/* The kinds of Kubernetes object that we read, and the fields that we keep of each. */
#ifndef CDNS_SOURCE_OBJECTS_KIND_H
#define CDNS_SOURCE_OBJECTS_KIND_H

#include "base/error.h"

typedef enum {
    CDNS_KIND_SERVICE,
    CDNS_KIND_INGRESS,
    CDNS_KIND_HTTP_ROUTE,
    CDNS_KIND_GRPC_ROUTE,
    CDNS_KIND_DNS_ENDPOINT,
    CDNS_NAMING_KINDS, /* those above ask for names; those below supply their targets */
    CDNS_KIND_GATEWAY = CDNS_NAMING_KINDS,
    CDNS_KIND_SLICE,
    CDNS_KIND_NODE,
    CDNS_KIND_NAMESPACE,
    CDNS_KINDS,
} cdns_kind_id;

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
    bool custom; /* defined by a CRD, so perhaps not there */
    bool keeps_labels;
    const cdns_field *fields; /* besides the metadata */
} cdns_kind;

extern const cdns_kind cdns_kinds[CDNS_KINDS];

/* NULL for a kind that we do not read. `api_version` may be NULL. With `typos`, the name may be
 * that many edits away. */
const cdns_kind *cdns_kind_find(const char *name, const char *api_version, size_t typos);

/* Whether the group in an apiVersion is a slip or two away from that of a kind. */
bool cdns_kind_group_is_near(const cdns_kind *kind, const char *api_version);

#endif
