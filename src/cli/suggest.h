/* "Did you mean ...?" */
#ifndef CLI_SUGGEST_H
#define CLI_SUGGEST_H

#include <stddef.h>

typedef struct {
    const char *typed;
    size_t length;
    const char *word; /* the best so far; NULL while none is close */
    size_t score;
} cli_suggestion;

/* Keeps `word` if it is close to what was typed, and closer than the one before. */
void cli_suggest(cli_suggestion *best, const char *word);

#endif
