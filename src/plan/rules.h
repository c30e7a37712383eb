/* An owner's settings: scope, policy, guards and whose markers count. */
#ifndef CDNS_PLAN_RULES_H
#define CDNS_PLAN_RULES_H

#include "model/zone.h"
#include "plan/guard.h"

enum {
    CDNS_AES_KEY_SIZE = 32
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

/* Whose markers. */
typedef enum {
    CDNS_TOOL_CLOUDDNS,
    CDNS_TOOL_EXTERNAL_DNS,
    CDNS_TOOL_MATE,
    CDNS_TOOL_NONE
} cdns_tool;
extern const char *const cdns_tool_names[];

typedef struct {
    cdns_tool tool;
    const char *owner; /* NULL for unowned records */
} cdns_adoption;

typedef struct {
    cdns_arena arena;
    const char *owner;
    cdns_list zones; /* names and ids, as given */
    cdns_list zone_tags;
    clouddns_visibility zone_type;
    cdns_list domains;
    cdns_list excluded_domains;
    cdns_policy policy;
    cdns_delete_limit delete_limit;
    cdns_alias_ipv6 alias_ipv6;
    cdns_tool registry;
    unsigned unmarked_types; /* those that the registry "none" owns */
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
    bool wait;
} cdns_rules;

/* Fills zeroed rules, which must be cleared afterwards, also on failure. */
clouddns_status cdns_rules_parse(cdns_rules *rules, const char *owner, const char *const *settings,
                                 clouddns_error **err);
void cdns_rules_clear(cdns_rules *rules);

bool cdns_rules_narrow_zones(const cdns_rules *rules);
bool cdns_rules_admit_zone(const cdns_rules *rules, const clouddns_zone *zone);
bool cdns_rules_admit_name(const cdns_rules *rules, const char *name);

/* Whether one value of the setting `zone` names this zone, or gives its id. */
bool cdns_zone_selector_matches(const char *selector, const clouddns_zone *zone);
bool cdns_rules_pick_by_id(const cdns_rules *rules, const clouddns_zone *zone);

/* Whether any name in the zone can be in scope. */
bool cdns_rules_reach_into(const cdns_rules *rules, const char *zone);

bool cdns_rules_adopt(const cdns_rules *rules, cdns_tool tool, const char *owner);
bool cdns_rules_adopt_from(const cdns_rules *rules, cdns_tool tool);

#endif
