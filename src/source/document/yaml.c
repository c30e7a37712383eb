/* Feeds libyaml's events to the builder. */
#include "config.h"
#include "source/document/builder.h"

#if CDNS_WITH_FILES || CDNS_WITH_KUBERNETES

#include <string.h>
#include <yaml.h>

#include "base/text.h"
#include "source/document/diagnose.h"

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

static const char *syntax_hint(const yaml_parser_t *parser)
{
    if (parser->error == YAML_READER_ERROR)
        return "; save the file as UTF-8 text";
    if (parser->context && strstr(parser->context, "alias"))
        return "; put a name that starts with * in quotes";
    if (strstr(parser->problem, "cannot start any token"))
        return "; quote a value that starts with @, % or a backtick";
    return "";
}

static clouddns_status syntax_error(const yaml_parser_t *parser, const char *name,
                                    const cdns_yaml_text *yaml, clouddns_error **err)
{
    if (parser->error == YAML_MEMORY_ERROR || !parser->problem)
        return cdns_no_memory(err);
    size_t line = parser->problem_mark.line + 1;
    size_t first = parser->context ? parser->context_mark.line + 1 : line;
    if (parser->error == YAML_READER_ERROR) {
        for (size_t i = 0; i < parser->problem_offset && i < yaml->length; i++)
            line += yaml->text[i] == '\n';
        first = line;
    }
    cdns_buf details = {0};
    if (parser->context)
        cdns_buf_printf(&details, " (%s from line %zu)", parser->context, first);
    /* A damaged key reads as text, which the parser notices only on the next line. */
    if (!cdns_yaml_add_cause(yaml, line, line, &details) &&
        !cdns_yaml_add_cause(yaml, first - 1, line, &details)) {
        cdns_buf_add(&details, syntax_hint(parser));
        cdns_yaml_add_line(yaml, line, &details);
    }
    clouddns_status status = cdns_buf_check(&details, err);
    if (status == CLOUDDNS_OK)
        status = cdns_bad_input(err, name, line, "broken YAML: %s%s", parser->problem,
                                cdns_buf_text(&details));
    cdns_buf_free(&details);
    return status;
}

/* An invisible character often leaves valid YAML with a wrong key or shape. */
static clouddns_status add_hidden_cause(const cdns_yaml_text *yaml, size_t first, size_t last,
                                        clouddns_error *cause, clouddns_error **err)
{
    cdns_buf details = {0};
    cdns_yaml_add_cause(&(cdns_yaml_text){yaml->text, yaml->length, yaml->secret, .valid = true},
                        first, last, &details);
    clouddns_status status = cdns_buf_check(&details, err);
    if (status == CLOUDDNS_OK)
        status = cdns_fail(err, CLOUDDNS_ERR_INPUT, "%s%s", clouddns_error_message(cause),
                           cdns_buf_text(&details));
    cdns_buf_free(&details);
    clouddns_error_free(cause);
    return status;
}

clouddns_status cdns_parse_yaml(cdns_builder *builder, const char *text, size_t length,
                                clouddns_error **err)
{
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        return cdns_no_memory(err);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, length);
    const cdns_yaml_text yaml = {text, length, builder->visitor->secret};
    clouddns_status status = CLOUDDNS_OK;
    size_t document_line = 1;
    for (bool ended = false; !ended && status == CLOUDDNS_OK;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event)) {
            status = syntax_error(&parser, builder->visitor->name, &yaml, err);
            break;
        }
        ended = event.type == YAML_STREAM_END_EVENT;
        if (event.type == YAML_DOCUMENT_START_EVENT)
            document_line = event.start_mark.line + 1;
        clouddns_error *cause = NULL;
        status = add_event(builder, &event, &cause);
        if (status == CLOUDDNS_ERR_INPUT)
            status = add_hidden_cause(&yaml, document_line, event.end_mark.line + 1, cause, err);
        else if (status != CLOUDDNS_OK)
            status = cdns_error_pass(err, status, cause);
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
