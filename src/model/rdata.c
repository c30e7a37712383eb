#include "model/rdata.h"

#include <arpa/inet.h>

#include "base/text.h"
#include "model/name.h"
#include "model/naptr.h"
#include "model/rdata_fields.h"
#include "model/svcb.h"

/* Joins zone-file strings, quoted or not, into their bytes. */
static const char *add_unquoted(const char *text, cdns_buf *out)
{
    const char *error = NULL;
    for (text = cdns_skip_spaces(text); *text && !error;)
        error = cdns_rdata_add_string(&text, out);
    return error;
}

static const char *add_caa(const char *text, cdns_buf *out)
{
    const char *usage = cdns_types[CDNS_CAA].usage;
    char tag[CDNS_WORD_SIZE];
    if (!cdns_rdata_add_number(&text, UINT8_MAX, NULL, out) ||
        !cdns_rdata_next_word(&text, tag, sizeof tag) || !*text)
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
    if (!error && value.length > CDNS_MAX_STRING_LENGTH)
        error = "a CAA value holds at most 255 bytes";
    cdns_rdata_add_quoted(cdns_buf_text(&value), value.length, out);
    out->failed |= value.failed;
    cdns_buf_free(&value);
    return error;
}

/* A name server refuses a whole zone file in which one digest has the wrong length. */
static const char *add_digest(const cdns_type_info *info, const char *text, cdns_buf *out)
{
    uint64_t algorithm = 0;
    for (int i = 0; i < info->numbers; i++) {
        bool is_key_tag = i == 0 && info == &cdns_types[CDNS_DS];
        if (!cdns_rdata_add_number(&text, is_key_tag ? UINT16_MAX : UINT8_MAX, &algorithm, out))
            return info->usage;
    }
    size_t digits = 0;
    for (; *text; text = cdns_skip_spaces(text + 1), digits++) {
        if (cdns_hex_digit(*text) < 0)
            return info->usage;
        cdns_buf_add_char(out, cdns_lower(*text));
    }
    if (digits == 0 || digits % 2)
        return info->usage;
    size_t bytes = algorithm < CDNS_COUNT(info->digest_bytes) ? info->digest_bytes[algorithm] : 0;
    return bytes && digits != 2 * bytes ? "its digest has the wrong length for the hash algorithm"
                                        : NULL;
}

static const char *add_canonical(cdns_type type, const char *text, bool from_user, cdns_buf *out)
{
    const cdns_type_info *info = &cdns_types[type];
    switch (info->syntax) {
    case CDNS_RDATA_ADDRESS:
        return cdns_rdata_add_address(type, text, out);
    case CDNS_RDATA_HOST:
        for (int i = 0; i < info->numbers; i++)
            if (!cdns_rdata_add_number(&text, UINT16_MAX, NULL, out) || !*text)
                return info->usage;
        if (cdns_after(text, "\\# "))
            return "it is in the generic form of RFC 3597";
        return cdns_rdata_add_host(text, from_user, info->numbers > 0, out);
    case CDNS_RDATA_CAA:
        return add_caa(text, out);
    case CDNS_RDATA_DIGEST:
        return add_digest(info, text, out);
    case CDNS_RDATA_NAPTR:
        return cdns_naptr_add_canonical(text, from_user, out);
    case CDNS_RDATA_SVCB:
        return cdns_svcb_add_canonical(info, text, from_user, out);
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
    return error && out->failed ? cdns_out_of_memory : error;
}

const char *cdns_rdata_from_zone(cdns_type type, const char *text, cdns_buf *out)
{
    const char *error = add_canonical(type, text, false, out);
    return error && out->failed ? cdns_out_of_memory : error;
}

/* Where the host name in a canonical value ends. NULL if the type has none. */
static const char *end_of_host(cdns_type type, const char *target)
{
    cdns_rdata_syntax syntax = cdns_types[type].syntax;
    if (syntax == CDNS_RDATA_SVCB) {
        const char *host = cdns_skip_spaces(target + strcspn(target, " "));
        return host + strcspn(host, " ");
    }
    return syntax == CDNS_RDATA_HOST || syntax == CDNS_RDATA_NAPTR ? target + strlen(target) : NULL;
}

void cdns_rdata_to_zone(cdns_type type, const char *target, cdns_buf *out)
{
    if (type == CDNS_TXT) {
        size_t left = strlen(target);
        for (; left > CDNS_MAX_STRING_LENGTH;
             left -= CDNS_MAX_STRING_LENGTH, target += CDNS_MAX_STRING_LENGTH) {
            cdns_rdata_add_quoted(target, CDNS_MAX_STRING_LENGTH, out);
            cdns_buf_add_char(out, ' ');
        }
        cdns_rdata_add_quoted(target, left, out);
        return;
    }
    const char *end = end_of_host(type, target);
    if (end && (end == target || end[-1] != '.')) {
        cdns_buf_add_bytes(out, target, (size_t)(end - target));
        cdns_buf_add_char(out, '.');
        target = end;
    }
    cdns_buf_add(out, target);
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
