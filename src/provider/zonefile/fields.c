#include "provider/zonefile/fields.h"

#include <errno.h>
#include <ldns/ldns.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "model/record_type.h"

enum {
    WORD_SIZE = 64,
    MAX_QUOTED_LENGTH = 80
};

/* ldns reads these. Its own search of a type by name follows the host's locale. */
static const struct {
    const char *name;
    ldns_rr_type type;
} checked_types[] = {
    {"A", LDNS_RR_TYPE_A},         {"TXT", LDNS_RR_TYPE_TXT}, {"AAAA", LDNS_RR_TYPE_AAAA},
    {"CNAME", LDNS_RR_TYPE_CNAME}, {"MX", LDNS_RR_TYPE_MX},   {"SRV", LDNS_RR_TYPE_SRV},
    {"NS", LDNS_RR_TYPE_NS},       {"CAA", LDNS_RR_TYPE_CAA}, {"PTR", LDNS_RR_TYPE_PTR},
    {"SOA", LDNS_RR_TYPE_SOA},
};

static ldns_rr_type checked_type(const char *name)
{
    for (size_t i = 0; i < CDNS_COUNT(checked_types); i++)
        if (cdns_equal(checked_types[i].name, name))
            return checked_types[i].type;
    return 0;
}

static clouddns_status fail_expected(cdns_token token, const char *what, clouddns_error **err)
{
    if (token.kind == CDNS_TOKEN_END)
        return cdns_fail(err, CLOUDDNS_ERR_INPUT, "%s is missing", what);
    int shown = token.length < MAX_QUOTED_LENGTH ? (int)token.length : MAX_QUOTED_LENGTH;
    return cdns_fail(err, CLOUDDNS_ERR_INPUT, "\"%.*s\" is not %s", shown, token.start, what);
}

/* False if it is no plain word, or does not fit. */
static bool copy_word(cdns_token token, char *out, size_t size)
{
    if (token.kind != CDNS_TOKEN_WORD || token.length >= size)
        return false;
    memcpy(out, token.start, token.length);
    out[token.length] = '\0';
    return true;
}

bool cdns_field_is(cdns_token token, const char *word)
{
    char text[WORD_SIZE];
    return copy_word(token, text, sizeof text) && cdns_equal_nocase(text, word);
}

clouddns_status cdns_field_name(cdns_token token, const char *origin, char out[CDNS_NAME_SIZE],
                                clouddns_error **err)
{
    char text[2 * CDNS_NAME_SIZE];
    if (!copy_word(token, text, CDNS_NAME_SIZE))
        return fail_expected(token, "a name", err);
    if (cdns_equal(text, "@") || cdns_equal(text, ".")) {
        (void)snprintf(out, CDNS_NAME_SIZE, "%s", text[0] == '@' ? origin : "");
        return CLOUDDNS_OK;
    }
    if (!ldns_dname_str_absolute(text))
        (void)snprintf(text + token.length, CDNS_NAME_SIZE, ".%s", origin);
    return cdns_name_from_zone(text, out) ? fail_expected(token, "a name", err) : CLOUDDNS_OK;
}

void cdns_field_add_name(cdns_buf *out, const char *name)
{
    cdns_buf_add(out, name);
    cdns_buf_add_char(out, '.');
}

clouddns_status cdns_field_ttl(cdns_token token, uint32_t *out, clouddns_error **err)
{
    static const char units[] = "smhdw";
    static const uint64_t seconds[] = {1, 60, 3600, 86400, 604800};
    uint64_t total = 0;
    uint64_t number = 0;
    bool good = token.kind == CDNS_TOKEN_WORD;
    for (size_t i = 0; good && i < token.length; i++) {
        const char *unit = strchr(units, cdns_lower(token.start[i]));
        if (cdns_is_digit(token.start[i])) {
            number = number * 10 + (uint64_t)(token.start[i] - '0');
        } else if (unit && i > 0 && cdns_is_digit(token.start[i - 1])) {
            total += number * seconds[unit - units];
            number = 0;
        } else {
            good = false;
        }
        good = good && total + number <= UINT32_MAX;
    }
    *out = (uint32_t)(total + number);
    return good ? CLOUDDNS_OK : fail_expected(token, "a time such as 300 or 1h", err);
}

static bool copy_type(cdns_token token, char out[CDNS_TYPE_SIZE])
{
    if (!copy_word(token, out, CDNS_TYPE_SIZE))
        return false;
    for (char *at = out; *at; at++)
        *at = cdns_upper(*at);
    return !cdns_is_digit(*out) && cdns_is_made_of(out, "-_");
}

bool cdns_field_type_is_known(const char *type)
{
    return checked_type(type) || ldns_get_rr_type_by_name(type);
}

