#include "base/json_scan.h"

#include <string.h>

#include "base/text.h"

enum {
    WANT_VALUE,
    WANT_FIRST, /* an item or key, or the closing bracket */
    WANT_KEY,
    WANT_COLON,
    WANT_COMMA, /* or the closing bracket */
};

static cdns_json_token broken(cdns_json_scanner *scan, const char *error)
{
    scan->error = error;
    return CDNS_JSON_BROKEN;
}

static bool skip(cdns_json_scanner *scan, char wanted)
{
    bool found = scan->at < scan->end && *scan->at == wanted;
    scan->at += found;
    return found;
}

/* The four digits after \u; -1 if they are not there. */
static int32_t read_unit(cdns_json_scanner *scan)
{
    int32_t unit = 0;
    for (int i = 0; i < 4; i++) {
        int digit = scan->at < scan->end ? cdns_hex_digit(*scan->at) : -1;
        if (digit < 0)
            return -1;
        unit = unit * 16 + digit;
        scan->at++;
    }
    return unit;
}

static bool add_code_point(cdns_json_scanner *scan)
{
    int32_t point = read_unit(scan);
    if (point < 0 || (point >= 0xdc00 && point <= 0xdfff))
        return false;
    if (point >= 0xd800 && point <= 0xdbff) {
        int32_t low = skip(scan, '\\') && skip(scan, 'u') ? read_unit(scan) : -1;
        if (low < 0xdc00 || low > 0xdfff)
            return false;
        point = 0x10000 + ((point - 0xd800) << 10) + (low - 0xdc00);
    }
    static const int leads[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    cdns_buf_add_char(&scan->unescaped, (char)(leads[more] | point >> 6 * more));
    while (more--)
        cdns_buf_add_char(&scan->unescaped, (char)(0x80 | (point >> 6 * more & 0x3f)));
    return true;
}

static bool add_escape(cdns_json_scanner *scan)
{
    static const char letters[] = "\"\\/bfnrt";
    static const char meanings[] = "\"\\/\b\f\n\r\t";
    for (size_t i = 0; letters[i]; i++) {
        if (skip(scan, letters[i])) {
            cdns_buf_add_char(&scan->unescaped, meanings[i]);
            return true;
        }
    }
    return skip(scan, 'u') && add_code_point(scan);
}

/* Moves past characters that stand for themselves. */
static void skip_plain(cdns_json_scanner *scan)
{
    const char *at = scan->at;
    for (size_t length; at < scan->end && *at != '"' && *at != '\\'; at += length) {
        length = (unsigned char)*at >= ' ';
        if ((unsigned char)*at >= 0x80) {
            char bytes[5] = {0};
            memcpy(bytes, at, scan->end - at < 4 ? (size_t)(scan->end - at) : 4);
            length = cdns_utf8_length(bytes);
        }
        if (!length)
            break;
    }
    scan->at = at;
}

static cdns_json_token read_string(cdns_json_scanner *scan, cdns_json_token kind)
{
    cdns_buf_truncate(&scan->unescaped, 0);
    for (bool escaped = false;; escaped = true) {
        scan->text = scan->at;
        skip_plain(scan);
        scan->length = (size_t)(scan->at - scan->text);
        bool closed = skip(scan, '"');
        if (closed && !escaped)
            return kind;
        cdns_buf_add_bytes(&scan->unescaped, scan->text, scan->length);
        if (closed)
            break;
        if (scan->at == scan->end || *scan->at == '\n' || *scan->at == '\r')
            return broken(scan, "a quote is not closed");
        if (!skip(scan, '\\'))
            return broken(scan, (unsigned char)*scan->at < ' '
                                    ? "a control character in a string must be escaped"
                                    : "a byte that is not UTF-8; save the file as UTF-8 text");
        if (!add_escape(scan))
            return broken(scan, "an invalid escape; a backslash is written \\\\");
    }
    scan->text = scan->unescaped.data;
    scan->length = scan->unescaped.length;
    return scan->unescaped.failed ? CDNS_JSON_NO_MEMORY : kind;
}

static bool skip_digits(cdns_json_scanner *scan)
{
    const char *start = scan->at;
    while (scan->at < scan->end && cdns_is_digit(*scan->at))
        scan->at++;
    return scan->at > start;
}

static bool skip_number(cdns_json_scanner *scan)
{
    skip(scan, '-');
    if (!(skip(scan, '0') || skip_digits(scan)) || (skip(scan, '.') && !skip_digits(scan)))
        return false;
    if (!skip(scan, 'e') && !skip(scan, 'E'))
        return true;
    if (!skip(scan, '+'))
        skip(scan, '-');
    return skip_digits(scan);
}

static bool skip_word(cdns_json_scanner *scan, const char *word)
{
    size_t length = strlen(word);
    bool found = (size_t)(scan->end - scan->at) >= length && memcmp(scan->at, word, length) == 0;
    scan->at += found ? length : 0;
    return found;
}

static cdns_json_token read_bare(cdns_json_scanner *scan)
{
    scan->text = scan->at;
    cdns_json_token kind = CDNS_JSON_BROKEN;
    if (skip_word(scan, "null"))
        kind = CDNS_JSON_NULL;
    else if (skip_word(scan, "true") || skip_word(scan, "false"))
        kind = CDNS_JSON_BOOL;
    else if (skip_number(scan))
        kind = CDNS_JSON_NUMBER;
    scan->length = (size_t)(scan->at - scan->text);
    if (kind != CDNS_JSON_BROKEN &&
        (scan->at == scan->end || !(cdns_is_alnum(*scan->at) || *scan->at == '.')))
        return kind;
    return broken(scan, *scan->text == ']' ? "expected a value; no comma may follow the last"
                                           : "expected a value; text goes in double quotes");
}

static cdns_json_token read_value(cdns_json_scanner *scan)
{
    char first = *scan->at;
    if (first != '{' && first != '[') {
        scan->wanted = scan->depth ? WANT_COMMA : WANT_VALUE;
        return skip(scan, '"') ? read_string(scan, CDNS_JSON_STRING) : read_bare(scan);
    }
    if (scan->depth == CDNS_JSON_DEEPEST)
        return CDNS_JSON_TOO_DEEP;
    scan->closers[scan->depth++] = first == '{' ? '}' : ']';
    scan->at++;
    scan->wanted = WANT_FIRST;
    return first == '{' ? CDNS_JSON_OBJECT : CDNS_JSON_ARRAY;
}

cdns_json_token cdns_json_scan(cdns_json_scanner *scan)
{
    for (;;) {
        for (; scan->at < scan->end && cdns_is_space(*scan->at); scan->at++)
            scan->line += *scan->at == '\n';
        if (scan->at == scan->end)
            return scan->depth ? broken(scan, "it ends before its brackets close") : CDNS_JSON_END;
        if (scan->wanted == WANT_VALUE)
            return read_value(scan);
        if (scan->wanted == WANT_KEY) {
            scan->wanted = WANT_COLON;
            return skip(scan, '"') ? read_string(scan, CDNS_JSON_KEY)
                                   : broken(scan, "expected a key in double quotes");
        }
        if (scan->wanted == WANT_COLON) {
            if (!skip(scan, ':'))
                return broken(scan, "expected a colon");
            scan->wanted = WANT_VALUE;
            continue;
        }
        char closer = scan->closers[scan->depth - 1];
        if (skip(scan, closer)) {
            scan->wanted = --scan->depth ? WANT_COMMA : WANT_VALUE;
            return CDNS_JSON_CLOSE;
        }
        if (scan->wanted == WANT_COMMA && !skip(scan, ','))
            return broken(scan, "expected a comma or a closing bracket");
        scan->wanted = closer == '}' ? WANT_KEY : WANT_VALUE;
    }
}

void cdns_json_scanner_free(cdns_json_scanner *scan)
{
    cdns_buf_wipe(&scan->unescaped);
}
