#include "model/rdata.h"

#include <arpa/inet.h>
#include <string.h>

#include "base/text.h"
#include "model/name.h"

enum {
    MAX_STRING_LENGTH = 255,
    WORD_SIZE = 64
};

static const char *skip_spaces(const char *text)
{
    while (cdns_is_space(*text))
        text++;
    return text;
}

/* Copies the next word and moves past it and the space after it. */
static bool next_word(const char **text, char word[WORD_SIZE])
{
    const char *start = skip_spaces(*text);
    size_t length = strcspn(start, " \t\r\n");
    if (length == 0 || length >= WORD_SIZE)
        return false;
    memcpy(word, start, length);
    word[length] = '\0';
    *text = skip_spaces(start + length);
    return true;
}

static bool add_numbers(const char **text, int count, uint64_t max, cdns_buf *out)
{
    for (int i = 0; i < count; i++) {
        char word[WORD_SIZE];
        uint64_t number;
        if (!next_word(text, word) || !cdns_parse_uint(word, max, &number))
            return false;
        cdns_buf_printf(out, "%u ", (unsigned)number);
    }
    return true;
}

static const char *add_address(cdns_type type, const char *text, cdns_buf *out)
{
    char word[WORD_SIZE];
    unsigned char bytes[16];
    if (!next_word(&text, word) || *text ||
        inet_pton(type == CDNS_A ? AF_INET : AF_INET6, word, bytes) != 1)
        return type == CDNS_A ? "it is not an IPv4 address" : "it is not an IPv6 address";
    if (type == CDNS_AAAA)
        inet_ntop(AF_INET6, bytes, word, sizeof word);
    /* Some C libraries print the low 96-bit range in dotted form; RFC 5952 does not. */
    if (type == CDNS_AAAA && strchr(word, '.') && !cdns_after(word, "::ffff:"))
        cdns_buf_printf(out, "::%x:%x", bytes[12] << 8 | bytes[13], bytes[14] << 8 | bytes[15]);
    else
        cdns_buf_add(out, word);
    return NULL;
}

static const char *add_host(const char *text, bool from_user, bool root_allowed, cdns_buf *out)
{
    char host[CDNS_NAME_SIZE];
    const char *start = text;
    if (root_allowed && cdns_trim(&start, strlen(start)) == 1 && *start == '.') {
        cdns_buf_add_char(out, '.');
        return NULL;
    }
    const char *error =
        from_user ? cdns_name_from_user(text, host) : cdns_name_from_zone(text, host);
    if (error)
        return error;
    const char *dot = strrchr(host, '.');
    const char *last = dot ? dot + 1 : host;
    if (from_user && strspn(last, "0123456789") == strlen(last))
        return "it ends in a number, which no host name does";
    if (from_user && strchr(host, '/') && !cdns_name_within(host, "arpa"))
        return "a host name cannot hold \"/\"";
    cdns_buf_add(out, *host ? host : ".");
    return NULL;
}

/* Joins zone-file strings, quoted or not, into their bytes. */
static const char *add_unquoted(const char *text, cdns_buf *out)
{
    for (text = skip_spaces(text); *text; text = skip_spaces(text)) {
        bool quoted = *text == '"';
        text += quoted;
        while (*text && (quoted ? *text != '"' : !cdns_is_space(*text))) {
            size_t plain = quoted ? strcspn(text, "\"\\") : 0;
            cdns_buf_add_bytes(out, text, plain);
            text += plain;
            if (plain)
                continue;
            int byte = cdns_zone_char(&text);
            if (byte <= 0)
                return "it has an invalid escape or a NUL";
            cdns_buf_add_char(out, (char)byte);
        }
        if (quoted && *text++ != '"')
            return "a quote is not closed";
    }
    return NULL;
}

