/* Writing JSON piece by piece, so that a large plan needs no tree, and reading trees safely. */
#ifndef CDNS_BASE_JSON_H
#define CDNS_BASE_JSON_H

#include <jansson.h>

#include "base/buf.h"

enum {
    CDNS_JSON_MOST_VALUES = 2000000 /* in a tree, where each may take 250 bytes */
};

/* Adds a quoted string. A byte that is not UTF-8 becomes U+FFFD. */
void cdns_json_add_string(cdns_buf *out, const char *text);

/* Adds `"key": `, after a comma unless it is the object's first. */
void cdns_json_add_key(cdns_buf *out, const char *key);

/* Adds `"key": "text"`, or nothing for NULL. */
void cdns_json_add_field(cdns_buf *out, const char *key, const char *text);

/* Adds `"key": [...]` from a NULL-terminated list. */
void cdns_json_add_strings(cdns_buf *out, const char *key, const char *const *strings);

/* Starts an array's item on a line of its own, after a comma unless it is the first. */
void cdns_json_next_item(cdns_buf *out);

/* Adds the shortest text that reads back as the same number. */
void cdns_json_add_number(cdns_buf *out, double number);

/* Adds a tree, compactly. A NULL tree counts as memory having run out. */
void cdns_json_add_tree(cdns_buf *out, const json_t *tree);

/* Reads an object or an array. Broken syntax gives `failure`, with the place but none of the text,
 * which may be a secret. */
clouddns_status cdns_json_parse(const char *bytes, size_t length, const char *name,
                                clouddns_status failure, json_t **out, clouddns_error **err);

/* Reads an object whose lists may be of any length. In the result, each item of a list that is a
 * member of the object is replaced by its offset. A key that is given twice is broken syntax. */
clouddns_status cdns_json_parse_outline(const char *bytes, size_t length, const char *name,
                                        clouddns_status failure, json_t **out,
                                        clouddns_error **err);

/* Reads one item of such a list from the same bytes. NULL if memory ran out. */
json_t *cdns_json_outline_item(const char *bytes, size_t length, const json_t *list, size_t index);

/* A member's text; NULL if it is absent, not a string, or `object` is NULL. */
const char *cdns_json_text(const json_t *object, const char *key);

#endif
