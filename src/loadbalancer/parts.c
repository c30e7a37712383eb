#include "loadbalancer/parts.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

static clouddns_status check_pairs(const char *const *attributes, clouddns_error **err)
{
    for (size_t i = 0; attributes && attributes[i]; i++)
        if (attributes[i][0] == '=' || !strchr(attributes[i], '='))
            return cdns_fail(err, CLOUDDNS_ERR_INVALID, "attribute %zu is not KEY=VALUE", i + 1);
    return CLOUDDNS_OK;
}

static const char *string_at(const char *const *strings, size_t index)
{
    return index < cdns_strings_count(strings) ? strings[index] : NULL;
}

clouddns_status clouddns_backends_new(const char *reference, const char *const *attributes,
                                      clouddns_backends **out, clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = NULL;
    CDNS_REQUIRE(reference, err);
    CDNS_TRY(check_pairs(attributes, err));
    clouddns_backends *backends = calloc(1, sizeof *backends);
    if (!backends)
        return cdns_no_memory(err);
    backends->reference = cdns_arena_strdup(&backends->arena, reference);
    backends->attributes = cdns_arena_strings(&backends->arena, attributes);
    if (backends->arena.failed) {
        clouddns_backends_free(backends);
        return cdns_no_memory(err);
    }
    *out = backends;
    return CLOUDDNS_OK;
}

static clouddns_status add_part(clouddns_backends *backends, const char *kind, const char *id,
                                const char *const *attributes, clouddns_error **err)
{
    if (!kind || !id)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "a part needs a kind and an id");
    CDNS_TRY(check_pairs(attributes, err));
    cdns_arena *arena = &backends->arena;
    clouddns_part part = {cdns_arena_strdup(arena, kind), cdns_arena_strdup(arena, id),
                          cdns_arena_strings(arena, attributes)};
    if (arena->failed)
        return cdns_no_memory(err);
    return cdns_list_add(&backends->parts, cdns_arena_copy(arena, &part, sizeof part), err);
}

clouddns_status clouddns_backends_add(clouddns_backends *backends, const char *kind, const char *id,
                                      const char *const *attributes, clouddns_error **err)
{
    CDNS_REQUIRE(backends, err);
    clouddns_status status = add_part(backends, kind, id, attributes, err);
    if (status)
        backends->sticky_error = status;
    return status;
}

const clouddns_part *cdns_backends_find(const clouddns_backends *backends, const char *kind,
                                        const char *id)
{
    CDNS_EACH (const clouddns_part, part, &backends->parts)
        if (cdns_equal(part->kind, kind) && (!id || cdns_equal(part->id, id)))
            return part;
    return NULL;
}

const char *clouddns_backends_reference(const clouddns_backends *backends)
{
    return backends ? backends->reference : NULL;
}

size_t clouddns_backends_attribute_count(const clouddns_backends *backends)
{
    return backends ? cdns_strings_count(backends->attributes) : 0;
}

const char *clouddns_backends_attribute(const clouddns_backends *backends, size_t index)
{
    return backends ? string_at(backends->attributes, index) : NULL;
}

size_t clouddns_backends_part_count(const clouddns_backends *backends)
{
    return backends ? backends->parts.count : 0;
}

const clouddns_part *clouddns_backends_part(const clouddns_backends *backends, size_t index)
{
    return backends ? cdns_list_at(&backends->parts, index) : NULL;
}

void clouddns_backends_free(clouddns_backends *backends)
{
    if (!backends)
        return;
    cdns_list_free(&backends->parts);
    cdns_arena_free(&backends->arena);
    free(backends);
}

const char *clouddns_part_kind(const clouddns_part *part)
{
    return part ? part->kind : NULL;
}

const char *clouddns_part_id(const clouddns_part *part)
{
    return part ? part->id : NULL;
}

size_t clouddns_part_attribute_count(const clouddns_part *part)
{
    return part ? cdns_strings_count(part->attributes) : 0;
}

const char *clouddns_part_attribute(const clouddns_part *part, size_t index)
{
    return part ? string_at(part->attributes, index) : NULL;
}
