#include "base/suggest.h"

#include <stdint.h>
#include <string.h>

size_t cdns_edit_distance(const char *a, const char *b)
{
    enum {
        LONGEST = 255
    };
    size_t row[LONGEST + 1] = {0};
    size_t columns = strnlen(b, LONGEST);
    for (size_t j = 0; j <= columns; j++)
        row[j] = j;
    for (size_t i = 0; i < LONGEST && a[i]; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= columns; j++) {
            size_t replace = diagonal + (a[i] != b[j - 1]);
            size_t skip = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = replace < skip ? replace : skip;
        }
    }
    return row[columns];
}

/* Such as "template" of "fqdn-template". */
static bool is_part_of(const char *word, const char *typed)
{
    return strlen(typed) >= 3 && strstr(word, typed);
}

/* A part of a word ranks between one edit and two. Among parts, the longer share wins. */
static size_t rank(const char *word, const char *typed)
{
    size_t edits = cdns_edit_distance(word, typed);
    return edits > 1 && is_part_of(word, typed) ? 256 + edits : 256 * edits;
}

const char *cdns_strings_nearest(const char *const *words, const char *typed)
{
    const char *nearest = NULL;
    size_t best = SIZE_MAX;
    for (; words && *words; words++) {
        size_t each = rank(*words, typed);
        if (each < best) {
            best = each;
            nearest = *words;
        }
    }
    return nearest;
}

bool cdns_is_near(const char *word, const char *typed)
{
    return word &&
           (is_part_of(word, typed) || 2 * cdns_edit_distance(word, typed) <= strlen(typed));
}
