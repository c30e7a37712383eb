#include "model/lookup.h"

#include <stdlib.h>
#include <string.h>

#include "base/settings.h"
#include "base/text.h"
#include "model/rdata.h"

clouddns_lookup *cdns_lookup_new(const char *reference)
{
    size_t size = strlen(reference) + 1;
    clouddns_lookup *lookup = calloc(1, sizeof *lookup + size);
    if (lookup)
        lookup->reference = memcpy(lookup + 1, reference, size);
    return lookup;
}

void cdns_lookup_reset(clouddns_lookup *lookup)
{
    cdns_arena_free(&lookup->arena);
    cdns_list_free(&lookup->addresses);
    *lookup = (clouddns_lookup){.reference = lookup->reference};
}

void clouddns_lookup_free(clouddns_lookup *lookup)
{
    if (lookup)
        cdns_lookup_reset(lookup);
    free(lookup);
}

static clouddns_status keep_canonical(clouddns_lookup *lookup, cdns_type type, const char *text,
                                      const char **out, clouddns_error **err)
{
    cdns_buf canonical = {0};
    const char *error = cdns_rdata_from_user(type, text ? text : "", &canonical);
    *out = canonical.failed ? NULL : cdns_arena_strdup(&lookup->arena, cdns_buf_text(&canonical));
    cdns_buf_free(&canonical);
    if (!*out)
        return cdns_no_memory(err);
    if (error)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "%s gives \"%s\", but %s", lookup->reference,
                         text ? text : "", error);
    return CLOUDDNS_OK;
}

clouddns_status clouddns_lookup_add_address(clouddns_lookup *lookup, const char *address,
                                            clouddns_visibility visibility, clouddns_error **err)
{
    CDNS_REQUIRE(lookup, err);
    cdns_address found = {.visibility = visibility};
    clouddns_status status = keep_canonical(
        lookup, address && strchr(address, ':') ? CDNS_AAAA : CDNS_A, address, &found.text, err);
    if (!status)
        status = cdns_list_add(&lookup->addresses,
                               cdns_arena_copy(&lookup->arena, &found, sizeof found), err);
    lookup->sticky_error = lookup->sticky_error ? lookup->sticky_error : status;
    return status;
}

clouddns_address_type cdns_address_type_parse(const char *text)
{
    static const char *const names[] = {"", "ipv4", "ipv6", "dualstack",
                                        "dualstack-without-public-ipv4"};
    clouddns_address_type type = CLOUDDNS_ADDRESS_TYPE_DUALSTACK_WITHOUT_PUBLIC_IPV4;
    while (type && !cdns_equal(text, names[type]))
        type--;
    return type;
}

static clouddns_status set_address_type(clouddns_lookup *lookup, const char *const *settings,
                                        clouddns_error **err)
{
    const char *text = cdns_settings_get(settings, "address_type");
    lookup->address_type = cdns_address_type_parse(text);
    if (text && !lookup->address_type)
        return cdns_fail(
            err, CLOUDDNS_ERR_INVALID,
            "`address_type` is \"%s\"; use ipv4, ipv6, dualstack or dualstack-without-public-ipv4",
            text);
    if (text)
        lookup->dual_stack = lookup->address_type != CLOUDDNS_ADDRESS_TYPE_IPV4;
    else
        lookup->address_type =
            lookup->dual_stack ? CLOUDDNS_ADDRESS_TYPE_DUALSTACK : CLOUDDNS_ADDRESS_TYPE_IPV4;
    return CLOUDDNS_OK;
}

static clouddns_status set_host(clouddns_lookup *lookup, const char *host,
                                const char *const *settings, clouddns_error **err)
{
    static const char *const keys[] = {"alias_zone", "dual_stack", "internal", "address_type",
                                       NULL};
    CDNS_TRY(cdns_settings_check(settings, keys, "lookup", err));
    CDNS_TRY(cdns_settings_bool(settings, "dual_stack", &lookup->dual_stack, err));
    CDNS_TRY(cdns_settings_bool(settings, "internal", &lookup->internal, err));
    CDNS_TRY(set_address_type(lookup, settings, err));
    const char *zone = cdns_settings_get(settings, "alias_zone");
    lookup->alias_zone = cdns_arena_strdup(&lookup->arena, zone && *zone ? zone : NULL);
    CDNS_TRY(keep_canonical(lookup, CDNS_CNAME, host, &lookup->host, err));
    return lookup->arena.failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

clouddns_status clouddns_lookup_set_host(clouddns_lookup *lookup, const char *host,
                                         const char *const *settings, clouddns_error **err)
{
    CDNS_REQUIRE(lookup, err);
    clouddns_status status = set_host(lookup, host, settings, err);
    lookup->sticky_error = lookup->sticky_error ? lookup->sticky_error : status;
    return status;
}

const char *clouddns_lookup_address(const clouddns_lookup *lookup, size_t index)
{
    const cdns_address *address = lookup ? cdns_list_at(&lookup->addresses, index) : NULL;
    return address ? address->text : NULL;
}

size_t clouddns_lookup_address_count(const clouddns_lookup *lookup)
{
    return lookup ? lookup->addresses.count : 0;
}

const char *clouddns_lookup_reference(const clouddns_lookup *lookup)
{
    return lookup ? lookup->reference : NULL;
}

const char *clouddns_lookup_host(const clouddns_lookup *lookup)
{
    return lookup ? lookup->host : NULL;
}

const char *clouddns_lookup_alias_zone(const clouddns_lookup *lookup)
{
    return !lookup ? NULL : lookup->alias_zone ? lookup->alias_zone : "";
}

clouddns_scheme clouddns_lookup_scheme(const clouddns_lookup *lookup)
{
    if (clouddns_lookup_host(lookup))
        return lookup->internal ? CLOUDDNS_SCHEME_INTERNAL : CLOUDDNS_SCHEME_INTERNET_FACING;
    size_t count = clouddns_lookup_address_count(lookup);
    size_t private_count = 0;
    for (size_t i = 0; i < count; i++)
        private_count += cdns_address_is_private(clouddns_lookup_address(lookup, i));
    if (!count || (private_count && private_count < count))
        return CLOUDDNS_SCHEME_UNKNOWN;
    return private_count ? CLOUDDNS_SCHEME_INTERNAL : CLOUDDNS_SCHEME_INTERNET_FACING;
}

clouddns_address_type clouddns_lookup_address_type(const clouddns_lookup *lookup)
{
    if (clouddns_lookup_host(lookup))
        return lookup->address_type;
    size_t count = clouddns_lookup_address_count(lookup);
    size_t ipv6_count = 0;
    for (size_t i = 0; i < count; i++)
        ipv6_count += strchr(clouddns_lookup_address(lookup, i), ':') != NULL;
    if (ipv6_count)
        return ipv6_count < count ? CLOUDDNS_ADDRESS_TYPE_DUALSTACK : CLOUDDNS_ADDRESS_TYPE_IPV6;
    return count ? CLOUDDNS_ADDRESS_TYPE_IPV4 : CLOUDDNS_ADDRESS_TYPE_UNKNOWN;
}
