#include "base/text.h"

#include <string.h>

#include "base/error.h"

int cdns_compare(const char *a, const char *b)
{
    if (a == b)
        return 0;
    if (!a || !b)
        return a ? 1 : -1;
    return strcmp(a, b);
}

bool cdns_equal_nocase(const char *a, const char *b)
{
    if (!a || !b)
        return a == b;
    for (; *a && cdns_lower(*a) == cdns_lower(*b); a++)
        b++;
    return !*a && !*b;
}

const char *cdns_after(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);
    return text && strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

bool cdns_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text);
    size_t tail = strlen(suffix);
    return length >= tail && memcmp(text + length - tail, suffix, tail) == 0;
}

bool cdns_is_made_of(const char *text, const char *punctuation)
{
    for (; *text; text++)
        if (!cdns_is_alnum(*text) && !strchr(punctuation, *text))
            return false;
    return true;
}

size_t cdns_trim(const char **text, size_t length)
{
    for (; length && cdns_is_space(**text); length--)
        (*text)++;
    while (length && cdns_is_space((*text)[length - 1]))
        length--;
    return length;
}

/* Reads leading digits, and returns what follows; NULL if there are none or they pass `max`. */
static const char *read_digits(const char *text, uint64_t max, uint64_t *out)
{
    if (!text || !cdns_is_digit(*text))
        return NULL;
    for (*out = 0; cdns_is_digit(*text); text++) {
        uint64_t digit = (uint64_t)(*text - '0');
        if (digit > max || *out > (max - digit) / 10)
            return NULL;
        *out = *out * 10 + digit;
    }
    return text;
}

bool cdns_parse_uint(const char *text, uint64_t max, uint64_t *out)
{
    uint64_t value;
    text = read_digits(text, max, &value);
    if (!text || *text)
        return false;
    *out = value;
    return true;
}

bool cdns_parse_bool(const char *text, bool *out)
{
    bool yes = cdns_equal_nocase(text, "true");
    if (!yes && !cdns_equal_nocase(text, "false"))
        return false;
    *out = yes;
    return true;
}

bool cdns_parse_duration(const char *text, uint64_t *milliseconds)
{
    static const struct {
        const char *suffix;
        uint64_t milliseconds;
    } units[] = {{"ms", 1}, {"s", 1000}, {"m", 60000}, {"h", 3600000}, {"d", 86400000}};
    const char *start = text;
    uint64_t total = 0;
    do {
        bool first = text == start;
        uint64_t whole;
        uint64_t thousandths = 0;
        text = read_digits(text, UINT32_MAX, &whole);
        if (!text)
            return false;
        if (*text == '.' && cdns_is_digit(text[1]))
            for (uint64_t scale = 100; cdns_is_digit(*++text); scale /= 10)
                thousandths += (uint64_t)(*text - '0') * scale;
        uint64_t unit = first && !*text ? 1000 : 0;
        for (size_t i = 0; !unit && i < CDNS_COUNT(units); i++) {
            const char *rest = cdns_after(text, units[i].suffix);
            if (rest) {
                unit = units[i].milliseconds;
                text = rest;
            }
        }
        total += whole * unit + thousandths * unit / 1000;
        if (!unit || total > UINT64_MAX / 4)
            return false;
    } while (*text);
    *milliseconds = total;
    return true;
}

size_t cdns_utf8_length(const char *text)
{
    static const uint32_t lowest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4)
        return 0;
    size_t length = 2U + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    uint32_t point = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        point = point << 6 | (bytes[i] & 0x3fU);
    }
    bool surrogate = point >= 0xd800 && point <= 0xdfff;
    return point < lowest[length] || point > 0x10ffff || surrogate ? 0 : length;
}

size_t cdns_strings_count(const char *const *strings)
{
    size_t count = 0;
    while (strings && strings[count])
        count++;
    return count;
}

bool cdns_strings_have(const char *const *strings, const char *text)
{
    for (; strings && *strings; strings++)
        if (cdns_equal(*strings, text))
            return true;
    return false;
}

bool cdns_is_utf8(const char *text)
{
    while (*text && cdns_utf8_length(text))
        text += cdns_utf8_length(text);
    return !*text;
}
