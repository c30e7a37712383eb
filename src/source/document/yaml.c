/* Feeds libyaml's events to the builder. */
#include "config.h"
#include "source/document/builder.h"

#if CDNS_WITH_FILES || CDNS_WITH_KUBERNETES

#include <string.h>
#include <yaml.h>

#include "base/text.h"

static cdns_shape scalar_shape(const yaml_event_t *event)
{
    static const char *const nulls[] = {"", "~", "null", "Null", "NULL", NULL};
    static const char *const text_tags[] = {
        "!", YAML_STR_TAG, YAML_INT_TAG, YAML_FLOAT_TAG, YAML_BOOL_TAG, YAML_TIMESTAMP_TAG, NULL};
    const char *tag = (const char *)event->data.scalar.tag;
    if (cdns_equal(tag, YAML_NULL_TAG))
        return CDNS_VALUE_NULL;
    if (tag)
        return cdns_strings_have(text_tags, tag) ? CDNS_VALUE_TEXT : CDNS_VALUE_OPAQUE;
    bool null = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                cdns_strings_have(nulls, (const char *)event->data.scalar.value);
    return null ? CDNS_VALUE_NULL : CDNS_VALUE_TEXT;
}

static clouddns_status add_event(cdns_builder *builder, const yaml_event_t *event,
                                 clouddns_error **err)
{
    cdns_event value = {.line = event->start_mark.line + 1};
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        value.shape = scalar_shape(event);
        value.bare = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
        value.anchor = (const char *)event->data.scalar.anchor;
        value.text = (const char *)event->data.scalar.value;
        value.length = event->data.scalar.length;
        return cdns_builder_scalar(builder, &value, err);
    case YAML_SEQUENCE_START_EVENT:
        value.shape = CDNS_VALUE_LIST;
        value.bare = event->data.sequence_start.style == YAML_BLOCK_SEQUENCE_STYLE;
        value.anchor = (const char *)event->data.sequence_start.anchor;
        return cdns_builder_open(builder, &value, err);
    case YAML_MAPPING_START_EVENT:
        value.shape = CDNS_VALUE_MAP;
        value.bare = event->data.mapping_start.style == YAML_BLOCK_MAPPING_STYLE;
        value.anchor = (const char *)event->data.mapping_start.anchor;
        return cdns_builder_open(builder, &value, err);
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        return cdns_builder_close(builder, err);
    case YAML_ALIAS_EVENT:
        return cdns_builder_alias(builder, (const char *)event->data.alias.anchor, value.line, err);
    default:
        return CLOUDDNS_OK;
    }
}

static clouddns_status explain(const yaml_parser_t *parser, const char *name, const char *text,
                               size_t length, clouddns_error **err)
{
    if (parser->error == YAML_MEMORY_ERROR || !parser->problem)
        return cdns_no_memory(err);
    if (parser->error == YAML_READER_ERROR) {
        size_t line = 1;
        for (size_t i = 0; i < parser->problem_offset && i < length; i++)
            line += text[i] == '\n';
        return cdns_bad_input(err, name, line, "%s; save the file as UTF-8 text", parser->problem);
    }
    size_t line = parser->problem_mark.line + 1;
    if (!parser->context)
        return cdns_bad_input(err, name, line, "broken YAML: %s", parser->problem);
    const char *hint = "";
    if (strstr(parser->context, "alias"))
        hint = "; put a name that starts with * in quotes";
    else if (strstr(parser->problem, "cannot start any token"))
        hint = "; indent with spaces, and quote a value that starts with @, % or `";
    return cdns_bad_input(err, name, line, "broken YAML: %s (%s from line %zu)%s", parser->problem,
                          parser->context, parser->context_mark.line + 1, hint);
}

clouddns_status cdns_parse_yaml(cdns_builder *builder, const char *text, size_t length,
                                clouddns_error **err)
{
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        return cdns_no_memory(err);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, length);
    clouddns_status status = CLOUDDNS_OK;
    for (bool ended = false; !ended && status == CLOUDDNS_OK;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event)) {
            status = explain(&parser, builder->visitor->name, text, length, err);
            break;
        }
        ended = event.type == YAML_STREAM_END_EVENT;
        status = add_event(builder, &event, err);
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    return status;
}

#else

clouddns_status cdns_parse_yaml(cdns_builder *builder, const char *text, size_t length,
                                clouddns_error **err)
{
    (void)text;
    (void)length;
    return cdns_fail(err, CLOUDDNS_ERR_UNSUPPORTED, "%s: this build cannot read YAML",
                     builder->visitor->name);
}

#endif
