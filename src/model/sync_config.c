#include "model/sync_config.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <string.h>

#include "base/digest.h"
#include "base/settings.h"
#include "base/text.h"
#include "config.h"
#include "model/capabilities.h"
#include "model/name.h"
#include "model/name_pattern.h"
#include "model/rdata.h"

enum {
    OWNER_LONGEST = 63,
    FOREIGN_OWNER_LONGEST = 200,
    MINUTE = 60000,
    HOUR = 60 * MINUTE
};

const char *const cdns_registry_names[] = {"clouddns", "external-dns", "mate", "none", NULL};

/* A leading dot is kept: it stands for the names below a domain, without the domain itself. */
static clouddns_status parse_domains(cdns_config *config, const char *const *settings,
                                     const char *key, cdns_list *into, clouddns_error **err)
{
    const char *value;
    for (size_t i = 0; (value = cdns_settings_nth(settings, key, i)); i++) {
        char canonical[CDNS_NAME_SIZE];
        bool below = *value == '.';
        const char *error = cdns_name_from_user(value + below, canonical);
        if (error || *canonical == '*')
            return cdns_fail(err, CLOUDDNS_ERR_INVALID, "%s \"%s\" is wrong: %s", key, value,
                             error ? error : "leave the \"*\" out");
        CDNS_TRY(cdns_list_add(
            into, cdns_arena_printf(&config->arena, "%s%s", below ? "." : "", canonical), err));
    }
    return CLOUDDNS_OK;
}

enum {
    DEFAULT_DELETE_COUNT = 10,
    DEFAULT_DELETE_PERCENT = 30
};

static bool parse_max_delete(const char *text, cdns_delete_limit *out)
{
    *out = (cdns_delete_limit){0};
    if (!cdns_ends_with(text, "%"))
        return cdns_parse_uint(text, UINT32_MAX, &out->count);
    char digits[8] = {0};
    size_t length = strlen(text) - 1;
    memcpy(digits, text, length < sizeof digits ? length : 0);
    return cdns_parse_uint(digits, 100, &out->percent);
}

clouddns_status cdns_delete_limit_parse(const char *const *settings, cdns_delete_limit *out,
                                        clouddns_error **err)
{
    *out = (cdns_delete_limit){DEFAULT_DELETE_COUNT, DEFAULT_DELETE_PERCENT};
    const char *limit = cdns_settings_get(settings, "max_delete");
    if (limit && !parse_max_delete(limit, out))
        return cdns_fail(
            err, CLOUDDNS_ERR_INVALID,
            "`max_delete` is \"%s\"; use a count such as 50, or a share from 0%% to 100%%", limit);
    bool lifted = false;
    CDNS_TRY(cdns_settings_bool(settings, "allow_mass_delete", &lifted, err));
    if (lifted)
        out->count = UINT64_MAX;
    return CLOUDDNS_OK;
}

static clouddns_status parse_texts(cdns_config *config, const char *const *settings,
                                   const char *key, cdns_list *into, clouddns_error **err)
{
    const char *value;
    for (size_t i = 0; (value = cdns_settings_nth(settings, key, i)); i++) {
        if (!*value)
            return cdns_fail(err, CLOUDDNS_ERR_INVALID, "%s is empty", key);
        const char *bare = cdns_after(value, "/hostedzone/");
        CDNS_TRY(cdns_list_add(into, cdns_arena_strdup(&config->arena, bare ? bare : value), err));
    }
    return CLOUDDNS_OK;
}

static clouddns_status parse_pattern(const char *const *settings, const char *key,
                                     cdns_name_pattern **out, clouddns_error **err)
{
    return cdns_name_pattern_new(key, cdns_settings_get(settings, key), out, err);
}

static uint64_t digest_filters(const char *const *settings)
{
    static const char *const keys[] = {
        "regex_domain_filter=", "regex_domain_exclusion=", "domains_select_zones=true", "types="};
    uint64_t sum = 0;
    for (; settings && *settings; settings++)
        for (size_t i = 0; i < CDNS_COUNT(keys); i++)
            sum += cdns_after(*settings, keys[i]) ? cdns_digest_number(*settings, 0) : 0;
    return sum;
}

