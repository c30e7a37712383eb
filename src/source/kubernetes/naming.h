/* Working out the endpoints that objects ask for. */
#ifndef CDNS_SOURCE_KUBERNETES_NAMING_H
#define CDNS_SOURCE_KUBERNETES_NAMING_H

#include <clouddns/endpoint.h>

#include "base/context.h"
#include "source/kubernetes/catalog.h"

clouddns_status cdns_name_objects(const cdns_source_options *options, cdns_catalog *catalog,
                                  const clouddns_context *context, clouddns_endpoints *endpoints,
                                  clouddns_error **err);

/* The rest is for the files of the single kinds. */

typedef struct cdns_naming {
    const cdns_source_options *options;
    cdns_catalog *catalog;
    clouddns_endpoints *endpoints;
    clouddns_status status; /* the first failure, so that callers check once */
    clouddns_error **err;

    /* Of the object at hand. */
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
    cdns_list wishes;
    const char *pending; /* why a name may have no targets */
    const char *error;   /* why its names cannot be worked out */
    bool more_names;     /* it may have others, which are pending too */
} cdns_naming;

/* An empty list, and a text, that last until the next object. Never NULL. */
cdns_list *cdns_naming_list(cdns_naming *naming);
const char *cdns_naming_printf(cdns_naming *naming, const char *format, ...) CDNS_PRINTF(2, 3);

/* Adds a text unless it is NULL or empty; the second adds a field of each item, or with a NULL
 * `key` the items. */
void cdns_naming_add(cdns_list *list, const char *text);
void cdns_naming_add_each(cdns_list *list, const cdns_value *items, const char *key);

/* The parts of a comma list, which may be NULL. */
cdns_list *cdns_naming_split(cdns_naming *naming, const char *text);

const char *cdns_naming_annotation(const cdns_naming *naming, const char *suffix);

/* The names from annotations; the same for the template. */
cdns_list *cdns_naming_annotated(cdns_naming *naming);
cdns_list *cdns_naming_templated(cdns_naming *naming);

/* Adds the annotated names to `defined`, or picks between them as the annotation `suffix` says. */
cdns_list *cdns_naming_hosts(cdns_naming *naming, cdns_list *defined, const char *suffix);

/* The trees of other objects. With a NULL `name`, all of the kind. */
cdns_list *cdns_naming_find(cdns_naming *naming, cdns_kind_id kind, const char *namespace,
                            const char *name);

/* The targets of all wishes for one name are joined. A name that gets none is pending. */
void cdns_naming_want(cdns_naming *naming, const char *name, const cdns_list *targets);
void cdns_naming_want_each(cdns_naming *naming, const cdns_list *names, const cdns_list *targets);

/* Makes every name that was wanted so far pending. */
void cdns_naming_hold(cdns_naming *naming);

/* Adds one endpoint at once. `settings` is left as it was. */
void cdns_naming_emit(cdns_naming *naming, const char *name, const cdns_list *targets,
                      cdns_list *settings);
void cdns_naming_warn(cdns_naming *naming, const char *code, const char *message);

/* Adds the setting that an annotation stands for. False if it is none that we know. */
bool cdns_naming_translate(cdns_naming *naming, const char *suffix, const char *value,
                           cdns_list *settings);

/* The settings from the object's annotations, with a warning for each that we do not support. */
cdns_list *cdns_naming_settings(cdns_naming *naming);

/* A Service's external addresses, else what a Service's or an Ingress's status gives. */
cdns_list *cdns_balancer_targets(cdns_naming *naming, const cdns_value *object);

#endif
