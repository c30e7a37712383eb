#include "model/endpoints.h"

#include <stdlib.h>

#include "base/settings.h"
#include "base/text.h"
#include "model/name.h"

clouddns_status clouddns_endpoints_new(clouddns_endpoints **out, clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = calloc(1, sizeof **out);
    if (!*out)
        return cdns_no_memory(err);
    (*out)->references = 1;
    return CLOUDDNS_OK;
}

clouddns_endpoints *cdns_endpoints_retain(const clouddns_endpoints *endpoints)
{
    clouddns_endpoints *shared = (clouddns_endpoints *)endpoints;
    shared->references++;
    return shared;
}

void clouddns_endpoints_free(clouddns_endpoints *endpoints)
{
    if (!endpoints || --endpoints->references > 0)
        return;
    cdns_arena_free(&endpoints->arena);
    cdns_list_free(&endpoints->all);
    cdns_list_free(&endpoints->nameless);
    cdns_table_free(&endpoints->names);
    cdns_table_free(&endpoints->options);
    cdns_list_free(&endpoints->zones);
    cdns_list_free(&endpoints->kinds);
    cdns_list_free(&endpoints->failed_sources);
    cdns_list_free(&endpoints->hints);
    cdns_problems_free(&endpoints->problems);
    cdns_buf_free(&endpoints->scratch);
    free(endpoints);
}

static clouddns_status keep_first_error(clouddns_endpoints *endpoints, clouddns_status status)
{
    if (!endpoints->sticky_error)
        endpoints->sticky_error = status;
    return status;
}

static const cdns_endpoint_options *shared_options(clouddns_endpoints *endpoints,
                                                   const char *const *settings)
{
    cdns_buf *key = &endpoints->scratch;
    cdns_buf_truncate(key, 0);
    for (const char *const *setting = settings; setting && *setting; setting++) {
        if (cdns_setting_value(*setting, "line"))
            continue;
        cdns_buf_add_uint(key, strlen(*setting));
        cdns_buf_add_char(key, ':');
        cdns_buf_add(key, *setting);
    }
    cdns_endpoint_options *options = key->failed
                                         ? NULL
                                         : cdns_table_obtain(&endpoints->options, &endpoints->arena,
                                                             cdns_buf_text(key), sizeof *options);
    if (options && !options->source)
        cdns_endpoint_options_parse(options, settings, &endpoints->arena);
    return endpoints->arena.failed ? NULL : options;
}

static bool link_by_name(clouddns_endpoints *endpoints, clouddns_endpoint *endpoint,
                         clouddns_endpoint *first)
{
    if (first) {
        endpoint->next = first->next;
        first->next = endpoint;
        return true;
    }
    endpoint->leads = true;
    return cdns_table_put(&endpoints->names, endpoint);
}

static clouddns_status add(clouddns_endpoints *endpoints, const char *name,
                           const char *const *targets, const char *const *settings,
                           clouddns_error **err)
{
    cdns_arena *arena = &endpoints->arena;
    uint64_t line = 0;
    if (!name)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "an endpoint's name is NULL");
    CDNS_TRY(cdns_settings_check(settings, cdns_endpoint_keys, name, err));
    CDNS_TRY(cdns_settings_uint(settings, "line", UINT32_MAX, &line, err));
    const cdns_endpoint_options *options = shared_options(endpoints, settings);
    if (options && !cdns_source_is_valid(options->source))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "%s: the source \"%s\" is not KIND/NAME or KIND/NAMESPACE/NAME", name,
                         options->source);

    char canonical[CDNS_NAME_SIZE];
    const char *error = cdns_name_from_user(name, canonical);
    bool names_pending = options && options->pending && !*name && !(targets && *targets);
    if (options && error && !names_pending)
        options = cdns_endpoint_options_with_error(
            arena, options,
            cdns_arena_printf(arena, "the name \"%.300s\" is wrong: %s", name, error));
    clouddns_endpoint *first = error ? NULL : cdns_table_get(&endpoints->names, canonical);
    const char *kept = first ? first->name : cdns_arena_strdup(arena, error ? name : canonical);
    if (!options || !kept || error == cdns_out_of_memory)
        return cdns_no_memory(err);
    clouddns_endpoint *endpoint =
        cdns_endpoint_new(arena, kept, targets, options, &endpoints->scratch);
    if (!endpoint || !cdns_list_push(&endpoints->all, endpoint))
        return cdns_no_memory(err);
    endpoint->line = (uint32_t)line;
    if (error)
        return cdns_list_add(&endpoints->nameless, endpoint, err);
    return link_by_name(endpoints, endpoint, first) ? CLOUDDNS_OK : cdns_no_memory(err);
}

