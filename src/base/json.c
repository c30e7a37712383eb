#include "base/json.h"

#include "base/control_chars.h"
#include "base/text.h"

void cdns_json_add_string(cdns_buf *out, const char *text)
{
    cdns_buf_add_char(out, '"');
    while (*text) {
        unsigned char byte = (unsigned char)*text;
        size_t length = cdns_utf8_length(text);
        uint32_t control = length ? cdns_control_char(text, length) : 0;
        if (length == 0)
            cdns_buf_add(out, "\\ufffd");
        else if (byte == '"' || byte == '\\')
            cdns_buf_printf(out, "\\%c", byte);
        else if (control)
            cdns_buf_printf(out, "\\u%04x", (unsigned)control);
        else
            cdns_buf_add_bytes(out, text, length);
        text += length ? length : 1;
    }
    cdns_buf_add_char(out, '"');
}

static bool follows(const cdns_buf *out, char opener)
{
    return out->length == 0 || out->data[out->length - 1] == opener;
}

void cdns_json_add_key(cdns_buf *out, const char *key)
{
    if (!follows(out, '{'))
        cdns_buf_add(out, ", ");
    cdns_json_add_string(out, key);
    cdns_buf_add(out, ": ");
}

void cdns_json_add_field(cdns_buf *out, const char *key, const char *text)
{
    if (text) {
        cdns_json_add_key(out, key);
        cdns_json_add_string(out, text);
    }
}

void cdns_json_add_strings(cdns_buf *out, const char *key, const char *const *strings)
{
    cdns_json_add_key(out, key);
    cdns_buf_add_char(out, '[');
    for (size_t i = 0; strings && strings[i]; i++) {
        cdns_buf_add(out, i ? ", " : "");
        cdns_json_add_string(out, strings[i]);
    }
    cdns_buf_add_char(out, ']');
}

void cdns_json_next_item(cdns_buf *out)
{
    cdns_buf_add(out, follows(out, '[') ? "\n  " : ",\n  ");
}

const char *cdns_json_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}