/* As in "www INN A 192.0.2.1", or in an indented "www 300 IN A 192.0.2.1". */
static bool real_type_follows(cdns_lexer rest)
{
    cdns_token token = cdns_lexer_word(&rest);
    if (token.kind == CDNS_TOKEN_WORD && cdns_is_digit(*token.start))
        token = cdns_lexer_word(&rest);
    char type[CDNS_TYPE_SIZE];
    if (!copy_type(token, type))
        return false;
    /* PowerDNS has records such as LUA A "code". */
    cdns_token_kind data = cdns_lexer_word(&rest).kind;
    return (cdns_equal(type, "IN") || cdns_type_parse(type) != CDNS_OTHER) &&
           (data == CDNS_TOKEN_WORD || (data == CDNS_TOKEN_QUOTED && cdns_equal(type, "TXT")));
}

clouddns_status cdns_field_type(cdns_token token, cdns_lexer rest, char out[CDNS_TYPE_SIZE],
                                clouddns_error **err)
{
    if (!copy_type(token, out))
        return fail_expected(token, "a record type", err);
    if (checked_type(out))
        return CLOUDDNS_OK;
    uint64_t number;
    if (!cdns_parse_uint(cdns_after(out, "TYPE"), UINT16_MAX, &number)) {
        bool valid = !cdns_after(out, "TYPE") &&
                     (cdns_field_type_is_known(out) ||
                      (!real_type_follows(rest) && cdns_lexer_word(&rest).kind != CDNS_TOKEN_END));
        return valid ? CLOUDDNS_OK : fail_expected(token, "a record type", err);
    }
    char *name = ldns_rr_type2str((ldns_rr_type)number);
    if (!name)
        return cdns_no_memory(err);
    (void)snprintf(out, CDNS_TYPE_SIZE, "%s", name);
    free(name);
    return CLOUDDNS_OK;
}

static clouddns_status check_number(cdns_token token, uint64_t max, clouddns_error **err)
{
    char text[WORD_SIZE];
    uint64_t number;
    if (copy_word(token, text, sizeof text) && cdns_parse_uint(text, max, &number))
        return CLOUDDNS_OK;
    return fail_expected(token, "a number that fits here", err);
}

static clouddns_status check_word(cdns_token token, ldns_rdf_type kind, const char *what,
                                  clouddns_error **err)
{
    char text[4 * WORD_SIZE];
    errno = 0;
    ldns_rdf *field = copy_word(token, text, sizeof text) ? ldns_rdf_new_frm_str(kind, text) : NULL;
    if (!field)
        return errno == ENOMEM ? cdns_no_memory(err) : fail_expected(token, what, err);
    ldns_rdf_deep_free(field);
    return CLOUDDNS_OK;
}

static clouddns_status add_field(cdns_token token, ldns_rdf_type kind, const char *origin,
                                 cdns_buf *out, clouddns_error **err)
{
    char name[CDNS_NAME_SIZE];
    uint32_t period;
    const char *quote = "";
    if (out->length)
        cdns_buf_add_char(out, ' ');
    switch (kind) {
    case LDNS_RDF_TYPE_DNAME:
        CDNS_TRY(cdns_field_name(token, origin, name, err));
        cdns_field_add_name(out, name);
        return CLOUDDNS_OK;
    case LDNS_RDF_TYPE_STR:
    case LDNS_RDF_TYPE_LONG_STR:
        if (token.kind == CDNS_TOKEN_END)
            return fail_expected(token, "a text", err);
        quote = token.kind == CDNS_TOKEN_WORD ? "\"" : "";
        break;
    case LDNS_RDF_TYPE_INT8:
        CDNS_TRY(check_number(token, UINT8_MAX, err));
        break;
    case LDNS_RDF_TYPE_INT16:
        CDNS_TRY(check_number(token, UINT16_MAX, err));
        break;
    case LDNS_RDF_TYPE_INT32:
        CDNS_TRY(check_number(token, UINT32_MAX, err));
        break;
    case LDNS_RDF_TYPE_PERIOD:
        CDNS_TRY(cdns_field_ttl(token, &period, err));
        break;
    case LDNS_RDF_TYPE_A:
        CDNS_TRY(check_word(token, kind, "an IPv4 address", err));
        break;
    case LDNS_RDF_TYPE_AAAA:
        CDNS_TRY(check_word(token, kind, "an IPv6 address", err));
        break;
    case LDNS_RDF_TYPE_TAG:
        CDNS_TRY(check_word(token, kind, "a tag", err));
        break;
    default:
        break;
    }
    cdns_buf_add(out, quote);
    cdns_buf_add_bytes(out, token.start, token.length);
    cdns_buf_add(out, quote);
    return CLOUDDNS_OK;
}

