#include "source/files/contents.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "model/endpoints.h"
#include "source/files/foreign_format.h"

enum {
    MAX_KINDS_SHOWN = 10
};

bool cdns_is_json_lines(const char *name)
{
    return cdns_has_extension(name, ".jsonl") || cdns_has_extension(name, ".ndjson");
}

static bool is_object(const cdns_value *root)
{
    return cdns_value_get(root, "kind") || cdns_value_get(root, "apiVersion");
}

static bool is_repeated(const cdns_value *root, const char *key)
{
    for (const cdns_duplicate_key *repeat = root->repeat; repeat; repeat = repeat->next)
        for (size_t i = 0; cdns_equal(repeat->key, key) && i < root->count; i++)
            if (root->members[i].key == repeat->key)
                return true;
    return false;
}

/* Where the last of two keys wins, objects that were run together would lose all but one. */
static clouddns_status check_single_object(const cdns_contents *contents, const cdns_value *root,
                                           clouddns_error **err)
{
    const char *name = contents->file.name;
    if (root->shape != CDNS_VALUE_MAP)
        return cdns_bad_input(err, name, root->line, "this item is %s, not a Kubernetes object",
                              cdns_value_describe(root));
    if (is_repeated(root, "items") || (is_repeated(root, "kind") && is_repeated(root, "metadata")))
        return cdns_bad_input(err, name, root->repeat->line,
                              "the key \"%s\" is given twice, on lines %zu and %zu; put a line "
                              "with --- between objects",
                              root->repeat->key, root->repeat->first_line, root->repeat->line);
    return CLOUDDNS_OK;
}

static clouddns_status warn_of_duplicate_keys(cdns_contents *contents, const cdns_value *root,
                                              clouddns_error **err)
{
    cdns_arena *scratch = &contents->file.scratch;
    for (const cdns_duplicate_key *repeat = root->repeat; repeat; repeat = repeat->next) {
        cdns_arena_reset(scratch);
        const char *place = cdns_arena_printf(scratch, "%s:%zu", contents->file.name, repeat->line);
        const char *message = cdns_arena_printf(
            scratch, "the key \"%.80s\" is given twice, on lines %zu and %zu; the last one counts",
            repeat->key, repeat->first_line, repeat->line);
        if (scratch->failed)
            return cdns_no_memory(err);
        CDNS_TRY(
            clouddns_endpoints_warn(contents->endpoints, "duplicate-key", place, message, err));
    }
    return CLOUDDNS_OK;
}

static clouddns_status note_other_kind(cdns_contents *contents, const char *kind,
                                       clouddns_error **err)
{
    if (contents->other_kinds.count >= MAX_KINDS_SHOWN ||
        cdns_strings_have(cdns_list_strings(&contents->other_kinds), kind))
        return CLOUDDNS_OK;
    return cdns_list_add(&contents->other_kinds, cdns_arena_printf(&contents->names, "%.80s", kind),
                         err);
}

static bool is_not_chosen(const cdns_contents *contents, const cdns_kind *kind)
{
    return kind->opt_in && !contents->options->reads[kind->id];
}

static bool gives_names(const cdns_contents *contents, const cdns_kind *kind)
{
    return kind->add_names && !is_not_chosen(contents, kind);
}

/* Nodes and Pods are in most files only to supply targets, so those get no line. */
static clouddns_status report_not_chosen(cdns_contents *contents, const cdns_kind *kind,
                                         const cdns_value *root, clouddns_error **err)
{
    const cdns_source_options *options = contents->options;
    const cdns_value *annotations = cdns_value_find(root, "metadata.annotations");
    bool asks_for_names = cdns_annotation(options, annotations, "hostname") ||
                          cdns_annotation(options, annotations, "internal-hostname");
    bool is_used = kind->is_supplier && kind->is_supplier(options, "");
    if (is_used && !asks_for_names)
        return CLOUDDNS_OK;
    contents->skipped_source = kind->source_name;
    cdns_arena_reset(&contents->file.scratch);
    const char *place =
        cdns_arena_printf(&contents->file.scratch, "%s:%zu", contents->file.name, root->line);
    cdns_problems *problems = &contents->endpoints->problems;
    cdns_problems_add(
        problems, CLOUDDNS_SEVERITY_INFO, CDNS_CODE_SKIPPED, NULL, place,
        "this %s gives names only with `source=%s`%s", kind->name, kind->source_name,
        kind->is_enabled && !kind->is_enabled(options) ? ", and with its API group turned on" : "");
    return place ? cdns_problems_check(problems, err) : cdns_no_memory(err);
}

