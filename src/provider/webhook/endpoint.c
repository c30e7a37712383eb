#include "provider/webhook/endpoint.h"

#include "base/text.h"
#include "model/marker.h"
#include "model/properties.h"
#include "model/txt.h"

static bool is_optional(const json_t *value, json_type type)
{
    return !value || json_is_null(value) || json_typeof(value) == type;
}

static bool has_valid_shape(const json_t *endpoint)
{
    const json_t *targets = json_object_get(endpoint, "targets");
    const json_t *properties = json_object_get(endpoint, "providerSpecific");
    const json_t *ttl = json_object_get(endpoint, "recordTTL");
    const char *type = cdns_json_text(endpoint, "recordType");
    bool valid = type && *type && is_optional(targets, JSON_ARRAY) &&
                 is_optional(properties, JSON_ARRAY) && is_optional(ttl, JSON_INTEGER) &&
                 is_optional(json_object_get(endpoint, "dnsName"), JSON_STRING) &&
                 is_optional(json_object_get(endpoint, "setIdentifier"), JSON_STRING);
    for (size_t i = 0; i < json_array_size(targets); i++)
        valid &= json_is_string(json_array_get(targets, i));
    return valid;
}

clouddns_status cdns_webhook_check_endpoint(const json_t *endpoint, char name[CDNS_NAME_SIZE],
                                            clouddns_error **err)
{
    const char *text = cdns_json_text(endpoint, "dnsName");
    if (!has_valid_shape(endpoint))
        return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL,
                         "webhook: the endpoint \"%.300s\" has no recordType, or a field of the "
                         "wrong kind",
                         text ? text : "");
    /* Some providers list a name in Unicode, and some with escapes. */
    const char *error = cdns_name_from_user(text ? text : "", name);
    if (error == cdns_out_of_memory)
        return cdns_no_memory(err);
    if (error && (!text || cdns_name_from_zone(text, name)))
        *name = '\0';
    return CLOUDDNS_OK;
}

bool cdns_webhook_is_marker(const char *name, const char *target)
{
    return cdns_name_is_reserved(name) || cdns_after(target + (*target == '"'), "heritage=");
}

/* Adds a target in zone-file syntax. One that is not valid stays as it is, so its set is opaque. */
static void add_value(const char *name, cdns_type type, const char *target, bool quote_txt,
                      cdns_buf *out)
{
    cdns_buf canonical = {0};
    bool is_plain_text = type == CDNS_TXT && !(cdns_txt_is_wrapped_in_quotes(target) &&
                                               (quote_txt || cdns_webhook_is_marker(name, target)));
    if (is_plain_text)
        cdns_rdata_to_zone(type, target, out);
    else if (type != CDNS_TXT && !cdns_rdata_from_zone(type, target, &canonical))
        cdns_rdata_to_zone(type, cdns_buf_text(&canonical), out);
    else
        cdns_buf_add(out, target);
    out->failed |= canonical.failed;
    cdns_buf_free(&canonical);
}

static const char *properties_of(const json_t *endpoint, cdns_arena *arena)
{
    const json_t *list = json_object_get(endpoint, "providerSpecific");
    json_t *object = json_array_size(list) ? json_object() : NULL;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *name = cdns_json_text(json_array_get(list, i), "name");
        const char *value = cdns_json_text(json_array_get(list, i), "value");
        if (name && *name)
            arena->failed |=
                json_object_set_new(object, name, json_string(value ? value : "")) != 0;
    }
    const char *text = cdns_properties_format(object, arena);
    json_decref(object);
    return text;
}

static void add_values(const char *name, const json_t *endpoints, bool quote_txt, cdns_buf *out)
{
    for (size_t i = 0; i < json_array_size(endpoints); i++) {
        const json_t *endpoint = json_array_get(endpoints, i);
        const json_t *targets = json_object_get(endpoint, "targets");
        cdns_type type = cdns_type_parse(cdns_json_text(endpoint, "recordType"));
        for (size_t k = 0; k < json_array_size(targets); k++) {
            add_value(name, type, json_string_value(json_array_get(targets, k)), quote_txt, out);
            cdns_buf_add_char(out, '\0');
        }
    }
}

