/* "Did you mean ...?" The command compiles this too, so it uses nothing else of the library. */
#ifndef CDNS_BASE_SUGGEST_H
#define CDNS_BASE_SUGGEST_H

#include <stdbool.h>
#include <stddef.h>

/* Edits between the first 255 bytes of each. */
size_t cdns_edit_distance(const char *a, const char *b);

/* Of a NULL-terminated list, the word that was most likely meant. NULL only if there is none. */
const char *cdns_strings_nearest(const char *const *words, const char *typed);

/* Whether `typed` is a misspelling or a part of `word`, which may be NULL. */
bool cdns_is_near(const char *word, const char *typed);

#endif
