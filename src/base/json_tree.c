/* Between text and jansson's trees. */
#include <errno.h>
#include <float.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "base/json_scan.h"
#include "base/os.h"

/* Gives this thread the C locale's decimal point. The result is 0 if memory ran out. */
static locale_t leave_host_locale(void)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : plain;
}

static void return_to_host_locale(locale_t host)
{
    if (host)
        freelocale(uselocale(host));
}

static int append(const char *bytes, size_t length, void *out)
{
    cdns_buf_add_bytes(out, bytes, length);
    return 0;
}

/* Through a callback, because the host may have given jansson another allocator. */
void cdns_json_add_tree(cdns_buf *out, const json_t *tree)
{
    locale_t host = leave_host_locale();
    if (!host || !tree || json_dump_callback(tree, append, out, JSON_COMPACT | JSON_ENCODE_ANY))
        out->failed = true;
    return_to_host_locale(host);
}

void cdns_json_add_number(cdns_buf *out, double number)
{
    char text[40] = "";
    locale_t host = leave_host_locale();
    for (int digits = 1; digits <= DBL_DECIMAL_DIG; digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, number);
        if (strtod(text, NULL) == number)
            break;
    }
    return_to_host_locale(host);
    out->failed |= !host;
    cdns_buf_add(out, text);
}

typedef struct {
    cdns_json_scanner scan;
    json_t *open[CDNS_JSON_DEEPEST];
    cdns_buf key;
    cdns_buf digits;
    size_t values;
    bool one_value; /* of any kind, and whatever follows it */
    bool outline;
} reader;

static json_t *make_number(reader *tree)
{
    cdns_buf_truncate(&tree->digits, 0);
    cdns_buf_add_bytes(&tree->digits, tree->scan.text, tree->scan.length);
    if (tree->digits.failed)
        return NULL;
    char *rest;
    errno = 0;
    long long whole = strtoll(tree->digits.data, &rest, 10);
    if (!errno && !*rest)
        return json_integer(whole);
    locale_t host = leave_host_locale();
    double real = strtod(tree->digits.data, NULL);
    return_to_host_locale(host);
    if (real > DBL_MAX || real < -DBL_MAX)
        tree->scan.error = "a number is too large";
    return host ? json_real(real) : NULL;
}

static json_t *make_value(reader *tree, cdns_json_token token)
{
    switch (token) {
    case CDNS_JSON_OBJECT:
        return json_object();
    case CDNS_JSON_ARRAY:
        return json_array();
    case CDNS_JSON_STRING:
        return json_stringn_nocheck(tree->scan.text, tree->scan.length);
    case CDNS_JSON_NUMBER:
        return make_number(tree);
    case CDNS_JSON_BOOL:
        return json_boolean(*tree->scan.text == 't');
    default:
        return json_null();
    }
}

/* False if memory ran out, or if it sets the scanner's error. */
static bool take(reader *tree, cdns_json_token token)
{
    cdns_json_scanner *scan = &tree->scan;
    bool opens = token == CDNS_JSON_OBJECT || token == CDNS_JSON_ARRAY;
    size_t level = scan->depth - opens;
    if (token == CDNS_JSON_CLOSE)
        return true;
    if (!level && !tree->one_value && (!opens || tree->open[0]))
        scan->error = "expected one object or array";
    else if (!opens && memchr(scan->text, '\0', scan->length))
        scan->error = "a string holds a NUL";
    else if (token != CDNS_JSON_KEY && ++tree->values > CDNS_JSON_MOST_VALUES)
        scan->error = "it is over the limit of two million values";
    if (scan->error)
        return false;
    if (token == CDNS_JSON_KEY) {
        cdns_buf_truncate(&tree->key, 0);
        cdns_buf_add_bytes(&tree->key, scan->text, scan->length);
        if (tree->outline && json_object_get(tree->open[level - 1], cdns_buf_text(&tree->key)))
            scan->error = "a key is given twice";
        return !tree->key.failed && !scan->error;
    }
    json_t *value = make_value(tree, token);
    if (opens || !level)
        tree->open[level] = value;
    if (!value || !level)
        return value;
    json_t *parent = tree->open[level - 1];
    return (json_is_array(parent)
                ? json_array_append_new(parent, value)
                : json_object_set_new_nocheck(parent, tree->key.data, value)) == 0;
}

/* Whether the scanner is between the items of a list that is a member of the document. */
static bool is_in_outlined_list(const reader *tree)
{
    return tree->outline && tree->scan.depth == 2 && json_is_object(tree->open[0]) &&
           json_is_array(tree->open[1]);
}

static cdns_json_token read_tree(reader *tree, const char *bytes)
{
    const char *item = NULL;
    size_t values_before_item = 0;
    cdns_json_token token;
    while ((token = cdns_json_scan(&tree->scan)) < CDNS_JSON_END && take(tree, token)) {
        if (tree->one_value && tree->scan.depth == 0) {
            token = CDNS_JSON_END;
            break;
        }
        if (!is_in_outlined_list(tree))
            continue;
        size_t count = json_array_size(tree->open[1]);
        if (count && json_array_set_new(tree->open[1], count - 1, json_integer(item - bytes)))
            break;
        tree->values = count ? values_before_item : tree->values;
        values_before_item = tree->values;
        item = tree->scan.at;
    }
    cdns_json_scanner_free(&tree->scan);
    cdns_buf_free(&tree->key);
    cdns_buf_free(&tree->digits);
    return token;
}

static clouddns_status parse(const char *bytes, size_t length, bool outline, const char *name,
                             clouddns_status failure, json_t **out, clouddns_error **err)
{
    reader tree = {.scan = {bytes, bytes + length, 1}, .outline = outline};
    cdns_json_token token = read_tree(&tree, bytes);
    *out = token == CDNS_JSON_END ? tree.open[0] : NULL;
    if (*out)
        return CLOUDDNS_OK;
    json_decref(tree.open[0]);
    const char *error = tree.scan.error;
    if (token == CDNS_JSON_END || token == CDNS_JSON_TOO_DEEP)
        error = token == CDNS_JSON_END ? "it is empty" : "it is nested deeper than the limit";
    if (!error)
        return cdns_no_memory(err);
    const char *newline = cdns_memrchr(bytes, '\n', (size_t)(tree.scan.at - bytes));
    return cdns_fail(err, failure, "%s is not valid JSON: see line %zu, column %td: %s", name,
                     tree.scan.line, newline ? tree.scan.at - newline : tree.scan.at - bytes + 1,
                     error);
}

clouddns_status cdns_json_parse(const char *bytes, size_t length, const char *name,
                                clouddns_status failure, json_t **out, clouddns_error **err)
{
    return parse(bytes, length, false, name, failure, out, err);
}

clouddns_status cdns_json_parse_outline(const char *bytes, size_t length, const char *name,
                                        clouddns_status failure, json_t **out, clouddns_error **err)
{
    return parse(bytes, length, true, name, failure, out, err);
}

json_t *cdns_json_outline_item(const char *bytes, size_t length, const json_t *list, size_t index)
{
    const char *start = bytes + json_integer_value(json_array_get(list, index));
    reader tree = {.scan = {start + strspn(start, ", \t\r\n"), bytes + length, 1},
                   .one_value = true};
    if (read_tree(&tree, bytes) == CDNS_JSON_END)
        return tree.open[0];
    json_decref(tree.open[0]);
    return NULL;
}
