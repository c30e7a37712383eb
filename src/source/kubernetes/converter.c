#include "source/kubernetes/converter.h"

#include <string.h>

#include "base/text.h"
#include "source/document/document.h"
#include "source/kubernetes/annotations.h"
#include "source/kubernetes/record_rules.h"

enum {
    MAX_PAIRS = 100000 /* names times targets, of one object */
};

typedef struct {
    const char *name;
    const char *target;
    bool ignores_settings;
} name_target;

void cdns_converter_check(cdns_converter *converter, clouddns_status status)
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

void cdns_add_all(cdns_list *list, const cdns_list *texts)
{
    for (size_t i = 0, count = texts->count; i < count; i++)
        cdns_add_text(list, cdns_list_at(texts, i));
}

cdns_list *cdns_converter_split(cdns_converter *converter, const char *text)
{
    cdns_list *parts = cdns_converter_list(converter);
    while (text && *text) {
        const char *part = text;
        size_t length = strcspn(text, ",");
        text += length + (text[length] == ',');
        length = cdns_trim(&part, length);
        cdns_add_text(parts, cdns_arena_strndup(&converter->scratch, part, length));
    }
    return parts;
}

/* RBAC may allow only the namespaces that the settings name. */
static bool lists_one_namespace(const cdns_source_options *options, cdns_kind_id kind,
                                const char *index)
{
    return options->namespaces.count || (kind == CDNS_KIND_GATEWAY && options->gateway_namespace) ||
           (kind == CDNS_KIND_SERVICE && cdns_equal(index, options->ingress_service));
}

cdns_list *cdns_converter_find(cdns_converter *converter, cdns_kind_id kind, const char *namespace,
                               const char *name)
{
    cdns_list *trees = cdns_converter_list(converter);
    if ((name && (!*name || strchr(name, '/'))) || (namespace && !*namespace) ||
        trees == &converter->spare)
        return trees;
    const char *index = name ? name : "";
    if (namespace)
        index = cdns_converter_printf(converter, "%s/%s", namespace, index);
    bool narrow = namespace && lists_one_namespace(converter->options, kind, index);
    cdns_converter_check(converter,
                         cdns_dependencies_add(converter->catalog->dependencies, kind,
                                               narrow ? namespace : "", index, converter->err));
    cdns_converter_check(converter,
                         cdns_catalog_find(converter->catalog, kind, index, trees, converter->err));
    return trees;
}

const cdns_value *cdns_converter_get(cdns_converter *converter, cdns_kind_id kind,
                                     const char *namespace, const char *name)
{
    return name ? cdns_list_at(cdns_converter_find(converter, kind, namespace, name), 0) : NULL;
}

