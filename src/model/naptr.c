#include "model/naptr.h"

#include "base/text.h"
#include "model/name.h"
#include "model/rdata_fields.h"

enum {
    FLAGS,
    SERVICES,
    REGEXP,
    STRING_COUNT
};

/* Moves past a bracket expression such as [^]a[:digit:]]. NULL if it is not closed. */
static const char *skip_brackets(const char *at)
{
    at += 1 + (at[1] == '^');
    for (at += *at == ']'; *at && *at != ']'; at++) {
        const char *class_end = cdns_after(at, "[:") ? strstr(at, ":]") : NULL;
        at = class_end ? class_end + 1 : at;
    }
    return *at ? at : NULL;
}

/* Returns the delimiter that ends the pattern, or NULL if the pattern is malformed. */
static const char *skip_pattern(const char *at, char delimiter, int *groups)
{
    int depth = 0;
    bool can_repeat = false;
    const char *start = at;
    for (; *at != delimiter; at++) {
        bool repeats = *at && strchr("*+?", *at);
        if (!*at || (repeats && !can_repeat))
            return NULL;
        can_repeat = !repeats && !strchr("(|^", *at);
        *groups += *at == '(';
        depth += (*at == '(') - (*at == ')' && depth > 0);
        if (*at == '\\' && at[1])
            at++;
        else if (*at == '[' && !(at = skip_brackets(at)))
            return NULL;
    }
    return depth == 0 && at > start ? at : NULL;
}

/* BIND refuses a whole zone file in which one expression is malformed. The C library's regcomp()
 * is not used, because its time and memory have no limit for hostile input. */
static bool is_substitution(const char *text)
{
    char delimiter = *text;
    int groups = 0;
    const char *at = cdns_is_digit(delimiter) || strchr("\\i", delimiter)
                         ? NULL
                         : skip_pattern(text + 1, delimiter, &groups);
    if (!at)
        return false;
    for (at++; *at && *at != delimiter; at++) {
        if (*at != '\\' || !at[1])
            continue;
        at++;
        if (cdns_is_digit(*at) && (*at == '0' || *at - '0' > groups))
            return false;
    }
    return *at && (!at[1] || cdns_equal(at + 1, "i"));
}

static const char *check_string(int field, const cdns_buf *string)
{
    if (string->length > CDNS_MAX_STRING_LENGTH)
        return "each of its strings holds at most 255 bytes";
    if (field == FLAGS && !cdns_is_made_of(cdns_buf_text(string), ""))
        return "its flags may hold only letters and digits";
    if (field == REGEXP && string->length && !is_substitution(string->data))
        return "its regular expression is not a valid !PATTERN!REPLACEMENT!";
    return NULL;
}

const char *cdns_naptr_add_canonical(const char *text, bool from_user, cdns_buf *out)
{
    const cdns_type_info *info = &cdns_types[CDNS_NAPTR];
    for (int i = 0; i < info->numbers; i++)
        if (!cdns_rdata_add_number(&text, UINT16_MAX, NULL, out))
            return info->usage;
    cdns_buf string = {0};
    const char *error = NULL;
    for (int field = 0; field < STRING_COUNT && !error; field++) {
        cdns_buf_truncate(&string, 0);
        error = cdns_rdata_add_string(&text, &string);
        error = error ? error : !*text ? info->usage : check_string(field, &string);
        cdns_rdata_add_quoted(cdns_buf_text(&string), string.length, out);
        cdns_buf_add_char(out, ' ');
    }
    out->failed |= string.failed;
    cdns_buf_free(&string);
    char host[CDNS_NAME_SIZE];
    if (!error && (!cdns_rdata_next_word(&text, host, sizeof host) || *text))
        return info->usage;
    return error ? error : cdns_rdata_add_host(host, from_user, true, out);
}