clouddns_status clouddns_endpoints_add(clouddns_endpoints *endpoints, const char *name,
                                       const char *const *targets, const char *const *settings,
                                       clouddns_error **err)
{
    CDNS_REQUIRE(endpoints, err);
    return keep_first_error(endpoints, add(endpoints, name, targets, settings, err));
}

static clouddns_status declare(clouddns_endpoints *endpoints, const char *name,
                               const char *const *settings, clouddns_error **err)
{
    static const char *const keys[] = {"id", "private", "network", "provider", "origin", NULL};
    cdns_arena *arena = &endpoints->arena;
    if (!name)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "a zone's name is NULL");
    CDNS_TRY(cdns_settings_check(settings, keys, name, err));
    char canonical[CDNS_NAME_SIZE];
    const char *error = cdns_name_from_user(name, canonical);
    const char **kept = cdns_arena_strings(arena, settings);
    const char *id = cdns_settings_get(kept, "id");
    const char *origin = cdns_settings_get(kept, "origin");
    const char *privacy = cdns_settings_get(kept, "private");
    cdns_declared_zone declared = {
        .zone = {id ? id : "", cdns_arena_strdup(arena, error ? name : canonical), kept},
        .provider = cdns_settings_get(kept, "provider"),
        .origin = origin ? origin : "",
    };
    if (error || *canonical == '*')
        declared.error = cdns_arena_printf(arena, "the zone's name is wrong: %s",
                                           error ? error : "it is a wildcard");
    else if (privacy && !cdns_parse_bool(privacy, &declared.zone.is_private))
        declared.error = "private must be true or false";
    else if (!declared.zone.is_private && cdns_settings_get(kept, "network"))
        declared.error = "only a private zone has networks; add `private: true`";
    if (arena->failed || error == cdns_out_of_memory)
        return cdns_no_memory(err);
    return cdns_list_add(&endpoints->zones, cdns_arena_copy(arena, &declared, sizeof declared),
                         err);
}

clouddns_status clouddns_endpoints_declare_zone(clouddns_endpoints *endpoints, const char *name,
                                                const char *const *settings, clouddns_error **err)
{
    CDNS_REQUIRE(endpoints, err);
    return keep_first_error(endpoints, declare(endpoints, name, settings, err));
}

clouddns_status cdns_endpoints_fail_kind(clouddns_endpoints *endpoints, const char *kind,
                                         const char *message, clouddns_error **err)
{
    endpoints->incomplete = true;
    cdns_problems_add(&endpoints->problems, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_SOURCE_FAILED, NULL,
                      kind, "%s; nothing is removed until it can be read",
                      message ? message : "it cannot be read");
    return keep_first_error(endpoints, cdns_problems_check(&endpoints->problems, err));
}

clouddns_status cdns_endpoints_fail_file(clouddns_endpoints *endpoints, const char *path,
                                         const char *message, clouddns_error **err)
{
    endpoints->file_failed = true;
    CDNS_TRY(cdns_endpoints_fail_kind(endpoints, path, message, err));
    cdns_problems_set_cause(&endpoints->problems, CLOUDDNS_ERR_INPUT);
    return CLOUDDNS_OK;
}

