#include "source/kubernetes/object.h"

#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "base/text.h"

typedef struct {
    const cdns_source_options *options;
    cdns_buf json;
    cdns_buf error; /* the first */
} pruner;

static void add_key(pruner *prune, const char *key)
{
    cdns_buf *json = &prune->json;
    if (json->length && json->data[json->length - 1] != '{')
        cdns_buf_add_char(json, ',');
    cdns_json_add_string(json, key);
    cdns_buf_add_char(json, ':');
}

static void add_text(pruner *prune, const char *key, const char *text)
{
    add_key(prune, key);
    cdns_json_add_string(&prune->json, text);
}

/* A field of another shape must not pass for an absent one, which could drop a name. */
static bool has_shape(pruner *prune, const char *key, const cdns_value *value, cdns_shape shape)
{
    if (cdns_value_is(value, shape))
        return true;
    if (!prune->error.length)
        cdns_buf_printf(&prune->error, "\"%s\" is %s, but must be %s", key,
                        cdns_value_describe(value),
                        cdns_value_describe(&(cdns_value){.shape = shape}));
    return false;
}

static bool is_absent(const cdns_value *value)
{
    return !value || value->shape == CDNS_VALUE_NULL;
}

static bool is_dns_annotation(const cdns_source_options *options, const char *key)
{
    return cdns_annotation_suffix(options, key) || cdns_after(key, CDNS_OWN_PREFIX) ||
           strcmp(key, CDNS_MATE_ANNOTATION) == 0;
}

static void add_pairs(pruner *prune, const char *key, const cdns_value *map, bool dns_only)
{
    if (is_absent(map) || !has_shape(prune, key, map, CDNS_VALUE_MAP))
        return;
    add_key(prune, key);
    cdns_buf_add_char(&prune->json, '{');
    for (size_t i = 0; i < map->count; i++) {
        const cdns_member *pair = &map->members[i];
        if (!dns_only && is_absent(pair->value))
            add_text(prune, pair->key, "");
        else if ((!dns_only || is_dns_annotation(prune->options, pair->key)) &&
                 has_shape(prune, pair->key, pair->value, CDNS_VALUE_TEXT))
            add_text(prune, pair->key, pair->value->text);
    }
    cdns_buf_add_char(&prune->json, '}');
}

/* NOLINTBEGIN(misc-no-recursion): only as deep as the tables of fields. */
static void add_fields(pruner *prune, const cdns_field *fields, const cdns_value *map);

static void add_value(pruner *prune, const cdns_field *field, const cdns_value *value)
{
    if (field->fields) {
        cdns_buf_add_char(&prune->json, '{');
        add_fields(prune, field->fields, value);
        cdns_buf_add_char(&prune->json, '}');
    } else if (field->form == CDNS_FIELD_FLAG) {
        cdns_buf_add(&prune->json, cdns_value_is_true(value) ? "true" : "false");
    } else {
        cdns_json_add_string(&prune->json, value->text);
    }
}

static void add_field(pruner *prune, const cdns_field *field, const cdns_value *value)
{
    cdns_shape shape = field->fields ? CDNS_VALUE_MAP : CDNS_VALUE_TEXT;
    bool listed = field->form == CDNS_FIELD_TEXTS || field->form == CDNS_FIELD_MAPS;
    if (!has_shape(prune, field->key, value, listed ? CDNS_VALUE_LIST : shape))
        return;
    add_key(prune, field->key);
    if (!listed) {
        add_value(prune, field, value);
        return;
    }
    cdns_buf_add_char(&prune->json, '[');
    size_t added = 0;
    CDNS_EACH_VALUE (item, value) {
        if (has_shape(prune, field->key, item, shape)) {
            cdns_buf_add(&prune->json, added++ ? "," : "");
            add_value(prune, field, item);
        }
    }
    cdns_buf_add_char(&prune->json, ']');
}

static void add_fields(pruner *prune, const cdns_field *fields, const cdns_value *map)
{
    for (const cdns_field *field = fields; field->key; field++) {
        const cdns_value *value = cdns_value_get(map, field->key);
        if (field->form == CDNS_FIELD_PAIRS)
            add_pairs(prune, field->key, value, false);
        else if (!is_absent(value))
            add_field(prune, field, value);
    }
}
/* NOLINTEND(misc-no-recursion) */

static cdns_template_data describe(const cdns_kind *kind, const cdns_value *root)
{
    const cdns_value *metadata = cdns_value_get(root, "metadata");
    const char *namespace = cdns_value_find_text(metadata, "namespace");
    return (cdns_template_data){.name = cdns_value_find_text(metadata, "name"),
                                .namespace = namespace && *namespace ? namespace : "default",
                                .kind = kind->name,
                                .labels = cdns_value_get(metadata, "labels"),
                                .annotations = cdns_value_get(metadata, "annotations")};
}