static clouddns_status parse_scope(cdns_config *config, const char *const *settings,
                                   clouddns_error **err)
{
    static const char *const zone_types[] = {"any", "public", "private", NULL};
    unsigned zone_type = CLOUDDNS_VISIBILITY_ANY;
    CDNS_TRY(cdns_settings_choice(settings, "zone_type", zone_types, &zone_type, err));
    config->zone_type = zone_type;
    CDNS_TRY(parse_texts(config, settings, "zone", &config->zones, err));
    CDNS_TRY(parse_texts(config, settings, "zone_tag", &config->zone_tags, err));
    CDNS_TRY(parse_domains(config, settings, "domain", &config->domains, err));
    CDNS_TRY(parse_domains(config, settings, "exclude_domain", &config->excluded_domains, err));
    CDNS_TRY(parse_pattern(settings, "regex_domain_filter", &config->domain_pattern, err));
    CDNS_TRY(parse_pattern(settings, "regex_domain_exclusion", &config->excluded_pattern, err));
    config->filter_digest = digest_filters(settings);
    return cdns_settings_bool(settings, "domains_select_zones", &config->domains_select_zones, err);
}

/* A type that is named as managed needs no second mention in `types`, unless nothing marks it. */
static clouddns_status parse_managed_types(cdns_config *config, const char *const *settings,
                                           clouddns_error **err)
{
    unsigned managed = 0;
    CDNS_TRY(cdns_settings_bool(settings, "external_dns", &config->external_dns, err));
    CDNS_TRY(cdns_types_parse(settings, "managed_record_types", &managed, err));
    CDNS_TRY(cdns_types_parse(settings, "exclude_record_types", &config->unmanaged_types, err));
    if (!managed && config->external_dns)
        managed = 1U << CDNS_A | 1U << CDNS_AAAA | 1U << CDNS_CNAME;
    config->unmanaged_types |= managed ? ~managed & ((1U << CDNS_OTHER) - 1) : 0;
    if (config->external_dns || config->registry == CDNS_REGISTRY_EXTERNAL_DNS)
        config->unmarked_types |= managed;
    config->own_geoproximity |= config->external_dns;
    return CLOUDDNS_OK;
}

static clouddns_status parse_adoption(cdns_config *config, const char *value, clouddns_error **err)
{
    static const char *const prefixes[] = {"owner:", "external-dns:", "mate:"};
    cdns_adoption adoption = {CDNS_REGISTRY_CLOUDDNS};
    while (adoption.registry < CDNS_REGISTRY_NONE &&
           !cdns_after(value, prefixes[adoption.registry]))
        adoption.registry++;
    const char *owner = adoption.registry < CDNS_REGISTRY_NONE
                            ? cdns_after(value, prefixes[adoption.registry])
                            : NULL;
    if (owner ? !*owner : !cdns_equal(value, "unowned"))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "adopt is \"%s\"; use external-dns:ID, mate:GROUP, owner:ID or unowned",
                         value);
    adoption.owner = cdns_arena_strdup(&config->arena, owner);
    return cdns_list_add(&config->adoptions,
                         cdns_arena_copy(&config->arena, &adoption, sizeof adoption), err);
}

static clouddns_status parse_affix(cdns_config *config, const char *const *settings,
                                   const char *key, const char **out, clouddns_error **err)
{
    const char *value = cdns_settings_get(settings, key);
    char *copy = cdns_arena_strdup(&config->arena, value ? value : "");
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

static clouddns_status parse_aes_key(cdns_config *config, const char *key, clouddns_error **err)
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
            "this build cannot read encrypted markers: it lacks the feature encrypted_markers");
    size_t length = strlen(key);
    for (size_t i = 0; length == ENCODED_SIZE && i < length; i++)
        text[i] = key[i] == '-' ? '+' : key[i] == '_' ? '/' : (unsigned char)key[i];
    bool encoded = length == ENCODED_SIZE && key[length - 1] == '=' &&
                   EVP_DecodeBlock(decoded, text, ENCODED_SIZE) == CDNS_AES_KEY_SIZE + 1;
    if (!encoded && length != CDNS_AES_KEY_SIZE)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "txt_aes_key must be 32 characters, or 32 bytes in base64");
    memcpy(config->aes_key, encoded ? (const void *)decoded : key, CDNS_AES_KEY_SIZE);
    config->has_aes_key = true;
    return CLOUDDNS_OK;
}

