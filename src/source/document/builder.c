#include "source/document/builder.h"

#include <string.h>

enum {
    VALUE_WEIGHT = 16,
    EVENTS_BETWEEN_CHECKS = 1024,
    RETIRE_AT_BYTES = 3000,
    STREAM_DEPTH = 2, /* the document's map, and a list in it */
};

typedef struct {
    cdns_value *value;
    const char *anchor;
    size_t first;    /* where its members start in builder->members */
    const char *key; /* that waits for its value */
    size_t key_line;
} frame;

typedef struct {
    const char *name;
    const cdns_value *value;
} anchored;

static size_t depth(const cdns_builder *builder)
{
    return builder->frames.length / sizeof(frame);
}

static frame *frame_at(const cdns_builder *builder, size_t index)
{
    return (frame *)(void *)builder->frames.data + index;
}

static const cdns_member *members_from(const cdns_builder *builder, size_t offset)
{
    return (const void *)(cdns_buf_text(&builder->members) + offset);
}

static cdns_arena *arena_of(cdns_builder *builder)
{
    if (builder->permanent)
        return builder->permanent;
    return builder->streaming ? &builder->item : &builder->document;
}

static clouddns_status too_deep(const cdns_builder *builder, size_t line, clouddns_error **err)
{
    return cdns_bad_input(err, builder->visitor->name, line, "nested deeper than the limit of %d",
                          CDNS_MAX_NESTING);
}

static clouddns_status check_limits(cdns_builder *builder, size_t line, clouddns_error **err)
{
    if (++builder->events % EVENTS_BETWEEN_CHECKS == 0)
        CDNS_TRY(clouddns_context_check(builder->visitor->context, err));
    size_t held = builder->retired_bytes + builder->members.length + builder->item.used +
                  builder->document.used +
                  (builder->permanent ? builder->permanent->used - builder->permanent_before : 0);
    if (held > CDNS_MAX_HELD_BYTES)
        return cdns_bad_input(err, builder->visitor->name, line,
                              "one object takes more than the limit of %d MiB of memory",
                              CDNS_MAX_HELD_BYTES >> 20);
    return CLOUDDNS_OK;
}

static void reset_document(cdns_builder *builder)
{
    CDNS_EACH (cdns_arena, arena, &builder->retired)
        cdns_arena_free(arena);
    cdns_list_truncate(&builder->retired, 0);
    builder->retired_bytes = 0;
    cdns_table_free(&builder->anchors);
    (builder->visitor->secret ? cdns_arena_wipe : cdns_arena_reset)(&builder->document);
    cdns_arena_reset(&builder->item);
    builder->item_needed = false;
}

static clouddns_status retire_item(cdns_builder *builder, clouddns_error **err)
{
    cdns_arena *retired = cdns_arena_copy(&builder->document, &builder->item, sizeof *retired);
    CDNS_TRY(cdns_list_add(&builder->retired, retired, err));
    builder->retired_bytes += builder->item.used;
    builder->item = (cdns_arena){0};
    builder->item_needed = false;
    return CLOUDDNS_OK;
}

static clouddns_status pass_to_visitor(cdns_builder *builder, const cdns_value *item, bool *taken,
                                       clouddns_error **err)
{
    const frame *top = frame_at(builder, 0);
    frame *list = frame_at(builder, 1);
    cdns_value head = *top->value;
    head.members = members_from(builder, 0);
    head.count = list->first / sizeof(cdns_member);
    CDNS_TRY(builder->visitor->item(builder->visitor->self, &head, top->key, item, taken, err));
    list->value->taken += *taken;
    builder->item_needed |= !*taken;
    if (!builder->item_needed)
        cdns_arena_reset(&builder->item);
    return builder->item.used >= RETIRE_AT_BYTES ? retire_item(builder, err) : CLOUDDNS_OK;
}

static clouddns_status take_key(cdns_builder *builder, frame *map, const cdns_value *key,
                                size_t line, clouddns_error **err)
{
    if (!key->text)
        return cdns_bad_input(err, builder->visitor->name, line,
                              "a key is %s; is this a template that was not filled in?",
                              cdns_value_describe(key));
    map->key = key->bare && strcmp(key->text, cdns_merge_key) == 0 ? cdns_merge_key : key->text;
    map->key_line = line;
    return CLOUDDNS_OK;
}

/* Puts a finished value where it belongs. */
static clouddns_status place(cdns_builder *builder, const cdns_value *value, size_t line,
                             clouddns_error **err)
{
    const cdns_visitor *visitor = builder->visitor;
    if (depth(builder) == 0) {
        if (value->shape != CDNS_VALUE_NULL)
            CDNS_TRY(visitor->document(visitor->self, value, err));
        reset_document(builder);
        return CLOUDDNS_OK;
    }
    frame *parent = frame_at(builder, depth(builder) - 1);
    parent->value->weight += value->weight;
    if (parent->value->height <= value->height)
        parent->value->height = value->height + 1;
    if (parent->value->shape == CDNS_VALUE_MAP && !parent->key)
        return take_key(builder, parent, value, line, err);
    bool taken = false;
    if (builder->streaming && depth(builder) == STREAM_DEPTH)
        CDNS_TRY(pass_to_visitor(builder, value, &taken, err));
    cdns_member member = {parent->key, value, parent->key ? parent->key_line : line};
    parent->key = NULL;
    if (!taken)
        cdns_buf_add_bytes(&builder->members, &member, sizeof member);
    return cdns_buf_check(&builder->members, err);
}

