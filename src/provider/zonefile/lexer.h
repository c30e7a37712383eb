/* Splits RFC 1035 text into lines and words, without copying. The parser of ldns is not used here,
 * because it drops comments and positions, and an edit must keep all other bytes of the file. */
#ifndef CDNS_PROVIDER_ZONEFILE_LEXER_H
#define CDNS_PROVIDER_ZONEFILE_LEXER_H

#include <clouddns/base.h>

typedef enum {
    CDNS_TOKEN_END, /* of the line, outside parentheses, or of the text */
    CDNS_TOKEN_WORD,
    CDNS_TOKEN_QUOTED,  /* with its quotes */
    CDNS_TOKEN_COMMENT, /* from the semicolon, without the line's end */
} cdns_token_kind;

typedef struct {
    cdns_token_kind kind;
    const char *start;
    size_t length;
} cdns_token;

typedef struct {
    const char *at; /* the text ends in NUL */
    size_t newlines;
    size_t depth;      /* of parentheses */
    const char *error; /* once it is set, only CDNS_TOKEN_END follows */
} cdns_lexer;

cdns_token cdns_lexer_next(cdns_lexer *lexer);

/* Like cdns_lexer_next, but skips comments. */
cdns_token cdns_lexer_word(cdns_lexer *lexer);

#endif
