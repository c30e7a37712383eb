#include "model/record.h"

#include "base/text.h"
#include "model/txt.h"

cdns_packed cdns_record_targets(const clouddns_record *record)
{
    return (cdns_packed){record->targets, record->size, record->count};
}

cdns_packed cdns_record_values(const clouddns_record *record)
{
    if (record->values_form == CDNS_VALUES_SAME)
        return cdns_record_targets(record);
    cdns_packed values = {record->targets + record->size, 0, 0};
    for (; record->values_form == CDNS_VALUES_STORED && values.count < record->value_count;
         values.count++)
        values.size += strlen(values.bytes + values.size) + 1;
    return values;
}

cdns_record_parts cdns_record_parts_of(const clouddns_record *record)
{
    return (cdns_record_parts){record->name,
                               record->type,
                               record->ttl,
                               cdns_record_targets(record),
                               cdns_record_values(record),
                               record->attributes,
                               record->split_known};
}

static cdns_packed format_values(const cdns_record_parts *parts, cdns_buf *out)
{
    if (cdns_type_is_address(parts->type) && !cdns_attribute_of(parts->attributes, CDNS_ALIAS_ZONE))
        return parts->targets;
    cdns_type type =
        cdns_attribute_of(parts->attributes, CDNS_ALIAS_ZONE) ? CDNS_CNAME : parts->type;
    CDNS_EACH_PACKED (target, parts->targets) {
        cdns_rdata_to_zone(type, target, out);
        cdns_buf_add_char(out, '\0');
    }
    return cdns_packed_view(out);
}

/* Copies all parts except the name, which the record borrows. */
static clouddns_record *allocate_record(cdns_arena *arena, const cdns_record_parts *parts)
{
    bool same = cdns_packed_equal(parts->values, parts->targets);
    size_t stored = same ? 0 : parts->values.size;
    const cdns_attributes *attributes = cdns_attributes_copy(arena, parts->attributes);
    clouddns_record *record = cdns_arena_alloc(arena, offsetof(clouddns_record, targets) +
                                                          parts->targets.size + stored + 2);
    if (!record || arena->failed)
        return NULL;
    record->name = parts->name;
    record->attributes = attributes;
    record->ttl = parts->ttl;
    record->size = (uint32_t)parts->targets.size;
    record->count = (uint16_t)parts->targets.count;
    record->value_count = (uint16_t)parts->values.count;
    record->type = (uint8_t)parts->type;
    record->split_known = parts->split_known;
    record->values_form = same     ? CDNS_VALUES_SAME
                          : stored ? CDNS_VALUES_STORED
                                   : CDNS_VALUES_IMPLIED;
    memcpy(record->targets, parts->targets.bytes, parts->targets.size);
    memcpy(record->targets + record->size, parts->values.bytes, stored);
    return record;
}

static clouddns_record *make_at(cdns_arena *arena, const cdns_record_parts *parts, const char *name)
{
    cdns_buf formatted = {0};
    cdns_record_parts whole = *parts;
    whole.name = name;
    if (parts->values.count == 0)
        whole.values = format_values(parts, &formatted);
    arena->failed |= formatted.failed;
    clouddns_record *record = allocate_record(arena, &whole);
    cdns_buf_free(&formatted);
    return record;
}

clouddns_record *cdns_record_make(cdns_arena *arena, const cdns_record_parts *parts)
{
    return make_at(arena, parts, cdns_arena_strdup(arena, parts->name));
}

clouddns_record *cdns_record_copy_at(cdns_arena *arena, const clouddns_record *record,
                                     const char *name)
{
    if (!record || !cdns_equal(record->name, name))
        return cdns_record_copy(arena, record);
    cdns_record_parts parts = cdns_record_parts_of(record);
    return make_at(arena, &parts, name);
}

clouddns_record *cdns_record_copy(cdns_arena *arena, const clouddns_record *record)
{
    if (!record)
        return NULL;
    cdns_record_parts parts = cdns_record_parts_of(record);
    return cdns_record_make(arena, &parts);
}