static clouddns_status keep_object(cdns_contents *contents, const cdns_kind *kind,
                                   const cdns_value *root, clouddns_error **err)
{
    contents->lists_nodes |= kind->id == CDNS_KIND_NODE;
    contents->defines_names |= gives_names(contents, kind);
    if (!gives_names(contents, kind))
        CDNS_TRY(note_other_kind(contents, kind->name, err));
    if (is_not_chosen(contents, kind)) {
        CDNS_TRY(report_not_chosen(contents, kind, root, err));
        if (!kind->is_supplier ||
            (kind->id != CDNS_KIND_NODE && !cdns_value_find(root, "metadata.name")))
            return CLOUDDNS_OK;
    }
    cdns_object *object;
    clouddns_error *cause = NULL;
    clouddns_status status = cdns_object_new(contents->options, kind, root, &object, &cause);
    cdns_error_prefix(&cause, "%s:%zu", contents->file.name, root->line);
    CDNS_TRY(cdns_error_pass(err, status, cause));
    if (!object)
        return CLOUDDNS_OK;
    object->file = contents->file.name;
    object->line = root->line;
    if (cdns_list_push(&contents->objects[kind->id], object))
        return warn_of_duplicate_keys(contents, root, err);
    free(object);
    return cdns_no_memory(err);
}

/* Flux has a Kustomization too, which is an ordinary object of a cluster. */
static bool is_kustomization(const char *kind, const char *version)
{
    return cdns_after(version, "kustomize.config.k8s.io/") ||
           (!version && cdns_equal(kind, "Kustomization"));
}

/* It adds and changes objects in ways that we do not see. */
static clouddns_status note_kustomization(cdns_contents *contents, const char *kind,
                                          clouddns_error **err)
{
    contents->has_kustomization = true;
    CDNS_TRY(note_other_kind(contents, kind, err));
    return cdns_endpoints_fail_file(contents->endpoints, contents->file.name,
                                    "a Kustomization is not rendered here, so the input is "
                                    "incomplete; give the output of \"kubectl kustomize\" instead",
                                    err);
}

/* A typo in the kind must not make an object count as absent, which would remove its records. */
static clouddns_status skip_unknown_kind(cdns_contents *contents, const cdns_value *root,
                                         const char *kind, clouddns_error **err)
{
    const char *name = contents->file.name;
    const char *version = cdns_value_find_text(root, "apiVersion");
    if (is_kustomization(kind, version))
        return note_kustomization(contents, kind, err);
    const cdns_kind *meant = cdns_kind_find(contents->options->kinds, kind, version, 1);
    if (!*kind || !cdns_is_made_of(kind, "-") ||
        (version && (!*version || !cdns_is_made_of(version, "-./"))))
        return cdns_bad_input(err, name, root->line,
                              "the kind \"%.80s\" or its apiVersion holds a stray character", kind);
    if (cdns_value_get(root, "items") && !cdns_value_find(root, "metadata.name"))
        return cdns_bad_input(err, name, root->line,
                              "unknown kind \"%.80s\"; did you mean \"List\"?", kind);
    if (meant && !is_not_chosen(contents, meant))
        return cdns_bad_input(err, name, root->line, "unknown kind \"%s\"; did you mean \"%s\"?",
                              kind, meant->name);
    const cdns_kind *same_name = cdns_kind_find(contents->options->kinds, kind, NULL, 0);
    if (same_name && !is_not_chosen(contents, same_name) &&
        cdns_kind_group_is_near(same_name, version))
        return cdns_bad_input(err, name, root->line,
                              "unknown apiVersion \"%.80s\"; did you mean \"%s/%s\"?", version,
                              same_name->group, same_name->versions[0]);
    if (cdns_equal(kind, "Table") && cdns_after(version, "meta.k8s.io/"))
        return cdns_bad_input(err, name, root->line, "%s",
                              "this is a table for display, not a list of objects");
    if (cdns_equal(kind, "Status"))
        return cdns_bad_input(err, name, root->line, "%s",
                              "this is an error from the API server, not a list of objects");
    if (root->count <= 2 && !cdns_value_get(root, "metadata"))
        return cdns_bad_input(err, name, root->line,
                              "this %.80s holds nothing; is the file cut short?", kind);
    return note_other_kind(contents, kind, err);
}

/* The items of the API server's own lists, such as a ServiceList, have no `kind`. */
static const char *kind_of_items(const cdns_value *list, char buffer[64])
{
    const char *kind = cdns_value_find_text(list, "kind");
    size_t length = kind && cdns_ends_with(kind, "List") ? strlen(kind) - strlen("List") : 0;
    if (!length || length >= 64)
        return NULL;
    buffer[length] = '\0';
    return memcpy(buffer, kind, length);
}

