/* The settings of clouddns_source_new(). */
#ifndef CDNS_SOURCE_KUBERNETES_OPTIONS_H
#define CDNS_SOURCE_KUBERNETES_OPTIONS_H

#include "base/list.h"
#include "source/kubernetes/kind.h"
#include "source/kubernetes/selector.h"
#include "source/kubernetes/template/template.h"

typedef struct cdns_source_options {
    cdns_arena arena;
    const cdns_template *template;
    bool reads[CDNS_KINDS];
    bool kinds_named; /* so each of them must exist */
    cdns_list namespaces;
    cdns_list ingress_classes;
    const cdns_selector *label_filter;
    const cdns_selector *annotation_filter;
    const char *ingress_service; /* NAMESPACE/NAME */
    const char *ingress_service_namespace;
    const char *prefixes[3]; /* of annotations; the first wins */
    const char *cluster_id;
    bool internal_services;
    bool node_ports;
    bool mate;
    bool terraform;
} cdns_source_options;

/* Takes a zeroed struct, which must be freed also after a failure. */
clouddns_status cdns_source_options_read(cdns_source_options *options, const char *const *settings,
                                         clouddns_error **err);
void cdns_source_options_free(cdns_source_options *options);

/* Calls the kind's `always_kept`, if it has one. */
static inline const char *cdns_always_kept(const cdns_source_options *options,
                                           const cdns_kind *kind)
{
    return kind->always_kept ? kind->always_kept(options) : NULL;
}

/* What follows one of our prefixes in an annotation's key, or NULL. */
const char *cdns_annotation_suffix(const cdns_source_options *options, const char *key);

/* The annotation with this suffix under the first prefix that has it, or NULL. */
const char *cdns_annotation(const cdns_source_options *options, const cdns_value *annotations,
                            const char *suffix);

#define CDNS_MATE_ANNOTATION "zalando.org/dnsname"
#define CDNS_OWN_PREFIX "clouddns/"

#endif
