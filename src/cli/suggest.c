#include "suggest.h"

#include <string.h>

/* How many pairs of neighbouring letters, and first letters, the two have in common. */
static size_t shared_pairs(const char *typed, size_t length, const char *word)
{
    size_t shared = length && typed[0] == word[0];
    for (size_t i = 0; i + 1 < length; i++) {
        const char pair[] = {typed[i], typed[i + 1], 0};
        const char swapped[] = {typed[i + 1], typed[i], 0};
        shared += strstr(word, pair) || strstr(word, swapped);
    }
    return shared;
}

/* Pairs, unlike edit distance, also find a flag from a part of it: "template", "mass-delete". */
void cli_suggest(cli_suggestion *best, const char *word)
{
    size_t percent =
        200 * shared_pairs(best->typed, best->length, word) / (best->length + strlen(word));
    if (percent >= 50 && percent > best->score) {
        best->word = word;
        best->score = percent;
    }
}
