#include "source/kubernetes/catalog.h"

#include <string.h>

#include "base/text.h"
#include "source/document/document.h"

clouddns_status cdns_catalog_add(cdns_catalog *catalog, cdns_kind_id kind, cdns_object *object,
                                 clouddns_error **err)
{
    object->tree = NULL;
    return cdns_list_add(&catalog->objects[kind], object, err);
}

static int compare_objects(const void *left, const void *right)
{
    const cdns_object *a = *(const cdns_object *const *)left;
    const cdns_object *b = *(const cdns_object *const *)right;
    int order = strcmp(a->index, b->index);
    return order ? order : strcmp(a->json, b->json);
}

void cdns_catalog_sort(cdns_catalog *catalog)
{
    for (size_t kind = 0; kind < CDNS_KINDS; kind++)
        cdns_list_sort(&catalog->objects[kind], compare_objects);
}

static size_t first_at_or_after(const cdns_list *objects, const char *index)
{
    size_t low = 0;
    for (size_t high = objects->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        const cdns_object *object = objects->items[middle];
        if (strcmp(object->index, index) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static clouddns_status parse_tree(cdns_catalog *catalog, cdns_object *object, clouddns_error **err)
{
    if (object->tree)
        return CLOUDDNS_OK;
    return cdns_document_parse("object.json", object->json, &catalog->trees, &object->tree, err);
}

clouddns_status cdns_catalog_find(cdns_catalog *catalog, cdns_kind_id kind, const char *index,
                                  cdns_list *trees, clouddns_error **err)
{
    const cdns_list *objects = &catalog->objects[kind];
    size_t before = trees->count;
    bool is_prefix = !*index || cdns_ends_with(index, "/");
    for (size_t i = first_at_or_after(objects, index); i < objects->count; i++) {
        cdns_object *object = objects->items[i];
        if (is_prefix ? !cdns_after(object->index, index) : !cdns_equal(object->index, index))
            break;
        CDNS_TRY(parse_tree(catalog, object, err));
        if (cdns_value_get(object->tree, "error")) {
            cdns_list_truncate(trees, before);
            break;
        }
        CDNS_TRY(cdns_list_add(trees, object->tree, err));
    }
    return CLOUDDNS_OK;
}

clouddns_status cdns_catalog_add_nodes(cdns_catalog *catalog, cdns_buf *out, clouddns_error **err)
{
    const cdns_object *previous = NULL;
    cdns_buf_add(out, "{\"apiVersion\":\"v1\",\"kind\":\"List\",\"items\":[");
    CDNS_EACH (cdns_object, node, &catalog->objects[CDNS_KIND_NODE]) {
        CDNS_TRY(parse_tree(catalog, node, err));
        const char *error = cdns_value_find_text(node->tree, "error");
        if (error)
            return cdns_bad_input(err, node->file ? node->file : "the cluster", node->line,
                                  "node/%s: %s", node->key, error);
        if (!cdns_object_equal(previous, node))
            cdns_buf_printf(out, "%s\n%s", previous ? "," : "", node->json);
        previous = node;
    }
    cdns_buf_add(out, "\n]}\n");
    return cdns_buf_check(out, err);
}

void cdns_catalog_free(cdns_catalog *catalog)
{
    for (size_t kind = 0; kind < CDNS_KINDS; kind++) {
        cdns_list_free(&catalog->objects[kind]);
        cdns_list_free(&catalog->changed[kind]);
    }
    cdns_arena_free(&catalog->trees);
}
