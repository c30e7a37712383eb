/* Private to this folder. The values that a template computes with. */
#ifndef CDNS_SOURCE_KUBERNETES_TEMPLATE_VALUE_H
#define CDNS_SOURCE_KUBERNETES_TEMPLATE_VALUE_H

#include "source/kubernetes/template/template.h"

typedef struct {
    enum {
        CDNS_GO_NIL,
        CDNS_GO_BOOL,
        CDNS_GO_NUMBER,
        CDNS_GO_STRING,
        CDNS_GO_COLLECTION,
        CDNS_GO_OBJECT, /* the whole object, which has the fields of its metadata too */
    } type;
    bool exact_keys;        /* a map of labels or the like, not a struct */
    const char *text;       /* "" for nil; NULL for a collection or the object */
    const cdns_value *tree; /* of a collection or the object */
    const char *missing;    /* the absent field or key that it was made from, if any */
} cdns_go_value;

/* `tree` may be NULL. */
cdns_go_value cdns_go_from_tree(const cdns_value *tree);
cdns_go_value cdns_go_string(const char *text);
cdns_go_value cdns_go_bool(bool truth);
bool cdns_go_is_true(const cdns_go_value *value);

/* False if it is not a whole number. Nil counts as 0. */
bool cdns_go_integer(const cdns_go_value *value, int64_t *out);

/* Whether the whole object has a field of this name. */
bool cdns_go_is_object_field(const char *name);

/* Takes Go's spelling of a field (ClusterIP) and that of JSON (clusterIP). An absent one is nil. */
cdns_go_value cdns_go_field(const cdns_go_value *value, const char *name,
                            const cdns_template_data *data);

#endif
