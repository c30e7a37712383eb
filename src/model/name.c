#include "model/name.h"

#include <idn2.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

const char cdns_out_of_memory[] = "memory ran out";

static bool is_plain(char c)
{
    return cdns_is_alnum(c) || c == '-' || c == '_' || c == '*' || c == '/';
}

int cdns_zone_char(const char **text)
{
    const char *at = *text;
    if (at[0] != '\\') {
        *text += 1;
        return (unsigned char)at[0];
    }
    if (!at[1])
        return -1;
    if (!cdns_is_digit(at[1])) {
        *text += 2;
        return (unsigned char)at[1];
    }
    if (!cdns_is_digit(at[2]) || !cdns_is_digit(at[3]))
        return -1;
    *text += 4;
    int value = (at[1] - '0') * 100 + (at[2] - '0') * 10 + (at[3] - '0');
    return value > 255 ? -1 : value;
}

size_t cdns_name_ordinary_length(const char *text)
{
    static const char ordinary[256] = {
        ['-'] = 1, ['_'] = 1, ['0'] = 1, ['1'] = 1, ['2'] = 1, ['3'] = 1, ['4'] = 1, ['5'] = 1,
        ['6'] = 1, ['7'] = 1, ['8'] = 1, ['9'] = 1, ['a'] = 1, ['b'] = 1, ['c'] = 1, ['d'] = 1,
        ['e'] = 1, ['f'] = 1, ['g'] = 1, ['h'] = 1, ['i'] = 1, ['j'] = 1, ['k'] = 1, ['l'] = 1,
        ['m'] = 1, ['n'] = 1, ['o'] = 1, ['p'] = 1, ['q'] = 1, ['r'] = 1, ['s'] = 1, ['t'] = 1,
        ['u'] = 1, ['v'] = 1, ['w'] = 1, ['x'] = 1, ['y'] = 1, ['z'] = 1};
    for (const char *at = text;; at++) {
        const char *label = at;
        while (ordinary[(unsigned char)*at])
            at++;
        if (at == label || at - label > CDNS_MAX_LABEL_LENGTH || at - text > CDNS_NAME_LONGEST)
            return 0;
        if (*at != '.' || !at[1])
            return *at == '.' || !*at ? (size_t)(at - text) : 0;
    }
}

static bool copy_if_simple(const char *text, char out[CDNS_NAME_SIZE])
{
    size_t length = cdns_name_ordinary_length(text);
    *stpncpy(out, text, length) = '\0';
    return length > 0;
}

const char *cdns_name_from_zone(const char *text, char out[CDNS_NAME_SIZE])
{
    if (copy_if_simple(text, out))
        return NULL;
    size_t total = 0;
    size_t label = 0;
    *out = '\0';
    if (strcmp(text, ".") == 0)
        return NULL;
    if (!*text)
        return "it is empty";
    while (*text) {
        bool separator = *text == '.';
        int byte = cdns_zone_char(&text);
        *out = '\0';
        if (byte < 0)
            return "it has an invalid escape";
        if (separator && label == 0)
            return "it has an empty label";
        if (separator && !*text)
            break;
        label = separator ? 0 : label + 1;
        if (label > CDNS_MAX_LABEL_LENGTH)
            return "it has a label longer than 63 bytes";
        if (++total > CDNS_NAME_LONGEST)
            return "it is longer than 253 bytes";
        if (separator || is_plain((char)byte))
            *out++ = cdns_lower((char)byte);
        else
            out += snprintf(out, 5, "\\%03u", (unsigned char)byte);
    }
    *out = '\0';
    return NULL;
}

