/* A YAML or JSON value that remembers its line, and its scalars as they were typed. */
#ifndef CDNS_SOURCE_DOCUMENT_VALUE_H
#define CDNS_SOURCE_DOCUMENT_VALUE_H

#include "base/buf.h"

typedef enum {
    CDNS_VALUE_NULL,
    CDNS_VALUE_TEXT,
    CDNS_VALUE_OPAQUE, /* a scalar with a NUL or a YAML tag, which text cannot stand for */
    CDNS_VALUE_LIST,
    CDNS_VALUE_MAP,
} cdns_shape;

typedef struct cdns_value cdns_value;

typedef struct {
    const char *key; /* NULL in a list */
    const cdns_value *value;
    size_t line;
} cdns_member;

/* A key that was given twice. The map holds the last value. */
typedef struct cdns_duplicate_key {
    const char *key;
    size_t first_line;
    size_t line;
    const struct cdns_duplicate_key *next; /* of the same map */
} cdns_duplicate_key;

struct cdns_value {
    cdns_shape shape;
    bool bare; /* no quote or bracket marks its end */
    size_t line;
    const char *text; /* of any scalar; "" where the value was left out */
    const cdns_member *members;
    size_t count;
    size_t taken;                     /* items that a visitor took, which `members` lacks */
    const cdns_duplicate_key *repeat; /* of this map, else of the first one inside that has any */
    size_t weight;                    /* rough size in bytes, with aliases written out */
    size_t height;
};

/* Runs over the items of a list, which may be NULL. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a declared name cannot be bracketed. */
#define CDNS_EACH_VALUE(item, list)                                                                \
    for (const cdns_value *item##_list = (list), *item = NULL; item##_list; item##_list = NULL)    \
        for (size_t item##_at = 0; (item = cdns_value_at(item##_list, item##_at)); item##_at++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* All of these take NULL, and give NULL for what is absent or has another shape. */
const cdns_value *cdns_value_at(const cdns_value *list, size_t index);
const cdns_value *cdns_value_get(const cdns_value *map, const char *key);
const char *cdns_value_text(const cdns_value *value);

/* `path` is keys joined by dots. */
const cdns_value *cdns_value_find(const cdns_value *map, const char *path);
const char *cdns_value_find_text(const cdns_value *map, const char *path);

bool cdns_value_is(const cdns_value *value, cdns_shape shape);
size_t cdns_value_count(const cdns_value *value);

/* Knows YAML's yes, no, on and off too. False, with *out as it was, for anything else. */
bool cdns_value_bool(const cdns_value *value, bool *out);
bool cdns_value_is_true(const cdns_value *value);

/* Whether it is a scalar without quotes that JSON would read as a number. */
bool cdns_value_is_number(const cdns_value *value);

/* Adds it as JSON. NULL becomes null. */
void cdns_value_add_json(const cdns_value *value, cdns_buf *out);

/* For messages: "a list", "empty" and so on. */
const char *cdns_value_describe(const cdns_value *value);

#endif
