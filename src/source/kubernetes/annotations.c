#include "source/kubernetes/annotations.h"

#include <inttypes.h>

#include "base/settings.h"
#include "base/text.h"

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

/* These are read where they matter, and do not become settings. */
static const struct {
    const char *suffix;
    cdns_annotation_group group;
} other_annotations[] = {
    {"hostname", CDNS_USES_HOSTNAME},
    {"internal-hostname", CDNS_USES_INTERNAL_HOSTNAME},
    {"target", CDNS_USES_TARGET},
    {"controller", CDNS_USES_CONTROLLER},
    {"record-type", CDNS_USES_RECORD_TYPE},
    {"access", CDNS_USES_ACCESS},
    {"endpoints-type", CDNS_USES_ENDPOINTS_TYPE},
    {"ingress", CDNS_USES_INGRESS},
    {"ingress-hostname-source", CDNS_USES_INGRESS_HOSTNAME_SOURCE},
    {"gateway-hostname-source", CDNS_USES_GATEWAY_HOSTNAME_SOURCE},
};

/* Annotations that external-dns turns into provider-specific properties. A NULL prefix means that
 * the annotation's whole key is the name. */
static const struct {
    const char *start;
    const char *prefix;
} property_annotations[] = {
    {"webhook-", "webhook/"}, {"azure-", "azure/"},  {"coredns-", "coredns/"},
    {"scw-", "scw/"},         {"cloudflare-", NULL},
};

/* With these, the AWS controllers make a dual-stack load balancer. */
static const char *const address_type_keys[] = {
    "alb.ingress.kubernetes.io/ip-address-type",
    "service.beta.kubernetes.io/aws-load-balancer-ip-address-type", NULL};

bool cdns_annotation_is_kept(const cdns_source_options *options, const char *key)
{
    if (options->compatibility == CDNS_COMPATIBILITY_MOLECULE &&
        cdns_equal(key, CDNS_MOLECULE_ANNOTATION))
        return true;
    if (options->compatibility == CDNS_COMPATIBILITY_KOPS &&
        (cdns_equal(key, CDNS_KOPS_EXTERNAL_ANNOTATION) ||
         cdns_equal(key, CDNS_KOPS_INTERNAL_ANNOTATION)))
        return true;
    return cdns_annotation_suffix(options, key) || cdns_after(key, CDNS_OWN_PREFIX) ||
           cdns_equal(key, CDNS_MATE_ANNOTATION) || cdns_strings_have(address_type_keys, key);
}

unsigned cdns_annotation_groups(const cdns_source_options *options, const cdns_kind *kind)
{
    return kind->annotations & ~(options->external_dns ? kind->ignored_by_external_dns : 0);
}

bool cdns_is_for_other_controller(const cdns_source_options *options, const cdns_kind *kind,
                                  const cdns_value *annotations)
{
    const char *controller = cdns_annotation(options, annotations, "controller");
    return controller && !cdns_equal(controller, "dns-controller") &&
           (cdns_annotation_groups(options, kind) & CDNS_USES_CONTROLLER);
}

/* 0 for an unknown annotation. */
static unsigned group_of(const char *suffix)
{
    for (size_t i = 0; i < CDNS_COUNT(other_annotations); i++)
        if (cdns_equal(suffix, other_annotations[i].suffix))
            return other_annotations[i].group;
    for (size_t i = 0; i < CDNS_COUNT(translations); i++)
        if (cdns_equal(suffix, translations[i].suffix))
            return cdns_equal(suffix, "ttl") ? CDNS_USES_TTL : CDNS_USES_ROUTING;
    for (size_t i = 0; i < CDNS_COUNT(property_annotations); i++)
        if (cdns_after(suffix, property_annotations[i].start))
            return CDNS_USES_ROUTING;
    return 0;
}

const char *cdns_converter_annotation(const cdns_converter *converter, const char *suffix)
{
    return cdns_annotation(converter->options, converter->annotations, suffix);
}

/* external-dns removes the spaces inside a name too. */
static cdns_list *split(cdns_converter *converter, const char *text)
{
    char *packed =
        converter->options->external_dns ? cdns_arena_strdup(&converter->scratch, text) : NULL;
    if (!packed)
        return cdns_converter_split(converter, text);
    char *end = packed;
    for (; *text; text++)
        if (*text != ' ')
            *end++ = *text;
    *end = '\0';
    return cdns_converter_split(converter, packed);
}

cdns_list *cdns_annotation_list(cdns_converter *converter, const char *key)
{
    return split(converter, cdns_value_text(cdns_value_get(converter->annotations, key)));
}

/* Every spelling counts, so that an object half-way between two tools loses no name. */
cdns_list *cdns_annotation_hostnames(cdns_converter *converter)
{
    const cdns_source_options *options = converter->options;
    cdns_list *names = cdns_converter_list(converter);
    for (size_t i = 0;
         !options->ignore_hostname_annotation && i < cdns_value_count(converter->annotations);
         i++) {
        const cdns_member *annotation = &converter->annotations->members[i];
        if ((cdns_equal(annotation->key, CDNS_MATE_ANNOTATION) && !options->external_dns) ||
            cdns_equal(cdns_annotation_suffix(options, annotation->key), "hostname"))
            cdns_add_all(names, split(converter, annotation->value->text));
    }
    return names;
}

