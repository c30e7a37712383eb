/* Go's syntax is translated to that of POSIX, which the C library runs. */
#include "model/name_pattern.h"

#include <regex.h>
#include <stdlib.h>

#include "base/buf.h"
#include "base/text.h"

enum {
    MAX_LENGTH = 4096
};

struct cdns_name_pattern {
    regex_t compiled;
};

/* The characters of \d, \w and \s, or NULL. */
static const char *class_of(char letter)
{
    if (letter == 'd' || letter == 'w')
        return letter == 'd' ? "0-9" : "0-9A-Za-z_";
    return letter == 's' ? "[:space:]" : NULL;
}

/* The functions below return what follows the part that they translate, or NULL if it is wrong. */

/* POSIX has no escapes in brackets, so a literal `-` goes last. No name holds `]`, `[` or `^`. */
static const char *add_brackets(const char *at, cdns_buf *out)
{
    bool has_hyphen = false;
    cdns_buf_add(out, at[1] == '^' ? "[^" : "[");
    const char *first = at + 1 + (at[1] == '^');
    for (at = first; *at && *at != ']'; at++) {
        const char *end = cdns_after(at, "[:") ? strstr(at, ":]") : NULL;
        if (end) {
            cdns_buf_add_bytes(out, at, (size_t)(end + 2 - at));
            at = end + 1;
        } else if (*at != '\\') {
            bool is_range = at != first && at[1] != ']' && cdns_is_alnum(at[-1]) &&
                            (at - 1 == first || at[-2] != '\\');
            has_hyphen |= *at == '-' && !is_range;
            cdns_buf_add_bytes(out, at, *at != '-' || is_range);
        } else if (class_of(*++at)) {
            cdns_buf_add(out, class_of(*at));
        } else if (!*at || cdns_is_alnum(*at) || strchr("[]^", *at)) {
            return NULL;
        } else {
            has_hyphen |= *at == '-';
            cdns_buf_add_bytes(out, at, *at != '-');
        }
    }
    cdns_buf_add(out, has_hyphen ? "-]" : "]");
    return *at && at != first ? at + 1 : NULL;
}

static const char *add_escape(const char *at, cdns_buf *out)
{
    const char *class = class_of(cdns_lower(at[1]));
    if (class)
        cdns_buf_printf(out, "[%s%s]", class_of(at[1]) ? "" : "^", class);
    else if (at[1] == 'A' || at[1] == 'z')
        cdns_buf_add(out, at[1] == 'A' ? "^" : "$");
    else if (!at[1] || cdns_is_alnum(at[1]))
        return NULL;
    else
        cdns_buf_printf(out, "%s%c", strchr(".[()*+?{|^$\\", at[1]) ? "\\" : "", at[1]);
    return at + 2;
}

/* Only whether a name matches is asked, so all groups are alike, and so are lazy repetitions. */
static const char *add_part(const char *at, cdns_buf *out)
{
    if (*at == '[' || *at == '\\')
        return (*at == '[' ? add_brackets : add_escape)(at, out);
    cdns_buf_add_char(out, *at);
    if (cdns_after(at, "(?P<") || (cdns_after(at, "(?<") && cdns_is_alnum(at[3])))
        return cdns_after(strchr(at, '>'), ">");
    if (cdns_after(at, "(?"))
        return cdns_after(at, "(?:");
    return at + 1 + (strchr("*+?}", *at) && at[1] == '?');
}

static clouddns_status compile(const char *key, const char *text, cdns_buf *translated,
                               regex_t *out, clouddns_error **err)
{
    const char *at = cdns_after(text, "(?i)");
    int flags = REG_EXTENDED | REG_NOSUB | (at ? REG_ICASE : 0);
    if (strlen(text) > MAX_LENGTH)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "`%s` is longer than %d bytes", key,
                         MAX_LENGTH);
    for (at = at ? at : text; *at;) {
        const char *next = add_part(at, translated);
        if (!next)
            return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                             "`%s` is \"%s\"; the part at \"%.12s\" is wrong or not supported", key,
                             text, at);
        at = next;
    }
    CDNS_TRY(cdns_buf_check(translated, err));
    int code = regcomp(out, cdns_buf_text(translated), flags);
    if (code == 0)
        return CLOUDDNS_OK;
    char reason[128];
    regerror(code, out, reason, sizeof reason);
    return code == REG_ESPACE
               ? cdns_no_memory(err)
               : cdns_fail(err, CLOUDDNS_ERR_INVALID, "`%s` is \"%s\": %s", key, text, reason);
}

clouddns_status cdns_name_pattern_new(const char *key, const char *text, cdns_name_pattern **out,
                                      clouddns_error **err)
{
    *out = NULL;
    if (!text || !*text)
        return CLOUDDNS_OK;
    cdns_name_pattern *pattern = malloc(sizeof *pattern);
    cdns_buf translated = {0};
    clouddns_status status =
        pattern ? compile(key, text, &translated, &pattern->compiled, err) : cdns_no_memory(err);
    cdns_buf_free(&translated);
    if (status == CLOUDDNS_OK)
        *out = pattern;
    else
        free(pattern);
    return status;
}

bool cdns_name_pattern_matches(const cdns_name_pattern *pattern, const char *name)
{
    return regexec(&pattern->compiled, name, 0, NULL, 0) == 0;
}

void cdns_name_pattern_free(cdns_name_pattern *pattern)
{
    if (pattern)
        regfree(&pattern->compiled);
    free(pattern);
}
