/* The records of external-dns's DNSEndpoints. */
#include <string.h>

#include "base/settings.h"
#include "base/text.h"
#include "model/rdata.h"
#include "model/txt.h"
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
    cdns_list *settings = cdns_converter_list(converter);
    CDNS_EACH_VALUE (target, cdns_value_get(entry, "targets"))
        cdns_list_push(targets, cdns_equal_nocase(type, "TXT")
                                    ? unquote(converter, target->text, settings)
                                    : target->text);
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
