#include "source/files/endpoint_file.h"

#include <string.h>

#include "base/suggest.h"
#include "base/text.h"
#include "model/endpoint.h"
#include "model/txt.h"

static const char *const top_keys[] = {"endpoints", "zones", NULL};
static const char *const zone_keys[] = {"name", "id", "private", "networks", "provider", NULL};
static const char *const endpoint_keys[] = {
    "name",       "targets",      "type",    "ttl",
    "visibility", "zone_id",      "alias",   "alias_zone",
    "set_id",     "health_check", "routing", "evaluate_health",
    "dual_stack", "properties",   "shared",  NULL};
static const char *const routing_keys[] = {
    "weight",   "region",     "failover",     "continent",        "country",          "subdivision",
    "location", "multivalue", "health_check", "proximity_region", "local_zone_group", "coordinates",
    "bias",     NULL};
static const char *const reference_keys[] = {"terraform", NULL};
static const char *const strings_keys[] = {"strings", NULL};
static const char *const boolean_keys[] = {"alias",   "evaluate_health", "multivalue",
                                           "private", "dual_stack",      NULL};
static const char *const keys_that_are_not_settings[] = {"name",     "targets",    "routing",
                                                         "networks", "properties", NULL};

static clouddns_status unknown_key(const cdns_endpoint_file *file, const cdns_member *member,
                                   const char *const *keys, clouddns_error **err)
{
    const char *nearest = cdns_strings_nearest(keys, member->key);
    if (cdns_is_near(nearest, member->key))
        return cdns_bad_input(err, file->name, member->line,
                              "unknown key \"%.80s\"; did you mean \"%s\"?", member->key, nearest);
    cdns_buf known = {0};
    for (const char *const *key = keys; *key; key++)
        cdns_buf_printf(&known, "%s%s", key == keys ? "" : ", ", *key);
    clouddns_status status = known.failed
                                 ? cdns_no_memory(err)
                                 : cdns_bad_input(err, file->name, member->line,
                                                  "unknown key \"%.80s\"; the keys here are %s",
                                                  member->key, known.data);
    cdns_buf_free(&known);
    return status;
}

static clouddns_status check_keys(const cdns_endpoint_file *file, const cdns_value *map,
                                  const char *const *keys, clouddns_error **err)
{
    for (size_t i = 0; i < map->count; i++) {
        const cdns_member *member = &map->members[i];
        if (cdns_strings_have(keys, member->key))
            continue;
        if (keys == endpoint_keys && cdns_strings_have(routing_keys, member->key))
            return cdns_bad_input(err, file->name, member->line,
                                  "unknown key \"%s\"; it goes under \"routing\"", member->key);
        return unknown_key(file, member, keys, err);
    }
    if (map->repeat)
        return cdns_bad_input(err, file->name, map->repeat->line,
                              "the key \"%.80s\" is given twice, on lines %zu and %zu",
                              map->repeat->key, map->repeat->first_line, map->repeat->line);
    return CLOUDDNS_OK;
}

static clouddns_status start_entry(cdns_endpoint_file *file, const cdns_value *entry,
                                   const char *const *keys, clouddns_error **err)
{
    cdns_arena_reset(&file->scratch);
    cdns_list_truncate(&file->targets, 0);
    cdns_list_truncate(&file->settings, 0);
    file->error = NULL;
    file->reads_targets = keys == endpoint_keys;
    if (entry->shape != CDNS_VALUE_MAP)
        return cdns_bad_input(err, file->name, entry->line,
                              "this entry is %s; write it as {name: ..., %s: ...}",
                              cdns_value_describe(entry), keys[1]);
    return check_keys(file, entry, keys, err);
}

