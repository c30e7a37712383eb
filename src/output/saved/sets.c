#include "output/saved/sets.h"

#include "base/text.h"
#include "model/properties.h"
#include "model/txt.h"
#include "output/render.h"
#include "output/saved/format.h"

/* JSON cannot hold other bytes than UTF-8, and a TXT record can. */
static void add_quoted_content(cdns_buf *out, const clouddns_record *set)
{
    cdns_arena arena = {0};
    cdns_buf targets = {0};
    CDNS_EACH_PACKED (target, cdns_record_targets(set)) {
        cdns_rdata_to_zone(CDNS_TXT, target, &targets);
        cdns_buf_add_char(&targets, '\0');
    }
    cdns_record_parts parts = cdns_record_parts_of(set);
    parts.targets = cdns_packed_view(&targets);
    const clouddns_record *quoted = targets.failed ? NULL : cdns_record_make(&arena, &parts);
    if (quoted)
        cdns_render_content_json(out, quoted);
    cdns_json_add_key(out, "quoted");
    cdns_buf_add(out, "true");
    out->failed |= !quoted;
    cdns_buf_free(&targets);
    cdns_arena_free(&arena);
}

void cdns_saved_add_content(cdns_buf *out, const clouddns_record *set)
{
    bool plain = true;
    CDNS_EACH_PACKED (target, cdns_record_targets(set))
        plain &= cdns_is_utf8(target);
    if (plain)
        cdns_render_content_json(out, set);
    else
        add_quoted_content(out, set);
    if (cdns_record_is_opaque(set)) {
        cdns_json_add_key(out, "opaque");
        cdns_buf_add(out, "true");
    }
}

static bool read_routing(const json_t *routing, cdns_attributes *attributes, cdns_arena *arena)
{
    size_t known = 0;
    for (cdns_attribute attribute = CDNS_WEIGHT; attribute <= CDNS_HEALTH_CHECK; attribute++) {
        const json_t *value = json_object_get(routing, cdns_attribute_keys[attribute]);
        if (attribute == CDNS_MULTIVALUE)
            attributes->of[attribute] = json_is_true(value) ? "true" : NULL;
        else if (attribute == CDNS_WEIGHT && json_is_integer(value))
            attributes->of[attribute] =
                cdns_arena_printf(arena, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
        else
            attributes->of[attribute] = json_string_value(value);
        known += attributes->of[attribute] != NULL;
    }
    return json_is_object(routing) && known == json_object_size(routing);
}

static bool read_alias(json_t *alias, cdns_attributes *attributes, cdns_arena *arena)
{
    int evaluates = 0;
    bool read = cdns_saved_unpack(alias, &arena->failed, NULL, "{s:s, s:b}", "zone_id",
                                  &attributes->of[CDNS_ALIAS_ZONE], "evaluate_health", &evaluates);
    attributes->of[CDNS_EVALUATE_HEALTH] = evaluates ? "true" : "false";
    return read;
}

static bool read_targets(const json_t *targets, bool quoted, cdns_buf *out)
{
    for (size_t i = 0; i < json_array_size(targets); i++) {
        const char *target = json_string_value(json_array_get(targets, i));
        if (!target || (quoted && cdns_rdata_from_zone(CDNS_TXT, target, out)))
            return false;
        cdns_packed_add(out, quoted ? "" : target);
    }
    return json_is_array(targets) && json_array_size(targets) <= CDNS_PACKED_MOST &&
           out->length <= INT32_MAX;
}

/* A reviewer reads the targets, so the values must have exactly those texts. */
static bool read_values(const json_t *values, cdns_record_parts *parts, cdns_buf *out)
{
    cdns_buf texts = {0};
    bool valid = parts->type == CDNS_TXT && read_targets(values, true, &texts);
    valid = valid && cdns_packed_equal(cdns_packed_sort(&texts), parts->targets);
    for (size_t i = 0; valid && i < json_array_size(values); i++) {
        valid = !cdns_txt_normalize(json_string_value(json_array_get(values, i)), out);
        cdns_buf_add_char(out, '\0');
    }
    out->failed |= texts.failed;
    cdns_buf_free(&texts);
    parts->values = cdns_packed_view(out);
    parts->split_known = true;
    return valid;
}

const clouddns_record *cdns_saved_read_content(json_t *content, const cdns_record_parts *key,
                                               cdns_arena *arena)
{
    json_int_t ttl = -1;
    json_t *targets = NULL;
    json_t *values = NULL;
    json_t *alias = NULL;
    json_t *routing = NULL;
    json_t *properties = NULL;
    int quoted = 0;
    int opaque = 0;
    cdns_attributes attributes = *key->attributes;
    if (!cdns_saved_unpack(content, &arena->failed, NULL,
                           "{s?I, s:o, s?o, s?o, s?b, s?b, s?o, s?o}", "ttl", &ttl, "targets",
                           &targets, "alias", &alias, "routing", &routing, "quoted", &quoted,
                           "opaque", &opaque, "values", &values, "properties", &properties) ||
        (properties && !cdns_properties_are_valid(properties)) ||
        (alias ? ttl != -1 || !read_alias(alias, &attributes, arena)
               : ttl < 0 || ttl > UINT32_MAX) ||
        (routing && !read_routing(routing, &attributes, arena)))
        return NULL;
    attributes.of[CDNS_PROPERTIES] = cdns_properties_format(properties, arena);
    attributes.of[CDNS_OPAQUE] = opaque ? "true" : NULL;
    cdns_buf texts = {0};
    cdns_buf split = {0};
    const clouddns_record *set = NULL;
    if (read_targets(targets, quoted, &texts)) {
        cdns_record_parts parts = {key->name, key->type, alias ? 0 : (uint32_t)ttl,
                                   cdns_packed_sort(&texts), .attributes = &attributes};
        if (!values || read_values(values, &parts, &split))
            set = texts.failed || split.failed ? NULL : cdns_record_make(arena, &parts);
    }
    arena->failed |= texts.failed || split.failed;
    cdns_buf_free(&split);
    cdns_buf_free(&texts);
    return set;
}
