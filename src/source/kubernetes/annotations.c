/* The annotations of external-dns, mate's, and our own. */
#include <string.h>

#include "base/settings.h"
#include "base/text.h"
#include "source/kubernetes/converter.h"

static const struct {
    const char *suffix;
    const char *setting;
} translations[] = {
    {"ttl", "ttl"},
    {"alias", "alias"},
    {"set-identifier", "set_id"},
    {"aws-weight", "weight"},
    {"aws-region", "region"},
    {"aws-failover", "failover"},
    {"aws-geolocation-continent-code", "continent"},
    {"aws-geolocation-country-code", "country"},
    {"aws-geolocation-subdivision-code", "subdivision"},
    {"aws-geoproximity-region", "proximity_region"},
    {"aws-geoproximity-local-zone-group", "local_zone_group"},
    {"aws-geoproximity-coordinates", "coordinates"},
    {"aws-geoproximity-bias", "bias"},
    {"aws-multi-value-answer", "multivalue"},
    {"aws-health-check-id", "health_check"},
    {"aws-evaluate-target-health", "evaluate_health"},
    {"aws-target-hosted-zone", "alias_zone"},
    {"aws-hosted-zone-id", "zone_id"},
};

/* Read where they matter, and not as settings. */
static const char *const other_suffixes[] = {"hostname",
                                             "internal-hostname",
                                             "target",
                                             "controller",
                                             "access",
                                             "endpoints-type",
                                             "ingress-hostname-source",
                                             "gateway-hostname-source",
                                             NULL};

static void add_parts(cdns_converter *converter, const char *text, cdns_list *into)
{
    while (text && *text) {
        const char *part = text;
        size_t length = strcspn(text, ",");
        text += length + (text[length] == ',');
        length = cdns_trim(&part, length);
        cdns_add_text(into, cdns_arena_strndup(&converter->scratch, part, length));
    }
}

cdns_list *cdns_converter_split(cdns_converter *converter, const char *text)
{
    cdns_list *parts = cdns_converter_list(converter);
    add_parts(converter, text, parts);
    return parts;
}

const char *cdns_converter_annotation(const cdns_converter *converter, const char *suffix)
{
    return cdns_annotation(converter->options, converter->annotations, suffix);
}

/* Every spelling counts, so that an object half-way between two tools loses no name. */
cdns_list *cdns_annotation_hostnames(cdns_converter *converter)
{
    cdns_list *names = cdns_converter_list(converter);
    for (size_t i = 0; i < cdns_value_count(converter->annotations); i++) {
        const cdns_member *annotation = &converter->annotations->members[i];
        if (cdns_equal(annotation->key, CDNS_MATE_ANNOTATION) ||
            cdns_equal(cdns_annotation_suffix(converter->options, annotation->key), "hostname"))
            add_parts(converter, annotation->value->text, names);
    }
    return names;
}

cdns_list *cdns_template_hostnames(cdns_converter *converter)
{
    const char *error = cdns_value_find_text(converter->root, "fqdn_template.error");
    if (error)
        converter->error = error;
    return cdns_converter_split(converter,
                                cdns_value_find_text(converter->root, "fqdn_template.text"));
}

cdns_list *cdns_select_hostnames(cdns_converter *converter, cdns_list *defined, const char *suffix)
{
    const char *choice = cdns_converter_annotation(converter, suffix);
    if (cdns_equal_nocase(choice, "defined-hosts-only"))
        return defined;
    cdns_list *names = cdns_annotation_hostnames(converter);
    if (cdns_equal_nocase(choice, "annotation-only"))
        return names;
    if (choice && *choice)
        converter->error = cdns_converter_printf(
            converter, "%s is \"%s\"; use annotation-only or defined-hosts-only", suffix, choice);
    for (size_t i = 0, count = defined->count; i < count; i++)
        cdns_list_push(names, defined->items[i]);
    return names;
}

static void add_setting(cdns_converter *converter, const char *key, const char *value,
                        cdns_list *settings)
{
    size_t length = cdns_trim(&value, strlen(value));
    if (length)
        cdns_list_push(settings,
                       cdns_converter_printf(converter, "%s=%.*s", key, (int)length, value));
}

bool cdns_annotation_to_setting(cdns_converter *converter, const char *suffix, const char *value,
                                cdns_list *settings)
{
    for (size_t i = 0; i < CDNS_COUNT(translations); i++) {
        const char *key = translations[i].setting;
        if (strcmp(suffix, translations[i].suffix) != 0)
            continue;
        bool typed_alias =
            cdns_equal(key, "alias") && (cdns_equal(value, "A") || cdns_equal(value, "AAAA"));
        bool outranked = (cdns_equal(key, "country") || cdns_equal(key, "subdivision")) &&
                         cdns_settings_get(cdns_list_strings(settings), "continent");
        if (!outranked)
            add_setting(converter, key,
                        typed_alias || cdns_equal(key, "multivalue") ? "true" : value, settings);
        return true;
    }
    return false;
}

static bool is_supported(const cdns_converter *converter, const char *key)
{
    const char *suffix = cdns_annotation_suffix(converter->options, key);
    for (size_t i = 0; i < CDNS_COUNT(translations); i++)
        if (cdns_equal(suffix, translations[i].suffix))
            return true;
    return cdns_strings_have(other_suffixes, suffix) || cdns_equal(key, CDNS_MATE_ANNOTATION) ||
           cdns_equal(key, CDNS_OWN_PREFIX "visibility");
}

cdns_list *cdns_annotation_settings(cdns_converter *converter)
{
    cdns_list *settings = cdns_converter_list(converter);
    for (size_t i = 0; i < CDNS_COUNT(translations); i++) {
        const char *value = cdns_converter_annotation(converter, translations[i].suffix);
        if (value)
            cdns_annotation_to_setting(converter, translations[i].suffix, value, settings);
    }
    const cdns_value *visibility =
        cdns_value_get(converter->annotations, CDNS_OWN_PREFIX "visibility");
    if (visibility)
        add_setting(converter, "visibility", visibility->text, settings);
    for (size_t i = 0; i < cdns_value_count(converter->annotations); i++) {
        const char *key = converter->annotations->members[i].key;
        if (!is_supported(converter, key))
            cdns_converter_warn(
                converter, "unsupported-annotation",
                cdns_converter_printf(
                    converter, "the annotation %s is not supported, and has no effect", key));
    }
    return settings;
}