static void add_quoted(const char *bytes, size_t length, cdns_buf *out)
{
    cdns_buf_add_char(out, '"');
    size_t plain = 0;
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        bool printable = byte >= 0x20 && byte < 0x7f;
        if (printable && byte != '"' && byte != '\\')
            continue;
        cdns_buf_add_bytes(out, bytes + plain, i - plain);
        cdns_buf_printf(out, printable ? "\\%c" : "\\%03d", byte);
        plain = i + 1;
    }
    cdns_buf_add_bytes(out, bytes + plain, length - plain);
    cdns_buf_add_char(out, '"');
}

static const char *add_caa(const char *text, cdns_buf *out)
{
    const char *usage = cdns_types[CDNS_CAA].usage;
    char tag[WORD_SIZE];
    if (!add_numbers(&text, 1, UINT8_MAX, out) || !next_word(&text, tag) || !*text)
        return usage;
    for (const char *c = tag; *c; c++) {
        if (!cdns_is_alnum(*c))
            return usage;
        cdns_buf_add_char(out, cdns_lower(*c));
    }
    cdns_buf_add_char(out, ' ');
    cdns_buf value = {0};
    const char *error = NULL;
    if (*text == '"') {
        error = add_unquoted(text, &value);
    } else {
        size_t length = cdns_trim(&text, strlen(text));
        cdns_buf_add_bytes(&value, text, length);
    }
    if (!error && value.length > MAX_STRING_LENGTH)
        error = "a CAA value holds at most 255 bytes";
    add_quoted(cdns_buf_text(&value), value.length, out);
    out->failed |= value.failed;
    cdns_buf_free(&value);
    return error;
}

static const char *add_canonical(cdns_type type, const char *text, bool from_user, cdns_buf *out)
{
    const cdns_type_info *info = &cdns_types[type];
    switch (info->syntax) {
    case CDNS_RDATA_ADDRESS:
        return add_address(type, text, out);
    case CDNS_RDATA_HOST:
        if (info->numbers && !(add_numbers(&text, info->numbers, UINT16_MAX, out) && *text))
            return info->usage;
        return add_host(text, from_user, info->numbers > 0, out);
    case CDNS_RDATA_CAA:
        return add_caa(text, out);
    case CDNS_RDATA_TEXT:
        if (!from_user)
            return add_unquoted(text, out);
        cdns_buf_add(out, text);
        return NULL;
    case CDNS_RDATA_UNKNOWN:
        break;
    }
    return "its type is not one that we manage";
}

const char *cdns_rdata_from_user(cdns_type type, const char *text, cdns_buf *out)
{
    const char *error = add_canonical(type, text, true, out);
    out->failed |= error == cdns_out_of_memory;
    return error;
}

const char *cdns_rdata_from_zone(cdns_type type, const char *text, cdns_buf *out)
{
    return add_canonical(type, text, false, out);
}

void cdns_rdata_to_zone(cdns_type type, const char *target, cdns_buf *out)
{
    if (type == CDNS_TXT) {
        size_t left = strlen(target);
        for (; left > MAX_STRING_LENGTH; left -= MAX_STRING_LENGTH, target += MAX_STRING_LENGTH) {
            add_quoted(target, MAX_STRING_LENGTH, out);
            cdns_buf_add_char(out, ' ');
        }
        add_quoted(target, left, out);
        return;
    }
    cdns_buf_add(out, target);
    if (cdns_types[type].syntax == CDNS_RDATA_HOST && !cdns_ends_with(target, "."))
        cdns_buf_add_char(out, '.');
}

bool cdns_address_is_private(const char *address)
{
    unsigned char b[16];
    const char *mapped = cdns_after(address, "::ffff:");
    if (inet_pton(AF_INET, mapped ? mapped : address, b) == 1)
        return b[0] == 10 || b[0] == 127 || (b[0] == 172 && (b[1] & 0xf0) == 16) ||
               (b[0] == 192 && b[1] == 168) || (b[0] == 100 && (b[1] & 0xc0) == 64) ||
               (b[0] == 169 && b[1] == 254);
    if (inet_pton(AF_INET6, address, b) != 1)
        return false;
    return (b[0] & 0xfe) == 0xfc || (b[0] == 0xfe && (b[1] & 0xc0) == 0x80) ||
           strcmp(address, "::1") == 0;
}