/* Converts one label at a time, so that "_sip" or "*" beside a Unicode label stays as it is. */
static const char *label_to_ascii(const char *label, size_t length, char out[CDNS_NAME_SIZE],
                                  size_t *used)
{
    bool ascii = true;
    for (size_t i = 0; i < length; i++)
        ascii &= (unsigned char)label[i] < 0x80;
    if (length >= CDNS_NAME_SIZE - 1 - *used)
        return "it is longer than 253 bytes";
    memcpy(out + *used, label, length);
    out[*used + length] = '\0';
    if (!ascii) {
        uint8_t *converted = NULL;
        int code = idn2_lookup_u8((const uint8_t *)out + *used, &converted,
                                  IDN2_NFC_INPUT | IDN2_NONTRANSITIONAL);
        if (code != IDN2_OK)
            return code == IDN2_MALLOC ? cdns_out_of_memory
                                       : "it is not a valid international name";
        length = strlen((const char *)converted);
        bool fits = length < CDNS_NAME_SIZE - 1 - *used;
        if (fits)
            memcpy(out + *used, converted, length + 1);
        idn2_free(converted);
        if (!fits)
            return "it is longer than 253 bytes";
    }
    *used += length;
    return NULL;
}

const char *cdns_name_from_user(const char *text, char out[CDNS_NAME_SIZE])
{
    if (copy_if_simple(text, out))
        return NULL;
    char ascii[CDNS_NAME_SIZE];
    size_t used = 0;
    size_t left = cdns_trim(&text, strlen(text));
    *out = '\0';
    for (;;) {
        const char *dot = memchr(text, '.', left);
        size_t length = dot ? (size_t)(dot - text) : left;
        const char *error = label_to_ascii(text, length, ascii, &used);
        if (error)
            return error;
        if (!dot)
            break;
        ascii[used++] = '.';
        text += length + 1;
        left -= length + 1;
    }
    for (size_t i = 0; i < used; i++) {
        if (ascii[i] != '.' && !is_plain(ascii[i]))
            return "it may hold only letters, digits, \"-\" and \"_\"";
        if (ascii[i] == '*' && (i > 0 || ascii[1] != '.' || !ascii[2]))
            return "\"*\" must be the whole first label, with others after it";
    }
    const char *error = cdns_name_from_zone(ascii, out);
    return error || *out ? error : "it is empty";
}

bool cdns_name_within(const char *name, const char *ancestor)
{
    size_t length = strlen(name);
    size_t tail = strlen(ancestor);
    if (tail > length || memcmp(name + length - tail, ancestor, tail) != 0)
        return false;
    return tail == length || tail == 0 || name[length - tail - 1] == '.';
}

const char *cdns_name_parent(const char *name)
{
    const char *dot = strchr(name, '.');
    return dot ? dot + 1 : NULL;
}

/* Takes the last label off the first *left bytes of `name`. */
static const char *pop_label(const char *name, size_t *left, size_t *length)
{
    size_t start = *left;
    while (start && name[start - 1] != '.')
        start--;
    *length = *left - start;
    *left = start ? start - 1 : 0;
    return name + start;
}

int cdns_name_order(const char *a, const char *b)
{
    size_t a_left = strlen(a);
    size_t b_left = strlen(b);
    while (a_left && b_left) {
        size_t a_length;
        size_t b_length;
        const char *x = pop_label(a, &a_left, &a_length);
        const char *y = pop_label(b, &b_left, &b_length);
        size_t common = a_length < b_length ? a_length : b_length;
        int order = memcmp(x, y, common);
        if (order)
            return order;
        if (a_length != b_length)
            return a_length < b_length ? '.' - y[common] : x[common] - '.';
    }
    return (a_left > 0) - (b_left > 0);
}

bool cdns_name_is_gossip(const char *name)
{
    return cdns_ends_with(name, ".k8s.local");
}

void cdns_name_guess(const char *typed, char *out)
{
    const char *scheme = strstr(typed, "://");
    size_t length = 0;
    for (const char *c = scheme ? scheme + 3 : typed; *c; c++)
        if (cdns_is_alnum(*c) || strchr("-_*", *c) ||
            (*c == '.' && length && out[length - 1] != '.'))
            out[length++] = cdns_lower(*c);
    out[length - (length && out[length - 1] == '.')] = '\0';
}
