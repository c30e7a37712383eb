/* Go's text/template on a Kubernetes object, with external-dns's functions. No C library has it. */
#ifndef CDNS_SOURCE_KUBERNETES_TEMPLATE_TEMPLATE_H
#define CDNS_SOURCE_KUBERNETES_TEMPLATE_TEMPLATE_H

#include "base/arena.h"
#include "base/buf.h"
#include "source/document/value.h"

/* The limits of one run. */
enum {
    CDNS_TEMPLATE_MAX_STEPS = 100000,
    CDNS_TEMPLATE_MAX_OUTPUT = 64 << 10, /* also of each text that a function makes */
    CDNS_TEMPLATE_MAX_MEMORY = 4 << 20,
};

typedef struct cdns_template cdns_template;

/* The object, and what it may leave out. */
typedef struct {
    const cdns_value *object;
    const char *kind;
    const char *api_version;
    const char *namespace;
    const char *source;    /* what `isSource` compares with */
    bool missing_is_empty; /* print an absent field or key as nothing, as Go does for typed objects
                            */
} cdns_template_data;

/* Wrong syntax is CLOUDDNS_ERR_INVALID. An empty text gives NULL. */
clouddns_status cdns_template_parse(const char *text, cdns_arena *arena, const cdns_template **out,
                                    clouddns_error **err);

/* Adds the result to `out`. If the template fails for this object, or prints an absent value beside
 * other text, the status is CLOUDDNS_ERR_INPUT. */
clouddns_status cdns_template_execute(const cdns_template *template, const cdns_template_data *data,
                                      cdns_buf *out, clouddns_error **err);

#endif
