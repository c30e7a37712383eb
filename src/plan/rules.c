#include "plan/rules.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <string.h>

#include "base/settings.h"
#include "base/text.h"
#include "config.h"
#include "model/capabilities.h"
#include "model/name.h"
#include "model/rdata.h"

enum {
    OWNER_LONGEST = 63,
    FOREIGN_OWNER_LONGEST = 200,
    MINUTE = 60000,
    HOUR = 60 * MINUTE
};

const char *const cdns_tool_names[] = {"clouddns", "external-dns", "mate", "none", NULL};

/* A leading dot is kept: it stands for the names below a domain, without the domain itself. */
static clouddns_status parse_domains(cdns_rules *rules, const char *const *settings,
                                     const char *key, cdns_list *into, clouddns_error **err)
{
    const char *value;
    for (size_t i = 0; (value = cdns_settings_nth(settings, key, i)); i++) {
        char canonical[CDNS_NAME_SIZE];
        bool below = *value == '.';
        const char *flaw = cdns_name_from_user(value + below, canonical);
        if (flaw || *canonical == '*')
            return cdns_fail(err, CLOUDDNS_ERR_INVALID, "%s \"%s\" is wrong: %s", key, value,
                             flaw ? flaw : "leave the \"*\" out");
        CDNS_TRY(cdns_list_add(
            into, cdns_arena_printf(&rules->arena, "%s%s", below ? "." : "", canonical), err));
    }
    return CLOUDDNS_OK;
}

static clouddns_status parse_texts(cdns_rules *rules, const char *const *settings, const char *key,
                                   cdns_list *into, clouddns_error **err)
{
    const char *value;
    for (size_t i = 0; (value = cdns_settings_nth(settings, key, i)); i++) {
        if (!*value)
            return cdns_fail(err, CLOUDDNS_ERR_INVALID, "%s is empty", key);
        const char *bare = cdns_after(value, "/hostedzone/");
        CDNS_TRY(cdns_list_add(into, cdns_arena_strdup(&rules->arena, bare ? bare : value), err));
    }
    return CLOUDDNS_OK;
}

static clouddns_status parse_scope(cdns_rules *rules, const char *const *settings,
                                   clouddns_error **err)
{
    static const char *const zone_types[] = {"any", "public", "private", NULL};
    unsigned zone_type = CLOUDDNS_VISIBILITY_ANY;
    CDNS_TRY(cdns_settings_choice(settings, "zone_type", zone_types, &zone_type, err));
    rules->zone_type = zone_type;
    CDNS_TRY(parse_texts(rules, settings, "zone", &rules->zones, err));
    CDNS_TRY(parse_texts(rules, settings, "zone_tag", &rules->zone_tags, err));
    CDNS_TRY(parse_domains(rules, settings, "domain", &rules->domains, err));
    return parse_domains(rules, settings, "exclude_domain", &rules->excluded_domains, err);
}

static clouddns_status parse_adoption(cdns_rules *rules, const char *value, clouddns_error **err)
{
    static const char *const prefixes[] = {"owner:", "external-dns:", "mate:"};
    cdns_adoption adoption = {CDNS_TOOL_CLOUDDNS};
    while (adoption.tool < CDNS_TOOL_NONE && !cdns_after(value, prefixes[adoption.tool]))
        adoption.tool++;
    const char *owner =
        adoption.tool < CDNS_TOOL_NONE ? cdns_after(value, prefixes[adoption.tool]) : NULL;
    if (owner ? !*owner : !cdns_equal(value, "unowned"))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "adopt is \"%s\"; use external-dns:ID, mate:GROUP, owner:ID or unowned",
                         value);
    adoption.owner = cdns_arena_strdup(&rules->arena, owner);
    return cdns_list_add(&rules->adoptions,
                         cdns_arena_copy(&rules->arena, &adoption, sizeof adoption), err);
}

static clouddns_status parse_affix(cdns_rules *rules, const char *const *settings, const char *key,
                                   const char **out, clouddns_error **err)
{
    const char *value = cdns_settings_get(settings, key);
    char *copy = cdns_arena_strdup(&rules->arena, value ? value : "");
    if (!copy)
        return cdns_no_memory(err);
    for (char *c = copy; *c; c++)
        *c = cdns_lower(*c);
    *out = copy;
    if (!cdns_is_made_of(copy, strstr(copy, "%{record_type}") ? "._-%{}" : "._-"))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "%s \"%s\" cannot be part of a name", key,
                         copy);
    return CLOUDDNS_OK;
}