static clouddns_status parse_ownership(cdns_config *config, const char *const *settings,
                                       clouddns_error **err)
{
    unsigned registry = CDNS_REGISTRY_CLOUDDNS;
    CDNS_TRY(cdns_settings_choice(settings, "registry", cdns_registry_names, &registry, err));
    config->registry = registry;
    bool names_zones =
        config->zones.count || (config->domains_select_zones && config->domains.count);
    if (registry == CDNS_REGISTRY_NONE && !names_zones)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "the registry \"none\" owns every unmarked address record, so name its "
                         "zones with `zone`");
    if (registry != CDNS_REGISTRY_NONE && registry != CDNS_REGISTRY_EXTERNAL_DNS &&
        cdns_settings_get(settings, "types"))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "`types` goes only with the registries \"none\" and \"external-dns\"");
    config->unmarked_types = 1U << CDNS_A | 1U << CDNS_AAAA | 1U << CDNS_CNAME;
    CDNS_TRY(cdns_types_parse(settings, "types", &config->unmarked_types, err));
    CDNS_TRY(cdns_types_parse(settings, "join", &config->joined_types, err));
    CDNS_TRY(cdns_settings_bool(settings, "own_geoproximity", &config->own_geoproximity, err));
    config->cluster_id =
        cdns_arena_strdup(&config->arena, cdns_settings_get(settings, "cluster_id"));
    if (config->cluster_id && !*config->cluster_id)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "`cluster_id` is empty");
    const char *value;
    for (size_t i = 0; (value = cdns_settings_nth(settings, "adopt", i)); i++)
        CDNS_TRY(parse_adoption(config, value, err));
    CDNS_TRY(parse_affix(config, settings, "txt_prefix", &config->txt_prefix, err));
    CDNS_TRY(parse_affix(config, settings, "txt_suffix", &config->txt_suffix, err));
    CDNS_TRY(parse_affix(config, settings, "txt_wildcard_replacement", &config->txt_wildcard, err));
    if (*config->txt_prefix && *config->txt_suffix)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "txt_prefix and txt_suffix exclude each other");
    return parse_aes_key(config, cdns_settings_get(settings, "txt_aes_key"), err);
}

/* The other tools' ids are often a zone's path or a cluster's ARN. */
static clouddns_status check_owner(const char *owner, const char *registry, clouddns_error **err)
{
    bool foreign = cdns_equal(registry, cdns_registry_names[CDNS_REGISTRY_EXTERNAL_DNS]) ||
                   cdns_equal(registry, cdns_registry_names[CDNS_REGISTRY_MATE]);
    size_t longest = foreign ? FOREIGN_OWNER_LONGEST : OWNER_LONGEST;
    if (*owner && strlen(owner) <= longest && cdns_is_made_of(owner, foreign ? "._-:/@+" : "._-"))
        return CLOUDDNS_OK;
    return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                     "the owner id \"%s\" is not 1 to %zu of A-Z a-z 0-9 . _ -%s", owner, longest,
                     foreign ? " : / @ +" : "");
}

