/* String helpers that the host's locale cannot affect. */
#ifndef CDNS_BASE_TEXT_H
#define CDNS_BASE_TEXT_H

#include <clouddns/base.h>
#include <string.h>

static inline bool cdns_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool cdns_is_alnum(char c)
{
    return cdns_is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline bool cdns_is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static inline char cdns_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

static inline char cdns_upper(char c)
{
    return (char)(c >= 'a' && c <= 'z' ? c - ('a' - 'A') : c);
}

/* -1 for what is none. */
static inline int cdns_hex_digit(char c)
{
    if (cdns_is_digit(c))
        return c - '0';
    return cdns_lower(c) >= 'a' && cdns_lower(c) <= 'f' ? cdns_lower(c) - 'a' + 10 : -1;
}

/* NULL equals NULL alone, and sorts first. */
static inline bool cdns_equal(const char *a, const char *b)
{
    return a == b || (a && b && *a == *b && strcmp(a, b) == 0);
}

int cdns_compare(const char *a, const char *b);
bool cdns_equal_nocase(const char *a, const char *b);

/* The rest of `text` if it starts with `prefix`, else NULL. */
const char *cdns_after(const char *text, const char *prefix);
bool cdns_ends_with(const char *text, const char *suffix);

/* Whether it holds nothing but letters, digits and `punctuation`. An empty text does. */
bool cdns_is_made_of(const char *text, const char *punctuation);

/* Moves *text past leading white space, and returns the length without trailing white space. */
size_t cdns_trim(const char **text, size_t length);

/* These take the whole text or nothing. */
bool cdns_parse_uint(const char *text, uint64_t max, uint64_t *out);
bool cdns_parse_bool(const char *text, bool *out);
bool cdns_parse_duration(const char *text, uint64_t *milliseconds); /* "60", "1h30m", "0.5s" */

/* Bytes in the UTF-8 character at `text`; 0 if it is broken. */
size_t cdns_utf8_length(const char *text);
bool cdns_is_utf8(const char *text);

/* For NULL-terminated lists, which may be NULL. */
size_t cdns_strings_count(const char *const *strings);
bool cdns_strings_have(const char *const *strings, const char *text);

#endif
