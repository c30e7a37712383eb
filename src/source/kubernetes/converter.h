/* Converts Kubernetes objects to endpoints. */
#ifndef CDNS_SOURCE_KUBERNETES_CONVERTER_H
#define CDNS_SOURCE_KUBERNETES_CONVERTER_H

#include <clouddns/endpoint.h>

#include "base/context.h"
#include "source/kubernetes/catalog.h"
#include "source/kubernetes/hostname_resolver.h"

clouddns_status cdns_convert_objects(const cdns_source_options *options, cdns_catalog *catalog,
                                     const clouddns_context *context, clouddns_endpoints *endpoints,
                                     clouddns_error **err);

/* The rest is for the files in this folder and in kinds/. */

typedef struct cdns_converter {
    const cdns_source_options *options;
    const clouddns_context *context;
    cdns_catalog *catalog;
    clouddns_endpoints *endpoints;
    cdns_hostname_resolver resolver;
    cdns_table
        cache; /* for results that many objects share; its items are in the catalog's arena */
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
    const char *name;
    const char *source;
    const char *source_setting;
    cdns_list pairs;        /* each is a name and one target */
    cdns_list *ptr_records; /* NULL until there is one */
    const char *alias_type; /* "A" or "AAAA", if an alias is wanted in that type only */
    bool wants_ptr;
    bool ignores_settings;  /* the names that are added now take no TTL or routing */
    const char *pending;    /* why a name may have no targets */
    const char *error;      /* why the object is invalid */
    bool has_unknown_names; /* it may have more names, which are pending too */
} cdns_converter;

/* An empty list, and a text, that last until the next object. Never NULL. */
cdns_list *cdns_converter_list(cdns_converter *converter);
const char *cdns_converter_printf(cdns_converter *converter, const char *format, ...)
    CDNS_PRINTF(2, 3);

/* Keeps the first failure. */
void cdns_converter_check(cdns_converter *converter, clouddns_status status);

/* Adds a text unless it is NULL or empty; the second adds a field of each item, or with a NULL
 * `key` the items. */
void cdns_add_text(cdns_list *list, const char *text);
void cdns_add_texts(cdns_list *list, const cdns_value *items, const char *key);
void cdns_add_all(cdns_list *list, const cdns_list *texts);

/* The parts of a comma list, which may be NULL. */
cdns_list *cdns_converter_split(cdns_converter *converter, const char *text);

/* The tree of another object, or NULL. `namespace` is NULL for a cluster-wide kind. */
const cdns_value *cdns_converter_get(cdns_converter *converter, cdns_kind_id kind,
                                     const char *namespace, const char *name);

/* The trees of other objects. With a NULL `name`, all in the namespace, or with neither, all. */
cdns_list *cdns_converter_find(cdns_converter *converter, cdns_kind_id kind, const char *namespace,
                               const char *name);

/* The targets of all calls for one name are merged. A name that gets none is pending. */
void cdns_converter_add_name(cdns_converter *converter, const char *name, const cdns_list *targets);
void cdns_converter_add_names(cdns_converter *converter, const cdns_list *names,
                              const cdns_list *targets);

/* Makes every name that was added so far pending. */
void cdns_converter_clear_targets(cdns_converter *converter);

/* Whether the object has asked for a name so far. For external-dns, a pending one does not count.
 */
bool cdns_converter_has_names(const cdns_converter *converter);

/* Whether templates apply: the object has no name so far, or the settings combine the two. */
bool cdns_converter_uses_templates(const cdns_converter *converter);

/* The parts of a template's result. If it failed, the object is invalid. */
cdns_list *cdns_template_result(cdns_converter *converter, cdns_template_id template);

/* Adds the NAME:TARGET pairs of `fqdn_target_template`, if templates apply. */
void cdns_converter_add_template_pairs(cdns_converter *converter);

/* Adds `names`, and those of `fqdn_template` if templates apply, all with the same targets. */
void cdns_converter_add_with_template(cdns_converter *converter, const cdns_list *names,
                                      const cdns_list *targets);

/* Adds one endpoint at once, as it is. `settings` is left as it was. */
void cdns_converter_add_endpoint(cdns_converter *converter, const char *name,
                                 const cdns_list *targets, cdns_list *settings);
void cdns_converter_warn(cdns_converter *converter, const char *code, const char *message);

#endif
