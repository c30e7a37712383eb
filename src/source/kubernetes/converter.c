#include "source/kubernetes/converter.h"

#include <string.h>

#include "base/text.h"
#include "source/document/document.h"

enum {
    MAX_PAIRS = 100000 /* names times targets, of one object */
};

typedef struct {
    const char *name;
    const char *target;
} name_target;

static void record_failure(cdns_converter *converter, clouddns_status status)
{
    if (converter->status == CLOUDDNS_OK)
        converter->status = status;
}

cdns_list *cdns_converter_list(cdns_converter *converter)
{
    cdns_list *list = cdns_arena_alloc(&converter->scratch, sizeof *list);
    if (cdns_list_push(&converter->lists, list))
        return list;
    cdns_list_truncate(&converter->spare, 0);
    return &converter->spare;
}

const char *cdns_converter_printf(cdns_converter *converter, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = cdns_arena_vprintf(&converter->scratch, format, args);
    va_end(args);
    return text ? text : "";
}

void cdns_add_text(cdns_list *list, const char *text)
{
    if (text && *text)
        cdns_list_push(list, text);
}

void cdns_add_texts(cdns_list *list, const cdns_value *items, const char *key)
{
    CDNS_EACH_VALUE (item, items)
        cdns_add_text(list, cdns_value_text(key ? cdns_value_get(item, key) : item));
}

cdns_list *cdns_converter_find(cdns_converter *converter, cdns_kind_id kind, const char *namespace,
                               const char *name)
{
    const char *index =
        namespace ? cdns_converter_printf(converter, "%s/%s", namespace, name) : name;
    bool narrow =
        (index && cdns_equal(index, cdns_always_kept(converter->options, cdns_kinds[kind]))) ||
        converter->options->namespaces.count;
    cdns_list *trees = cdns_converter_list(converter);
    record_failure(converter,
                   cdns_dependencies_add(converter->catalog->dependencies, kind,
                                         narrow ? namespace : NULL, index, converter->err));
    if (trees != &converter->spare)
        record_failure(converter,
                       cdns_catalog_find(converter->catalog, kind, index, trees, converter->err));
    return trees;
}

void cdns_converter_add_name(cdns_converter *converter, const char *name, const cdns_list *targets)
{
    for (size_t i = 0; i == 0 || i < targets->count; i++) {
        if (converter->pairs.count >= MAX_PAIRS) {
            converter->error = "its names times its targets pass the limit of 100,000";
            return;
        }
        name_target pair = {name, cdns_list_at(targets, i)};
        cdns_list_push(&converter->pairs, cdns_arena_copy(&converter->scratch, &pair, sizeof pair));
    }
}

void cdns_converter_add_names(cdns_converter *converter, const cdns_list *names,
                              const cdns_list *targets)
{
    CDNS_EACH (const char, name, names)
        cdns_converter_add_name(converter, name, targets);
}

void cdns_converter_clear_targets(cdns_converter *converter)
{
    CDNS_EACH (name_target, pair, &converter->pairs)
        pair->target = NULL;
}

void cdns_converter_add_endpoint(cdns_converter *converter, const char *name,
                                 const cdns_list *targets, cdns_list *settings)
{
    size_t common = settings->count;
    cdns_list_push(settings, converter->source_setting);
    if (converter->object->file) {
        cdns_list_push(settings,
                       cdns_converter_printf(converter, "file=%s", converter->object->file));
        cdns_list_push(settings,
                       cdns_converter_printf(converter, "line=%zu", converter->object->line));
    }
    if (converter->error)
        cdns_list_push(settings, cdns_converter_printf(converter, "invalid=%s", converter->error));
    else if (!targets->count && converter->pending)
        cdns_list_push(settings,
                       cdns_converter_printf(converter, "pending=%s", converter->pending));
    if (converter->status == CLOUDDNS_OK && !converter->scratch.failed && !converter->lists.failed)
        record_failure(converter, clouddns_endpoints_add(
                                      converter->endpoints, name, cdns_list_strings(targets),
                                      cdns_list_strings(settings), converter->err));
    cdns_list_truncate(settings, common);
}