static clouddns_status note_empty_list(cdns_contents *contents, const cdns_value *root,
                                       clouddns_error **err)
{
    char buffer[64];
    const char *items = kind_of_items(root, buffer);
    const cdns_kind *kind = items ? cdns_kind_find(contents->options->kinds, items,
                                                   cdns_value_find_text(root, "apiVersion"), 0)
                                  : NULL;
    if (!items || cdns_equal(items, "Node")) {
        contents->lists_nodes = true;
        contents->empty_list_file = contents->file.name;
        contents->empty_list_line = root->line;
    }
    if (items && !(kind && gives_names(contents, kind)))
        return note_other_kind(contents, items, err);
    contents->defines_names = true;
    return CLOUDDNS_OK;
}

/* NOLINTBEGIN(misc-no-recursion): Lists nest no deeper than the document's limit. */
static clouddns_status read_object(cdns_contents *contents, const cdns_value *root,
                                   const cdns_value *list, clouddns_error **err);

static clouddns_status read_list(cdns_contents *contents, const cdns_value *root,
                                 clouddns_error **err)
{
    const char *name = contents->file.name;
    const cdns_value *items = cdns_value_get(root, "items");
    bool none = cdns_value_is(items, CDNS_VALUE_NULL) && *items->text;
    if (!none && !cdns_value_is(items, CDNS_VALUE_LIST))
        return cdns_bad_input(err, name, root->line,
                              "the List's items is %s; is the file cut short?",
                              cdns_value_describe(items));
    const char *more = cdns_value_find_text(root, "metadata.continue");
    if (more && *more)
        return cdns_bad_input(err, name, root->line, "%s",
                              "this is one page of a longer List: metadata.continue is set");
    if (!items->taken && !cdns_value_count(items))
        CDNS_TRY(note_empty_list(contents, root, err));
    CDNS_EACH_VALUE (item, items)
        CDNS_TRY(read_object(contents, item, root, err));
    return CLOUDDNS_OK;
}

static clouddns_status read_object(cdns_contents *contents, const cdns_value *root,
                                   const cdns_value *list, clouddns_error **err)
{
    CDNS_TRY(check_single_object(contents, root, err));
    char buffer[64];
    const char *own = cdns_value_find_text(root, "kind");
    const char *name = own ? own : kind_of_items(list, buffer);
    if (!name)
        return cdns_bad_input(err, contents->file.name, root->line, "%s",
                              "this object has no kind; is the file cut short?");
    const cdns_value *items = cdns_value_get(root, "items");
    if (cdns_equal(own, "List") ||
        (own && cdns_ends_with(own, "List") && (items || !cdns_value_find(root, "metadata.name"))))
        return read_list(contents, root, err);
    const cdns_value *endpoints = cdns_value_get(root, "endpoints");
    if ((items && items->taken) || (endpoints && endpoints->taken))
        return cdns_bad_input(err, contents->file.name, root->line,
                              "the kind \"%.80s\" does not fit the list before it", name);
    const cdns_kind *kind = cdns_kind_find(
        contents->options->kinds, name, cdns_value_find_text(own ? root : list, "apiVersion"), 0);
    return kind ? keep_object(contents, kind, root, err)
                : skip_unknown_kind(contents, root, name, err);
}
/* NOLINTEND(misc-no-recursion) */

/* kubectl prints `kind` after the list, so an item is taken only if its kind is already known. */
static clouddns_status take_item(void *self, const cdns_value *head, const char *key,
                                 const cdns_value *item, bool *taken, clouddns_error **err)
{
    cdns_contents *contents = self;
    char buffer[64];
    const char *kind = cdns_value_find_text(head, "kind");
    if (strcmp(key, "endpoints") == 0) {
        *taken = !is_object(head) && !cdns_value_get(item, "addresses");
        return *taken ? cdns_endpoint_file_entry(&contents->file, item, err) : CLOUDDNS_OK;
    }
    *taken = strcmp(key, "items") == 0 && (!kind || cdns_ends_with(kind, "List")) &&
             (kind_of_items(head, buffer) || cdns_value_get(item, "kind"));
    return *taken ? read_object(contents, item, head, err) : CLOUDDNS_OK;
}

