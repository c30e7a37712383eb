#include "model/lookup.h"

#include <stdlib.h>
#include <string.h>

#include "base/settings.h"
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

static clouddns_status set_host(clouddns_lookup *lookup, const char *host,
                                const char *const *settings, clouddns_error **err)
{
    static const char *const keys[] = {"alias_zone", "dual_stack", "internal", NULL};
    CDNS_TRY(cdns_settings_check(settings, keys, "lookup", err));
    CDNS_TRY(cdns_settings_bool(settings, "dual_stack", &lookup->dual_stack, err));
    CDNS_TRY(cdns_settings_bool(settings, "internal", &lookup->internal, err));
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
