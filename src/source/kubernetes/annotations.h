/* The annotations of external-dns, those of older tools, and our own. */
#ifndef CDNS_SOURCE_KUBERNETES_ANNOTATIONS_H
#define CDNS_SOURCE_KUBERNETES_ANNOTATIONS_H

#include "source/kubernetes/converter.h"

#define CDNS_MOLECULE_ANNOTATION "domainName"
#define CDNS_KOPS_EXTERNAL_ANNOTATION "dns.alpha.kubernetes.io/external"
#define CDNS_KOPS_INTERNAL_ANNOTATION "dns.alpha.kubernetes.io/internal"

/* Whether an annotation can matter for DNS. The others are not kept in memory. */
bool cdns_annotation_is_kept(const cdns_source_options *options, const char *key);

/* The groups of annotations that have an effect on this kind. */
unsigned cdns_annotation_groups(const cdns_source_options *options, const cdns_kind *kind);

/* Whether the annotation `controller` counts for this kind, and names another one. */
bool cdns_is_for_other_controller(const cdns_source_options *options, const cdns_kind *kind,
                                  const cdns_value *annotations);

/* One of external-dns's annotations of the object, by what follows the prefix; or NULL. */
const char *cdns_converter_annotation(const cdns_converter *converter, const char *suffix);

/* The parts of the object's annotation with this whole key. */
cdns_list *cdns_annotation_list(cdns_converter *converter, const char *key);

/* The names from the annotations `hostname` and `internal-hostname`. */
cdns_list *cdns_annotation_hostnames(cdns_converter *converter);
cdns_list *cdns_annotation_internal_hostnames(cdns_converter *converter);

/* The targets from the annotation `target` of any object's tree, which may be NULL. */
cdns_list *cdns_annotation_targets(cdns_converter *converter, const cdns_value *object);

/* The index of an annotation's value among `choices`, which end with NULL; -1 if it is absent or
 * wrong. A wrong one makes the object invalid, but for external-dns it only gives a warning. */
int cdns_annotation_choice(cdns_converter *converter, const char *suffix,
                           const char *const *choices);

typedef enum {
    CDNS_HOSTS_BOTH = -1,
    CDNS_HOSTS_ANNOTATION_ONLY,
    CDNS_HOSTS_DEFINED_ONLY,
} cdns_hostname_source;

/* Reads `ingress-hostname-source` or `gateway-hostname-source`. */
cdns_hostname_source cdns_annotation_hostname_source(cdns_converter *converter, const char *suffix);

/* Adds the setting that an annotation stands for. False if it is none that we know. */
bool cdns_annotation_to_setting(cdns_converter *converter, const char *suffix, const char *value,
                                cdns_list *settings);

/* The endpoint settings from the object's annotations. */
cdns_list *cdns_annotation_settings(cdns_converter *converter);

/* Warns of each annotation that is unknown, or has no effect on the object's kind. False if the
 * object is for another controller. */
bool cdns_check_annotations(cdns_converter *converter);

/* Warns of each annotation in these groups, with the reason why it has no effect here. */
void cdns_warn_of_unused(cdns_converter *converter, unsigned groups, const char *reason);

#endif