void cdns_converter_warn(cdns_converter *converter, const char *code, const char *message)
{
    record_failure(converter, clouddns_endpoints_warn(converter->endpoints, code, converter->source,
                                                      message, converter->err));
}

static int compare_pairs(const void *a, const void *b)
{
    return strcmp((*(const name_target *const *)a)->name, (*(const name_target *const *)b)->name);
}

static void add_pairs(cdns_converter *converter, cdns_list *settings)
{
    cdns_list *targets = cdns_converter_list(converter);
    cdns_list_sort(&converter->pairs, compare_pairs);
    for (size_t i = 0; i < converter->pairs.count; i++) {
        const name_target *pair = converter->pairs.items[i];
        const name_target *next = cdns_list_at(&converter->pairs, i + 1);
        cdns_add_text(targets, pair->target);
        if (!next || strcmp(next->name, pair->name) != 0) {
            cdns_converter_add_endpoint(converter, pair->name, targets, settings);
            cdns_list_truncate(targets, 0);
        }
    }
}

static clouddns_status convert_object(cdns_converter *converter, const cdns_object *object)
{
    cdns_arena *scratch = &converter->scratch;
    const char *setting =
        cdns_arena_printf(scratch, "source=%s/%s", converter->kind->key, object->key);
    converter->namespace = cdns_arena_strndup(scratch, object->key, strcspn(object->key, "/"));
    if (!setting || !converter->namespace)
        return cdns_no_memory(converter->err);
    CDNS_TRY(cdns_document_parse("object.json", object->json, scratch, &converter->root,
                                 converter->err));
    converter->object = object;
    converter->source_setting = setting;
    converter->source = strchr(setting, '=') + 1;
    converter->annotations = cdns_value_find(converter->root, "metadata.annotations");
    converter->pending = NULL;
    converter->has_unknown_names = false;
    converter->error = cdns_value_find_text(converter->root, "error");
    cdns_list *settings = cdns_annotation_settings(converter);
    if (!converter->error)
        converter->kind->add_names(converter, settings);
    if (converter->error || converter->has_unknown_names)
        cdns_converter_add_endpoint(converter, "", cdns_converter_list(converter),
                                    cdns_converter_list(converter));
    if (!converter->error || converter->pairs.count < MAX_PAIRS)
        add_pairs(converter, settings);
    return converter->status;
}

/* False if memory ran out for anything of this object's. */
static bool reset_object(cdns_converter *converter)
{
    bool failed = converter->scratch.failed || converter->lists.failed || converter->pairs.failed;
    CDNS_EACH (cdns_list, list, &converter->lists) {
        failed |= list->failed;
        cdns_list_free(list);
    }
    cdns_list_truncate(&converter->lists, 0);
    cdns_list_truncate(&converter->pairs, 0);
    cdns_arena_reset(&converter->scratch);
    return !failed;
}

static clouddns_status convert_all(cdns_converter *converter, const clouddns_context *context)
{
    for (cdns_kind_id id = 0; id < CDNS_KINDS; id++) {
        converter->kind = cdns_kinds[id];
        if (!converter->kind->add_names)
            continue;
        CDNS_EACH (const cdns_object, object, &converter->catalog->objects[id]) {
            CDNS_TRY(clouddns_context_check(context, converter->err));
            clouddns_status status =
                object->selected ? convert_object(converter, object) : CLOUDDNS_OK;
            if (!reset_object(converter) && status == CLOUDDNS_OK)
                status = cdns_no_memory(converter->err);
            CDNS_TRY(status);
        }
    }
    return CLOUDDNS_OK;
}

clouddns_status cdns_convert_objects(const cdns_source_options *options, cdns_catalog *catalog,
                                     const clouddns_context *context, clouddns_endpoints *endpoints,
                                     clouddns_error **err)
{
    cdns_converter converter = {
        .options = options, .catalog = catalog, .endpoints = endpoints, .err = err};
    clouddns_status status = convert_all(&converter, context);
    cdns_list_free(&converter.lists);
    cdns_list_free(&converter.pairs);
    cdns_list_free(&converter.spare);
    cdns_arena_free(&converter.scratch);
    return status;
}