/* Replaces RFC 3597's "\# LENGTH HEX" with the type's own syntax. */
static clouddns_status decode_generic(const char *type, cdns_buf *data, clouddns_error **err)
{
    cdns_buf line = {0};
    cdns_buf_printf(&line, ". 0 IN %s %s", type, cdns_buf_text(data));
    ldns_rr *record = NULL;
    clouddns_status status = cdns_buf_check(&line, err);
    if (status == CLOUDDNS_OK &&
        ldns_rr_new_frm_str(&record, line.data, 0, NULL, NULL) != LDNS_STATUS_OK)
        status = cdns_fail(err, CLOUDDNS_ERR_INPUT, "the bytes after \\# are not a valid %s record",
                           type);
    cdns_buf_truncate(data, 0);
    for (size_t i = 0; status == CLOUDDNS_OK && i < ldns_rr_rd_count(record); i++) {
        char *field = ldns_rdf2str(ldns_rr_rdf(record, i));
        if (field)
            cdns_buf_printf(data, "%s%s", i ? " " : "", field);
        else
            status = cdns_no_memory(err);
        free(field);
    }
    ldns_rr_free(record);
    cdns_buf_free(&line);
    return status;
}

/* Knot 3.2 knows these parameters of SVCB and HTTPS only by their numbers. */
static void add_svcb_word(cdns_token token, cdns_buf *out)
{
    static const char *const keys[][2] = {{"dohpath", "key7"}, {"ohttp", "key8"}};
    bool lists_keys = token.kind == CDNS_TOKEN_WORD && cdns_after(token.start, "mandatory=");
    for (const char *at = token.start, *end = at + token.length; at < end;) {
        bool starts_key = at == token.start || (lists_keys && strchr("=,", at[-1]));
        size_t key = starts_key ? 0 : CDNS_COUNT(keys);
        while (key < CDNS_COUNT(keys) && !cdns_after(at, keys[key][0]))
            key++;
        if (key < CDNS_COUNT(keys)) {
            cdns_buf_add(out, keys[key][1]);
            at += strlen(keys[key][0]);
        } else {
            cdns_buf_add_char(out, *at++);
        }
    }
}

/* The position of the host name among the fields. SIZE_MAX if there is none. */
static size_t host_position(const cdns_type_info *info)
{
    if (info->syntax == CDNS_RDATA_NAPTR)
        return (size_t)info->numbers + 3;
    return info->syntax == CDNS_RDATA_HOST || info->syntax == CDNS_RDATA_SVCB
               ? (size_t)info->numbers
               : SIZE_MAX;
}

/* For the types that are not in `checked_types`. Bad data makes only that set opaque. */
static void add_unchecked_data(cdns_lexer *lexer, cdns_token token, const cdns_type_info *info,
                               const char *origin, cdns_buf *out)
{
    const char *previous_end = NULL;
    for (size_t i = 0; token.kind != CDNS_TOKEN_END; i++, token = cdns_lexer_word(lexer)) {
        char name[CDNS_NAME_SIZE];
        bool is_parameter = info->syntax == CDNS_RDATA_SVCB && i > host_position(info);
        /* The lexer splits key="value" in two. */
        if (i > 0 && !(is_parameter && token.start == previous_end))
            cdns_buf_add_char(out, ' ');
        if (i == host_position(info) && !cdns_field_name(token, origin, name, NULL))
            cdns_field_add_name(out, name);
        else if (is_parameter)
            add_svcb_word(token, out);
        else
            cdns_buf_add_bytes(out, token.start, token.length);
        previous_end = token.start + token.length;
    }
}

clouddns_status cdns_field_data(cdns_lexer *lexer, const char *type, const char *origin,
                                cdns_buf *out, clouddns_error **err)
{
    cdns_buf_truncate(out, 0);
    cdns_token token = cdns_lexer_word(lexer);
    ldns_rr_type number = checked_type(type);
    bool is_generic = number != LDNS_RR_TYPE_SOA && cdns_field_is(token, "\\#");
    if (!number) {
        /* Data in the generic form stays as it is, so the set is opaque. */
        add_unchecked_data(lexer, token,
                           &cdns_types[is_generic ? CDNS_OTHER : cdns_type_parse(type)], origin,
                           out);
        token.kind = CDNS_TOKEN_END;
    }
    const ldns_rr_descriptor *layout = number && !is_generic ? ldns_rr_descript(number) : NULL;
    size_t least = layout ? ldns_rr_descriptor_minimum(layout) : 0;
    for (size_t i = 0; !lexer->error && (token.kind != CDNS_TOKEN_END || i < least); i++) {
        if (layout && i == ldns_rr_descriptor_maximum(layout))
            return fail_expected(token, "expected here: the record is complete", err);
        ldns_rdf_type kind = layout ? ldns_rr_descriptor_field_type(layout, i) : LDNS_RDF_TYPE_NONE;
        CDNS_TRY(add_field(token, kind, origin, out, err));
        token = cdns_lexer_word(lexer);
    }
    if (lexer->error)
        return cdns_fail(err, CLOUDDNS_ERR_INPUT, "%s", lexer->error);
    if (number && is_generic && !out->failed)
        CDNS_TRY(decode_generic(type, out, err));
    return cdns_buf_check(out, err);
}
