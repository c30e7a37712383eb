#include "model/txt.h"

#include "base/text.h"
#include "model/name.h"
#include "model/rdata_fields.h"

enum {
    END_OF_STRING = -1,
    END_OF_VALUE = -2, /* also after a syntax error */
};

/* Reads a value byte by byte, so that a comparison needs no memory. */
typedef struct {
    const char *at;
    bool in_string;
    bool quoted;
} reader;

static int next_byte(reader *value)
{
    if (!value->in_string) {
        value->at = cdns_skip_spaces(value->at);
        if (!*value->at)
            return END_OF_VALUE;
        value->quoted = *value->at == '"';
        value->at += value->quoted;
        value->in_string = true;
    }
    if (!*value->at || (value->quoted ? *value->at == '"' : cdns_is_space(*value->at))) {
        value->at += *value->at != '\0';
        value->in_string = false;
        return END_OF_STRING;
    }
    int byte = cdns_zone_char(&value->at);
    return byte > 0 ? byte : END_OF_VALUE;
}

const char *cdns_txt_unpack(const char *value, cdns_buf *out)
{
    value = cdns_skip_spaces(value);
    if (!*value)
        return "it has no string";
    while (*value) {
        size_t start = out->length;
        const char *error = cdns_rdata_add_string(&value, out);
        if (error)
            return error;
        if (out->length - start > CDNS_MAX_STRING_LENGTH)
            return "one string holds at most 255 bytes";
        cdns_buf_add_char(out, '\0');
    }
    return NULL;
}

const char *cdns_txt_normalize(const char *value, cdns_buf *out)
{
    cdns_buf strings = {0};
    const char *error = cdns_txt_unpack(value, &strings);
    cdns_packed all = error ? (cdns_packed){"", 0, 0} : cdns_packed_view(&strings);
    CDNS_EACH_PACKED (string, all) {
        cdns_buf_add(out, string == all.bytes ? "" : " ");
        cdns_rdata_add_quoted(string, strlen(string), out);
    }
    out->failed |= strings.failed;
    cdns_buf_free(&strings);
    return error;
}

void cdns_txt_add_string(const char *string, cdns_buf *out)
{
    cdns_buf_add(out, out->length ? " " : "");
    cdns_rdata_add_quoted(string, strlen(string), out);
}

bool cdns_txt_has_default_split(const char *value)
{
    reader strings = {value};
    size_t length = 0;
    size_t count = 0;
    bool last_was_full = true;
    for (int byte; (byte = next_byte(&strings)) != END_OF_VALUE;) {
        if (!last_was_full || (byte == END_OF_STRING && length == 0 && count > 0))
            return false;
        if (byte != END_OF_STRING) {
            length++;
            continue;
        }
        /* An overlong string cannot be kept, so it counts as a plain text. */
        last_was_full = length >= CDNS_MAX_STRING_LENGTH;
        length = 0;
        count++;
    }
    return true;
}

bool cdns_txt_same_strings(const char *a, const char *b)
{
    reader first = {a};
    reader second = {b};
    for (;;) {
        int byte = next_byte(&first);
        if (byte != next_byte(&second))
            return false;
        if (byte == END_OF_VALUE)
            return true;
    }
}

bool cdns_txt_has_text(const char *value, const char *text)
{
    reader strings = {value};
    for (int byte; (byte = next_byte(&strings)) != END_OF_VALUE;)
        if (byte != END_OF_STRING && byte != (unsigned char)*text++)
            return false;
    return !*text;
}

bool cdns_txt_is_wrapped_in_quotes(const char *text)
{
    size_t length = cdns_trim(&text, strlen(text));
    return length >= 2 && text[0] == '"' && text[length - 1] == '"';
}
