#include "model/records.h"

#include <stdlib.h>

#include "base/settings.h"
#include "base/text.h"
#include "model/name.h"
#include "model/properties.h"

enum {
    TYPE_NAME_SIZE = 16
};

clouddns_status clouddns_records_new(clouddns_records **out, clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = calloc(1, sizeof **out);
    return *out ? CLOUDDNS_OK : cdns_no_memory(err);
}

static clouddns_status read_attributes(const char *const *settings, cdns_attributes *attributes,
                                       clouddns_error **err)
{
    for (const char *const *setting = settings; setting && *setting; setting++) {
        size_t attribute;
        CDNS_TRY(cdns_setting_find(*setting, cdns_attribute_keys, "record", &attribute, err));
        const char *value = cdns_setting_value(*setting, cdns_attribute_keys[attribute]);
        attributes->of[attribute] = *value ? value : NULL;
    }
    bool multivalue = false;
    bool opaque = false;
    bool evaluate = false;
    CDNS_TRY(cdns_settings_bool(settings, "multivalue", &multivalue, err));
    CDNS_TRY(cdns_settings_bool(settings, "opaque", &opaque, err));
    CDNS_TRY(cdns_settings_bool(settings, "evaluate_health", &evaluate, err));
    attributes->of[CDNS_MULTIVALUE] = multivalue ? "true" : NULL;
    attributes->of[CDNS_OPAQUE] = opaque ? "true" : NULL;
    attributes->of[CDNS_EVALUATE_HEALTH] = !attributes->of[CDNS_ALIAS_ZONE] ? NULL
                                           : evaluate                       ? "true"
                                                                            : "false";
    return CLOUDDNS_OK;
}

/* Fills both scratch buffers. False if a value cannot be parsed; it is then kept as text. */
static bool read_values(clouddns_records *records, cdns_type type, const char *const *values)
{
    bool parsed = values && *values;
    cdns_buf_truncate(&records->targets, 0);
    cdns_buf_truncate(&records->values, 0);
    for (; values && *values; values++) {
        size_t start = records->targets.length;
        if (cdns_rdata_from_zone(type, *values, &records->targets)) {
            cdns_buf_truncate(&records->targets, start);
            cdns_buf_add(&records->targets, *values);
            parsed = false;
        }
        cdns_buf_add_char(&records->targets, '\0');
        cdns_packed_add(&records->values, *values);
    }
    return parsed;
}

static clouddns_status add(clouddns_records *records, const char *name, const char *type,
                           uint32_t ttl, const char *const *values, const char *const *settings,
                           clouddns_error **err)
{
    if (!name || !type || !*type || strlen(type) >= TYPE_NAME_SIZE)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "a record set needs a name and a type");
    char canonical[CDNS_NAME_SIZE];
    const char *error = cdns_name_from_zone(name, canonical);
    if (error)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "the record name \"%s\" is wrong: %s", name,
                         error);
    cdns_attributes attributes = {0};
    if (settings)
        CDNS_TRY(read_attributes(settings, &attributes, err));
    error = cdns_properties_normalize(&attributes.of[CDNS_PROPERTIES], NULL, &records->arena);
    if (error)
        return records->arena.failed ? cdns_no_memory(err)
                                     : cdns_fail(err, CLOUDDNS_ERR_INVALID, "%s: %s", name, error);
    bool alias = attributes.of[CDNS_ALIAS_ZONE] != NULL;
    cdns_record_parts parts = {canonical, cdns_type_parse(type), alias ? 0 : ttl,
                               .attributes = &attributes};
    if (!read_values(records, alias ? CDNS_CNAME : parts.type, values) || parts.type == CDNS_OTHER)
        attributes.of[CDNS_OPAQUE] = "true";
    parts.split_known = parts.type == CDNS_TXT && !alias && !attributes.of[CDNS_OPAQUE];
    char type_name[TYPE_NAME_SIZE] = {0};
    for (size_t i = 0; parts.type == CDNS_OTHER && type[i]; i++)
        type_name[i] = cdns_upper(type[i]);
    attributes.of[CDNS_TYPE_NAME] = *type_name ? type_name : NULL;
    parts.targets = cdns_packed_sort(&records->targets);
    parts.values = cdns_packed_view(&records->values);
    if (records->targets.failed || records->values.failed)
        return cdns_no_memory(err);
    if (parts.values.count > CDNS_PACKED_MOST || parts.values.size > INT32_MAX)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "%s %s has more values than DNS can hold", name,
                         type);
    return cdns_list_add(&records->list, cdns_record_make(&records->arena, &parts), err);
}

static clouddns_status keep_first_error(clouddns_records *records, clouddns_status status)
{
    if (!records->sticky_error)
        records->sticky_error = status;
    return status;
}

clouddns_status clouddns_records_add(clouddns_records *records, const char *name, const char *type,
                                     uint32_t ttl, const char *const *values,
                                     const char *const *settings, clouddns_error **err)
{
    CDNS_REQUIRE(records, err);
    return keep_first_error(records, add(records, name, type, ttl, values, settings, err));
}

clouddns_status clouddns_records_add_copy(clouddns_records *records, const clouddns_record *record,
                                          clouddns_error **err)
{
    CDNS_REQUIRE(records, err);
    CDNS_REQUIRE(record, err);
    return keep_first_error(
        records, cdns_list_add(&records->list, cdns_record_copy(&records->arena, record), err));
}

const clouddns_record *cdns_records_find(const cdns_list *sets, const clouddns_record *like)
{
    CDNS_EACH (const clouddns_record, set, sets)
        if (cdns_record_same_key(set, like) && cdns_equal(set->name, like->name))
            return set;
    return NULL;
}

void cdns_records_reset(clouddns_records *records)
{
    cdns_arena_reset(&records->arena);
    cdns_list_truncate(&records->list, 0);
    records->sticky_error = CLOUDDNS_OK;
}

void cdns_records_clear(clouddns_records *records)
{
    cdns_arena_free(&records->arena);
    cdns_list_free(&records->list);
    cdns_buf_free(&records->targets);
    cdns_buf_free(&records->values);
    records->sticky_error = CLOUDDNS_OK;
}

void clouddns_records_free(clouddns_records *records)
{
    if (records)
        cdns_records_clear(records);
    free(records);
}

size_t clouddns_records_item_count(const clouddns_records *records)
{
    return records ? records->list.count : 0;
}

const clouddns_record *clouddns_records_item(const clouddns_records *records, size_t index)
{
    return records ? cdns_list_at(&records->list, index) : NULL;
}
