/* The groups of one name in all zones, their members, and the services that use them. */
#include <string.h>

#include "base/settings.h"
#include "base/text.h"
#include "loadbalancer/nodes.h"
#include "loadbalancer/parts.h"
#include "provider/google/gce.h"

typedef struct {
    cdns_google *google;
    clouddns_context *context;
    clouddns_backends *into;
    const char *group;
    cdns_arena arena;
    cdns_list attributes;
    cdns_list zones; /* that have the group */
    cdns_list unreachable;
} listing;

/* Adds a part with the attributes gathered so far. */
static clouddns_status add_part(listing *found, const char *kind, const char *id,
                                clouddns_error **err)
{
    if (found->attributes.failed)
        return cdns_no_memory(err);
    CDNS_TRY(
        clouddns_backends_add(found->into, kind, id, cdns_list_strings(&found->attributes), err));
    cdns_list_truncate(&found->attributes, 0);
    return CLOUDDNS_OK;
}

static void add_attribute(listing *found, const char *key, const char *value)
{
    cdns_list_push(&found->attributes, cdns_arena_printf(&found->arena, "%s=%s", key, value));
}

static clouddns_status read_group(void *self, const json_t *group, clouddns_error **err)
{
    listing *found = self;
    cdns_gce_resource resource;
    if (!cdns_gce_parse_link(cdns_json_text(group, "selfLink"), "instanceGroups", &resource) ||
        !cdns_equal(resource.name, found->group))
        return CLOUDDNS_OK;
    const json_t *ports = json_object_get(group, "namedPorts");
    for (size_t i = 0; i < json_array_size(ports); i++) {
        const json_t *port = json_array_get(ports, i);
        const char *name = cdns_json_text(port, "name");
        cdns_list_push(
            &found->attributes,
            cdns_arena_printf(&found->arena, "port=%s:%lld", name ? name : "",
                              (long long)json_integer_value(json_object_get(port, "port"))));
    }
    /* The group itself has no other sign of its manager. */
    const char *description = cdns_json_text(group, "description");
    if (description && strstr(description, "Instance Group Manager"))
        add_attribute(found, "managed", "true");
    CDNS_TRY(cdns_list_add(&found->zones, cdns_arena_strdup(&found->arena, resource.zone), err));
    return add_part(found, "group", resource.zone, err);
}

static clouddns_status add_members(listing *found, const char *zone, clouddns_error **err)
{
    cdns_gce_scope scope;
    cdns_list members = {0};
    cdns_gce_scope_of(zone, &scope);
    clouddns_status status =
        cdns_gce_list_members(found->google, found->context, NULL, &scope, found->group, "ALL",
                              &found->arena, &members, err);
    for (size_t i = 0; !status && i < members.count; i++) {
        const cdns_gce_resource *member = members.items[i];
        add_attribute(found, "zone", zone);
        status = add_part(found, "member", member->name, err);
    }
    cdns_list_free(&members);
    return status;
}

static clouddns_status add_service(listing *found, const char *service, clouddns_error **err)
{
    cdns_google_call call = {0};
    clouddns_status status =
        cdns_gce_get_service(found->google, found->context, service, &call, err);
    const json_t *backends = json_object_get(call.response, "backends");
    const char *port_name = cdns_json_text(call.response, "portName");
    for (size_t i = 0; i < json_array_size(backends); i++) {
        cdns_gce_resource resource;
        if (cdns_gce_parse_link(cdns_json_text(json_array_get(backends, i), "group"),
                                "instanceGroups", &resource) &&
            cdns_equal(resource.name, found->group))
            add_attribute(found, "zone", resource.zone);
    }
    if (port_name && !cdns_gce_is_passthrough(call.response))
        add_attribute(found, "port_name", port_name);
    cdns_google_end(&call);
    return status ? status : add_part(found, "service", service, err);
}

static clouddns_status describe(listing *found, clouddns_error **err)
{
    const char *project = found->google->auth.project;
    cdns_gce_aggregate list = {"compute.instanceGroups.aggregatedList",
                               "compute#instanceGroupAggregatedList",
                               "instanceGroups",
                               "selfLink,description,namedPorts",
                               cdns_arena_printf(&found->arena, "name eq '%s'", found->group),
                               read_group,
                               found,
                               &found->arena,
                               &found->unreachable};
    if (!list.filter)
        return cdns_no_memory(err);
    /* Nodes name their project by id, which a number cannot be compared with. */
    if (!cdns_is_digit(project[0]))
        CDNS_TRY(add_part(found, "project", project, err));
    CDNS_TRY(cdns_gce_aggregated_list(found->google, found->context, NULL, &list, err));
    CDNS_EACH (const char, zone, &found->unreachable)
        CDNS_TRY(add_part(found, "unreachable", zone, err));
    cdns_list_sort_unique(&found->zones);
    CDNS_EACH (const char, zone, &found->zones)
        CDNS_TRY(add_members(found, zone, err));
    const char *service;
    for (size_t i = 0; (service = cdns_settings_nth(found->into->attributes, "service", i)); i++)
        CDNS_TRY(add_service(found, service, err));
    return CLOUDDNS_OK;
}

clouddns_status cdns_gce_describe(void *self, clouddns_context *context,
                                  clouddns_backends *backends, clouddns_error **err)
{
    listing found = {&((cdns_gce *)self)->google, context, backends,
                     cdns_after(clouddns_backends_reference(backends), "groups://")};
    if (!cdns_is_resource_name(found.group))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "gce describes groups://NAME, not \"%s\"",
                         clouddns_backends_reference(backends));
    CDNS_TRY(cdns_google_find_project(found.google, context, err));
    clouddns_status status = describe(&found, err);
    cdns_list_free(&found.attributes);
    cdns_list_free(&found.zones);
    cdns_list_free(&found.unreachable);
    cdns_arena_free(&found.arena);
    return status;
}