bool cdns_object_key(const cdns_kind *kind, const cdns_value *root, cdns_buf *out)
{
    cdns_template_data data = describe(kind, root);
    if (!data.name || !*data.name || strchr(data.name, '/') || strchr(data.namespace, '/'))
        return false;
    if (!kind->cluster_wide)
        cdns_buf_printf(out, "%s/", data.namespace);
    cdns_buf_add(out, data.name);
    return true;
}

static bool is_among(const cdns_list *allowed, const char *text)
{
    return !allowed->count || cdns_strings_have(cdns_list_strings(allowed), text);
}

static bool is_selected(const cdns_source_options *options, const cdns_kind *kind,
                        const cdns_value *root, const cdns_template_data *data)
{
    if (!options->reads[kind->id])
        return false;
    const char *controller = cdns_annotation(options, data->annotations, "controller");
    return is_among(&options->namespaces, data->namespace) &&
           (!kind->is_selected || kind->is_selected(options, root)) &&
           (!controller || cdns_equal(controller, "dns-controller")) &&
           cdns_selector_matches(options->label_filter, data->labels) &&
           cdns_selector_matches(options->annotation_filter, data->annotations);
}

static void add_templated(pruner *prune, const cdns_template_data *data)
{
    cdns_buf names = {0};
    const char *lacks = cdns_template_expand(prune->options->template, data, &names);
    if (names.length)
        add_text(prune, lacks ? "lacks" : "templated", lacks ? lacks : names.data);
    prune->json.failed |= names.failed;
    cdns_buf_free(&names);
}

static void add_object(pruner *prune, const cdns_kind *kind, const cdns_value *root,
                       const cdns_template_data *data)
{

    cdns_buf_add_char(&prune->json, '{');
    if (kind->keeps_identity)
        add_text(prune, "kind", kind->name);
    add_key(prune, "metadata");
    cdns_buf_add_char(&prune->json, '{');
    if (kind->keeps_identity)
        add_text(prune, "name", data->name);
    if (kind->keeps_labels)
        add_pairs(prune, "labels", data->labels, false);
    if (kind->keeps_annotations)
        add_pairs(prune, "annotations", data->annotations, true);
    cdns_buf_add_char(&prune->json, '}');
    add_fields(prune, kind->fields, root);
    if (kind->needs_spec)
        has_shape(prune, "spec", cdns_value_get(root, "spec"), CDNS_VALUE_MAP);
    if (kind->add_names)
        add_templated(prune, data);
    if (prune->error.length)
        add_text(prune, "error", prune->error.data);
    cdns_buf_add_char(&prune->json, '}');
}

/* `texts` holds the key, the index and the JSON, each ended by NUL. */
static cdns_object *pack(const cdns_buf *texts, bool selected)
{
    cdns_object *object = texts->failed ? NULL : malloc(sizeof *object + texts->length + 1);
    if (!object)
        return NULL;
    const char *key = memcpy(object + 1, texts->data, texts->length + 1);
    const char *index = key + strlen(key) + 1;
    *object = (cdns_object){.key = key,
                            .index = *index ? index : key,
                            .json = index + strlen(index) + 1,
                            .selected = selected};
    return object;
}

clouddns_status cdns_object_new(const cdns_source_options *options, const cdns_kind *kind,
                                const cdns_value *root, cdns_object **out, clouddns_error **err)
{
    *out = NULL;
    cdns_buf texts = {0};
    if (!cdns_object_key(kind, root, &texts))
        return cdns_fail(err, CLOUDDNS_ERR_INPUT, "this %s has no usable metadata.name",
                         kind->name);
    cdns_template_data data = describe(kind, root);
    bool selected = is_selected(options, kind, root, &data);
    bool needed =
        selected || !kind->add_names ||
        (kind->id == CDNS_KIND_SERVICE && cdns_equal(texts.data, options->ingress_service));
    if (needed) {

        cdns_buf_add_char(&texts, '\0');
        if (kind->parent_label) {
            const char *parent = cdns_value_text(cdns_value_get(data.labels, kind->parent_label));
            cdns_buf_printf(&texts, "%s/%s", data.namespace, parent ? parent : "");
        }
        cdns_buf_add_char(&texts, '\0');
        pruner prune = {.options = options};
        add_object(&prune, kind, root, &data);
        cdns_buf_add(&texts, cdns_buf_text(&prune.json));
        texts.failed |= prune.json.failed || prune.error.failed;
        cdns_buf_free(&prune.json);
        cdns_buf_free(&prune.error);
        *out = pack(&texts, selected);
    }
    bool failed = texts.failed || (needed && !*out);
    cdns_buf_free(&texts);
    return failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

bool cdns_object_equal(const cdns_object *a, const cdns_object *b)
{
    if (!a || !b)
        return a == b;
    return a->selected == b->selected && strcmp(a->index, b->index) == 0 &&
           strcmp(a->json, b->json) == 0;
}
