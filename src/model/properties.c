#include "model/properties.h"

#include "base/json.h"
#include "base/settings.h"
#include "base/text.h"
#include "model/name.h"

bool cdns_properties_are_valid(const json_t *object)
{
    const char *name;
    const json_t *value;
    json_object_foreach ((json_t *)object, name, value)
        if (!*name || !json_is_string(value))
            return false;
    return json_is_object(object);
}

const char *cdns_properties_format(const json_t *object, cdns_arena *arena)
{
    if (!json_object_size(object))
        return NULL;
    size_t size = json_dumpb(object, NULL, 0, JSON_COMPACT | JSON_SORT_KEYS);
    char *text = size ? cdns_arena_alloc(arena, size + 1) : NULL;
    if (text && json_dumpb(object, text, size, JSON_COMPACT | JSON_SORT_KEYS) == size)
        return text;
    arena->failed = true;
    return NULL;
}

static const char *add_pairs(json_t *object, const char *const *settings, cdns_arena *arena)
{
    const char *pair;
    for (size_t i = 0; (pair = cdns_settings_nth(settings, "property", i)); i++) {
        size_t length = strcspn(pair, "=");
        if (!length || !pair[length] || !cdns_is_utf8(pair))
            return "a property is NAME=VALUE, in UTF-8";
        const char *name = cdns_arena_strndup(arena, pair, length);
        arena->failed |= name && json_object_set_new(object, name, json_string(pair + length + 1));
    }
    return NULL;
}

const char *cdns_properties_normalize(const char **text, const char *const *settings,
                                      cdns_arena *arena)
{
    if (!*text && !cdns_settings_get(settings, "property"))
        return NULL;
    const char *given = *text ? *text : "{}";
    json_t *object = NULL;
    clouddns_status status =
        cdns_json_parse(given, strlen(given), "properties", CLOUDDNS_ERR_INVALID, &object, NULL);
    arena->failed |= status == CLOUDDNS_ERR_NO_MEMORY;
    const char *error = cdns_properties_are_valid(object)
                            ? add_pairs(object, settings, arena)
                            : "properties must be a JSON object whose values are strings";
    *text = error ? NULL : cdns_properties_format(object, arena);
    json_decref(object);
    return arena->failed ? cdns_out_of_memory : error;
}

json_t *cdns_properties_parse(const char *text)
{
    json_t *object = NULL;
    (void)cdns_json_parse(text, strlen(text), "properties", CLOUDDNS_ERR_INVALID, &object, NULL);
    return object;
}