static clouddns_status check_memory(const cdns_endpoint_file *file, clouddns_error **err)
{
    bool failed = file->scratch.failed || file->targets.failed || file->settings.failed;
    return failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

static void wrong_shape(cdns_endpoint_file *file, const char *what, const cdns_value *value,
                        const char *advice)
{
    if (!file->error)
        file->error = cdns_arena_printf(&file->scratch, "%s is %s; %s", what,
                                        cdns_value_describe(value), advice);
}

static void add_setting(cdns_endpoint_file *file, const char *key, const char *text)
{
    cdns_list_push(&file->settings, cdns_arena_printf(&file->scratch, "%s=%s", key, text));
}

/* Programs write null for what is not set; a key with nothing after it is a typo or a truncation.
 */
static bool is_unset(const cdns_value *value)
{
    return !value || (value->shape == CDNS_VALUE_NULL && *value->text);
}

static void add_typed_setting(cdns_endpoint_file *file, const char *key, const char *text)
{
    size_t length = cdns_trim(&text, strlen(text));
    /* Some programs write every number with a fraction. */
    if (strcmp(key, "weight") == 0 && cdns_ends_with(text, ".0"))
        length -= strlen(".0");
    cdns_list_push(&file->settings,
                   cdns_arena_printf(&file->scratch, "%s=%.*s", key, (int)length, text));
}

static void add_settings(cdns_endpoint_file *file, const cdns_value *map)
{
    for (size_t i = 0; i < map->count; i++) {
        const char *key = map->members[i].key;
        const cdns_value *value = map->members[i].value;
        bool truth;
        if (cdns_strings_have(keys_that_are_not_settings, key) || is_unset(value))
            continue;
        if (cdns_strings_have(boolean_keys, key) && cdns_value_bool(value, &truth))
            add_setting(file, key, truth ? "true" : "false");
        else if (value->shape == CDNS_VALUE_TEXT && strcmp(key, "set_id") == 0)
            add_setting(file, key, value->text); /* its spaces count at the provider */
        else if (value->shape == CDNS_VALUE_TEXT)
            add_typed_setting(file, key, value->text);
        else
            wrong_shape(file, key, value, "give it one value");
    }
}

/* A TXT target that is written as {strings: [a, b]}. */
static clouddns_status add_strings(cdns_endpoint_file *file, const cdns_value *target,
                                   clouddns_error **err)
{
    CDNS_TRY(check_keys(file, target, strings_keys, err));
    const cdns_value *strings = cdns_value_get(target, "strings");
    if (strings->shape != CDNS_VALUE_LIST || strings->count == 0) {
        wrong_shape(file, "strings", strings, "give a list of one or more texts");
        return CLOUDDNS_OK;
    }
    cdns_buf value = {0};
    CDNS_EACH_VALUE (string, strings) {
        if (cdns_value_text(string))
            cdns_txt_add_string(string->text, &value);
        else
            wrong_shape(file, "an item of strings", string,
                        "if it is meant as text, put it in quotes");
    }
    add_setting(file, "strings", cdns_buf_text(&value));
    file->scratch.failed |= value.failed;
    cdns_buf_free(&value);
    return CLOUDDNS_OK;
}

static clouddns_status add_target(cdns_endpoint_file *file, const char *what,
                                  const cdns_value *value, clouddns_error **err)
{
    const char *text = cdns_value_text(value);
    const cdns_value *reference = cdns_value_get(value, "terraform");
    if (file->reads_targets && cdns_value_get(value, "strings"))
        return add_strings(file, value, err);
    if (reference) {
        if (!file->terraform)
            return cdns_bad_input(err, file->name, value->line, "%s",
                                  "only `clouddns terraform` takes {terraform: ...}");
        CDNS_TRY(check_keys(file, value, reference_keys, err));
        if (reference->shape == CDNS_VALUE_TEXT)
            text = cdns_arena_printf(&file->scratch, CDNS_TERRAFORM_SCHEME "%s", reference->text);
    }
    if (text)
        cdns_list_push(&file->targets, text);
    else
        wrong_shape(file, what, value, "if it is meant as text, put it in quotes");
    return CLOUDDNS_OK;
}

static clouddns_status add_targets(cdns_endpoint_file *file, const char *what,
                                   const cdns_value *values, clouddns_error **err)
{
    if (values->shape != CDNS_VALUE_LIST)
        return add_target(file, what, values, err);
    CDNS_EACH_VALUE (value, values)
        CDNS_TRY(add_target(file, what, value, err));
    return CLOUDDNS_OK;
}

static void add_properties(cdns_endpoint_file *file, const cdns_value *properties)
{
    if (is_unset(properties))
        return;
    if (properties->shape != CDNS_VALUE_MAP) {
        wrong_shape(file, "properties", properties, "write it as {webhook/proxied: true}");
        return;
    }
    for (size_t i = 0; i < properties->count; i++) {
        const cdns_member *member = &properties->members[i];
        const char *value = cdns_value_text(member->value);
        if (!value)
            wrong_shape(file, member->key, member->value, "give it one value");
        else if (strchr(member->key, '='))
            file->error = "the name of a property cannot hold \"=\"";
        else
            cdns_list_push(&file->settings,
                           cdns_arena_printf(&file->scratch, "property=%s=%s", member->key, value));
    }
}

static clouddns_status add_routing(cdns_endpoint_file *file, const cdns_value *entry,
                                   clouddns_error **err)
{
    const cdns_value *routing = cdns_value_get(entry, "routing");
    if (is_unset(routing))
        return CLOUDDNS_OK;
    if (routing->shape != CDNS_VALUE_MAP) {
        wrong_shape(file, "routing", routing, "write it as {weight: 90}");
        return CLOUDDNS_OK;
    }
    const char *outer = cdns_value_find_text(entry, "health_check");
    const char *inner = cdns_value_find_text(routing, "health_check");
    if (outer && inner && strcmp(outer, inner) != 0)
        file->error = "health_check differs from the one under routing; give one";
    add_settings(file, routing);
    return check_keys(file, routing, routing_keys, err);
}

static clouddns_status add_endpoint(cdns_endpoint_file *file, const char *name, size_t line,
                                    clouddns_error **err)
{
    if (file->error)
        add_setting(file, "invalid", file->error);
    add_setting(file, "file", file->name);
    cdns_list_push(&file->settings, cdns_arena_printf(&file->scratch, "line=%zu", line));
    CDNS_TRY(check_memory(file, err));
    return clouddns_endpoints_add(file->endpoints, name ? name : "",
                                  cdns_list_strings(&file->targets),
                                  cdns_list_strings(&file->settings), err);
}

/* Whether the entry lacks what every endpoint has, or stops at a key or a dash. */
static bool is_unfinished(const cdns_value *entry)
{
    const cdns_value *last = entry;
    while (last->count)
        last = last->members[last->count - 1].value;
    return !cdns_value_get(entry, "name") || !cdns_value_get(entry, "targets") ||
           (last->shape == CDNS_VALUE_NULL && !*last->text);
}

static bool refers_to_terraform(const cdns_value *targets)
{
    if (!cdns_value_is(targets, CDNS_VALUE_LIST))
        return cdns_value_get(targets, "terraform") != NULL;
    CDNS_EACH_VALUE (target, targets)
        if (cdns_value_get(target, "terraform"))
            return true;
    return false;
}

static bool holds_addresses(const cdns_value *entry)
{
    cdns_type type = cdns_type_parse(cdns_value_find_text(entry, "type"));
    return cdns_type_points_to_host(type);
}

/* Other tools and zone files put TXT values in quotes. Here those quotes would be published. */
static clouddns_status warn_of_quotes(cdns_endpoint_file *file, const cdns_value *entry,
                                      clouddns_error **err)
{
    if (cdns_type_parse(cdns_value_find_text(entry, "type")) != CDNS_TXT)
        return CLOUDDNS_OK;
    CDNS_EACH (const char, target, &file->targets) {
        if (!cdns_txt_is_wrapped_in_quotes(target))
            continue;
        const char *place = cdns_arena_printf(&file->scratch, "%s:%zu", file->name, entry->line);
        const char *message = cdns_arena_printf(
            &file->scratch,
            "the TXT target %.80s is wrapped in quotes, which become part of the text; remove "
            "them. For several strings, or to keep the quotes, write {strings: [...]}",
            target);
        CDNS_TRY(check_memory(file, err));
        CDNS_TRY(clouddns_endpoints_warn(file->endpoints, "quoted-txt", place, message, err));
    }
    return CLOUDDNS_OK;
}

clouddns_status cdns_endpoint_file_entry(cdns_endpoint_file *file, const cdns_value *entry,
                                         clouddns_error **err)
{
    CDNS_TRY(start_entry(file, entry, endpoint_keys, err));
    const cdns_value *name = cdns_value_get(entry, "name");
    const cdns_value *targets = cdns_value_get(entry, "targets");
    if (!cdns_value_text(name))
        wrong_shape(file, "name", name, "give one DNS name");
    if (!targets || targets->shape == CDNS_VALUE_NULL)
        wrong_shape(file, "targets", targets, "list them, or write [] while there are none yet");
    else
        CDNS_TRY(add_targets(file, "a target", targets, err));
    if (!file->error && refers_to_terraform(targets) && !holds_addresses(entry))
        file->error = "{terraform: ...} can stand only for an address or a host name";
    CDNS_TRY(warn_of_quotes(file, entry, err));
    add_settings(file, entry);
    add_properties(file, cdns_value_get(entry, "properties"));
    CDNS_TRY(add_routing(file, entry, err));
    file->unfinished_line = entry->bare && is_unfinished(entry) ? entry->line : 0;
    return add_endpoint(file, cdns_value_text(name), entry->line, err);
}

static clouddns_status read_zone(cdns_endpoint_file *file, const cdns_value *entry,
                                 clouddns_error **err)
{
    CDNS_TRY(start_entry(file, entry, zone_keys, err));
    const cdns_value *name = cdns_value_get(entry, "name");
    const cdns_value *networks = cdns_value_get(entry, "networks");
    if (!cdns_value_text(name))
        wrong_shape(file, "the zone's name", name, "give one DNS name");
    add_settings(file, entry);
    if (!is_unset(networks))
        CDNS_TRY(add_targets(file, "a network", networks, err));
    CDNS_EACH (const char, network, &file->targets)
        add_setting(file, "network", network);
    cdns_list_push(&file->settings,
                   cdns_arena_printf(&file->scratch, "origin=%s:%zu", file->name, entry->line));
    CDNS_TRY(check_memory(file, err));
    if (file->error)
        return cdns_bad_input(err, file->name, entry->line, "%s", file->error);
    clouddns_error *cause = NULL;
    clouddns_status status = clouddns_endpoints_declare_zone(
        file->endpoints, cdns_value_text(name), cdns_list_strings(&file->settings), &cause);
    if (status == CLOUDDNS_ERR_INVALID) {
        status = CLOUDDNS_ERR_INPUT;
        if (!cdns_after(clouddns_error_message(cause), file->name))
            cdns_error_prefix(&cause, "%s:%zu", file->name, entry->line);
    }
    return cdns_error_pass(err, status, cause);
}

/* What came after the cut is unknown, so every record from a file is kept. */
static clouddns_status report_truncation(cdns_endpoint_file *file, clouddns_error **err)
{
    size_t line = file->unfinished_line;
    file->unfinished_line = 0;
    cdns_list_truncate(&file->targets, 0);
    cdns_list_truncate(&file->settings, 0);
    file->error = "the list ends in the middle of an endpoint, so the file may be cut short";
    return add_endpoint(file, "", line, err);
}

clouddns_status cdns_endpoint_file_document(cdns_endpoint_file *file, const cdns_value *root,
                                            clouddns_error **err)
{
    CDNS_TRY(check_keys(file, root, top_keys, err));
    const cdns_value *endpoints = cdns_value_get(root, "endpoints");
    const cdns_value *zones = cdns_value_get(root, "zones");
    if (!cdns_value_is(endpoints, CDNS_VALUE_LIST))
        return cdns_bad_input(err, file->name, (endpoints ? endpoints : root)->line,
                              "endpoints is %s; give a list, or `endpoints: []` for none",
                              cdns_value_describe(endpoints));
    if (zones && zones->shape != CDNS_VALUE_LIST && zones->shape != CDNS_VALUE_NULL)
        return cdns_bad_input(err, file->name, zones->line, "zones is %s; give a list",
                              cdns_value_describe(zones));
    CDNS_EACH_VALUE (entry, endpoints)
        CDNS_TRY(cdns_endpoint_file_entry(file, entry, err));
    CDNS_EACH_VALUE (entry, zones)
        CDNS_TRY(read_zone(file, entry, err));
    return file->unfinished_line ? report_truncation(file, err) : CLOUDDNS_OK;
}

void cdns_endpoint_file_free(cdns_endpoint_file *file)
{
    cdns_arena_free(&file->scratch);
    cdns_list_free(&file->targets);
    cdns_list_free(&file->settings);
}
