/* Reading JSON one token at a time. jansson stores our trees, but its parser is not used: when
 * memory runs out it drops characters or overruns its buffer, it cannot tell the line of a value,
 * and it needs the whole document in memory as a tree. */
#ifndef CDNS_BASE_JSON_SCAN_H
#define CDNS_BASE_JSON_SCAN_H

#include "base/buf.h"

enum {
    CDNS_JSON_DEEPEST = 200
};

typedef enum {
    CDNS_JSON_OBJECT,
    CDNS_JSON_ARRAY,
    CDNS_JSON_CLOSE,
    CDNS_JSON_KEY,
    CDNS_JSON_STRING,
    CDNS_JSON_NUMBER,
    CDNS_JSON_BOOL,
    CDNS_JSON_NULL,
    /* After these, stop. */
    CDNS_JSON_END,
    CDNS_JSON_BROKEN,
    CDNS_JSON_TOO_DEEP,
    CDNS_JSON_NO_MEMORY,
} cdns_json_token;

/* Set the first three, and zero the rest. Any number of values may follow each other. */
typedef struct {
    const char *at;
    const char *end;
    size_t line;

    const char *text; /* of a key or scalar, until the next token; not ended by NUL */
    size_t length;
    const char *error; /* of broken JSON; it quotes nothing, since that may be a secret */
    size_t depth;

    int wanted;
    char closers[CDNS_JSON_DEEPEST];
    cdns_buf unescaped;
} cdns_json_scanner;

cdns_json_token cdns_json_scan(cdns_json_scanner *scan);
void cdns_json_scanner_free(cdns_json_scanner *scan);

#endif
