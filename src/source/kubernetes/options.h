/* The settings of clouddns_source_new(). */
#ifndef CDNS_SOURCE_KUBERNETES_OPTIONS_H
#define CDNS_SOURCE_KUBERNETES_OPTIONS_H

#include "base/list.h"
#include "source/kubernetes/kind.h"
#include "source/kubernetes/selector.h"
#include "source/kubernetes/template/template.h"

typedef enum {
    CDNS_FQDN_TEMPLATE,
    CDNS_TARGET_TEMPLATE,
    CDNS_FQDN_TARGET_TEMPLATE,
    CDNS_TEMPLATES,
} cdns_template_id;

/* The settings' names, indexed by template. */
extern const char *const cdns_template_keys[CDNS_TEMPLATES];

/* The older tool whose annotations are read too. */
typedef enum {
    CDNS_COMPATIBILITY_NONE,
    CDNS_COMPATIBILITY_MATE,
    CDNS_COMPATIBILITY_MOLECULE,
    CDNS_COMPATIBILITY_KOPS,
} cdns_compatibility;

/* <clouddns/source.h> describes the settings that these members are named after. */
typedef struct cdns_source_options {
    cdns_arena arena;
    bool mate;
    bool external_dns;
    bool terraform;
    const char *cluster_id;

    /* Which objects. */
    const cdns_kind *kinds[CDNS_KINDS]; /* `cdns_kinds`, but the DNSEndpoint may be renamed */
    bool reads[CDNS_KINDS];
    bool kinds_named; /* so each of them must exist */
    cdns_list namespaces;
    cdns_list ingress_classes;
    cdns_list service_types;
    const cdns_selector *label_filter;
    const cdns_selector *annotation_filter;
    const cdns_selector *gateway_label_filter;
    const char *gateway_name;
    const char *gateway_namespace;
    const char *openshift_router_name;
    bool gateway_listener_sets;
    bool ignore_non_host_network_pods;
    bool traefik_enable_legacy;
    bool traefik_disable_new;

    /* Which names. */
    const char *prefixes[3]; /* of annotations; the first wins */
    const cdns_template *templates[CDNS_TEMPLATES];
    const char *pod_source_domain;
    cdns_compatibility compatibility;
    bool combine_fqdn_annotation;
    bool ignore_hostname_annotation;
    bool ignore_ingress_rules_spec;
    bool ignore_ingress_tls_spec;
    bool publish_internal_services;
    bool publish_node_ports;

    /* Which targets. */
    const char *ingress_service; /* NAMESPACE/NAME */
    const char *ingress_service_namespace;
    cdns_list default_targets;
    cdns_list target_networks; /* these three hold cdns_network */
    cdns_list excluded_networks;
    cdns_list nat64_networks;
    cdns_list resolvers; /* empty unless load balancers' host names are resolved */
    bool force_default_targets;
    bool publish_host_ip;
    bool always_publish_not_ready_addresses;
    bool expose_internal_ipv6;
    bool exclude_unschedulable;
    bool resolve_service_load_balancer_hostname;

    /* Which records. */
    unsigned unmanaged_types; /* a bit for each cdns_type */
    uint64_t default_ttl;     /* these two are in seconds */
    uint64_t lowest_ttl;
    bool create_ptr;
    bool allows_ptr; /* an annotation may ask for PTR records */
    bool ignore_routing_annotations;
    bool prefer_alias;
    bool aws_prefer_cname;
    bool aws_evaluate_target_health;
} cdns_source_options;

/* Takes a zeroed struct, which must be freed also after a failure. */
clouddns_status cdns_source_options_read(cdns_source_options *options, const char *const *settings,
                                         clouddns_error **err);
void cdns_source_options_free(cdns_source_options *options);

/* What follows one of our prefixes in an annotation's key, or NULL. */
const char *cdns_annotation_suffix(const cdns_source_options *options, const char *key);

/* The annotation with this suffix under the first prefix that has it, or NULL. */
const char *cdns_annotation(const cdns_source_options *options, const cdns_value *annotations,
                            const char *suffix);

#define CDNS_MATE_ANNOTATION "zalando.org/dnsname"
#define CDNS_NEW_PREFIX "external-dns.kubernetes.io/"
#define CDNS_OLD_PREFIX "external-dns.alpha.kubernetes.io/"
#define CDNS_OWN_PREFIX "clouddns/"

#endif
