/* A YAML or JSON map of settings. */
#include <clouddns/config_file.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/list.h"
#include "source/document/document.h"

enum {
    MAX_FILE_BYTES = 1 << 20
};

struct clouddns_config_file {
    cdns_arena arena;
    cdns_list settings;
    cdns_list locations;
};

static clouddns_status add_value(clouddns_config_file *file, const char *path,
                                 const cdns_member *member, const cdns_value *value,
                                 clouddns_error **err)
{
    if (!cdns_value_is(value, CDNS_VALUE_TEXT))
        return cdns_bad_input(err, path, member->line,
                              "\"%s\" takes a value or a list of values, but one is %s",
                              member->key, cdns_value_describe(value));
    cdns_arena *arena = &file->arena;
    CDNS_TRY(cdns_list_add(&file->settings,
                           cdns_arena_printf(arena, "%s=%s", member->key, value->text), err));
    return cdns_list_add(&file->locations, cdns_arena_printf(arena, "%s:%zu", path, member->line),
                         err);
}

static clouddns_status add_member(clouddns_config_file *file, const char *path,
                                  const cdns_member *member, clouddns_error **err)
{
    const cdns_value *value = member->value;
    bool is_list = cdns_value_is(value, CDNS_VALUE_LIST);
    if (strchr(member->key, '='))
        return cdns_bad_input(err, path, member->line, "write \"%.*s: VALUE\", without \"=\"",
                              (int)strcspn(member->key, "="), member->key);
    /* An empty list of domains or namespaces would otherwise mean all of them. */
    if (is_list ? !value->count : cdns_value_is(value, CDNS_VALUE_NULL))
        return cdns_bad_input(err, path, member->line,
                              "\"%s\" has no value; give one, or remove the key", member->key);
    if (!is_list)
        return add_value(file, path, member, value, err);
    CDNS_EACH_VALUE (item, value)
        CDNS_TRY(add_value(file, path, member, item, err));
    return CLOUDDNS_OK;
}

static clouddns_status parse(clouddns_config_file *file, const char *path, const char *text,
                             clouddns_error **err)
{
    const cdns_value *root;
    CDNS_TRY(cdns_document_parse(path, text, &file->arena, &root, err));
    if (!cdns_value_is(root, CDNS_VALUE_MAP))
        return cdns_bad_input(err, path, root ? root->line : 1,
                              "expected lines of \"KEY: VALUE\", but the file is %s",
                              root ? cdns_value_describe(root) : "empty");
    if (root->repeat)
        return cdns_bad_input(err, path, root->repeat->line,
                              "\"%s\" is also on line %zu; for several values, use a list",
                              root->repeat->key, root->repeat->first_line);
    for (size_t i = 0; i < root->count; i++)
        CDNS_TRY(add_member(file, path, &root->members[i], err));
    return CLOUDDNS_OK;
}

clouddns_status clouddns_config_file_open(const char *path, clouddns_config_file **out,
                                          clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = NULL;
    CDNS_REQUIRE(path, err);
    clouddns_config_file *file = calloc(1, sizeof *file);
    cdns_buf text = {0};
    clouddns_status status =
        file ? cdns_file_read_text(path, MAX_FILE_BYTES, &text, err) : cdns_no_memory(err);
    if (!status)
        status = parse(file, path, cdns_buf_text(&text), err);
    cdns_buf_wipe(&text);
    if (status)
        clouddns_config_file_free(file);
    else
        *out = file;
    return status;
}

size_t clouddns_config_file_setting_count(const clouddns_config_file *file)
{
    return file ? file->settings.count : 0;
}

const char *clouddns_config_file_setting(const clouddns_config_file *file, size_t index)
{
    return file ? cdns_list_at(&file->settings, index) : NULL;
}

size_t clouddns_config_file_location_count(const clouddns_config_file *file)
{
    return file ? file->locations.count : 0;
}

const char *clouddns_config_file_location(const clouddns_config_file *file, size_t index)
{
    return file ? cdns_list_at(&file->locations, index) : NULL;
}

void clouddns_config_file_free(clouddns_config_file *file)
{
    if (!file)
        return;
    cdns_list_free(&file->settings);
    cdns_list_free(&file->locations);
    cdns_arena_wipe(&file->arena);
    free(file);
}
