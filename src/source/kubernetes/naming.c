#include "source/kubernetes/naming.h"

#include <string.h>

#include "base/text.h"
#include "source/document/document.h"

enum {
    MOST_WISHES = 100000 /* names times targets, of one object */
};

typedef struct {
    const char *name;
    const char *target;
} wish;

static void note(cdns_naming *naming, clouddns_status status)
{
    if (naming->status == CLOUDDNS_OK)
        naming->status = status;
}

cdns_list *cdns_naming_list(cdns_naming *naming)
{
    cdns_list *list = cdns_arena_alloc(&naming->scratch, sizeof *list);
    if (cdns_list_push(&naming->lists, list))
        return list;
    cdns_list_truncate(&naming->spare, 0);
    return &naming->spare;
}

const char *cdns_naming_printf(cdns_naming *naming, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = cdns_arena_vprintf(&naming->scratch, format, args);
    va_end(args);
    return text ? text : "";
}

void cdns_naming_add(cdns_list *list, const char *text)
{
    if (text && *text)
        cdns_list_push(list, text);
}

void cdns_naming_add_each(cdns_list *list, const cdns_value *items, const char *key)
{
    CDNS_EACH_VALUE (item, items)
        cdns_naming_add(list, cdns_value_text(key ? cdns_value_get(item, key) : item));
}

cdns_list *cdns_naming_find(cdns_naming *naming, cdns_kind_id kind, const char *namespace,
                            const char *name)
{
    const char *index = namespace ? cdns_naming_printf(naming, "%s/%s", namespace, name) : name;
    bool narrow = kind == CDNS_KIND_SERVICE || naming->options->namespaces.count;
    cdns_list *trees = cdns_naming_list(naming);
    note(naming, cdns_needs_add(naming->catalog->needs, kind, narrow ? namespace : NULL, index,
                                naming->err));
    if (trees != &naming->spare)
        note(naming, cdns_catalog_find(naming->catalog, kind, index, trees, naming->err));
    return trees;
}

void cdns_naming_want(cdns_naming *naming, const char *name, const cdns_list *targets)
{
    for (size_t i = 0; i == 0 || i < targets->count; i++) {
        if (naming->wishes.count >= MOST_WISHES) {
            naming->error = "its names times its targets pass the limit of 100,000";
            return;
        }
        wish wanted = {name, cdns_list_at(targets, i)};
        cdns_list_push(&naming->wishes, cdns_arena_copy(&naming->scratch, &wanted, sizeof wanted));
    }
}

void cdns_naming_want_each(cdns_naming *naming, const cdns_list *names, const cdns_list *targets)
{
    CDNS_EACH (const char, name, names)
        cdns_naming_want(naming, name, targets);
}

void cdns_naming_hold(cdns_naming *naming)
{
    CDNS_EACH (wish, wanted, &naming->wishes)
        wanted->target = NULL;
}

void cdns_naming_emit(cdns_naming *naming, const char *name, const cdns_list *targets,
                      cdns_list *settings)
{
    size_t common = settings->count;
    cdns_list_push(settings, naming->source_setting);
    if (naming->object->file) {
        cdns_list_push(settings, cdns_naming_printf(naming, "file=%s", naming->object->file));
        cdns_list_push(settings, cdns_naming_printf(naming, "line=%zu", naming->object->line));
    }
    if (naming->error)
        cdns_list_push(settings, cdns_naming_printf(naming, "invalid=%s", naming->error));
    else if (!targets->count && naming->pending)
        cdns_list_push(settings, cdns_naming_printf(naming, "pending=%s", naming->pending));
    if (naming->status == CLOUDDNS_OK && !naming->scratch.failed && !naming->lists.failed)
        note(naming, clouddns_endpoints_add(naming->endpoints, name, cdns_list_strings(targets),
                                            cdns_list_strings(settings), naming->err));
    cdns_list_truncate(settings, common);
}