clouddns_status cdns_webhook_add_set(const char *name, const json_t *endpoints, bool quote_txt,
                                     clouddns_records *into, clouddns_error **err)
{
    const json_t *first = json_array_get(endpoints, 0);
    cdns_arena arena = {0};
    cdns_buf text = {0};
    cdns_list values = {0};
    cdns_list settings = {0};
    add_values(name, endpoints, quote_txt, &text);
    cdns_packed packed = cdns_packed_sort(&text);
    CDNS_EACH_PACKED (value, packed)
        cdns_list_push(&values, value);
    /* A provider may add properties to every record, but a marker must be a simple set. */
    const char *properties = cdns_name_is_reserved(name) ? NULL : properties_of(first, &arena);
    const char *set_id = cdns_json_text(first, "setIdentifier");
    if (properties)
        cdns_list_push(&settings, cdns_arena_printf(&arena, "properties=%s", properties));
    if (set_id && *set_id) {
        cdns_list_push(&settings, cdns_arena_printf(&arena, "set_id=%s", set_id));
        cdns_list_push(&settings, "opaque=true");
    }
    json_int_t ttl = json_integer_value(json_object_get(first, "recordTTL"));
    clouddns_status status =
        arena.failed || text.failed || values.failed || settings.failed
            ? cdns_no_memory(err)
            : clouddns_records_add(into, name, cdns_json_text(first, "recordType"),
                                   ttl > 0 && ttl <= INT32_MAX ? (uint32_t)ttl : 0,
                                   cdns_list_strings(&values), cdns_list_strings(&settings), err);
    cdns_list_free(&settings);
    cdns_list_free(&values);
    cdns_buf_free(&text);
    cdns_arena_free(&arena);
    return status;
}

/* external-dns writes host names without their final dot, except in SRV and NAPTR targets. */
static json_t *targets_of(const clouddns_record *set, bool quote_txt)
{
    bool plain = set->type == CDNS_TXT
                     ? !quote_txt && !cdns_webhook_is_marker(set->name, set->targets)
                     : cdns_types[set->type].syntax == CDNS_RDATA_HOST && set->type != CDNS_SRV;
    cdns_packed texts = plain ? cdns_record_targets(set) : cdns_record_values(set);
    json_t *targets = json_array();
    CDNS_EACH_PACKED (text, texts) {
        if (json_array_append_new(targets, json_string(text)) != 0) {
            json_decref(targets);
            return NULL;
        }
    }
    return targets;
}

static bool add_properties(json_t *endpoint, const char *text)
{
    json_t *properties = cdns_properties_parse(text);
    json_t *list = json_array();
    bool added = properties && json_object_set(endpoint, "providerSpecific", list) == 0;
    const char *name;
    json_t *value;
    json_object_foreach (properties, name, value)
        added = added &&
                !json_array_append_new(list, json_pack("{s:s, s:O}", "name", name, "value", value));
    json_decref(list);
    json_decref(properties);
    return added;
}

json_t *cdns_webhook_endpoint_of(const clouddns_record *set, bool quote_txt)
{
    const char *properties = cdns_attribute_of(set->attributes, CDNS_PROPERTIES);
    json_t *endpoint = json_pack(
        "{s:s, s:o, s:s, s:s*}", "dnsName", set->name, "targets", targets_of(set, quote_txt),
        "recordType", clouddns_record_type(set), "setIdentifier", cdns_record_set_id(set));
    if (endpoint &&
        (!set->ttl || json_object_set_new(endpoint, "recordTTL", json_integer(set->ttl)) == 0) &&
        (!properties || add_properties(endpoint, properties)))
        return endpoint;
    json_decref(endpoint);
    return NULL;
}

json_t *cdns_webhook_merge(const json_t *endpoints)
{
    json_t *merged = json_copy(json_array_get(endpoints, 0));
    json_t *targets = json_array();
    bool done = json_object_set_new(merged, "targets", targets) == 0;
    for (size_t i = 0; done && i < json_array_size(endpoints); i++) {
        json_t *more = json_object_get(json_array_get(endpoints, i), "targets");
        done = !json_is_array(more) || json_array_extend(targets, more) == 0;
    }
    if (done)
        return merged;
    json_decref(merged);
    return NULL;
}