static clouddns_status parse_aes_key(cdns_rules *rules, const char *key, clouddns_error **err)
{
    enum {
        ENCODED_SIZE = 44
    };
    unsigned char text[ENCODED_SIZE];
    unsigned char decoded[ENCODED_SIZE];
    if (!key)
        return CLOUDDNS_OK;
    if (!CDNS_WITH_ENCRYPTED_MARKERS)
        return cdns_fail(
            err, CLOUDDNS_ERR_UNSUPPORTED,
            "this build cannot read encrypted markers; build with -Dencrypted_markers=enabled");
    size_t length = strlen(key);
    for (size_t i = 0; length == ENCODED_SIZE && i < length; i++)
        text[i] = key[i] == '-' ? '+' : key[i] == '_' ? '/' : (unsigned char)key[i];
    bool encoded = length == ENCODED_SIZE && key[length - 1] == '=' &&
                   EVP_DecodeBlock(decoded, text, ENCODED_SIZE) == CDNS_AES_KEY_SIZE + 1;
    if (!encoded && length != CDNS_AES_KEY_SIZE)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "txt_aes_key must be 32 characters, or 32 bytes in base64");
    memcpy(rules->aes_key, encoded ? (const void *)decoded : key, CDNS_AES_KEY_SIZE);
    rules->has_aes_key = true;
    return CLOUDDNS_OK;
}

static clouddns_status parse_ownership(cdns_rules *rules, const char *const *settings,
                                       clouddns_error **err)
{
    unsigned registry = CDNS_TOOL_CLOUDDNS;
    CDNS_TRY(cdns_settings_choice(settings, "registry", cdns_tool_names, &registry, err));
    rules->registry = registry;
    if (registry == CDNS_TOOL_NONE && rules->zones.count == 0)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "the registry \"none\" owns every unmarked address record, so name its "
                         "zones with zone (--zone)");
    if (registry != CDNS_TOOL_NONE && cdns_settings_get(settings, "types"))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "types goes with the registry \"none\" alone");
    rules->unmarked_types = 1U << CDNS_A | 1U << CDNS_AAAA | 1U << CDNS_CNAME;
    CDNS_TRY(cdns_types_parse(settings, "types", &rules->unmarked_types, err));
    const char *value;
    for (size_t i = 0; (value = cdns_settings_nth(settings, "adopt", i)); i++)
        CDNS_TRY(parse_adoption(rules, value, err));
    CDNS_TRY(parse_affix(rules, settings, "txt_prefix", &rules->txt_prefix, err));
    CDNS_TRY(parse_affix(rules, settings, "txt_suffix", &rules->txt_suffix, err));
    CDNS_TRY(parse_affix(rules, settings, "txt_wildcard_replacement", &rules->txt_wildcard, err));
    if (*rules->txt_prefix && *rules->txt_suffix)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "txt_prefix and txt_suffix exclude each other");
    return parse_aes_key(rules, cdns_settings_get(settings, "txt_aes_key"), err);
}

/* The other tools' ids are often a zone's path or a cluster's ARN. */
static clouddns_status check_owner(const char *owner, const char *registry, clouddns_error **err)
{
    bool foreign = cdns_equal(registry, cdns_tool_names[CDNS_TOOL_EXTERNAL_DNS]) ||
                   cdns_equal(registry, cdns_tool_names[CDNS_TOOL_MATE]);
    size_t longest = foreign ? FOREIGN_OWNER_LONGEST : OWNER_LONGEST;
    if (*owner && strlen(owner) <= longest && cdns_is_made_of(owner, foreign ? "._-:/@+" : "._-"))
        return CLOUDDNS_OK;
    return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                     "the owner id \"%s\" is not 1 to %zu of A-Z a-z 0-9 . _ -%s", owner, longest,
                     foreign ? " : / @ +" : "");
}

