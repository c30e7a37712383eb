#include "source/document/value.h"

#include <string.h>

#include "base/json.h"
#include "base/text.h"

bool cdns_value_is(const cdns_value *value, cdns_shape shape)
{
    return value && value->shape == shape;
}

size_t cdns_value_count(const cdns_value *value)
{
    return value ? value->count : 0;
}

const cdns_value *cdns_value_at(const cdns_value *list, size_t index)
{
    bool held = cdns_value_is(list, CDNS_VALUE_LIST) && index < list->count;
    return held ? list->members[index].value : NULL;
}

static const cdns_value *member(const cdns_value *map, const char *key, size_t length)
{
    for (size_t i = cdns_value_is(map, CDNS_VALUE_MAP) ? map->count : 0; i-- > 0;)
        if (strncmp(map->members[i].key, key, length) == 0 && !map->members[i].key[length])
            return map->members[i].value;
    return NULL;
}

const cdns_value *cdns_value_get(const cdns_value *map, const char *key)
{
    return member(map, key, strlen(key));
}

const char *cdns_value_text(const cdns_value *value)
{
    return cdns_value_is(value, CDNS_VALUE_TEXT) ? value->text : NULL;
}

const cdns_value *cdns_value_find(const cdns_value *map, const char *path)
{
    for (const char *dot; (dot = strchr(path, '.')); path = dot + 1)
        map = member(map, path, (size_t)(dot - path));
    return cdns_value_get(map, path);
}

const char *cdns_value_find_text(const cdns_value *map, const char *path)
{
    return cdns_value_text(cdns_value_find(map, path));
}

bool cdns_value_bool(const cdns_value *value, bool *out)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; i < CDNS_COUNT(words); i++) {
        if (cdns_equal_nocase(cdns_value_text(value), words[i])) {
            *out = i % 2;
            return true;
        }
    }
    return false;
}

bool cdns_value_is_true(const cdns_value *value)
{
    bool truth = false;
    return cdns_value_bool(value, &truth) && truth;
}

bool cdns_value_is_number(const cdns_value *value)
{
    const char *at = value && value->bare ? cdns_value_text(value) : NULL;
    if (!at)
        return false;
    at += *at == '-';
    size_t digits = strspn(at, "0123456789");
    if (!digits || (digits > 1 && *at == '0'))
        return false;
    at += digits;
    digits = *at == '.' ? strspn(at + 1, "0123456789") : 0;
    return !at[digits ? digits + 1 : 0];
}

/* NOLINTNEXTLINE(misc-no-recursion): a document's depth is limited. */
void cdns_value_add_json(const cdns_value *value, cdns_buf *out)
{
    if (!value || value->shape == CDNS_VALUE_NULL) {
        cdns_buf_add(out, "null");
    } else if (cdns_value_is_number(value) || (value->bare && (cdns_equal(value->text, "true") ||
                                                               cdns_equal(value->text, "false")))) {
        cdns_buf_add(out, value->text);
    } else if (value->text) {
        cdns_json_add_string(out, value->text);
    } else {
        bool map = value->shape == CDNS_VALUE_MAP;
        cdns_buf_add_char(out, map ? '{' : '[');
        for (size_t i = 0; i < value->count; i++) {
            if (map)
                cdns_json_add_key(out, value->members[i].key);
            else if (i)
                cdns_buf_add(out, ", ");
            cdns_value_add_json(value->members[i].value, out);
        }
        cdns_buf_add_char(out, map ? '}' : ']');
    }
}

const char *cdns_value_describe(const cdns_value *value)
{
    static const char *const shapes[] = {
        [CDNS_VALUE_NULL] = "empty",
        [CDNS_VALUE_TEXT] = "a single value",
        [CDNS_VALUE_OPAQUE] = "a value with a NUL character or a YAML tag",
        [CDNS_VALUE_LIST] = "a list",
        [CDNS_VALUE_MAP] = "a map",
    };
    return value ? shapes[value->shape] : "missing";
}
