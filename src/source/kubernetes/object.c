#include "source/kubernetes/object.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "base/text.h"
#include "source/kubernetes/annotations.h"

typedef struct {
    const cdns_source_options *options;
    cdns_buf json;
    cdns_buf error; /* the first */
} field_filter;

static void add_key(field_filter *filter, const char *key)
{
    cdns_buf *json = &filter->json;
    if (json->length && json->data[json->length - 1] != '{')
        cdns_buf_add_char(json, ',');
    cdns_json_add_string(json, key);
    cdns_buf_add_char(json, ':');
}

static void add_text(field_filter *filter, const char *key, const char *text)
{
    add_key(filter, key);
    cdns_json_add_string(&filter->json, text);
}

/* A field of another shape must not count as an absent one, which could drop a name. */
static bool has_shape(field_filter *filter, const char *key, const cdns_value *value,
                      cdns_shape shape)
{
    if (cdns_value_is(value, shape))
        return true;
    if (!filter->error.length)
        cdns_buf_printf(&filter->error, "\"%s\" is %s, but must be %s", key,
                        cdns_value_describe(value),
                        cdns_value_describe(&(cdns_value){.shape = shape}));
    return false;
}

static bool is_absent(const cdns_value *value)
{
    return !value || value->shape == CDNS_VALUE_NULL;
}

static void add_pairs(field_filter *filter, const char *key, const cdns_value *map, bool dns_only)
{
    if (is_absent(map) || !has_shape(filter, key, map, CDNS_VALUE_MAP))
        return;
    add_key(filter, key);
    cdns_buf_add_char(&filter->json, '{');
    for (size_t i = 0; i < map->count; i++) {
        const cdns_member *pair = &map->members[i];
        if (!dns_only && is_absent(pair->value))
            add_text(filter, pair->key, "");
        else if ((!dns_only || cdns_annotation_is_kept(filter->options, pair->key)) &&
                 has_shape(filter, pair->key, pair->value, CDNS_VALUE_TEXT))
            add_text(filter, pair->key, pair->value->text);
    }
    cdns_buf_add_char(&filter->json, '}');
}

/* NOLINTBEGIN(misc-no-recursion): only as deep as the tables of fields. */
static void add_fields(field_filter *filter, const cdns_field *fields, const cdns_value *map);

static void add_value(field_filter *filter, const cdns_field *field, const cdns_value *value)
{
    if (field->fields) {
        cdns_buf_add_char(&filter->json, '{');
        add_fields(filter, field->fields, value);
        cdns_buf_add_char(&filter->json, '}');
    } else if (field->form == CDNS_FIELD_FLAG) {
        cdns_buf_add(&filter->json, cdns_value_is_true(value) ? "true" : "false");
    } else {
        cdns_json_add_string(&filter->json, value->text);
    }
}

static void add_field(field_filter *filter, const cdns_field *field, const cdns_value *value)
{
    cdns_shape shape = field->fields ? CDNS_VALUE_MAP : CDNS_VALUE_TEXT;
    bool listed = field->form == CDNS_FIELD_TEXTS || field->form == CDNS_FIELD_MAPS;
    if (!has_shape(filter, field->key, value, listed ? CDNS_VALUE_LIST : shape))
        return;
    add_key(filter, field->key);
    if (!listed) {
        add_value(filter, field, value);
        return;
    }
    cdns_buf_add_char(&filter->json, '[');
    size_t added = 0;
    CDNS_EACH_VALUE (item, value) {
        if (has_shape(filter, field->key, item, shape)) {
            cdns_buf_add(&filter->json, added++ ? "," : "");
            add_value(filter, field, item);
        }
    }
    cdns_buf_add_char(&filter->json, ']');
}

static void add_fields(field_filter *filter, const cdns_field *fields, const cdns_value *map)
{
    for (const cdns_field *field = fields; field->key; field++) {
        const cdns_value *value = cdns_value_get(map, field->key);
        if (field->form == CDNS_FIELD_PAIRS)
            add_pairs(filter, field->key, value, false);
        else if (!is_absent(value))
            add_field(filter, field, value);
    }
}
/* NOLINTEND(misc-no-recursion) */

typedef struct {
    const char *name;
    const char *namespace;
    const cdns_value *labels;
    const cdns_value *annotations;
} object_meta;

static object_meta read_metadata(const cdns_value *root)
{
    const cdns_value *metadata = cdns_value_get(root, "metadata");
    const char *namespace = cdns_value_find_text(metadata, "namespace");
    return (object_meta){.name = cdns_value_find_text(metadata, "name"),
                         .namespace = namespace && *namespace ? namespace : "default",
                         .labels = cdns_value_get(metadata, "labels"),
                         .annotations = cdns_value_get(metadata, "annotations")};
}

bool cdns_object_key(const cdns_kind *kind, const cdns_value *root, cdns_buf *out)
{
    object_meta data = read_metadata(root);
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
                        const cdns_value *root, const object_meta *meta)
{
    /* With external-dns's rules it is kept, so that an old prefix gets its warning. */
    bool is_skipped_later = options->external_dns && kind->add_names;
    if ((kind->add_names && !options->reads[kind->id]) ||
        (!is_skipped_later && cdns_is_for_other_controller(options, kind, meta->annotations)) ||
        (kind->is_selected && !kind->is_selected(options, root)))
        return false;
    return !kind->add_names ||
           ((kind->cluster_wide || is_among(&options->namespaces, meta->namespace)) &&
            cdns_selector_matches(options->label_filter, meta->labels) &&
            cdns_selector_matches(options->annotation_filter, meta->annotations));
}