clouddns_status cdns_rules_parse(cdns_rules *rules, const char *owner, const char *const *settings,
                                 clouddns_error **err)
{
    static const char *const keys[] = {"zone",
                                       "zone_type",
                                       "zone_tag",
                                       "domain",
                                       "exclude_domain",
                                       "policy",
                                       "max_delete",
                                       "allow_mass_delete",
                                       "delete_window",
                                       "alias_ipv6",
                                       "registry",
                                       "types",
                                       "adopt",
                                       "txt_prefix",
                                       "txt_suffix",
                                       "txt_wildcard_replacement",
                                       "txt_aes_key",
                                       "interval",
                                       "audit",
                                       "wait",
                                       NULL};
    static const char *const policies[] = {"sync", "upsert-only", "create-only", NULL};
    static const char *const twins[] = {"auto", "always", "never", NULL};
    CDNS_TRY(check_owner(owner ? owner : "", cdns_settings_get(settings, "registry"), err));
    CDNS_TRY(cdns_settings_check(settings, keys, "sync", err));
    rules->owner = cdns_arena_strdup(&rules->arena, owner);
    unsigned policy = CDNS_POLICY_SYNC;
    unsigned twin = CDNS_IPV6_AUTO;
    CDNS_TRY(cdns_settings_choice(settings, "policy", policies, &policy, err));
    CDNS_TRY(cdns_settings_choice(settings, "alias_ipv6", twins, &twin, err));
    rules->policy = policy;
    rules->alias_ipv6 = twin;
    rules->delete_window_ms = 10ULL * MINUTE;
    rules->interval_ms = MINUTE;
    rules->audit_ms = HOUR;
    CDNS_TRY(cdns_settings_duration(settings, "delete_window", &rules->delete_window_ms, err));
    CDNS_TRY(cdns_settings_duration(settings, "interval", &rules->interval_ms, err));
    CDNS_TRY(cdns_settings_duration(settings, "audit", &rules->audit_ms, err));
    CDNS_TRY(cdns_settings_bool(settings, "wait", &rules->wait, err));
    CDNS_TRY(cdns_delete_limit_parse(settings, &rules->delete_limit, err));
    CDNS_TRY(parse_scope(rules, settings, err));
    CDNS_TRY(parse_ownership(rules, settings, err));
    return rules->arena.failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

void cdns_rules_clear(cdns_rules *rules)
{
    cdns_list_free(&rules->zones);
    cdns_list_free(&rules->zone_tags);
    cdns_list_free(&rules->domains);
    cdns_list_free(&rules->excluded_domains);
    cdns_list_free(&rules->adoptions);
    cdns_arena_free(&rules->arena);
    OPENSSL_cleanse(rules, sizeof *rules);
}

bool cdns_rules_narrow_zones(const cdns_rules *rules)
{
    return rules->zones.count || rules->zone_tags.count || rules->zone_type;
}

bool cdns_zone_selector_matches(const char *selector, const clouddns_zone *zone)
{
    char name[CDNS_NAME_SIZE];
    return cdns_zone_has_id(zone, selector) ||
           (!cdns_name_from_user(selector, name) && cdns_equal(name, zone->name));
}

bool cdns_rules_pick_by_id(const cdns_rules *rules, const clouddns_zone *zone)
{
    CDNS_EACH (const char, selector, &rules->zones)
        if (cdns_zone_has_id(zone, selector))
            return true;
    return false;
}

static bool has_tag(const clouddns_zone *zone, const char *wanted)
{
    const char *tag;
    for (size_t i = 0; (tag = cdns_settings_nth(zone->settings, "tag", i)); i++)
        if (cdns_equal(tag, wanted) || (!strchr(wanted, '=') && cdns_setting_value(tag, wanted)))
            return true;
    return false;
}

bool cdns_rules_admit_zone(const cdns_rules *rules, const clouddns_zone *zone)
{
    if (rules->zone_type && zone->is_private != (rules->zone_type == CLOUDDNS_VISIBILITY_PRIVATE))
        return false;
    CDNS_EACH (const char, tag, &rules->zone_tags)
        if (!has_tag(zone, tag))
            return false;
    CDNS_EACH (const char, selector, &rules->zones)
        if (cdns_zone_selector_matches(selector, zone))
            return true;
    return rules->zones.count == 0;
}

static bool in_any(const cdns_list *domains, const char *name)
{
    CDNS_EACH (const char, domain, domains)
        if (*domain == '.' ? cdns_ends_with(name, domain) : cdns_name_within(name, domain))
            return true;
    return false;
}

bool cdns_rules_admit_name(const cdns_rules *rules, const char *name)
{
    return (rules->domains.count == 0 || in_any(&rules->domains, name)) &&
           !in_any(&rules->excluded_domains, name);
}

bool cdns_rules_reach_into(const cdns_rules *rules, const char *zone)
{
    if (in_any(&rules->excluded_domains, zone))
        return false;
    CDNS_EACH (const char, domain, &rules->domains)
        if (cdns_name_within(domain + (*domain == '.'), zone))
            return true;
    return cdns_rules_admit_name(rules, zone);
}

bool cdns_rules_adopt(const cdns_rules *rules, cdns_tool tool, const char *owner)
{
    CDNS_EACH (const cdns_adoption, adoption, &rules->adoptions)
        if (adoption->tool == tool && cdns_equal(adoption->owner, owner))
            return true;
    return false;
}

bool cdns_rules_adopt_from(const cdns_rules *rules, cdns_tool tool)
{
    CDNS_EACH (const cdns_adoption, adoption, &rules->adoptions)
        if (adoption->tool == tool)
            return true;
    return false;
}
