/* Opening `gce`, and the reads that its lookups and its backends share. */
#include "provider/google/gce.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "loadbalancer/nodes.h"
#include "net/url.h"

bool cdns_gce_scope_of(const char *location, cdns_gce_scope *out)
{
    if (!cdns_is_resource_name(location))
        return false;
    /* A region ends in its number, as us-east1 does; a zone adds a letter. */
    bool is_region = cdns_is_digit(location[strlen(location) - 1]);
    const char *prefix = is_region ? "/regions" : "/zones";
    snprintf(out->path, sizeof out->path, "%s/%s", cdns_equal(location, "global") ? "" : prefix,
             location);
    return true;
}

void cdns_gce_begin(const cdns_google *google, cdns_google_call *call, const char *what,
                    const char *project, const cdns_gce_scope *scope, const char *collection,
                    const char *name, const char *verb)
{
    cdns_buf path = {0};
    cdns_buf_printf(&path, "%s/%s%s%s%s", scope->path, collection, name ? "/%s" : "",
                    verb ? "/" : "", verb ? verb : "");
    cdns_google_begin(google, call, what, project, cdns_buf_text(&path), name, NULL);
    call->url.failed |= path.failed;
    cdns_buf_free(&path);
}

clouddns_status cdns_gce_begin_service(const cdns_google *google, cdns_google_call *call,
                                       const char *what, const char *service, cdns_gce_scope *scope,
                                       clouddns_error **err)
{
    const char *slash = strchr(service, '/');
    const char *name = slash ? slash + 1 : service;
    char location[65] = "global";
    if (slash)
        snprintf(location, sizeof location, "%.*s", (int)(slash - service), service);
    if (!cdns_gce_scope_of(location, scope) || cdns_after(scope->path, "/zones") ||
        !cdns_is_resource_name(name))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "backend service \"%s\": write NAME, or REGION/NAME for a regional one",
                         service);
    cdns_gce_begin(google, call, what, NULL, scope, "backendServices", name, NULL);
    return CLOUDDNS_OK;
}

clouddns_status cdns_gce_get_service(cdns_google *google, clouddns_context *context,
                                     const char *service, cdns_google_call *call,
                                     clouddns_error **err)
{
    cdns_gce_scope scope;
    const json_t *backends;
    cdns_google_end(call);
    *call = (cdns_google_call){.kind = "compute#backendService", .key_member = "fingerprint"};
    CDNS_TRY(
        cdns_gce_begin_service(google, call, "compute.backendServices.get", service, &scope, err));
    CDNS_TRY(cdns_google_run(google, context, call, err));
    return cdns_google_array(call->response, "backends", &backends, err);
}

bool cdns_gce_parse_link(const char *link, const char *collection, cdns_gce_resource *out)
{
    const char *zone = link ? strstr(link, "/zones/") : NULL;
    if (!zone)
        return false;
    zone += strlen("/zones/");
    size_t length = strcspn(zone, "/");
    const char *name = zone[length] ? cdns_after(zone + length + 1, collection) : NULL;
    if (!name || *name++ != '/' || length >= sizeof out->zone || !cdns_is_resource_name(name))
        return false;
    snprintf(out->zone, sizeof out->zone, "%.*s", (int)length, zone);
    snprintf(out->name, sizeof out->name, "%s", name);
    return cdns_is_resource_name(out->zone);
}

typedef struct {
    cdns_arena *arena;
    cdns_list *members;
} member_list;

static clouddns_status read_members(void *self, const json_t *page, clouddns_error **err)
{
    member_list *list = self;
    const json_t *items;
    CDNS_TRY(cdns_google_array(page, "items", &items, err));
    for (size_t i = 0; i < json_array_size(items); i++) {
        cdns_gce_resource resource;
        if (!cdns_gce_parse_link(cdns_json_text(json_array_get(items, i), "instance"), "instances",
                                 &resource))
            return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "a group's member is not an instance");
        CDNS_TRY(cdns_list_add(list->members,
                               cdns_arena_copy(list->arena, &resource, sizeof resource), err));
    }
    return CLOUDDNS_OK;
}