static clouddns_status finish(cdns_builder *builder, const cdns_value *value, const char *anchor,
                              clouddns_error **err)
{
    if (anchor) {
        anchored *entry =
            cdns_table_obtain(&builder->anchors, &builder->document, anchor, sizeof *entry);
        if (!entry)
            return cdns_no_memory(err);
        entry->value = value;
        builder->item_needed |= builder->streaming;
    }
    return place(builder, value, value->line, err);
}

static clouddns_status start(cdns_builder *builder, const cdns_event *event, cdns_value **out,
                             clouddns_error **err)
{
    CDNS_TRY(check_limits(builder, event->line, err));
    cdns_value value = {.shape = event->shape,
                        .bare = event->bare,
                        .line = event->line,
                        .weight = VALUE_WEIGHT + event->length};
    builder->written += value.weight;
    *out = cdns_arena_copy(arena_of(builder), &value, sizeof value);
    return *out ? CLOUDDNS_OK : cdns_no_memory(err);
}

clouddns_status cdns_builder_scalar(cdns_builder *builder, const cdns_event *event,
                                    clouddns_error **err)
{
    cdns_value *value;
    CDNS_TRY(start(builder, event, &value, err));
    char *text = cdns_arena_strndup(arena_of(builder), event->text, event->length);
    if (!text)
        return cdns_no_memory(err);
    char *end = text + event->length;
    for (char *nul = text; (nul = memchr(nul, '\0', (size_t)(end - nul)));) {
        *nul = '?';
        value->shape = CDNS_VALUE_OPAQUE;
    }
    value->text = text;
    return finish(builder, value, event->anchor, err);
}

clouddns_status cdns_builder_alias(cdns_builder *builder, const char *anchor, size_t line,
                                   clouddns_error **err)
{
    const char *name = builder->visitor->name;
    CDNS_TRY(check_limits(builder, line, err));
    const anchored *entry = cdns_table_get(&builder->anchors, anchor);
    if (!entry)
        return cdns_bad_input(err, name, line, "no anchor &%s ends before the alias *%s", anchor,
                              anchor);
    if (depth(builder) + entry->value->height > CDNS_MAX_NESTING)
        return too_deep(builder, line, err);
    builder->expanded += entry->value->weight;
    if (builder->expanded > CDNS_ALIAS_ALLOWANCE + (uint64_t)builder->written * CDNS_ALIAS_FACTOR)
        return cdns_bad_input(err, name, line,
                              "aliases expand past the limit of %d MiB plus %d times the text",
                              CDNS_ALIAS_ALLOWANCE >> 20, CDNS_ALIAS_FACTOR);
    return place(builder, entry->value, line, err);
}

/* Whether the list that is about to open can give its items away: no alias may need them. */
static bool can_stream(const cdns_builder *builder, const cdns_event *event)
{
    if (!builder->visitor->item || depth(builder) != STREAM_DEPTH - 1)
        return false;
    const frame *top = frame_at(builder, 0);
    return event->shape == CDNS_VALUE_LIST && !event->anchor && top->key;
}

clouddns_status cdns_builder_open(cdns_builder *builder, const cdns_event *event,
                                  clouddns_error **err)
{
    if (depth(builder) >= CDNS_MAX_NESTING)
        return too_deep(builder, event->line, err);
    frame opened = {.anchor = cdns_arena_strdup(arena_of(builder), event->anchor),
                    .first = builder->members.length};
    if (event->anchor && !opened.anchor)
        return cdns_no_memory(err);
    CDNS_TRY(start(builder, event, &opened.value, err));
    builder->streaming |= can_stream(builder, event);
    cdns_buf_add_bytes(&builder->frames, &opened, sizeof opened);
    return cdns_buf_check(&builder->frames, err);
}

clouddns_status cdns_builder_close(cdns_builder *builder, clouddns_error **err)
{
    builder->streaming &= depth(builder) > STREAM_DEPTH;
    frame closed = *frame_at(builder, depth(builder) - 1);
    cdns_value *value = closed.value;
    const cdns_member *members = members_from(builder, closed.first);
    size_t count = (builder->members.length - closed.first) / sizeof *members;
    if (value->shape == CDNS_VALUE_MAP) {
        CDNS_TRY(cdns_map_set_members(value, members, count, builder->visitor->name,
                                      arena_of(builder), err));
    } else {
        value->members = cdns_arena_copy(arena_of(builder), members, count * sizeof *members);
        value->count = count;
        if (!value->members)
            return cdns_no_memory(err);
    }
    for (size_t i = 0; i < count && !value->repeat; i++)
        value->repeat = members[i].value->repeat;
    cdns_buf_truncate(&builder->members, closed.first);
    cdns_buf_truncate(&builder->frames, builder->frames.length - sizeof closed);
    return finish(builder, value, closed.anchor, err);
}

void cdns_builder_free(cdns_builder *builder)
{
    reset_document(builder);
    cdns_arena_free(&builder->document);
    cdns_arena_free(&builder->item);
    cdns_list_free(&builder->retired);
    cdns_buf_free(&builder->frames);
    cdns_buf_free(&builder->members);
}
