/* What is kept of a Kubernetes object: the fields that DNS needs, as one short JSON text. */
#ifndef CDNS_SOURCE_KUBERNETES_OBJECT_H
#define CDNS_SOURCE_KUBERNETES_OBJECT_H

#include "source/kubernetes/options.h"

/* One allocation, for free(). */
typedef struct {
    const char *key;   /* NAMESPACE/NAME, or NAME */
    const char *index; /* what it is looked up by: its key, or an EndpointSlice's Service's */
    /* Every field has the shape that its kind declares. Besides them it may hold `error`,
     * and for each template, under the name of its setting, a `text` or an `error`.
     * An object that gives no names and is filtered out holds only `ignored`. */
    const char *json;
    bool selected;   /* it passes the filters */
    const char *uid; /* "" unless it is selected and may ask for names */
    /* Both are 0 unless it is a DNSEndpoint. */
    uint64_t generation;
    uint64_t observed_generation;
    const char *file;
    size_t line;
    const cdns_value *tree; /* the catalog's */
} cdns_object;

/* Adds the key. False if the object has no usable name. */
bool cdns_object_key(const cdns_kind *kind, const cdns_value *root, cdns_buf *out);

/* *out is NULL for an object that is filtered out. One without a name is CLOUDDNS_ERR_INPUT. */
clouddns_status cdns_object_new(const cdns_source_options *options, const cdns_kind *kind,
                                const cdns_value *root, cdns_object **out, clouddns_error **err);

/* Either may be NULL. */
bool cdns_object_equal(const cdns_object *a, const cdns_object *b);

#endif
