/* Turns a parser's events into values, within the limits, and hands them to a visitor. */
#ifndef CDNS_SOURCE_DOCUMENT_BUILDER_H
#define CDNS_SOURCE_DOCUMENT_BUILDER_H

#include "base/buf.h"
#include "base/list.h"
#include "base/table.h"
#include "source/document/document.h"

/* Set `visitor`, and perhaps `lasting`; zero the rest. */
typedef struct {
    const cdns_visitor *visitor;
    cdns_arena *permanent;   /* if set, all values go here and outlive the builder */
    size_t permanent_before; /* what it held at the start */
    cdns_arena document;
    cdns_arena item;   /* of the item that will be passed to the visitor */
    cdns_list retired; /* full arenas with items that were not taken, or hold an anchor */
    size_t retired_bytes;
    bool streaming;   /* the open list's items are passed to the visitor */
    bool item_needed; /* the item's arena holds something that must last */
    cdns_buf frames;  /* the open lists and maps */
    cdns_buf members; /* what they hold so far */
    cdns_table anchors;
    size_t written;  /* weight of the values that were written out */
    size_t expanded; /* weight that aliases added */
    size_t events;
} cdns_builder;

/* What a parser knows of a value as it starts. */
typedef struct {
    cdns_shape shape;
    bool bare;
    size_t line;
    const char *anchor;
    const char *text;
    size_t length;
} cdns_event;

/* In a map, keys and values alternate. */
clouddns_status cdns_builder_scalar(cdns_builder *builder, const cdns_event *event,
                                    clouddns_error **err);
clouddns_status cdns_builder_alias(cdns_builder *builder, const char *anchor, size_t line,
                                   clouddns_error **err);
clouddns_status cdns_builder_open(cdns_builder *builder, const cdns_event *event,
                                  clouddns_error **err);
clouddns_status cdns_builder_close(cdns_builder *builder, clouddns_error **err);
void cdns_builder_free(cdns_builder *builder);

/* The parsers. With no builder, the one for JSON only checks the syntax. */
clouddns_status cdns_parse_yaml(cdns_builder *builder, const char *text, size_t length,
                                clouddns_error **err);
clouddns_status cdns_parse_json(cdns_builder *builder, const cdns_visitor *visitor,
                                const char *text, size_t length, size_t line, clouddns_error **err);

/* Gives `map` its members: each key once, and those of merge keys added. */
clouddns_status cdns_map_set_members(cdns_value *map, const cdns_member *members, size_t count,
                                     const char *name, cdns_arena *arena, clouddns_error **err);

/* Stands for YAML's `<<` as a member's key, by its address: a quoted "<<" is an ordinary key. */
extern const char cdns_merge_key[];

#endif
