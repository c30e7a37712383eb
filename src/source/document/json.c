/* Feeds JSON to the builder. jansson gives no lines and builds whole trees, so the brackets are
 * followed here, and it decodes the scalars. */
#include <jansson.h>
#include <string.h>

#include "base/text.h"
#include "source/document/builder.h"

enum {
    STEPS_BETWEEN_CHECKS = 4096
};

typedef enum {
    WANT_VALUE,
    WANT_FIRST, /* an item or key, or the closing bracket */
    WANT_KEY,
    WANT_COLON,
    WANT_COMMA, /* or the closing bracket */
} expectation;

typedef struct {
    cdns_builder *builder;
    const char *name;
    const char *at;
    const char *end;
    size_t line;
    expectation wanted;
    size_t depth;
    char closers[CDNS_MAX_NESTING];
} walker;

static clouddns_status broken(const walker *walk, const char *why, clouddns_error **err)
{
    return cdns_bad_input(err, walk->name, walk->line, "broken JSON: %s", why);
}

static clouddns_status emit(walker *walk, cdns_shape shape, bool bare, const char *text,
                            size_t length, clouddns_error **err)
{
    cdns_event event = {
        .shape = shape, .bare = bare, .line = walk->line, .text = text, .length = length};
    return walk->builder ? cdns_builder_scalar(walk->builder, &event, err) : CLOUDDNS_OK;
}

/* The closing quote of a string that is ASCII without escapes, and so needs no decoding. */
static const char *plain_string_end(const walker *walk)
{
    if (*walk->at != '"')
        return NULL;
    const char *end = walk->at + 1;
    while (end < walk->end && *end >= ' ' && *end <= '~' && *end != '"' && *end != '\\')
        end++;
    return end < walk->end && *end == '"' ? end : NULL;
}

static clouddns_status read_scalar(walker *walk, clouddns_error **err)
{
    const char *start = walk->at;
    const char *quote = plain_string_end(walk);
    if (quote) {
        walk->at = quote + 1;
        return emit(walk, CDNS_VALUE_TEXT, false, start + 1, (size_t)(quote - start - 1), err);
    }
    json_error_t error = {0};
    json_t *scalar = json_loadb(start, (size_t)(walk->end - start),
                                JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL |
                                    JSON_DECODE_INT_AS_REAL,
                                &error);
    if (!scalar && (!error.text[0] || json_error_code(&error) == json_error_out_of_memory))
        return cdns_no_memory(err);
    if (!scalar) {
        /* What jansson quotes after this may be a secret. */
        char *quoted = strstr(error.text, " near '");
        if (quoted)
            *quoted = '\0';
        return broken(walk, error.text, err);
    }
    walk->at += error.position;
    cdns_shape shape = json_is_null(scalar) ? CDNS_VALUE_NULL : CDNS_VALUE_TEXT;
    clouddns_status status =
        json_is_string(scalar)
            ? emit(walk, shape, false, json_string_value(scalar), json_string_length(scalar), err)
            : emit(walk, shape, true, start, (size_t)error.position, err);
    json_decref(scalar);
    return status;
}

static clouddns_status read_value(walker *walk, clouddns_error **err)
{
    char first = *walk->at;
    if (first != '{' && first != '[') {
        walk->wanted = walk->depth ? WANT_COMMA : WANT_VALUE;
        return read_scalar(walk, err);
    }
    if (walk->depth == CDNS_MAX_NESTING)
        return cdns_bad_input(err, walk->name, walk->line, "nested deeper than the limit of %d",
                              CDNS_MAX_NESTING);
    walk->closers[walk->depth++] = first == '{' ? '}' : ']';
    walk->at++;
    walk->wanted = WANT_FIRST;
    cdns_event event = {.shape = first == '{' ? CDNS_VALUE_MAP : CDNS_VALUE_LIST,
                        .line = walk->line};
    return walk->builder ? cdns_builder_open(walk->builder, &event, err) : CLOUDDNS_OK;
}

static clouddns_status step(walker *walk, clouddns_error **err)
{
    if (walk->wanted == WANT_VALUE)
        return read_value(walk, err);
    char closer = walk->closers[walk->depth - 1];
    expectation element = closer == '}' ? WANT_KEY : WANT_VALUE;
    if (*walk->at == closer && (walk->wanted == WANT_FIRST || walk->wanted == WANT_COMMA)) {
        walk->at++;
        walk->wanted = --walk->depth ? WANT_COMMA : WANT_VALUE;
        return walk->builder ? cdns_builder_close(walk->builder, err) : CLOUDDNS_OK;
    }
    switch (walk->wanted) {
    case WANT_KEY:
        walk->wanted = WANT_COLON;
        return *walk->at == '"' ? read_scalar(walk, err)
                                : broken(walk, "expected a key in double quotes", err);
    case WANT_COLON:
        walk->wanted = WANT_VALUE;
        return *walk->at++ == ':' ? CLOUDDNS_OK : broken(walk, "expected a colon", err);
    case WANT_COMMA:
        walk->wanted = element;
        return *walk->at++ == ',' ? CLOUDDNS_OK
                                  : broken(walk, "expected a comma or a closing bracket", err);
    default:
        walk->wanted = element;
        return CLOUDDNS_OK;
    }
}

clouddns_status cdns_parse_json(cdns_builder *builder, const cdns_visitor *visitor,
                                const char *text, size_t length, size_t line, clouddns_error **err)
{
    walker walk = {
        .builder = builder, .name = visitor->name, .at = text, .end = text + length, .line = line};
    for (size_t steps = 1;; steps++) {
        for (; walk.at < walk.end && cdns_is_space(*walk.at); walk.at++)
            walk.line += *walk.at == '\n';
        if (walk.at == walk.end)
            return walk.depth ? broken(&walk, "it ends before its brackets close", err)
                              : CLOUDDNS_OK;
        if (steps % STEPS_BETWEEN_CHECKS == 0)
            CDNS_TRY(clouddns_context_check(visitor->context, err));
        CDNS_TRY(step(&walk, err));
    }
}
