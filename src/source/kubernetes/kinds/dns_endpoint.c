/* The records of external-dns's DNSEndpoints. */
#include <string.h>

#include "base/settings.h"
#include "base/text.h"
#include "source/kubernetes/converter.h"
#include "source/kubernetes/kinds/fields.h"

/* A property such as aws/weight means what the annotation aws-weight does. */
static void add_property(cdns_converter *converter, const cdns_value *property, cdns_list *settings)
{
    const char *name = cdns_value_find_text(property, "name");
    const char *value = cdns_value_find_text(property, "value");
    const char *aws = cdns_after(name, "aws/");
    if (name && !cdns_annotation_to_setting(
                    converter, aws ? cdns_converter_printf(converter, "aws-%s", aws) : name,
                    value ? value : "", settings))
        cdns_converter_warn(
            converter, "unsupported-annotation",
            cdns_converter_printf(converter, "the property %s is not supported, and has no effect",
                                  name));
}

/* external-dns hands a TXT to the provider as it is, so people write it in quotes, and a long one
 * as several quoted strings. */
static const char *unquote(cdns_converter *converter, const char *target)
{
    char *text = *target == '"' ? cdns_arena_strdup(&converter->scratch, target) : NULL;
    if (!text)
        return target;
    char *end = text;
    bool inside = false;
    for (const char *at = target; *at; at++) {
        if (*at == '"')
            inside = !inside;
        else if (inside)
            *end++ = *(at += *at == '\\' && (at[1] == '"' || at[1] == '\\'));
        else if (*at != ' ')
            return target;
    }
    *end = '\0';
    return inside ? target : text;
}

/* external-dns says CNAME for any host name, and makes an alias of it where it can. */
static bool type_follows_targets(const char *type, const cdns_list *targets,
                                 const cdns_list *settings)
{
    const char *first = cdns_list_at(targets, 0);
    bool host = first && !strchr(first, ':') && first[strspn(first, "0123456789.")];
    bool alias = cdns_equal_nocase(cdns_settings_get(cdns_list_strings(settings), "alias"), "true");
    return host && (cdns_equal_nocase(type, "CNAME") || (alias && cdns_equal_nocase(type, "A")));
}

static void add_setting(cdns_converter *converter, const char *key, const char *value,
                        cdns_list *settings)
{
    if (value && *value)
        cdns_list_push(settings, cdns_converter_printf(converter, "%s=%s", key, value));
}

static void add_entry(cdns_converter *converter, const cdns_value *entry, const cdns_list *common)
{
    const char *name = cdns_value_find_text(entry, "dnsName");
    const char *type = cdns_value_find_text(entry, "recordType");
    const char *ttl = cdns_value_find_text(entry, "recordTTL");
    if (!name || !*name) {
        converter->error = "an entry of spec.endpoints has no dnsName";
        return;
    }
    cdns_list *targets = cdns_converter_list(converter);
    CDNS_EACH_VALUE (target, cdns_value_get(entry, "targets"))
        cdns_list_push(targets, cdns_equal_nocase(type, "TXT") ? unquote(converter, target->text)
                                                               : target->text);
    cdns_list *settings = cdns_converter_list(converter);
    add_setting(converter, "visibility", cdns_settings_get(cdns_list_strings(common), "visibility"),
                settings);
    add_setting(converter, "set_id", cdns_value_find_text(entry, "setIdentifier"), settings);
    add_setting(converter, "ttl", cdns_equal(ttl, "0") ? NULL : ttl, settings);
    CDNS_EACH_VALUE (property, cdns_value_get(entry, "providerSpecific"))
        add_property(converter, property, settings);
    add_setting(converter, "type", type_follows_targets(type, targets, settings) ? NULL : type,
                settings);
    cdns_converter_add_endpoint(converter, name, targets, settings);
}

static void add_names(cdns_converter *converter, const cdns_list *common)
{
    const char *error = NULL;
    converter->pending = "the DNSEndpoint gives no targets";
    CDNS_EACH_VALUE (entry, cdns_value_find(converter->root, "spec.endpoints")) {
        add_entry(converter, entry, common);
        error = converter->error ? converter->error : error;
        converter->error = NULL;
    }
    converter->error = error;
}

/* clang-format off */
static const cdns_field fields[] = {
    MAP("spec", MAPS("endpoints", TEXT("dnsName"), TEXTS("targets"), TEXT("recordType"),
                     TEXT("setIdentifier"), TEXT("recordTTL"),
                     MAPS("providerSpecific", TEXT("name"), TEXT("value")))),
    {0}};
/* clang-format on */

const cdns_kind cdns_dns_endpoint_kind = {
    CDNS_KIND_DNS_ENDPOINT, "DNSEndpoint",    "crd",
    "externaldns.k8s.io",   "dnsendpoints",   {"v1alpha1"},
    .custom = true,         .fields = fields, .keeps_annotations = true,
    .add_names = add_names,
};