clouddns_status cdns_gce_list_members(cdns_google *google, clouddns_context *context,
                                      const char *project, const cdns_gce_scope *scope,
                                      const char *group, const char *state, cdns_arena *arena,
                                      cdns_list *members, clouddns_error **err)
{
    cdns_google_call call = {.kind = cdns_after(scope->path, "/regions")
                                         ? "compute#regionInstanceGroupsListInstances"
                                         : "compute#instanceGroupsListInstances",
                             .key_member = "items"};
    cdns_gce_begin(google, &call, "compute.instanceGroups.listInstances", project, scope,
                   "instanceGroups", group, "listInstances");
    cdns_url_add_query(&call.url, "fields", "kind,nextPageToken,items/instance");
    cdns_buf_printf(&call.body, "{\"instanceState\": \"%s\"}", state);
    clouddns_status status =
        cdns_google_list(google, context, &call, read_members, &(member_list){arena, members}, err);
    cdns_google_end(&call);
    return status;
}

static clouddns_status add_unreachable(cdns_gce_aggregate *list, const char *scope,
                                       clouddns_error **err)
{
    if (!scope)
        return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "%s: a zone has no name", list->what);
    const char *slash = strrchr(scope, '/');
    return cdns_list_add(list->unreachable,
                         cdns_arena_strdup(list->arena, slash ? slash + 1 : scope), err);
}

static clouddns_status read_scopes(void *self, const json_t *page, clouddns_error **err)
{
    cdns_gce_aggregate *list = self;
    const json_t *items;
    const char *name;
    json_t *scope;
    json_object_foreach (json_object_get(page, "items"), name, scope) {
        if (cdns_equal(cdns_json_text(json_object_get(scope, "warning"), "code"), "UNREACHABLE"))
            CDNS_TRY(add_unreachable(list, name, err));
        CDNS_TRY(cdns_google_array(scope, list->collection, &items, err));
        for (size_t i = 0; i < json_array_size(items); i++)
            CDNS_TRY(list->on_item(list->self, json_array_get(items, i), err));
    }
    CDNS_TRY(cdns_google_array(page, "unreachables", &items, err));
    for (size_t i = 0; i < json_array_size(items); i++)
        CDNS_TRY(add_unreachable(list, json_string_value(json_array_get(items, i)), err));
    return CLOUDDNS_OK;
}

clouddns_status cdns_gce_aggregated_list(cdns_google *google, clouddns_context *context,
                                         const char *project, cdns_gce_aggregate *list,
                                         clouddns_error **err)
{
    cdns_google_call call = {.kind = list->kind, .key_member = "items"};
    cdns_google_begin(google, &call, list->what, project, "/aggregated/%s", list->collection, NULL);
    cdns_buf fields = {0};
    cdns_buf_printf(&fields, "kind,nextPageToken,unreachables,items/*/warning/code,items/*/%s(%s)",
                    list->collection, list->fields);
    cdns_url_add_query(&call.url, "fields", fields.data);
    cdns_url_add_query(&call.url, "filter", list->filter);
    cdns_url_add_query(&call.url, "returnPartialSuccess", "true");
    call.url.failed |= fields.failed;
    cdns_buf_free(&fields);
    clouddns_status status = cdns_google_list(google, context, &call, read_scopes, list, err);
    cdns_google_end(&call);
    cdns_list_sort_unique(list->unreachable);
    return status;
}

static void destroy(void *self)
{
    cdns_gce_clear_cache(self);
    cdns_google_close(&((cdns_gce *)self)->google);
    free(self);
}

clouddns_status cdns_gce_open(const cdns_opening *opening, clouddns_provider **out,
                              clouddns_error **err)
{
    static const cdns_google_api api = {"compute", "CLOUDSDK_API_ENDPOINT_OVERRIDES_COMPUTE"};
    static const clouddns_lookup_ops lookup = {sizeof lookup, cdns_gce_resolve,
                                               cdns_gce_clear_cache};
    static const clouddns_backends_ops backends = {sizeof backends, cdns_gce_describe,
                                                   cdns_gce_apply_step};
    static const clouddns_provider_ops ops = {sizeof ops, NULL, &lookup, &backends, destroy};
    static const char *const capabilities[] = {"scheme=gce-group", "scheme=gce-rule", NULL};
    cdns_gce *gce = calloc(1, sizeof *gce);
    if (!gce)
        return cdns_no_memory(err);
    clouddns_status status = cdns_google_connect(&gce->google, &api, opening, err);
    if (status) {
        destroy(gce);
        return status;
    }
    return clouddns_provider_new("gce", &ops, gce, capabilities, out, err);
}