clouddns_status cdns_config_parse(cdns_config *config, const char *owner,
                                  const char *const *settings, clouddns_error **err)
{
    static const char *const keys[] = {"zone",
                                       "zone_type",
                                       "zone_tag",
                                       "domain",
                                       "exclude_domain",
                                       "regex_domain_filter",
                                       "regex_domain_exclusion",
                                       "domains_select_zones",
                                       "managed_record_types",
                                       "exclude_record_types",
                                       "external_dns",
                                       "policy",
                                       "max_delete",
                                       "allow_mass_delete",
                                       "delete_window",
                                       "alias_ipv6",
                                       "registry",
                                       "types",
                                       "own_geoproximity",
                                       "adopt",
                                       "join",
                                       "cluster_id",
                                       "txt_prefix",
                                       "txt_suffix",
                                       "txt_wildcard_replacement",
                                       "txt_aes_key",
                                       "interval",
                                       "audit",
                                       "wait",
                                       "no_auto_lookup",
                                       "workers",
                                       NULL};
    static const char *const policies[] = {"sync", "upsert-only", "create-only", NULL};
    static const char *const twins[] = {"auto", "always", "never", NULL};
    CDNS_TRY(check_owner(owner ? owner : "", cdns_settings_get(settings, "registry"), err));
    CDNS_TRY(cdns_settings_check(settings, keys, "sync", err));
    config->owner = cdns_arena_strdup(&config->arena, owner);
    unsigned policy = CDNS_POLICY_SYNC;
    unsigned twin = CDNS_IPV6_AUTO;
    CDNS_TRY(cdns_settings_choice(settings, "policy", policies, &policy, err));
    CDNS_TRY(cdns_settings_choice(settings, "alias_ipv6", twins, &twin, err));
    config->policy = policy;
    config->alias_ipv6 = twin;
    config->delete_window_ms = 10ULL * MINUTE;
    config->interval_ms = MINUTE;
    config->audit_ms = HOUR;
    CDNS_TRY(cdns_settings_duration(settings, "delete_window", &config->delete_window_ms, err));
    CDNS_TRY(cdns_settings_duration(settings, "interval", &config->interval_ms, err));
    CDNS_TRY(cdns_settings_duration(settings, "audit", &config->audit_ms, err));
    CDNS_TRY(cdns_settings_bool(settings, "no_auto_lookup", &config->no_auto_lookup, err));
    CDNS_TRY(cdns_settings_uint(settings, "workers", CDNS_MOST_WORKERS, &config->workers, err));
    CDNS_TRY(cdns_settings_bool(settings, "wait", &config->wait, err));
    CDNS_TRY(cdns_delete_limit_parse(settings, &config->delete_limit, err));
    CDNS_TRY(parse_scope(config, settings, err));
    CDNS_TRY(parse_ownership(config, settings, err));
    CDNS_TRY(parse_managed_types(config, settings, err));
    return config->arena.failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

void cdns_config_clear(cdns_config *config)
{
    cdns_list_free(&config->zones);
    cdns_list_free(&config->zone_tags);
    cdns_list_free(&config->domains);
    cdns_list_free(&config->excluded_domains);
    cdns_name_pattern_free(config->domain_pattern);
    cdns_name_pattern_free(config->excluded_pattern);
    cdns_list_free(&config->adoptions);
    cdns_arena_free(&config->arena);
    OPENSSL_cleanse(config, sizeof *config);
}

bool cdns_config_selects_zones(const cdns_config *config)
{
    bool filters_names = config->domains.count || config->excluded_domains.count ||
                         config->domain_pattern || config->excluded_pattern;
    return config->zones.count || config->zone_tags.count || config->zone_type ||
           (config->domains_select_zones && filters_names);
}

bool cdns_zone_selector_matches(const char *selector, const clouddns_zone *zone)
{
    char name[CDNS_NAME_SIZE];
    return cdns_zone_has_id(zone, selector) ||
           (!cdns_name_from_user(selector, name) && cdns_equal(name, zone->name));
}

bool cdns_config_selects_by_id(const cdns_config *config, const clouddns_zone *zone)
{
    CDNS_EACH (const char, selector, &config->zones)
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

bool cdns_config_includes_zone(const cdns_config *config, const clouddns_zone *zone)
{
    if (config->zone_type && zone->is_private != (config->zone_type == CLOUDDNS_VISIBILITY_PRIVATE))
        return false;
    if (config->domains_select_zones && !cdns_config_includes_name(config, zone->name))
        return false;
    CDNS_EACH (const char, tag, &config->zone_tags)
        if (!has_tag(zone, tag))
            return false;
    CDNS_EACH (const char, selector, &config->zones)
        if (cdns_zone_selector_matches(selector, zone))
            return true;
    return config->zones.count == 0;
}

static bool in_any(const cdns_list *domains, const char *name)
{
    CDNS_EACH (const char, domain, domains)
        if (*domain == '.' ? cdns_ends_with(name, domain) : cdns_name_within(name, domain))
            return true;
    return false;
}

static bool is_in_domains(const cdns_config *config, const char *name)
{
    return (config->domains.count == 0 || in_any(&config->domains, name)) &&
           !in_any(&config->excluded_domains, name);
}

bool cdns_config_includes_name(const cdns_config *config, const char *name)
{
    return is_in_domains(config, name) &&
           (!config->domain_pattern || cdns_name_pattern_matches(config->domain_pattern, name)) &&
           !(config->excluded_pattern && cdns_name_pattern_matches(config->excluded_pattern, name));
}

bool cdns_config_filters_records(const cdns_config *config)
{
    return config->domains.count || config->excluded_domains.count || config->domain_pattern ||
           config->excluded_pattern || config->unmanaged_types;
}

bool cdns_config_overlaps_zone(const cdns_config *config, const char *zone)
{
    if (in_any(&config->excluded_domains, zone))
        return false;
    CDNS_EACH (const char, domain, &config->domains)
        if (cdns_name_within(domain + (*domain == '.'), zone))
            return true;
    return is_in_domains(config, zone);
}

bool cdns_config_adopts(const cdns_config *config, cdns_registry_id registry, const char *owner)
{
    CDNS_EACH (const cdns_adoption, adoption, &config->adoptions)
        if (adoption->registry == registry && cdns_equal(adoption->owner, owner))
            return true;
    return false;
}

bool cdns_config_adopts_from(const cdns_config *config, cdns_registry_id registry)
{
    CDNS_EACH (const cdns_adoption, adoption, &config->adoptions)
        if (adoption->registry == registry)
            return true;
    return false;
}
