/* gce-group://PROJECT/LOCATION/NAME and gce-rule://PROJECT/LOCATION/NAME. */
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "loadbalancer/nodes.h"
#include "net/url.h"
#include "provider/google/gce.h"

enum {
    KEY_SIZE = 130,
    INTERNAL_ADDRESSES = 2,
    ADDRESSES = 4,
};

typedef struct {
    const char *key;                  /* ZONE/NAME */
    const char *addresses[ADDRESSES]; /* the internal ones first; any may be NULL */
} instance;

typedef struct {
    const char *project;
    const char *location;
    const char *name;
    cdns_gce_scope scope;
} reference;

void cdns_gce_clear_cache(void *self)
{
    cdns_instance_cache *cache = &((cdns_gce *)self)->cache;
    cdns_table_free(&cache->instances);
    cdns_list_free(&cache->unreachable);
    cdns_arena_free(&cache->arena);
    *cache = (cdns_instance_cache){0};
}

static const char *key_of(const cdns_gce_resource *resource, char key[KEY_SIZE])
{
    snprintf(key, KEY_SIZE, "%s/%s", resource->zone, resource->name);
    return key;
}

static const json_t *first_of(const json_t *object, const char *key)
{
    return json_array_get(json_object_get(object, key), 0);
}

static clouddns_status read_instance(void *self, const json_t *item, clouddns_error **err)
{
    cdns_instance_cache *cache = self;
    cdns_gce_resource resource;
    char key[KEY_SIZE];
    if (!cdns_gce_parse_link(cdns_json_text(item, "selfLink"), "instances", &resource))
        return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "an instance has no usable selfLink");
    const json_t *interface = first_of(item, "networkInterfaces");
    const char *addresses[ADDRESSES] = {
        cdns_json_text(interface, "networkIP"), cdns_json_text(interface, "ipv6Address"),
        cdns_json_text(first_of(interface, "accessConfigs"), "natIP"),
        cdns_json_text(first_of(interface, "ipv6AccessConfigs"), "externalIpv6")};
    instance *kept =
        cdns_table_obtain(&cache->instances, &cache->arena, key_of(&resource, key), sizeof *kept);
    for (size_t i = 0; kept && i < ADDRESSES; i++)
        kept->addresses[i] = cdns_arena_strdup(&cache->arena, addresses[i]);
    return kept && !cache->arena.failed ? CLOUDDNS_OK : cdns_no_memory(err);
}

static clouddns_status fill_cache(cdns_gce *gce, clouddns_context *context, const char *project,
                                  clouddns_error **err)
{
    cdns_instance_cache *cache = &gce->cache;
    cdns_gce_clear_cache(gce);
    cdns_gce_aggregate list = {
        "compute.instances.aggregatedList",
        "compute#instanceAggregatedList",
        "instances",
        "selfLink,networkInterfaces(networkIP,ipv6Address,accessConfigs/natIP,"
        "ipv6AccessConfigs/externalIpv6)",
        .on_item = read_instance,
        .self = cache,
        .arena = &cache->arena,
        .unreachable = &cache->unreachable};
    CDNS_TRY(cdns_gce_aggregated_list(&gce->google, context, project, &list, err));
    cache->project = cdns_arena_strdup(&cache->arena, project);
    return cache->project ? CLOUDDNS_OK : cdns_no_memory(err);
}

static bool covers(const cdns_instance_cache *cache, const char *project, const cdns_list *members)
{
    char key[KEY_SIZE];
    CDNS_EACH (const cdns_gce_resource, member, members)
        if (!cdns_table_get(&cache->instances, key_of(member, key)))
            return false;
    return cdns_equal(cache->project, project);
}

static clouddns_status add_group_addresses(const cdns_instance_cache *cache, const reference *group,
                                           const cdns_list *members, clouddns_lookup *lookup,
                                           clouddns_error **err)
{
    CDNS_EACH (const char, zone, &cache->unreachable) {
        const char *within = cdns_after(zone, group->location);
        if (within && (!*within || *within == '-'))
            return cdns_fail(err, CLOUDDNS_ERR_IO,
                             "Google cannot reach %s, so the group's addresses are not known",
                             zone);
    }
    char key[KEY_SIZE];
    CDNS_EACH (const cdns_gce_resource, member, members) {
        /* One that a fresh listing lacks was deleted a moment ago. */
        const instance *found = cdns_table_get(&cache->instances, key_of(member, key));
        for (size_t i = 0; found && i < ADDRESSES; i++)
            if (found->addresses[i] && *found->addresses[i])
                CDNS_TRY(clouddns_lookup_add_address(lookup, found->addresses[i],
                                                     i < INTERNAL_ADDRESSES
                                                         ? CLOUDDNS_VISIBILITY_PRIVATE
                                                         : CLOUDDNS_VISIBILITY_PUBLIC,
                                                     err));
    }
    return CLOUDDNS_OK;
}