/* Templates run now, while the whole object is at hand, and only their results are kept. */
static void add_template_result(field_filter *filter, const char *key,
                                const cdns_template *template, const cdns_template_data *data)
{
    cdns_buf result = {0};
    clouddns_error *cause = NULL;
    clouddns_status status =
        template ? cdns_template_execute(template, data, &result, &cause) : CLOUDDNS_OK;
    if (status != CLOUDDNS_OK || result.length) {
        add_key(filter, key);
        cdns_buf_add_char(&filter->json, '{');
        add_text(filter, cause ? "error" : "text",
                 cause ? clouddns_error_message(cause) : cdns_buf_text(&result));
        cdns_buf_add_char(&filter->json, '}');
    }
    filter->json.failed |= status == CLOUDDNS_ERR_NO_MEMORY;
    clouddns_error_free(cause);
    cdns_buf_free(&result);
}

static void add_template_results(field_filter *filter, const cdns_kind *kind,
                                 const cdns_value *root, const object_meta *meta)
{
    const cdns_source_options *options = filter->options;
    char api_version[300];
    (void)snprintf(api_version, sizeof api_version, "%s%s%s", kind->group, *kind->group ? "/" : "",
                   kind->versions[0]);
    cdns_template_data data = {root,
                               kind->name,
                               api_version,
                               kind->cluster_wide ? "" : meta->namespace,
                               kind->source_name,
                               options->external_dns};
    for (size_t i = 0; i < CDNS_TEMPLATES; i++)
        add_template_result(filter, cdns_template_keys[i], options->templates[i], &data);
}

static void add_object(field_filter *filter, const cdns_kind *kind, const cdns_value *root,
                       const object_meta *meta, bool selected)
{
    const cdns_source_options *options = filter->options;
    if (!kind->add_names && !selected) {
        cdns_buf_add(&filter->json, "{\"ignored\":true}");
        return;
    }
    bool more = kind->needs_more_fields && kind->needs_more_fields(options);
    cdns_buf_add_char(&filter->json, '{');
    if (kind->keeps_identity)
        add_text(filter, "kind", kind->name);
    add_key(filter, "metadata");
    cdns_buf_add_char(&filter->json, '{');
    if (kind->keeps_identity)
        add_text(filter, "name", meta->name);
    if (kind->keeps_labels || more)
        add_pairs(filter, "labels", meta->labels, false);
    if (kind->annotations && (selected || kind->supplies_annotations))
        add_pairs(filter, "annotations", meta->annotations, true);
    if (kind->keeps_deletion && !is_absent(cdns_value_find(root, "metadata.deletionTimestamp")))
        add_text(filter, "deletionTimestamp", "");
    cdns_buf_add_char(&filter->json, '}');
    add_fields(filter, more ? kind->more_fields : kind->fields, root);
    if (kind->needs_spec)
        has_shape(filter, "spec", cdns_value_get(root, "spec"), CDNS_VALUE_MAP);
    bool has_templates =
        options->templates[CDNS_FQDN_TEMPLATE] || options->templates[CDNS_FQDN_TARGET_TEMPLATE];
    if (kind->add_names && selected && has_templates)
        add_template_results(filter, kind, root, meta);
    if (filter->error.length)
        add_text(filter, "error", filter->error.data);
    cdns_buf_add_char(&filter->json, '}');
}

/* `texts` holds the key, the index, the JSON and the uid, each ended by NUL. */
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
    object->uid = object->json + strlen(object->json) + 1;
    return object;
}

static void read_generations(cdns_object *object, const cdns_value *root)
{
    cdns_parse_uint(cdns_value_find_text(root, "metadata.generation"), UINT64_MAX,
                    &object->generation);
    cdns_parse_uint(cdns_value_find_text(root, "status.observedGeneration"), UINT64_MAX,
                    &object->observed_generation);
}

clouddns_status cdns_object_new(const cdns_source_options *options, const cdns_kind *kind,
                                const cdns_value *root, cdns_object **out, clouddns_error **err)
{
    *out = NULL;
    cdns_buf texts = {0};
    if (!cdns_object_key(kind, root, &texts))
        return cdns_fail(err, CLOUDDNS_ERR_INPUT, "this %s has no usable metadata.name",
                         kind->name);
    object_meta data = read_metadata(root);
    bool selected = is_selected(options, kind, root, &data);
    bool needed = selected || !kind->add_names ||
                  (kind->is_supplier && kind->is_supplier(options, cdns_buf_text(&texts)));
    if (needed) {
        cdns_buf_add_char(&texts, '\0');
        if (kind->parent_label) {
            const char *parent = cdns_value_text(cdns_value_get(data.labels, kind->parent_label));
            cdns_buf_printf(&texts, "%s/%s", data.namespace, parent ? parent : "");
        }
        cdns_buf_add_char(&texts, '\0');
        field_filter filter = {.options = options};
        add_object(&filter, kind, root, &data, selected);
        cdns_buf_add(&texts, cdns_buf_text(&filter.json));
        const char *uid = cdns_value_find_text(root, "metadata.uid");
        cdns_buf_add_char(&texts, '\0');
        cdns_buf_add(&texts, uid && selected && kind->add_names ? uid : "");
        texts.failed |= filter.json.failed || filter.error.failed;
        cdns_buf_free(&filter.json);
        cdns_buf_free(&filter.error);
        *out = pack(&texts, selected);
        if (*out && kind->id == CDNS_KIND_DNS_ENDPOINT)
            read_generations(*out, root);
    }
    bool failed = texts.failed || (needed && !*out);
    cdns_buf_free(&texts);
    return failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

bool cdns_object_equal(const cdns_object *a, const cdns_object *b)
{
    if (!a || !b)
        return a == b;
    return a->selected == b->selected && a->generation == b->generation &&
           strcmp(a->index, b->index) == 0 && strcmp(a->json, b->json) == 0;
}