static clouddns_status take_document(void *self, const cdns_value *root, clouddns_error **err)
{
    cdns_contents *contents = self;
    const char *name = contents->file.name;
    contents->documents++;
    if (cdns_equal(cdns_value_find_text(root, "format"), "clouddns-plan"))
        return cdns_bad_input(err, name, root->line, "%s",
                              "this is a saved plan, not an endpoint file");
    const char *format = cdns_foreign_format(root);
    if (format)
        return cdns_bad_input(err, name, root->line,
                              "this is %s, not an endpoint file; \"clouddns export\" prints the "
                              "records of a zone as one",
                              format);
    if (root->shape != CDNS_VALUE_MAP)
        return cdns_bad_input(err, name, root->line,
                              "this is %s; expected `endpoints:` or a Kubernetes object",
                              cdns_value_describe(root));
    bool listing = cdns_value_get(root, "endpoints") || cdns_value_get(root, "zones");
    if (!listing && !cdns_value_get(root, "kind") && cdns_value_get(root, "resources"))
        return cdns_bad_input(err, name, root->line, "%s",
                              "this looks like a Kustomization; give the output of "
                              "\"kubectl kustomize\" instead");
    if (cdns_value_get(root, "kind") || (is_object(root) && !listing))
        return read_object(contents, root, NULL, err);
    contents->defines_names = true;
    if (!listing && cdns_is_json_lines(name))
        return cdns_endpoint_file_entry(&contents->file, root, err);
    if (!listing && cdns_value_get(root, "name"))
        return cdns_bad_input(err, name, root->line, "%s",
                              "an endpoint goes under `endpoints:`, or into a file named *.jsonl");
    return cdns_endpoint_file_document(&contents->file, root, err);
}

static cdns_visitor visitor_of(cdns_contents *contents)
{
    return (cdns_visitor){contents->file.name, contents->context, take_item, take_document,
                          contents};
}

clouddns_status cdns_contents_begin(cdns_contents *contents, const char *name, clouddns_error **err)
{
    contents->documents = 0;
    contents->lists_nodes = false;
    contents->file.name = cdns_arena_strdup(&contents->names, name);
    contents->file.terraform = contents->options->terraform;
    contents->file.endpoints = contents->endpoints;
    return contents->file.name ? CLOUDDNS_OK : cdns_no_memory(err);
}

clouddns_status cdns_contents_read_line(cdns_contents *contents, const char *text, size_t length,
                                        size_t line, clouddns_error **err)
{
    cdns_visitor visitor = visitor_of(contents);
    return cdns_document_read_json(&visitor, text, length, line, err);
}

clouddns_status cdns_contents_end(const cdns_contents *contents, clouddns_error **err)
{
    if (contents->nodes_only && !contents->lists_nodes)
        return cdns_bad_input(
            err, contents->file.name, 1, "%s",
            "this file holds no Node; give the output of \"kubectl get nodes -o json\"");
    if (contents->documents)
        return CLOUDDNS_OK;
    return cdns_bad_input(err, contents->file.name, 1, "the file is empty; write %s to mean none",
                          cdns_is_json_lines(contents->file.name) ? "{\"endpoints\": []}"
                                                                  : "`endpoints: []`");
}

clouddns_status cdns_contents_read(cdns_contents *contents, const char *name, const char *text,
                                   size_t length, clouddns_error **err)
{
    CDNS_TRY(cdns_contents_begin(contents, name, err));
    cdns_visitor visitor = visitor_of(contents);
    CDNS_TRY(cdns_is_json_lines(name) ? cdns_document_read_json(&visitor, text, length, 1, err)
                                      : cdns_document_read(&visitor, text, length, err));
    return cdns_contents_end(contents, err);
}

clouddns_status cdns_contents_check_defines_names(const cdns_contents *contents,
                                                  clouddns_error **err)
{
    if (contents->defines_names)
        return CLOUDDNS_OK;
    cdns_buf kinds = {0};
    CDNS_EACH (const char, kind, &contents->other_kinds)
        cdns_buf_printf(&kinds, "%s%s", kinds.length ? ", " : "", kind);
    if (contents->has_kustomization)
        cdns_buf_add(&kinds, "); give the output of \"kubectl kustomize\" instead");
    else if (contents->skipped_source)
        cdns_buf_printf(&kinds, "); did you mean to set `source=%s`?", contents->skipped_source);
    else
        cdns_buf_add(&kinds, "); write `endpoints: []` if no names are wanted");
    clouddns_status status = cdns_buf_check(&kinds, err);
    if (status == CLOUDDNS_OK)
        status = cdns_fail(err, CLOUDDNS_ERR_INPUT,
                           "%s: the input holds only kinds that give no DNS names (%s",
                           contents->file.name, cdns_buf_text(&kinds));
    cdns_buf_free(&kinds);
    return status;
}

void cdns_contents_free(cdns_contents *contents)
{
    for (size_t kind = 0; kind < CDNS_KINDS; kind++) {
        CDNS_EACH (cdns_object, object, &contents->objects[kind])
            free(object);
        cdns_list_free(&contents->objects[kind]);
    }
    cdns_list_free(&contents->other_kinds);
    cdns_endpoint_file_free(&contents->file);
    cdns_arena_free(&contents->names);
}
