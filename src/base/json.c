#include "base/json.h"

#include <errno.h>

#include "base/text.h"

void cdns_json_add_string(cdns_buf *out, const char *text)
{
    cdns_buf_add_char(out, '"');
    while (*text) {
        unsigned char byte = (unsigned char)*text;
        size_t length = cdns_utf8_length(text);
        bool c1_control = length == 2 && byte == 0xc2 && (unsigned char)text[1] < 0xa0;
        if (length == 0)
            cdns_buf_add(out, "\\ufffd");
        else if (byte == '"' || byte == '\\')
            cdns_buf_printf(out, "\\%c", byte);
        else if (byte < 0x20 || byte == 0x7f || c1_control)
            cdns_buf_printf(out, "\\u%04x", (unsigned char)text[length - 1]);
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

static int append(const char *bytes, size_t length, void *out)
{
    cdns_buf_add_bytes(out, bytes, length);
    return 0;
}

/* Through a callback, because the host may have given jansson another allocator. */
void cdns_json_add_tree(cdns_buf *out, const json_t *tree)
{
    if (!tree || json_dump_callback(tree, append, out, JSON_COMPACT | JSON_ENCODE_ANY) != 0)
        out->failed = true;
}

clouddns_status cdns_json_parse(const char *bytes, size_t length, const char *name,
                                clouddns_status failure, json_t **out, clouddns_error **err)
{
    json_error_t fault;
    errno = 0;
    *out = json_loadb(bytes, length, 0, &fault);
    /* Out of memory, jansson may report nothing, or even drop a character and go on. */
    if (errno == ENOMEM ||
        (!*out && (!fault.text[0] || json_error_code(&fault) == json_error_out_of_memory))) {
        json_decref(*out);
        *out = NULL;
        return cdns_no_memory(err);
    }
    if (!*out)
        return cdns_fail(err, failure, "%s is not valid JSON: see line %d, column %d", name,
                         fault.line, fault.column);
    return CLOUDDNS_OK;
}

const char *cdns_json_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}
