/* The records of external-dns's DNSEndpoints. */
#include <string.h>

#include "base/settings.h"
#include "base/text.h"
#include "model/rdata.h"
#include "model/txt.h"
#include "source/kubernetes/annotations.h"
#include "source/kubernetes/kinds/fields.h"
#include "source/kubernetes/record_rules.h"

/* A property such as aws/weight means what the annotation aws-weight does. */
static void add_property(cdns_converter *converter, const cdns_value *property, cdns_list *settings)
{
    const char *name = cdns_value_find_text(property, "name");
    const char *value = cdns_value_find_text(property, "value");
    const char *aws = cdns_after(name, "aws/");
    if (name && !cdns_annotation_to_setting(
                    converter, aws ? cdns_converter_printf(converter, "aws-%s", aws) : name,
                    value ? value : "", settings))
        cdns_list_push(
            settings, cdns_converter_printf(converter, "property=%s=%s", name, value ? value : ""));
}

/* Whether the text is quoted strings, and nothing else. */
static bool is_quoted(const char *text)
{
    bool inside = false;
    for (const char *at = text; *at; at++) {
        if (*at == '"')
            inside = !inside;
        else if (!inside && *at != ' ')
            return false;
        else
            at += *at == '\\' && at[1];
    }
    return *text == '"' && !inside;
}

/* external-dns hands a TXT to the provider as it is, so people write it as in a zone file. Returns
 * the joined text. Several strings stay apart, unless one is too long to be stored. */
static const char *unquote(cdns_converter *converter, const char *target, cdns_list *settings)
{
    if (!is_quoted(target))
        return target;
    cdns_buf text = {0};
    cdns_buf strings = {0};
    const char *error = cdns_rdata_from_zone(CDNS_TXT, target, &text);
    if (error)
        converter->error =
            cdns_converter_printf(converter, "the target %.300s is wrong: %s", target, error);
    else if (!cdns_txt_unpack(target, &strings) && cdns_packed_view(&strings).count > 1)
        cdns_list_push(settings, cdns_converter_printf(converter, "strings=%s", target));
    const char *joined = cdns_arena_strdup(&converter->scratch, cdns_buf_text(&text));
    converter->scratch.failed |= text.failed || strings.failed;
    cdns_buf_free(&text);
    cdns_buf_free(&strings);
    return joined;
}

static bool is_host(const char *target)
{
    return target && !strchr(target, ':') && target[strspn(target, "0123456789.")];
}

static bool is_alias(const cdns_list *settings)
{
    return cdns_equal_nocase(cdns_settings_get(cdns_list_strings(settings), "alias"), "true");
}

static bool has_ipv6_entry(const cdns_converter *converter, const cdns_value *entry)
{
    CDNS_EACH_VALUE (other, cdns_value_find(converter->root, "spec.endpoints"))
        if (cdns_equal_nocase(text_or(other, "recordType", ""), "AAAA") &&
            cdns_equal_nocase(text_or(other, "dnsName", ""), text_or(entry, "dnsName", "")) &&
            cdns_equal(text_or(other, "setIdentifier", ""), text_or(entry, "setIdentifier", "")))
            return true;
    return false;
}

/* external-dns says CNAME for any host name, and makes an alias of it where it can. An A alias may
 * get an AAAA alias as well, unless another entry gives that. */
static bool type_follows_targets(const cdns_converter *converter, const cdns_value *entry,
                                 const cdns_list *targets, const cdns_list *settings)
{
    const char *type = cdns_value_find_text(entry, "recordType");
    if (!is_host(cdns_list_at(targets, 0)))
        return false;
    return cdns_equal_nocase(type, "CNAME") ||
           (cdns_equal_nocase(type, "A") && is_alias(settings) &&
            !converter->options->external_dns && !has_ipv6_entry(converter, entry));
}

/* external-dns skips these entries, so they must not be published in its place. */
static void check_as_external_dns(cdns_converter *converter, const char *type,
                                  const cdns_list *targets, const cdns_list *settings)
{
    static const char *const either_way[] = {"CNAME", "DNAME", "TXT", "MX", NULL};
    bool needs_dot = cdns_equal(type, "SRV") || cdns_equal(type, "NAPTR");
    bool needs_address = (cdns_equal(type, "A") || cdns_equal(type, "AAAA")) && !is_alias(settings);
    if (!type && targets->count)
        converter->error = "external-dns needs a recordType in each entry";
    CDNS_EACH (const char, target, targets) {
        if (needs_address && is_host(target))
            converter->error =
                cdns_converter_printf(converter, "the target %.300s is not an address", target);
        else if (type && !cdns_strings_have(either_way, type) &&
                 cdns_ends_with(target, ".") != needs_dot)
            converter->error = cdns_converter_printf(
                converter, "external-dns needs the %s target %.300s %s a final dot", type, target,
                needs_dot ? "with" : "without");
    }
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
    cdns_list *settings = cdns_converter_list(converter);
    CDNS_EACH_VALUE (target, cdns_value_get(entry, "targets"))
        cdns_list_push(targets, cdns_equal_nocase(type, "TXT")
                                    ? unquote(converter, target->text, settings)
                                    : target->text);
    add_setting(converter, "visibility", cdns_settings_get(cdns_list_strings(common), "visibility"),
                settings);
    add_setting(converter, "shared", cdns_settings_get(cdns_list_strings(common), "shared"),
                settings);
    const char *set_id = text_or(entry, "setIdentifier", NULL);
    if (set_id)
        cdns_annotation_to_setting(converter, "set-identifier", set_id, settings);
    add_setting(converter, "ttl", cdns_equal(ttl, "0") ? NULL : ttl, settings);
    CDNS_EACH_VALUE (property, cdns_value_get(entry, "providerSpecific"))
        add_property(converter, property, settings);
    add_setting(converter, "type",
                type_follows_targets(converter, entry, targets, settings) ? NULL : type, settings);
    if (converter->options->external_dns)
        check_as_external_dns(converter, type, targets, settings);
    cdns_add_record(converter, name, targets, settings);
}

static void add_names(cdns_converter *converter, const cdns_list *common)
{
    const char *error = NULL;
    converter->pending = "the DNSEndpoint gives no targets";
    CDNS_EACH_VALUE (entry, cdns_value_find(converter->root, "spec.endpoints")) {
        converter->alias_type = NULL;
        converter->wants_ptr = converter->options->create_ptr;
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
    CDNS_KIND_DNS_ENDPOINT,
    .name = "DNSEndpoint",
    .key = "crd",
    .group = "externaldns.k8s.io",
    .resource = "dnsendpoints",
    .versions = {"v1alpha1"},
    .custom = true,
    .source_name = "crd",
    .fields = fields,
    .annotations = CDNS_USES_CONTROLLER,
    .ignored_by_external_dns = CDNS_USES_CONTROLLER,
    .add_names = add_names,
    .takes_default_targets = true,
};
