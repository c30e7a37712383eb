/* Converts Kubernetes objects to endpoints. */
#ifndef CDNS_SOURCE_KUBERNETES_CONVERTER_H
#define CDNS_SOURCE_KUBERNETES_CONVERTER_H

#include <clouddns/endpoint.h>

#include "base/context.h"
#include "source/kubernetes/catalog.h"

clouddns_status cdns_convert_objects(const cdns_source_options *options, cdns_catalog *catalog,
                                     const clouddns_context *context, clouddns_endpoints *endpoints,
                                     clouddns_error **err);

/* The rest is for the files in kinds/. */

typedef struct cdns_converter {
    const cdns_source_options *options;
    cdns_catalog *catalog;
    clouddns_endpoints *endpoints;
    clouddns_status status; /* the first failure, so that callers check once */
    clouddns_error **err;

    /* The object that is being converted. */
    cdns_arena scratch;
    cdns_list lists;
    cdns_list spare; /* handed out once memory has run out */
    const cdns_kind *kind;
    const cdns_object *object;
    const cdns_value *root;
    const cdns_value *annotations;
    const char *namespace;
    const char *source;
    const char *source_setting;
    cdns_list pairs;        /* each is a name and one target */
    const char *pending;    /* why a name may have no targets */
    const char *error;      /* why the object is invalid */
    bool has_unknown_names; /* it may have more names, which are pending too */
} cdns_converter;

/* An empty list, and a text, that last until the next object. Never NULL. */
cdns_list *cdns_converter_list(cdns_converter *converter);
const char *cdns_converter_printf(cdns_converter *converter, const char *format, ...)
    CDNS_PRINTF(2, 3);

/* Adds a text unless it is NULL or empty; the second adds a field of each item, or with a NULL
 * `key` the items. */
void cdns_add_text(cdns_list *list, const char *text);
void cdns_add_texts(cdns_list *list, const cdns_value *items, const char *key);

/* The parts of a comma list, which may be NULL. */
cdns_list *cdns_converter_split(cdns_converter *converter, const char *text);

const char *cdns_converter_annotation(const cdns_converter *converter, const char *suffix);

/* The names from annotations; the same for the template. */
cdns_list *cdns_annotation_hostnames(cdns_converter *converter);
cdns_list *cdns_template_hostnames(cdns_converter *converter);

/* Adds the annotated names to `defined`, or picks between them as the annotation `suffix` says. */
cdns_list *cdns_select_hostnames(cdns_converter *converter, cdns_list *defined, const char *suffix);

/* The trees of other objects. With a NULL `name`, all of the kind. */
cdns_list *cdns_converter_find(cdns_converter *converter, cdns_kind_id kind, const char *namespace,
                               const char *name);

/* The targets of all calls for one name are merged. A name that gets none is pending. */
void cdns_converter_add_name(cdns_converter *converter, const char *name, const cdns_list *targets);
void cdns_converter_add_names(cdns_converter *converter, const cdns_list *names,
                              const cdns_list *targets);

/* Makes every name that was added so far pending. */
void cdns_converter_clear_targets(cdns_converter *converter);

/* Adds one endpoint at once. `settings` is left as it was. */
void cdns_converter_add_endpoint(cdns_converter *converter, const char *name,
                                 const cdns_list *targets, cdns_list *settings);
void cdns_converter_warn(cdns_converter *converter, const char *code, const char *message);

/* Adds the setting that an annotation stands for. False if it is none that we know. */
bool cdns_annotation_to_setting(cdns_converter *converter, const char *suffix, const char *value,
                                cdns_list *settings);

/* The settings from the object's annotations, with a warning for each that we do not support. */
cdns_list *cdns_annotation_settings(cdns_converter *converter);

/* A Service's external addresses, else what a Service's or an Ingress's status gives. */
cdns_list *cdns_load_balancer_targets(cdns_converter *converter, const cdns_value *object);

#endif