clouddns_record *cdns_record_compact(cdns_arena *arena, const clouddns_record *record,
                                     const char *name)
{
    cdns_buf formatted = {0};
    cdns_record_parts parts = cdns_record_parts_of(record);
    parts.name = name;
    if (record->values_form == CDNS_VALUES_STORED &&
        cdns_packed_equal(parts.values, format_values(&parts, &formatted)))
        parts.values = (cdns_packed){"", 0, 0};
    cdns_buf_free(&formatted);
    return allocate_record(arena, &parts);
}

const char *cdns_record_set_id(const clouddns_record *record)
{
    return cdns_attribute_of(record->attributes, CDNS_SET_ID);
}

bool cdns_record_is_opaque(const clouddns_record *record)
{
    return cdns_attribute_of(record->attributes, CDNS_OPAQUE) != NULL;
}

bool cdns_record_same_key(const clouddns_record *a, const clouddns_record *b)
{
    return a->type == b->type && cdns_equal(cdns_record_set_id(a), cdns_record_set_id(b)) &&
           cdns_attributes_equal(a->attributes, b->attributes, CDNS_TYPE_NAME, CDNS_TYPE_NAME);
}

bool cdns_record_has_own_split(const clouddns_record *record)
{
    if (!record || !record->split_known)
        return false;
    cdns_packed values = cdns_record_values(record);
    CDNS_EACH_PACKED (value, values)
        if (!cdns_txt_has_default_split(value))
            return true;
    return false;
}

/* Whether `other` has each value of `record`, split in the same way. */
static bool has_strings_of(const clouddns_record *other, const clouddns_record *record)
{
    cdns_packed values = cdns_record_values(record);
    cdns_packed candidates = cdns_record_values(other);
    CDNS_EACH_PACKED (value, values) {
        bool found = false;
        CDNS_EACH_PACKED (candidate, candidates)
            found = found || cdns_txt_same_strings(value, candidate);
        if (!found)
            return false;
    }
    return true;
}

static bool same_split(const clouddns_record *a, const clouddns_record *b)
{
    if (!a->split_known || !b->split_known)
        return true;
    bool own = cdns_record_has_own_split(a);
    return own == cdns_record_has_own_split(b) &&
           (!own || (has_strings_of(a, b) && has_strings_of(b, a)));
}

bool cdns_record_was_opaque_in_1_0(const clouddns_record *record)
{
    return !cdns_types[record->type].by_default ||
           cdns_attributes_routing(record->attributes) == CDNS_GEOPROXIMITY;
}

bool cdns_record_same(const clouddns_record *a, const clouddns_record *b)
{
    return cdns_record_same_key(a, b) && a->ttl == b->ttl &&
           cdns_packed_equal(cdns_record_targets(a), cdns_record_targets(b)) &&
           cdns_attributes_equal(a->attributes, b->attributes, CDNS_SET_ID, CDNS_OPAQUE) &&
           same_split(a, b);
}

int cdns_record_compare(const void *left, const void *right)
{
    const clouddns_record *a = *(const clouddns_record *const *)left;
    const clouddns_record *b = *(const clouddns_record *const *)right;
    int order = strcmp(a->name, b->name);
    order = order ? order : strcmp(clouddns_record_type(a), clouddns_record_type(b));
    return order ? order : cdns_compare(cdns_record_set_id(a), cdns_record_set_id(b));
}

void cdns_record_describe(const clouddns_record *record, cdns_buf *out)
{
    if (clouddns_record_is_alias(record))
        cdns_buf_add(out, "alias");
    else
        cdns_buf_printf(out, "%u", (unsigned)record->ttl);
    bool own_split = cdns_record_has_own_split(record);
    cdns_packed shown = own_split ? cdns_record_values(record) : cdns_record_targets(record);
    CDNS_EACH_PACKED (target, shown) {
        cdns_buf_add(out, target == shown.bytes ? " " : ", ");
        if (record->type == CDNS_TXT && !own_split && !cdns_record_is_opaque(record))
            cdns_rdata_to_zone(CDNS_TXT, target, out);
        else
            cdns_buf_add_printable(out, target);
    }
    for (cdns_attribute attribute = CDNS_SET_ID; record->attributes && attribute <= CDNS_PROPERTIES;
         attribute++) {
        const char *value = record->attributes->of[attribute];
        if (!value || (attribute == CDNS_EVALUATE_HEALTH && cdns_equal(value, "true")))
            continue;
        cdns_buf_printf(out, " %s=", cdns_attribute_keys[attribute]);
        cdns_buf_add_printable(out, value);
    }
}