void cdns_naming_warn(cdns_naming *naming, const char *code, const char *message)
{
    note(naming,
         clouddns_endpoints_warn(naming->endpoints, code, naming->source, message, naming->err));
}

static int compare_wishes(const void *a, const void *b)
{
    return strcmp((*(const wish *const *)a)->name, (*(const wish *const *)b)->name);
}

static void emit_wishes(cdns_naming *naming, cdns_list *settings)
{
    cdns_list *targets = cdns_naming_list(naming);
    cdns_list_sort(&naming->wishes, compare_wishes);
    for (size_t i = 0; i < naming->wishes.count; i++) {
        const wish *wanted = naming->wishes.items[i];
        const wish *next = cdns_list_at(&naming->wishes, i + 1);
        cdns_naming_add(targets, wanted->target);
        if (!next || strcmp(next->name, wanted->name) != 0) {
            cdns_naming_emit(naming, wanted->name, targets, settings);
            cdns_list_truncate(targets, 0);
        }
    }
}

static clouddns_status name_object(cdns_naming *naming, const cdns_object *object)
{
    cdns_arena *scratch = &naming->scratch;
    const char *setting =
        cdns_arena_printf(scratch, "source=%s/%s", naming->kind->key, object->key);
    naming->namespace = cdns_arena_strndup(scratch, object->key, strcspn(object->key, "/"));
    if (!setting || !naming->namespace)
        return cdns_no_memory(naming->err);
    CDNS_TRY(cdns_document_parse("object.json", object->json, scratch, &naming->root, naming->err));
    naming->object = object;
    naming->source_setting = setting;
    naming->source = strchr(setting, '=') + 1;
    naming->annotations = cdns_value_find(naming->root, "metadata.annotations");
    naming->pending = NULL;
    naming->more_names = false;
    naming->error = cdns_value_find_text(naming->root, "error");
    cdns_list *settings = cdns_naming_settings(naming);
    if (!naming->error)
        naming->kind->add_names(naming, settings);
    if (naming->error || naming->more_names)
        cdns_naming_emit(naming, "", cdns_naming_list(naming), cdns_naming_list(naming));
    if (!naming->error || naming->wishes.count < MOST_WISHES)
        emit_wishes(naming, settings);
    return naming->status;
}

/* False if memory ran out for anything of this object's. */
static bool forget_object(cdns_naming *naming)
{
    bool failed = naming->scratch.failed || naming->lists.failed || naming->wishes.failed;
    CDNS_EACH (cdns_list, list, &naming->lists) {
        failed |= list->failed;
        cdns_list_free(list);
    }
    cdns_list_truncate(&naming->lists, 0);
    cdns_list_truncate(&naming->wishes, 0);
    cdns_arena_reset(&naming->scratch);
    return !failed;
}

static clouddns_status name_all(cdns_naming *naming, const clouddns_context *context)
{
    for (cdns_kind_id id = 0; id < CDNS_KINDS; id++) {
        naming->kind = cdns_kinds[id];
        if (!naming->kind->add_names)
            continue;
        CDNS_EACH (const cdns_object, object, &naming->catalog->objects[id]) {
            CDNS_TRY(clouddns_context_check(context, naming->err));
            clouddns_status status = object->selected ? name_object(naming, object) : CLOUDDNS_OK;
            if (!forget_object(naming) && status == CLOUDDNS_OK)
                status = cdns_no_memory(naming->err);
            CDNS_TRY(status);
        }
    }
    return CLOUDDNS_OK;
}

clouddns_status cdns_name_objects(const cdns_source_options *options, cdns_catalog *catalog,
                                  const clouddns_context *context, clouddns_endpoints *endpoints,
                                  clouddns_error **err)
{
    cdns_naming naming = {
        .options = options, .catalog = catalog, .endpoints = endpoints, .err = err};
    clouddns_status status = name_all(&naming, context);
    cdns_list_free(&naming.lists);
    cdns_list_free(&naming.wishes);
    cdns_list_free(&naming.spare);
    cdns_arena_free(&naming.scratch);
    return status;
}