cdns_list *cdns_annotation_internal_hostnames(cdns_converter *converter)
{
    bool ignored = converter->options->ignore_hostname_annotation;
    return split(converter,
                 ignored ? NULL : cdns_converter_annotation(converter, "internal-hostname"));
}

cdns_list *cdns_annotation_targets(cdns_converter *converter, const cdns_value *object)
{
    return split(converter,
                 cdns_annotation(converter->options,
                                 cdns_value_find(object, "metadata.annotations"), "target"));
}

static void warn_of_value(cdns_converter *converter, const char *suffix, const char *value)
{
    cdns_converter_warn(
        converter, "unsupported-annotation",
        cdns_converter_printf(
            converter,
            "external-dns does not understand %s: \"%.200s\", so that value has no effect", suffix,
            value));
}

int cdns_annotation_choice(cdns_converter *converter, const char *suffix,
                           const char *const *choices)
{
    const char *value = cdns_converter_annotation(converter, suffix);
    if (!value)
        return -1;
    for (int i = 0; choices[i]; i++)
        if (cdns_equal_nocase(value, choices[i]))
            return i;
    if (converter->options->external_dns)
        warn_of_value(converter, suffix, value);
    else if (*value)
        converter->error = cdns_converter_printf(converter, "%s is \"%s\"; use %s or %s", suffix,
                                                 value, choices[0], choices[1]);
    return -1;
}

cdns_hostname_source cdns_annotation_hostname_source(cdns_converter *converter, const char *suffix)
{
    static const char *const choices[] = {"annotation-only", "defined-hosts-only", NULL};
    return (cdns_hostname_source)cdns_annotation_choice(converter, suffix, choices);
}

static void add_setting(cdns_converter *converter, const char *key, const char *value,
                        cdns_list *settings)
{
    size_t length = value ? cdns_trim(&value, strlen(value)) : 0;
    if (length)
        cdns_list_push(settings,
                       cdns_converter_printf(converter, "%s=%.*s", key, (int)length, value));
}

/* A TTL of 0 asks for the default. */
static const char *ttl_value(cdns_converter *converter, const char *value)
{
    uint64_t milliseconds;
    bool valid = cdns_parse_duration(value, &milliseconds) && milliseconds / 1000 <= INT32_MAX;
    if (!converter->options->external_dns)
        return valid && !milliseconds ? NULL : value;
    if (!valid)
        warn_of_value(converter, "ttl", value);
    return valid && milliseconds >= 1000
               ? cdns_converter_printf(converter, "%" PRIu64, milliseconds / 1000)
               : NULL;
}

/* What external-dns makes of a value that would be invalid for us. */
static const char *lenient_value(cdns_converter *converter, const char *key, const char *suffix,
                                 const char *value)
{
    uint64_t number;
    bool bad_weight = cdns_equal(key, "weight") && !cdns_parse_uint(value, INT64_MAX, &number);
    bool bad_switch = (cdns_equal(key, "evaluate_health") || cdns_equal(key, "alias")) &&
                      !cdns_equal(value, "true") && !cdns_equal(value, "false");
    if (!value || (!bad_weight && !bad_switch))
        return value;
    warn_of_value(converter, suffix, value);
    return bad_weight ? "0" : cdns_equal(key, "alias") ? NULL : "false";
}

static const char *setting_value(cdns_converter *converter, const char *key, const char *suffix,
                                 const char *value)
{
    if (cdns_equal(key, "ttl"))
        return ttl_value(converter, value);
    if (cdns_equal(key, "multivalue"))
        return "true";
    if (cdns_equal(key, "alias") && (cdns_equal(value, "A") || cdns_equal(value, "AAAA"))) {
        converter->alias_type = value;
        return "true";
    }
    return converter->options->external_dns ? lenient_value(converter, key, suffix, value) : value;
}

static void warn_of_annotation(cdns_converter *converter, const char *key, const char *reason)
{
    cdns_converter_warn(
        converter, "unsupported-annotation",
        cdns_converter_printf(converter, "the annotation %s has no effect: %s", key, reason));
}

bool cdns_annotation_to_setting(cdns_converter *converter, const char *suffix, const char *value,
                                cdns_list *settings)
{
    if (cdns_equal(suffix, "record-type")) {
        converter->wants_ptr = converter->options->allows_ptr && cdns_equal_nocase(value, "ptr");
        if (!converter->options->allows_ptr)
            warn_of_annotation(converter, suffix, "PTR is not among the `managed_record_types`");
        return true;
    }
    if (converter->options->ignore_routing_annotations &&
        (cdns_after(suffix, "aws-") || cdns_equal(suffix, "set-identifier"))) {
        warn_of_annotation(converter, suffix, "`ignore_routing_annotations` is set");
        return true;
    }
    for (size_t i = 0; i < CDNS_COUNT(translations); i++) {
        const char *key = translations[i].setting;
        if (strcmp(suffix, translations[i].suffix) != 0)
            continue;
        bool outranked = (cdns_equal(key, "country") || cdns_equal(key, "subdivision")) &&
                         cdns_settings_get(cdns_list_strings(settings), "continent");
        if (!outranked)
            add_setting(converter, key, setting_value(converter, key, suffix, value), settings);
        return true;
    }
    return false;
}

