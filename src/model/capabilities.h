/* What a provider can store, and its limits. clouddns_provider_new() explains each. */
#ifndef CDNS_MODEL_CAPABILITIES_H
#define CDNS_MODEL_CAPABILITIES_H

#include "base/error.h"

/* The properties of an alias target that follow from its host name. */
typedef struct {
    /* The zone id that an alias to the host needs. NULL if it is not known. */
    const char *(*zone_of)(const char *host);
    /* Whether it names a load balancer, whose zone id a lookup can find. */
    bool (*is_load_balancer)(const char *host);
    bool (*is_internal)(const char *host);
    /* Whether it names a CDN. An alias to one has no health check, and needs a public zone. */
    bool (*is_cdn)(const char *host);
    /* For an S3 website host, the regional endpoint: the host without its bucket. Else NULL. */
    const char *(*website_endpoint)(const char *host);
    /* The prefix under which the host answers AAAA queries. It is "" for most. */
    const char *(*ipv6_prefix)(const char *host);
    /* Whether two hosts are equal, apart from that prefix. */
    bool (*same_host)(const char *a, const char *b);
} cdns_alias_rules;

typedef struct {
    const cdns_alias_rules *alias_rules;
    unsigned types;    /* a bit for each cdns_type */
    unsigned routings; /* a bit for each cdns_routing */
    bool atomic;
    bool exact_deletes;
    bool properties;
    bool default_ttl;
    bool adjusts; /* it has the slot `adjust` */
    bool alias;
    bool health_checks;
    bool primary_health_check;
    bool unique_zone_ids;
    bool folded_sets;
    bool private_delegation;
    bool read_name;
    bool read_subtree;
    bool local;
    bool optional_final_dot;
    bool concurrent;
    uint64_t page_size;
    uint64_t max_weight;
    uint64_t max_set_values;
    uint64_t max_value_bytes;
    uint64_t max_batch_values;
    uint64_t max_batch_bytes;
    uint64_t max_batch_sets;
    uint64_t zone_quota;
} cdns_capabilities;

#endif
