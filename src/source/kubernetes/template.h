/* The part of Go's templates that names objects: fields, and `index` on labels and annotations. */
#ifndef CDNS_SOURCE_KUBERNETES_TEMPLATE_H
#define CDNS_SOURCE_KUBERNETES_TEMPLATE_H

#include "base/arena.h"
#include "base/buf.h"
#include "source/document/value.h"

typedef struct cdns_template cdns_template;

typedef struct {
    const char *name;
    const char *namespace;
    const char *kind;
    const cdns_value *labels;
    const cdns_value *annotations;
} cdns_template_data;

/* Anything that it does not know is CLOUDDNS_ERR_INVALID. An empty text gives NULL. */
clouddns_status cdns_template_parse(const char *text, cdns_arena *arena, const cdns_template **out,
                                    clouddns_error **err);

/* Returns the first key that `index` did not find, or NULL. */
const char *cdns_template_expand(const cdns_template *template, const cdns_template_data *data,
                                 cdns_buf *out);

#endif
