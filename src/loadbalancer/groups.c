#include "loadbalancer/groups.h"

#include <stdlib.h>

#include "base/os.h"
#include "base/settings.h"
#include "base/text.h"

static clouddns_status read_settings(clouddns_groups *groups, const char *const *settings,
                                     clouddns_error **err)
{
    static const char *const keys[] = {"named_port", "backend_service",   "subnet",
                                       "max_delete", "allow_mass_delete", NULL};
    CDNS_TRY(cdns_settings_check(settings, keys, "groups", err));
    CDNS_TRY(cdns_delete_limit_parse(settings, &groups->limit, err));
    cdns_arena *arena = &groups->arena;
    const char *value;
    for (size_t i = 0; (value = cdns_settings_nth(settings, "named_port", i)); i++) {
        if (!cdns_is_named_port(value))
            return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                             "named port \"%s\": write NAME:PORT, such as http:30080", value);
        CDNS_TRY(cdns_list_add(&groups->ports, cdns_arena_strdup(arena, value), err));
    }
    for (size_t i = 0; (value = cdns_settings_nth(settings, "backend_service", i)); i++)
        CDNS_TRY(cdns_list_add(&groups->services, cdns_arena_strdup(arena, value), err));
    cdns_list_sort_unique(&groups->ports);
    cdns_list_sort_unique(&groups->services);
    groups->subnet = cdns_arena_strdup(arena, cdns_settings_get(settings, "subnet"));
    return arena->failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

clouddns_status clouddns_groups_new(const char *name, const char *const *settings,
                                    clouddns_groups **out, clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = NULL;
    CDNS_REQUIRE(name, err);
    if (!cdns_is_resource_name(name))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "group name \"%s\": use up to 63 of a-z, 0-9 and -, a letter first", name);
    clouddns_groups *groups = calloc(1, sizeof *groups);
    if (!groups)
        return cdns_no_memory(err);
    /* A command that is run again and again then tries other members each time. */
    cdns_random(&groups->round, sizeof groups->round, NULL);
    groups->name = cdns_arena_strdup(&groups->arena, name);
    clouddns_status status = read_settings(groups, settings, err);
    if (status)
        clouddns_groups_free(groups);
    else
        *out = groups;
    return status;
}

clouddns_status clouddns_groups_set_nodes(clouddns_groups *groups, const char *json,
                                          clouddns_error **err)
{
    CDNS_REQUIRE(groups, err);
    cdns_nodes_free(&groups->nodes);
    CDNS_REQUIRE(json, err);
    clouddns_status status = cdns_nodes_parse(&groups->nodes, json, groups->subnet, err);
    if (status)
        cdns_nodes_free(&groups->nodes);
    return status;
}

clouddns_status clouddns_groups_set_instances(clouddns_groups *groups, const char *const *instances,
                                              clouddns_error **err)
{
    CDNS_REQUIRE(groups, err);
    cdns_nodes_free(&groups->nodes);
    clouddns_status status = CLOUDDNS_OK;
    for (; !status && instances && *instances; instances++)
        status = cdns_nodes_add_instance(&groups->nodes, *instances, err);
    if (status)
        cdns_nodes_free(&groups->nodes);
    return status;
}

void cdns_removals_free(cdns_removal *removal)
{
    while (removal) {
        cdns_removal *earlier = removal->earlier;
        free(removal);
        removal = earlier;
    }
}

void clouddns_groups_free(clouddns_groups *groups)
{
    if (!groups)
        return;
    cdns_removals_free(groups->removals);
    cdns_table_free(&groups->refused);
    cdns_arena_free(&groups->refused_names);
    cdns_nodes_free(&groups->nodes);
    cdns_list_free(&groups->ports);
    cdns_list_free(&groups->services);
    cdns_arena_free(&groups->arena);
    free(groups);
}
