#include <string.h>

#include "base/text.h"
#include "source/document/builder.h"

bool cdns_has_extension(const char *name, const char *extension)
{
    return cdns_equal_nocase(strrchr(name, '.'), extension);
}

static clouddns_status parse_any(cdns_builder *builder, const char *text, size_t length,
                                 clouddns_error **err)
{
    const cdns_visitor *visitor = builder->visitor;
    const char *first = text;
    bool bracketed = cdns_trim(&first, length) && (*first == '{' || *first == '[');
    bool json = cdns_has_extension(visitor->name, ".json");
    if (bracketed && !json) {
        /* Flow-style YAML starts alike, and a visitor cannot give back what it took. */
        clouddns_status checked = cdns_parse_json(NULL, visitor, text, length, 1, NULL);
        if (checked == CLOUDDNS_ERR_NO_MEMORY)
            return cdns_no_memory(err);
        CDNS_TRY(clouddns_context_check(visitor->context, err));
        json = checked == CLOUDDNS_OK;
    }
    return json ? cdns_parse_json(builder, visitor, text, length, 1, err)
                : cdns_parse_yaml(builder, text, length, err);
}

clouddns_status cdns_document_read(const cdns_visitor *visitor, const char *text, size_t length,
                                   clouddns_error **err)
{
    cdns_builder builder = {.visitor = visitor};
    clouddns_status status = parse_any(&builder, text, length, err);
    cdns_builder_free(&builder);
    return status;
}

clouddns_status cdns_document_read_json(const cdns_visitor *visitor, const char *text,
                                        size_t length, size_t line, clouddns_error **err)
{
    cdns_builder builder = {.visitor = visitor};
    clouddns_status status = cdns_parse_json(&builder, visitor, text, length, line, err);
    cdns_builder_free(&builder);
    return status;
}

typedef struct {
    const char *name;
    const cdns_value *root;
} only_document;

static clouddns_status keep_root(void *self, const cdns_value *root, clouddns_error **err)
{
    only_document *only = self;
    if (only->root)
        return cdns_bad_input(err, only->name, root->line, "%s", "a second document; give one");
    only->root = root;
    return CLOUDDNS_OK;
}

clouddns_status cdns_document_parse(const char *name, const char *text, cdns_arena *arena,
                                    const cdns_value **out, clouddns_error **err)
{
    only_document only = {.name = name};
    cdns_visitor visitor = {.name = name, .document = keep_root, .self = &only, .secret = true};
    cdns_builder builder = {
        .visitor = &visitor, .permanent = arena, .permanent_before = arena->used};
    clouddns_status status = parse_any(&builder, text, strlen(text), err);
    cdns_builder_free(&builder);
    *out = status == CLOUDDNS_OK ? only.root : NULL;
    return status;
}