static clouddns_status resolve_group(cdns_gce *gce, clouddns_context *context,
                                     const reference *group, cdns_arena *arena,
                                     clouddns_lookup *lookup, clouddns_error **err)
{
    cdns_list members = {0};
    clouddns_status status =
        cdns_gce_list_members(&gce->google, context, group->project, &group->scope, group->name,
                              "RUNNING", arena, &members, err);
    if (!status && !covers(&gce->cache, group->project, &members))
        status = fill_cache(gce, context, group->project, err);
    if (!status)
        status = add_group_addresses(&gce->cache, group, &members, lookup, err);
    cdns_list_free(&members);
    return status;
}

/* An IPv6 rule may have a /96, and answers at its first address. */
static clouddns_status add_rule_address(clouddns_lookup *lookup, cdns_arena *arena,
                                        const char *range, clouddns_error **err)
{
    if (!range || !*range)
        return CLOUDDNS_OK;
    const char *address = cdns_arena_strndup(arena, range, strcspn(range, "/"));
    return address ? clouddns_lookup_add_address(lookup, address, CLOUDDNS_VISIBILITY_ANY, err)
                   : cdns_no_memory(err);
}

static clouddns_status resolve_rule(cdns_google *google, clouddns_context *context,
                                    const reference *rule, cdns_arena *arena,
                                    clouddns_lookup *lookup, clouddns_error **err)
{
    cdns_google_call call = {.kind = "compute#forwardingRule", .key_member = "IPAddress"};
    cdns_gce_begin(google, &call, "compute.forwardingRules.get", rule->project, &rule->scope,
                   "forwardingRules", rule->name, NULL);
    cdns_url_add_query(&call.url, "fields", "kind,IPAddress,IPAddresses");
    clouddns_status status = cdns_google_run(google, context, &call, err);
    if (!status)
        status = add_rule_address(lookup, arena, cdns_json_text(call.response, "IPAddress"), err);
    /* A global passthrough load balancer has two. */
    const json_t *several = json_object_get(call.response, "IPAddresses");
    for (size_t i = 0; !status && i < json_array_size(several); i++)
        status =
            add_rule_address(lookup, arena, json_string_value(json_array_get(several, i)), err);
    cdns_google_end(&call);
    return status;
}

static clouddns_status parse_reference(cdns_arena *arena, const char *text, bool is_group,
                                       reference *out, clouddns_error **err)
{
    const char *path = cdns_after(text, is_group ? "gce-group://" : "gce-rule://");
    char *rest = cdns_arena_strdup(arena, path ? path : "");
    if (!rest)
        return cdns_no_memory(err);
    out->project = strsep(&rest, "/");
    out->location = strsep(&rest, "/");
    out->name = rest;
    if (cdns_google_is_project(out->project) && cdns_is_resource_name(out->name) &&
        cdns_gce_scope_of(out->location, &out->scope) &&
        !cdns_after(out->scope.path, is_group ? "/global" : "/zones"))
        return CLOUDDNS_OK;
    return cdns_fail(err, CLOUDDNS_ERR_INVALID, "write %s",
                     is_group ? "gce-group://PROJECT/LOCATION/NAME, with a zone or a region"
                              : "gce-rule://PROJECT/LOCATION/NAME, with a region or \"global\"");
}

clouddns_status cdns_gce_resolve(void *self, clouddns_context *context, clouddns_lookup *lookup,
                                 clouddns_error **err)
{
    cdns_gce *gce = self;
    const char *text = clouddns_lookup_reference(lookup);
    bool is_group = cdns_after(text, "gce-group:") != NULL;
    cdns_arena arena = {0};
    reference wanted;
    clouddns_status status = parse_reference(&arena, text, is_group, &wanted, err);
    if (!status)
        status = is_group ? resolve_group(gce, context, &wanted, &arena, lookup, err)
                          : resolve_rule(&gce->google, context, &wanted, &arena, lookup, err);
    cdns_arena_free(&arena);
    return status;
}
