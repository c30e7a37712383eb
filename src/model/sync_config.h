/* The settings of one owner: its scope, policy, delete limit and registry. */
#ifndef CDNS_MODEL_SYNC_CONFIG_H
#define CDNS_MODEL_SYNC_CONFIG_H

#include "model/zone.h"

enum {
    CDNS_AES_KEY_SIZE = 32,
    CDNS_MOST_WORKERS = 64,
};

typedef enum {
    CDNS_POLICY_SYNC,
    CDNS_POLICY_UPSERT_ONLY,
    CDNS_POLICY_CREATE_ONLY
} cdns_policy;
typedef enum {
    CDNS_IPV6_AUTO,
    CDNS_IPV6_ALWAYS,
    CDNS_IPV6_NEVER
} cdns_alias_ipv6;

/* The format of ownership markers. */
typedef enum {
    CDNS_REGISTRY_CLOUDDNS,
    CDNS_REGISTRY_EXTERNAL_DNS,
    CDNS_REGISTRY_MATE,
    CDNS_REGISTRY_NONE
} cdns_registry_id;
extern const char *const cdns_registry_names[];

typedef struct {
    uint64_t count;   /* removing more than this many names, */
    uint64_t percent; /* and more than this share of them, is a mass delete */
} cdns_delete_limit;

typedef struct {
    cdns_registry_id registry;
    const char *owner; /* NULL for unowned records */
} cdns_adoption;

typedef struct {
    cdns_arena arena;
    const char *owner;
    const char *cluster_id; /* may be NULL */
    cdns_list zones;        /* names and ids, as given */
    cdns_list zone_tags;
    clouddns_visibility zone_type;
    cdns_list domains;
    cdns_list excluded_domains;
    struct cdns_name_pattern *domain_pattern; /* these two may be NULL */
    struct cdns_name_pattern *excluded_pattern;
    bool domains_select_zones;
    uint64_t filter_digest;   /* of the three settings above, and of `types` */
    unsigned unmanaged_types; /* a bit for each type that is neither written nor removed */
    bool external_dns;
    cdns_policy policy;
    cdns_delete_limit delete_limit;
    cdns_alias_ipv6 alias_ipv6;
    cdns_registry_id registry;
    unsigned unmarked_types; /* A, AAAA, CNAME, and those of the setting `types` */
    unsigned joined_types;   /* a shared endpoint may add to an unmarked set of these */
    bool own_geoproximity;
    cdns_list adoptions;
    const char *txt_prefix;
    const char *txt_suffix;
    const char *txt_wildcard;
    bool has_aes_key;
    unsigned char aes_key[CDNS_AES_KEY_SIZE];
    /* These matter to a sync object alone. */
    uint64_t delete_window_ms;
    uint64_t interval_ms;
    uint64_t audit_ms;
    uint64_t workers;
    bool wait;
    bool no_auto_lookup;
} cdns_config;

/* Reads the settings `max_delete` and `allow_mass_delete`. */
clouddns_status cdns_delete_limit_parse(const char *const *settings, cdns_delete_limit *out,
                                        clouddns_error **err);

/* Fills a zeroed config, which must be cleared afterwards, also on failure. */
clouddns_status cdns_config_parse(cdns_config *config, const char *owner,
                                  const char *const *settings, clouddns_error **err);
void cdns_config_clear(cdns_config *config);

/* Whether the settings leave out some zones. */
bool cdns_config_selects_zones(const cdns_config *config);
bool cdns_config_includes_zone(const cdns_config *config, const clouddns_zone *zone);
bool cdns_config_includes_name(const cdns_config *config, const char *name);

/* Whether the settings leave out some names or types. */
bool cdns_config_filters_records(const cdns_config *config);

/* Whether one value of the setting `zone` names this zone, or gives its id. */
bool cdns_zone_selector_matches(const char *selector, const clouddns_zone *zone);
bool cdns_config_selects_by_id(const cdns_config *config, const clouddns_zone *zone);

/* Whether any name in the zone can be in scope. */
bool cdns_config_overlaps_zone(const cdns_config *config, const char *zone);

bool cdns_config_adopts(const cdns_config *config, cdns_registry_id registry, const char *owner);
bool cdns_config_adopts_from(const cdns_config *config, cdns_registry_id registry);

#endif