static void add_annotation(cdns_converter *converter, const char *suffix, cdns_list *settings)
{
    const char *value = cdns_converter_annotation(converter, suffix);
    if (!value || !(group_of(suffix) & cdns_annotation_groups(converter->options, converter->kind)))
        return;
    /* external-dns takes the other values of `alias` only from a DNSEndpoint's properties. */
    if (converter->options->external_dns && cdns_equal(suffix, "alias") &&
        !cdns_equal(value, "true"))
        warn_of_value(converter, suffix, value);
    else
        cdns_annotation_to_setting(converter, suffix, value, settings);
}

static void add_properties(cdns_converter *converter, cdns_list *settings)
{
    if (!(cdns_annotation_groups(converter->options, converter->kind) & CDNS_USES_ROUTING))
        return;
    for (size_t i = 0; i < cdns_value_count(converter->annotations); i++) {
        const char *key = converter->annotations->members[i].key;
        const char *suffix = cdns_annotation_suffix(converter->options, key);
        for (size_t k = 0; k < CDNS_COUNT(property_annotations); k++) {
            const char *rest = cdns_after(suffix, property_annotations[k].start);
            const char *prefix = property_annotations[k].prefix;
            const char *value = rest ? cdns_converter_annotation(converter, suffix) : NULL;
            if (value)
                cdns_list_push(settings, cdns_converter_printf(converter, "property=%s%s=%s",
                                                               prefix ? prefix : "",
                                                               prefix ? rest : key, value));
        }
    }
}

cdns_list *cdns_annotation_settings(cdns_converter *converter)
{
    cdns_list *settings = cdns_converter_list(converter);
    converter->wants_ptr = converter->options->create_ptr;
    if (!cdns_value_count(converter->annotations))
        return settings;
    for (size_t i = 0; i < CDNS_COUNT(translations); i++)
        add_annotation(converter, translations[i].suffix, settings);
    add_annotation(converter, "record-type", settings);
    add_properties(converter, settings);
    add_setting(
        converter, "visibility",
        cdns_value_text(cdns_value_get(converter->annotations, CDNS_OWN_PREFIX "visibility")),
        settings);
    add_setting(converter, "shared",
                cdns_value_text(cdns_value_get(converter->annotations, CDNS_OWN_PREFIX "shared")),
                settings);
    for (const char *const *key = address_type_keys; *key; key++)
        if (cdns_after(cdns_value_text(cdns_value_get(converter->annotations, *key)), "dualstack"))
            add_setting(converter, "dual_stack", "true", settings);
    return settings;
}

void cdns_warn_of_unused(cdns_converter *converter, unsigned groups, const char *reason)
{
    for (size_t i = 0; i < cdns_value_count(converter->annotations); i++) {
        const char *key = converter->annotations->members[i].key;
        if (group_of(cdns_annotation_suffix(converter->options, key)) & groups)
            warn_of_annotation(converter, key, reason);
    }
}

static bool is_own_annotation(const char *key)
{
    return cdns_equal(key, CDNS_OWN_PREFIX "visibility") ||
           cdns_equal(key, CDNS_OWN_PREFIX "shared");
}

static void warn_of_old_prefix(cdns_converter *converter, const char *key)
{
    if (key && converter->options->external_dns && converter->options->prefixes[1])
        cdns_converter_warn(
            converter, "old-annotation-prefix",
            cdns_converter_printf(converter,
                                  "the annotation %s is used, but external-dns 0.22 would ignore "
                                  "it; rename it, or set `annotation_prefix`",
                                  key));
}

bool cdns_check_annotations(cdns_converter *converter)
{
    const cdns_source_options *options = converter->options;
    if (cdns_is_for_other_controller(options, converter->kind, converter->annotations)) {
        if (!cdns_value_get(converter->annotations, CDNS_NEW_PREFIX "controller"))
            warn_of_old_prefix(converter, CDNS_OLD_PREFIX "controller");
        return false;
    }
    const char *old_key = NULL;
    for (size_t i = 0; i < cdns_value_count(converter->annotations); i++) {
        const char *key = converter->annotations->members[i].key;
        const char *suffix = cdns_annotation_suffix(options, key);
        if (!suffix && !cdns_after(key, CDNS_OWN_PREFIX))
            continue;
        unsigned group = group_of(suffix);
        if (!group && !is_own_annotation(key))
            warn_of_annotation(converter, key, "it is not supported");
        else if (group ? !(group & cdns_annotation_groups(options, converter->kind))
                       : !converter->kind->add_names)
            warn_of_annotation(converter, key,
                               cdns_converter_printf(converter, "it is not read from the kind %s",
                                                     converter->kind->name));
        else if (!old_key && cdns_after(key, CDNS_OLD_PREFIX))
            old_key = key;
    }
    warn_of_old_prefix(converter, old_key);
    return true;
}
