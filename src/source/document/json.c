/* Feeds JSON's tokens to the builder. */
#include "base/json_scan.h"
#include "source/document/builder.h"

enum {
    STEPS_BETWEEN_CHECKS = 4096
};

static clouddns_status add_event(cdns_builder *builder, const cdns_json_scanner *scan,
                                 cdns_json_token token, clouddns_error **err)
{
    if (token == CDNS_JSON_CLOSE)
        return cdns_builder_close(builder, err);
    cdns_event event = {.line = scan->line};
    if (token == CDNS_JSON_OBJECT || token == CDNS_JSON_ARRAY) {
        event.shape = token == CDNS_JSON_OBJECT ? CDNS_VALUE_MAP : CDNS_VALUE_LIST;
        return cdns_builder_open(builder, &event, err);
    }
    event.shape = token == CDNS_JSON_NULL ? CDNS_VALUE_NULL : CDNS_VALUE_TEXT;
    event.bare = token != CDNS_JSON_KEY && token != CDNS_JSON_STRING;
    event.text = scan->text;
    event.length = scan->length;
    return cdns_builder_scalar(builder, &event, err);
}

static clouddns_status add_tokens(cdns_builder *builder, const cdns_visitor *visitor,
                                  cdns_json_scanner *scan, clouddns_error **err)
{
    cdns_json_token token;
    for (size_t steps = 1; (token = cdns_json_scan(scan)) < CDNS_JSON_END; steps++) {
        if (steps % STEPS_BETWEEN_CHECKS == 0)
            CDNS_TRY(clouddns_context_check(visitor->context, err));
        if (builder)
            CDNS_TRY(add_event(builder, scan, token, err));
    }
    if (token == CDNS_JSON_BROKEN)
        return cdns_bad_input(err, visitor->name, scan->line, "broken JSON: %s", scan->error);
    if (token == CDNS_JSON_TOO_DEEP)
        return cdns_bad_input(err, visitor->name, scan->line, "nested deeper than the limit of %d",
                              CDNS_JSON_DEEPEST);
    return token == CDNS_JSON_END ? CLOUDDNS_OK : cdns_no_memory(err);
}

clouddns_status cdns_parse_json(cdns_builder *builder, const cdns_visitor *visitor,
                                const char *text, size_t length, size_t line, clouddns_error **err)
{
    cdns_json_scanner scan = {text, text + length, line};
    clouddns_status status = add_tokens(builder, visitor, &scan, err);
    cdns_json_scanner_free(&scan);
    return status;
}
