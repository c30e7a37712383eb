#include <string.h>

#include "base/arena.h"
#include "base/text.h"
#include "provider/google/client.h"
#include "provider/google/rrset.h"

enum {
    MAX_ITEMS = 999,
};

typedef struct {
    clouddns_records *into;
    cdns_arena arena;
    cdns_list values;
    cdns_buf text;
    const char *name;
    const char *type;
    uint32_t ttl;
} reader;

static bool is_empty(const json_t *value)
{
    return json_is_false(value) || json_is_null(value) ||
           (json_is_array(value) && !json_array_size(value)) ||
           (json_is_string(value) && !json_string_length(value));
}

/* Whether writing back `first` and `second` alone would lose nothing of the object. */
static bool has_only(const json_t *object, const char *first, const char *second)
{
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)object, key, value)
        if (!cdns_equal(key, first) && !cdns_equal(key, second) && !cdns_equal(key, "kind") &&
            !cdns_equal(key, "signatureRrdatas") && !is_empty(value))
            return false;
    return json_is_object(object);
}

/* The items of a policy of this kind if we model all that it says, else NULL. */
static const json_t *modelled_items(const json_t *policy, const char *kind)
{
    bool weighted = cdns_equal(kind, "wrr");
    const json_t *body = json_object_get(policy, kind);
    const json_t *items = json_object_get(body, "items");
    size_t count = json_array_size(items);
    if (!has_only(policy, kind, NULL) || !has_only(body, "items", NULL) || !count ||
        count > MAX_ITEMS)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        const json_t *item = json_array_get(items, i);
        const json_t *weight = json_object_get(item, "weight");
        if (!has_only(item, "rrdatas", weighted ? "weight" : "location") ||
            !json_array_size(json_object_get(item, "rrdatas")) ||
            (weighted ? weight && !json_is_number(weight) : !cdns_json_text(item, "location")))
            return NULL;
    }
    return items;
}

static const char *weight_setting(cdns_arena *arena, const json_t *weight)
{
    double value = json_number_value(weight);
    if (value >= 0 && value <= UINT32_MAX && value == (double)(uint32_t)value)
        return cdns_arena_printf(arena, "weight=%u", (unsigned)value);
    cdns_buf text = {0};
    cdns_json_add_number(&text, value);
    arena->failed |= text.failed;
    const char *setting = cdns_arena_printf(arena, "weight=%s", cdns_buf_text(&text));
    cdns_buf_free(&text);
    return setting;
}

static clouddns_status add(reader *set, const json_t *parent, const char *const *settings,
                           clouddns_error **err)
{
    const json_t *values;
    CDNS_TRY(cdns_google_array(parent, "rrdatas", &values, err));
    cdns_list_truncate(&set->values, 0);
    for (size_t i = 0; i < json_array_size(values); i++) {
        const char *value = json_string_value(json_array_get(values, i));
        if (!value)
            return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "a value is not text");
        cdns_list_push(&set->values, value);
    }
    if (set->values.failed || set->arena.failed || set->text.failed)
        return cdns_no_memory(err);
    return clouddns_records_add(set->into, set->name, set->type, set->ttl,
                                cdns_list_strings(&set->values), settings, err);
}

static clouddns_status add_opaque(reader *set, const json_t *rrset, clouddns_error **err)
{
    cdns_buf_truncate(&set->text, 0);
    cdns_buf_add(&set->text, "native=");
    cdns_json_add_tree(&set->text, rrset);
    return add(set, rrset, (const char *const[]){"opaque=true", set->text.data, NULL}, err);
}

static clouddns_status read_set(reader *set, const json_t *rrset, clouddns_error **err)
{
    const json_t *ttl = json_object_get(rrset, "ttl");
    json_int_t seconds = json_integer_value(ttl);
    set->name = cdns_json_text(rrset, "name");
    set->type = cdns_json_text(rrset, "type");
    set->ttl = (uint32_t)seconds;
    if (!set->name || !set->type || (ttl && !json_is_integer(ttl)) || seconds != set->ttl)
        return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "its name, type or TTL is missing or wrong");
    cdns_arena_reset(&set->arena);
    /* A deletion must spell the name as it was read. */
    const char *native = strpbrk(set->name, "\\ABCDEFGHIJKLMNOPQRSTUVWXYZ")
                             ? cdns_arena_printf(&set->arena, "native==%s", set->name)
                             : NULL;
    const json_t *policy = json_object_get(rrset, "routingPolicy");
    bool has_values = json_array_size(json_object_get(rrset, "rrdatas")) > 0;
    if (!policy && has_values)
        return add(set, rrset, (const char *const[]){native, NULL}, err);

    const json_t *weighted = modelled_items(policy, "wrr");
    const json_t *items = weighted ? weighted : modelled_items(policy, "geo");
    if (!items || has_values)
        return add_opaque(set, rrset, err);
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        const char *settings[] = {
            cdns_arena_printf(&set->arena, "set_id=#%03zu", i),
            weighted
                ? weight_setting(&set->arena, json_object_get(item, "weight"))
                : cdns_arena_printf(&set->arena, "location=%s", cdns_json_text(item, "location")),
            native, NULL};
        CDNS_TRY(add(set, item, settings, err));
    }
    return CLOUDDNS_OK;
}

clouddns_status cdns_rrsets_read(const json_t *page, clouddns_records *into, clouddns_error **err)
{
    const json_t *rrsets;
    reader set = {.into = into};
    clouddns_error *cause = NULL;
    CDNS_TRY(cdns_google_array(page, "rrsets", &rrsets, err));
    clouddns_status status = CLOUDDNS_OK;
    for (size_t i = 0; i < json_array_size(rrsets) && !status; i++)
        status = read_set(&set, json_array_get(rrsets, i), &cause);
    cdns_arena_free(&set.arena);
    cdns_list_free(&set.values);
    cdns_buf_free(&set.text);
    if (!status || cdns_status_is_fatal(status))
        return cdns_error_pass(err, status, cause);
    cdns_error_format(err, CLOUDDNS_ERR_PROTOCOL, "Cloud DNS listed a broken record set, %s: %s",
                      set.name ? set.name : "with no name", clouddns_error_message(cause));
    clouddns_error_free(cause);
    return CLOUDDNS_ERR_PROTOCOL;
}
