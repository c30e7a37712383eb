#include "provider/zonefile/lexer.h"

#include <string.h>

#include "base/text.h"

static cdns_token fail(cdns_lexer *lexer, const char *error)
{
    lexer->error = error;
    return (cdns_token){CDNS_TOKEN_END, lexer->at, 0};
}

static cdns_token take(cdns_lexer *lexer, cdns_token_kind kind, const char *end)
{
    cdns_token token = {kind, lexer->at, (size_t)(end - lexer->at)};
    lexer->at = end;
    return token;
}

static cdns_token take_comment(cdns_lexer *lexer)
{
    return take(lexer, CDNS_TOKEN_COMMENT, lexer->at + strcspn(lexer->at, "\r\n"));
}

static cdns_token take_word(cdns_lexer *lexer)
{
    bool is_quoted = *lexer->at == '"';
    const char *stops = is_quoted ? "\"\n\\" : "\"\n\\ \t\r;()\033";
    const char *end = lexer->at + is_quoted;
    for (end += strcspn(end, stops); *end == '\\'; end += 2 + strcspn(end + 2, stops))
        if (!end[1] || end[1] == '\n' || end[1] == '\r')
            return fail(lexer, "a backslash ends the line; use parentheses to continue one");
    if (!is_quoted)
        return take(lexer, CDNS_TOKEN_WORD, end);
    return *end == '"' ? take(lexer, CDNS_TOKEN_QUOTED, end + 1)
                       : fail(lexer, "a quote is not closed");
}

cdns_token cdns_lexer_next(cdns_lexer *lexer)
{
    for (; !lexer->error; lexer->at++) {
        switch (*lexer->at) {
        case '\0':
            return fail(lexer, lexer->depth ? "a parenthesis is not closed" : NULL);
        case '\n':
            lexer->newlines++;
            if (!lexer->depth)
                return take(lexer, CDNS_TOKEN_END, lexer->at + 1);
            break;
        case '\r':
            /* An editor shows a new line there, and a name server does not. */
            if (lexer->at[1] && !strchr("\r\n", lexer->at[1]))
                return fail(lexer, "a line ends in CR alone; save the file with LF or CRLF");
            break;
        case '\033':
            return fail(lexer, "a terminal's colour code; remove it");
        case '(':
            lexer->depth++;
            break;
        case ')':
            if (!lexer->depth)
                return fail(lexer, "a parenthesis closes that was not opened");
            lexer->depth--;
            break;
        case ';':
            return take_comment(lexer);
        default:
            if (!cdns_is_space(*lexer->at))
                return take_word(lexer);
        }
    }
    return fail(lexer, lexer->error);
}

cdns_token cdns_lexer_word(cdns_lexer *lexer)
{
    cdns_token token;
    do
        token = cdns_lexer_next(lexer);
    while (token.kind == CDNS_TOKEN_COMMENT);
    return token;
}