const char *clouddns_record_type(const clouddns_record *record)
{
    if (!record)
        return NULL;
    return record->type == CDNS_OTHER ? record->attributes->of[CDNS_TYPE_NAME]
                                      : cdns_type_name(record->type);
}

const char *clouddns_record_setting(const clouddns_record *record, const char *key)
{
    for (cdns_attribute attribute = CDNS_SET_ID; record && cdns_attribute_keys[attribute];
         attribute++)
        if (cdns_equal(key, cdns_attribute_keys[attribute]))
            return cdns_attribute_of(record->attributes, attribute);
    return NULL;
}

const char *clouddns_record_name(const clouddns_record *record)
{
    return record ? record->name : NULL;
}

uint32_t clouddns_record_ttl(const clouddns_record *record)
{
    return record ? record->ttl : 0;
}

bool clouddns_record_is_alias(const clouddns_record *record)
{
    return record && cdns_attribute_of(record->attributes, CDNS_ALIAS_ZONE);
}

size_t clouddns_record_target_count(const clouddns_record *record)
{
    return record ? record->count : 0;
}

const char *clouddns_record_target(const clouddns_record *record, size_t index)
{
    return record ? cdns_packed_at(cdns_record_targets(record), index) : NULL;
}

size_t clouddns_record_value_count(const clouddns_record *record)
{
    return record ? record->value_count : 0;
}

const char *clouddns_record_value(const clouddns_record *record, size_t index)
{
    return record ? cdns_packed_at(cdns_record_values(record), index) : NULL;
}

bool cdns_sets_compete(const clouddns_record *a, const clouddns_record *b)
{
    return cdns_type_class(a->type) == cdns_type_class(b->type) &&
           cdns_equal(cdns_record_set_id(a), cdns_record_set_id(b));
}

/* An ALIAS record, as Cloud DNS has at the apex, answers the queries for A and AAAA. */
static bool answers_for(const clouddns_record *alias, const clouddns_record *address)
{
    return alias->type == CDNS_OTHER && cdns_type_is_address(address->type) &&
           cdns_equal(clouddns_record_type(alias), "ALIAS");
}

bool cdns_sets_clash(const clouddns_record *a, const clouddns_record *b)
{
    if (answers_for(a, b) || answers_for(b, a))
        return true;
    if (cdns_sets_compete(a, b) || (a->type == CDNS_CNAME) != (b->type == CDNS_CNAME))
        return true;
    if (cdns_type_class(a->type) != cdns_type_class(b->type))
        return false;
    cdns_routing routing = cdns_attributes_routing(a->attributes);
    if (routing != cdns_attributes_routing(b->attributes) || routing == CDNS_SIMPLE)
        return true;
    /* A region, a role or a place can be served by one set only. */
    return a->type == b->type && routing != CDNS_WEIGHTED && routing != CDNS_BY_MULTIVALUE &&
           routing != CDNS_GEOPROXIMITY &&
           cdns_attributes_equal(a->attributes, b->attributes, CDNS_REGION, CDNS_LOCATION);
}

bool cdns_record_has_target(const clouddns_record *set, const char *target)
{
    if (set)
        CDNS_EACH_PACKED (each, cdns_record_targets(set))
            if (strcmp(each, target) == 0)
                return true;
    return false;
}

bool cdns_record_includes(const clouddns_record *whole, const clouddns_record *part)
{
    if (!whole || whole->type != part->type)
        return false;
    /* Both are sorted. */
    const char *next = part->targets;
    const char *end = next + part->size;
    CDNS_EACH_PACKED (target, cdns_record_targets(whole))
        if (next < end && strcmp(target, next) == 0)
            next += strlen(next) + 1;
    return next == end;
}

bool cdns_record_merges(const clouddns_record *record)
{
    return cdns_types[record->type].merges && !clouddns_record_is_alias(record);
}