clouddns_status clouddns_endpoints_fail_source(clouddns_endpoints *endpoints, const char *source,
                                               const char *message, clouddns_error **err)
{
    CDNS_REQUIRE(endpoints, err);
    CDNS_TRY(cdns_endpoints_fail_kind(endpoints, source, message, err));
    const char *kept = cdns_arena_strdup(&endpoints->arena, source ? source : "");
    return keep_first_error(endpoints, cdns_list_add(&endpoints->failed_sources, kept, err));
}

clouddns_status cdns_endpoints_check(const clouddns_endpoints *endpoints, const char *source,
                                     clouddns_error **err)
{
    if (endpoints->sticky_error)
        return cdns_fail(
            err, CLOUDDNS_ERR_INVALID,
            "an earlier call on these endpoints failed, so they are incomplete; make them again");
    if (!source)
        return CLOUDDNS_OK;
    if (!cdns_source_is_valid(source))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "the source \"%s\" is not KIND/NAME or KIND/NAMESPACE/NAME", source);
    CDNS_EACH (const clouddns_endpoint, endpoint, &endpoints->all)
        if (!cdns_equal(endpoint->options->source, CDNS_FILE_SOURCE) &&
            !cdns_equal(endpoint->options->source, source))
            return cdns_fail(err, CLOUDDNS_ERR_INVALID, "%s belongs to the source %s, not to %s",
                             endpoint->name, endpoint->options->source, source);
    return CLOUDDNS_OK;
}

bool cdns_endpoints_have_type(const clouddns_endpoints *endpoints, const char *name, cdns_type type)
{
    const clouddns_endpoint *endpoint = cdns_table_get(&endpoints->names, name);
    while (endpoint && endpoint->options->type != type)
        endpoint = endpoint->next;
    return endpoint != NULL;
}

clouddns_status clouddns_endpoints_cover_kind(clouddns_endpoints *endpoints, const char *kind,
                                              clouddns_error **err)
{
    CDNS_REQUIRE(endpoints, err);
    if (!kind)
        return keep_first_error(endpoints,
                                cdns_fail(err, CLOUDDNS_ERR_INVALID, "the kind is NULL"));
    if (cdns_strings_have(cdns_list_strings(&endpoints->kinds), kind))
        return CLOUDDNS_OK;
    return keep_first_error(
        endpoints,
        cdns_list_add(&endpoints->kinds, cdns_arena_strdup(&endpoints->arena, kind), err));
}

clouddns_status clouddns_endpoints_warn(clouddns_endpoints *endpoints, const char *code,
                                        const char *source, const char *message,
                                        clouddns_error **err)
{
    CDNS_REQUIRE(endpoints, err);
    CDNS_REQUIRE(code, err);
    CDNS_REQUIRE(message, err);
    cdns_problems_add_copy(&endpoints->problems, &(clouddns_problem){CLOUDDNS_SEVERITY_WARNING,
                                                                     code, NULL, source, message});
    return keep_first_error(endpoints, cdns_problems_check(&endpoints->problems, err));
}

size_t clouddns_endpoints_item_count(const clouddns_endpoints *endpoints)
{
    return endpoints ? endpoints->all.count : 0;
}

const clouddns_endpoint *clouddns_endpoints_item(const clouddns_endpoints *endpoints, size_t index)
{
    return endpoints ? cdns_list_at(&endpoints->all, index) : NULL;
}

size_t clouddns_endpoints_problem_count(const clouddns_endpoints *endpoints)
{
    return endpoints ? endpoints->problems.list.count : 0;
}

const clouddns_problem *clouddns_endpoints_problem(const clouddns_endpoints *endpoints,
                                                   size_t index)
{
    return endpoints ? cdns_list_at(&endpoints->problems.list, index) : NULL;
}
