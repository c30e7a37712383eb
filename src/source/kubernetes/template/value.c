#include "source/kubernetes/template/value.h"

#include "base/text.h"

static const char *const metadata_fields[] = {"Name",
                                              "GenerateName",
                                              "UID",
                                              "ResourceVersion",
                                              "Generation",
                                              "CreationTimestamp",
                                              "DeletionTimestamp",
                                              "Labels",
                                              "Annotations",
                                              "OwnerReferences",
                                              "Finalizers",
                                              NULL};
static const char *const other_fields[] = {"Kind",     "APIVersion", "Namespace", "ObjectMeta",
                                           "TypeMeta", "Object",     "Metadata",  "Spec",
                                           "Status",   NULL};

cdns_go_value cdns_go_string(const char *text)
{
    return (cdns_go_value){CDNS_GO_STRING, .text = text ? text : ""};
}

cdns_go_value cdns_go_bool(bool truth)
{
    return (cdns_go_value){CDNS_GO_BOOL, .text = truth ? "true" : "false"};
}

cdns_go_value cdns_go_from_tree(const cdns_value *tree)
{
    if (!tree || tree->shape == CDNS_VALUE_NULL)
        return (cdns_go_value){CDNS_GO_NIL, .text = ""};
    if (!tree->text)
        return (cdns_go_value){CDNS_GO_COLLECTION, .tree = tree};
    if (tree->bare && (cdns_equal(tree->text, "true") || cdns_equal(tree->text, "false")))
        return cdns_go_bool(*tree->text == 't');
    return (cdns_go_value){cdns_value_is_number(tree) ? CDNS_GO_NUMBER : CDNS_GO_STRING,
                           .text = tree->text};
}

bool cdns_go_is_true(const cdns_go_value *value)
{
    if (!value->text)
        return value->tree->count;
    if (value->type == CDNS_GO_NUMBER)
        return value->text[strspn(value->text, "-0.")];
    return *value->text && (value->type != CDNS_GO_BOOL || *value->text == 't');
}

bool cdns_go_integer(const cdns_go_value *value, int64_t *out)
{
    uint64_t size = 0;
    bool negative = value->type == CDNS_GO_NUMBER && *value->text == '-';
    bool whole =
        value->type == CDNS_GO_NIL || (value->type == CDNS_GO_NUMBER &&
                                       cdns_parse_uint(value->text + negative, INT64_MAX, &size));
    *out = negative ? -(int64_t)size : (int64_t)size;
    return whole;
}

/* Go's objects have methods such as GetName too. */
static const char *without_get(const char *name)
{
    const char *rest = cdns_after(name, "Get");
    return rest ? rest : name;
}

bool cdns_go_is_object_field(const char *name)
{
    name = without_get(name);
    return cdns_strings_have(metadata_fields, name) || cdns_strings_have(other_fields, name);
}

static cdns_go_value member(const cdns_value *map, const char *name, bool exact)
{
    static const char *const string_maps[] = {"labels", "annotations", "selector", "matchLabels",
                                              NULL};
    const char *key = name;
    const cdns_value *found = cdns_value_get(map, name);
    bool is_go_name = !exact && *name != cdns_lower(*name) && cdns_value_is(map, CDNS_VALUE_MAP);
    for (size_t i = 0; is_go_name && !found && i < map->count; i++) {
        key = map->members[i].key;
        found = cdns_equal_nocase(key, name) ? map->members[i].value : NULL;
    }
    cdns_go_value value = cdns_go_from_tree(found);
    value.exact_keys = found ? cdns_strings_have(string_maps, key)
                             : cdns_equal(name, "Labels") || cdns_equal(name, "Annotations");
    value.missing = value.type == CDNS_GO_NIL ? name : NULL;
    return value;
}

static cdns_go_value object_field(const cdns_go_value *object, const char *name,
                                  const cdns_template_data *data)
{
    if (cdns_equal(name, "Kind"))
        return cdns_go_string(data->kind);
    if (cdns_equal(name, "APIVersion"))
        return cdns_go_string(data->api_version);
    if (cdns_equal(name, "Namespace"))
        return cdns_go_string(data->namespace);
    if (cdns_equal(name, "ObjectMeta") || cdns_equal(name, "TypeMeta"))
        return *object;
    if (cdns_equal(name, "Object"))
        return cdns_go_from_tree(object->tree);
    bool in_metadata = cdns_strings_have(metadata_fields, name);
    return member(in_metadata ? cdns_value_get(object->tree, "metadata") : object->tree, name,
                  false);
}

cdns_go_value cdns_go_field(const cdns_go_value *value, const char *name,
                            const cdns_template_data *data)
{
    cdns_go_value field = value->type == CDNS_GO_OBJECT
                              ? object_field(value, without_get(name), data)
                              : member(value->tree, name, value->exact_keys);
    /* Go prints an absent field of a struct as nothing, but an absent key as "<no value>". */
    if (data->missing_is_empty && !value->exact_keys && *name != cdns_lower(*name))
        field.missing = NULL;
    return field;
}
