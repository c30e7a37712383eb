#include "model/rdata_fields.h"

#include <arpa/inet.h>

#include "base/text.h"
#include "model/name.h"

const char *cdns_skip_spaces(const char *text)
{
    while (cdns_is_space(*text))
        text++;
    return text;
}

bool cdns_rdata_next_word(const char **text, char *word, size_t size)
{
    const char *start = cdns_skip_spaces(*text);
    size_t length = strcspn(start, " \t\r\n");
    if (length == 0 || length >= size)
        return false;
    memcpy(word, start, length);
    word[length] = '\0';
    *text = cdns_skip_spaces(start + length);
    return true;
}

bool cdns_rdata_add_number(const char **text, uint64_t max, uint64_t *number, cdns_buf *out)
{
    char word[CDNS_WORD_SIZE];
    uint64_t value;
    if (!cdns_rdata_next_word(text, word, sizeof word) || !cdns_parse_uint(word, max, &value))
        return false;
    cdns_buf_printf(out, "%u ", (unsigned)value);
    if (number)
        *number = value;
    return true;
}

void cdns_rdata_add_quoted(const char *bytes, size_t length, cdns_buf *out)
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

const char *cdns_rdata_add_string(const char **text, cdns_buf *out)
{
    const char *at = *text;
    bool quoted = *at == '"';
    at += quoted;
    while (*at && (quoted ? *at != '"' : !cdns_is_space(*at))) {
        size_t plain = quoted ? strcspn(at, "\"\\") : 0;
        cdns_buf_add_bytes(out, at, plain);
        at += plain;
        if (plain)
            continue;
        int byte = cdns_zone_char(&at);
        if (byte <= 0)
            return "it has an invalid escape or a NUL";
        cdns_buf_add_char(out, (char)byte);
    }
    if (quoted && *at++ != '"')
        return "a quote is not closed";
    *text = cdns_skip_spaces(at);
    return NULL;
}

const char *cdns_rdata_add_address(cdns_type type, const char *text, cdns_buf *out)
{
    char word[CDNS_WORD_SIZE];
    unsigned char bytes[16];
    if (!cdns_rdata_next_word(&text, word, sizeof word) || *text ||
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

const char *cdns_rdata_add_host(const char *text, bool from_user, bool root_allowed, cdns_buf *out)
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