void cdns_converter_add_name(cdns_converter *converter, const char *name, const cdns_list *targets)
{
    for (size_t i = 0; i == 0 || i < targets->count; i++) {
        if (converter->pairs.count >= MAX_PAIRS) {
            converter->error = "its names times its targets pass the limit of 100,000";
            return;
        }
        name_target pair = {name, cdns_list_at(targets, i), converter->ignores_settings};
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

bool cdns_converter_has_names(const cdns_converter *converter)
{
    CDNS_EACH (const name_target, pair, &converter->pairs)
        if (pair->target || !converter->options->external_dns)
            return true;
    return false;
}

bool cdns_converter_uses_templates(const cdns_converter *converter)
{
    return converter->options->combine_fqdn_annotation || !cdns_converter_has_names(converter);
}

cdns_list *cdns_template_result(cdns_converter *converter, cdns_template_id template)
{
    const cdns_value *result = cdns_value_get(converter->root, cdns_template_keys[template]);
    const char *error = cdns_value_find_text(result, "error");
    if (error)
        converter->error = error;
    return cdns_converter_split(converter, cdns_value_find_text(result, "text"));
}

void cdns_converter_add_template_pairs(cdns_converter *converter)
{
    if (!converter->options->templates[CDNS_FQDN_TARGET_TEMPLATE] ||
        !cdns_converter_uses_templates(converter))
        return;
    const cdns_list *pairs = cdns_template_result(converter, CDNS_FQDN_TARGET_TEMPLATE);
    converter->ignores_settings = converter->options->external_dns;
    for (size_t i = 0, count = pairs->count; i < count && i < pairs->count; i++) {
        const char *pair = pairs->items[i];
        const char *colon = strchr(pair, ':');
        size_t length = colon ? cdns_trim(&pair, (size_t)(colon - pair)) : 0;
        if (length)
            cdns_converter_add_name(converter,
                                    cdns_converter_printf(converter, "%.*s", (int)length, pair),
                                    cdns_converter_split(converter, colon + 1));
        else
            converter->error = cdns_converter_printf(
                converter, "`fqdn_target_template` gives \"%.300s\", which is not NAME:TARGET",
                (const char *)pairs->items[i]);
    }
    converter->ignores_settings = false;
}

void cdns_converter_add_with_template(cdns_converter *converter, const cdns_list *names,
                                      const cdns_list *targets)
{
    cdns_converter_add_names(converter, names, targets);
    if (!names->count || converter->options->combine_fqdn_annotation)
        cdns_converter_add_names(converter, cdns_template_result(converter, CDNS_FQDN_TEMPLATE),
                                 targets);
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
        cdns_converter_check(converter, clouddns_endpoints_add(
                                            converter->endpoints, name, cdns_list_strings(targets),
                                            cdns_list_strings(settings), converter->err));
    cdns_list_truncate(settings, common);
}

void cdns_converter_warn(cdns_converter *converter, const char *code, const char *message)
{
    cdns_converter_check(converter,
                         clouddns_endpoints_warn(converter->endpoints, code, converter->source,
                                                 message, converter->err));
}

static int compare_pairs(const void *a, const void *b)
{
    return strcmp((*(const name_target *const *)a)->name, (*(const name_target *const *)b)->name);
}

static void add_pairs(cdns_converter *converter, const cdns_list *settings)
{
    cdns_list *targets = cdns_converter_list(converter);
    bool takes_settings = false;
    cdns_list_sort(&converter->pairs, compare_pairs);
    for (size_t i = 0; i < converter->pairs.count; i++) {
        const name_target *pair = converter->pairs.items[i];
        const name_target *next = cdns_list_at(&converter->pairs, i + 1);
        cdns_add_text(targets, pair->target);
        takes_settings |= !pair->ignores_settings;
        if (!next || strcmp(next->name, pair->name) != 0) {
            cdns_add_record(converter, pair->name, targets,
                            takes_settings ? settings : &(cdns_list){0});
            cdns_list_truncate(targets, 0);
            takes_settings = false;
        }
    }
}

static clouddns_status convert_object(cdns_converter *converter, const cdns_object *object)
{
    cdns_arena *scratch = &converter->scratch;
    const char *setting =
        cdns_arena_printf(scratch, "source=%s/%s", converter->kind->key, object->key);
    const char *slash = strchr(object->key, '/');
    converter->namespace =
        cdns_arena_strndup(scratch, object->key, slash ? (size_t)(slash - object->key) : 0);
    if (!setting || !converter->namespace)
        return cdns_no_memory(converter->err);
    CDNS_TRY(cdns_document_parse("object.json", object->json, scratch, &converter->root,
                                 converter->err));
    converter->object = object;
    converter->name = slash ? slash + 1 : object->key;
    converter->source_setting = setting;
    converter->source = strchr(setting, '=') + 1;
    converter->annotations = cdns_value_find(converter->root, "metadata.annotations");
    converter->pending = converter->alias_type = NULL;
    converter->ptr_records = NULL;
    converter->has_unknown_names = false;
    converter->error = cdns_value_find_text(converter->root, "error");
    if (!cdns_check_annotations(converter) || !converter->kind->add_names)
        return converter->status;
    const cdns_list *settings = cdns_annotation_settings(converter);
    if (!converter->error)
        converter->kind->add_names(converter, settings);
    if (converter->error || converter->has_unknown_names)
        cdns_converter_add_endpoint(converter, "", cdns_converter_list(converter),
                                    cdns_converter_list(converter));
    if (!converter->error || converter->pairs.count < MAX_PAIRS)
        add_pairs(converter, settings);
    cdns_add_ptr_records(converter);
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
        const cdns_catalog *catalog = converter->catalog;
        converter->kind = converter->options->kinds[id];
        /* A kind that gives no names is visited only to check its annotations. */
        if (!converter->kind->annotations)
            continue;
        CDNS_EACH (const cdns_object, object,
                   catalog->incremental ? &catalog->changed[id] : &catalog->objects[id]) {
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
    cdns_converter converter = {.options = options,
                                .context = context,
                                .catalog = catalog,
                                .endpoints = endpoints,
                                .resolver = {&options->resolvers},
                                .err = err};
    clouddns_status status = convert_all(&converter, context);
    cdns_hostname_resolver_free(&converter.resolver);
    cdns_table_free(&converter.cache);
    cdns_list_free(&converter.lists);
    cdns_list_free(&converter.pairs);
    cdns_list_free(&converter.spare);
    cdns_arena_free(&converter.scratch);
    return status;
}
