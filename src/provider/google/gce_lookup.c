/* gce-group://PROJECT/LOCATION/NAME and gce-rule://PROJECT/LOCATION/NAME. */
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "loadbalancer/nodes.h"
#include "net/url.h"
#include "provider/google/gce.h"

enum {
    KEY_SIZE = 130,
    INNER_ADDRESSES = 2,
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

void cdns_gce_forget(void *self)
{
    cdns_inventory *inventory = &((cdns_gce *)self)->inventory;
    cdns_table_free(&inventory->instances);
    cdns_list_free(&inventory->unreachable);
    cdns_arena_free(&inventory->arena);
    *inventory = (cdns_inventory){0};
}

static const char *key_of(const cdns_gce_place *place, char key[KEY_SIZE])
{
    snprintf(key, KEY_SIZE, "%s/%s", place->zone, place->name);
    return key;
}

static const json_t *first_of(const json_t *object, const char *key)
{
    return json_array_get(json_object_get(object, key), 0);
}

static clouddns_status take_instance(void *self, const json_t *item, clouddns_error **err)
{
    cdns_inventory *inventory = self;
    cdns_gce_place place;
    char key[KEY_SIZE];
    if (!cdns_gce_place_of(cdns_json_text(item, "selfLink"), "instances", &place))
        return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "an instance has no usable selfLink");
    const json_t *card = first_of(item, "networkInterfaces");
    const char *addresses[ADDRESSES] = {
        cdns_json_text(card, "networkIP"), cdns_json_text(card, "ipv6Address"),
        cdns_json_text(first_of(card, "accessConfigs"), "natIP"),
        cdns_json_text(first_of(card, "ipv6AccessConfigs"), "externalIpv6")};
    instance *kept = cdns_table_obtain(&inventory->instances, &inventory->arena,
                                       key_of(&place, key), sizeof *kept);
    for (size_t i = 0; kept && i < ADDRESSES; i++)
        kept->addresses[i] = cdns_arena_strdup(&inventory->arena, addresses[i]);
    return kept && !inventory->arena.failed ? CLOUDDNS_OK : cdns_no_memory(err);
}

static clouddns_status take_inventory(cdns_gce *gce, clouddns_context *context, const char *project,
                                      clouddns_error **err)
{
    cdns_inventory *inventory = &gce->inventory;
    cdns_gce_forget(gce);
    cdns_gce_aggregate list = {
        "compute.instances.aggregatedList",
        "compute#instanceAggregatedList",
        "instances",
        "selfLink,networkInterfaces(networkIP,ipv6Address,accessConfigs/natIP,"
        "ipv6AccessConfigs/externalIpv6)",
        .on_item = take_instance,
        .self = inventory,
        .arena = &inventory->arena,
        .unreachable = &inventory->unreachable};
    CDNS_TRY(cdns_gce_list_everywhere(&gce->google, context, project, &list, err));
    inventory->project = cdns_arena_strdup(&inventory->arena, project);
    return inventory->project ? CLOUDDNS_OK : cdns_no_memory(err);
}

static bool covers(const cdns_inventory *inventory, const char *project, const cdns_list *members)
{
    char key[KEY_SIZE];
    CDNS_EACH (const cdns_gce_place, member, members)
        if (!cdns_table_get(&inventory->instances, key_of(member, key)))
            return false;
    return cdns_equal(inventory->project, project);
}

static clouddns_status answer_group(const cdns_inventory *inventory, const reference *group,
                                    const cdns_list *members, clouddns_lookup *lookup,
                                    clouddns_error **err)
{
    CDNS_EACH (const char, zone, &inventory->unreachable) {
        const char *within = cdns_after(zone, group->location);
        if (within && (!*within || *within == '-'))
            return cdns_fail(err, CLOUDDNS_ERR_IO,
                             "Google cannot reach %s, so the group's addresses are not known",
                             zone);
    }
    char key[KEY_SIZE];
    CDNS_EACH (const cdns_gce_place, member, members) {
        /* One that a fresh inventory lacks was deleted a moment ago. */
        const instance *found = cdns_table_get(&inventory->instances, key_of(member, key));
        for (size_t i = 0; found && i < ADDRESSES; i++)
            if (found->addresses[i] && *found->addresses[i])
                CDNS_TRY(clouddns_lookup_add_address(
                    lookup, found->addresses[i],
                    i < INNER_ADDRESSES ? CLOUDDNS_VISIBILITY_PRIVATE : CLOUDDNS_VISIBILITY_PUBLIC,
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
    if (!status && !covers(&gce->inventory, group->project, &members))
        status = take_inventory(gce, context, group->project, err);
    if (!status)
        status = answer_group(&gce->inventory, group, &members, lookup, err);
    cdns_list_free(&members);
    return status;
}

static clouddns_status resolve_rule(cdns_google *google, clouddns_context *context,
                                    const reference *rule, cdns_arena *arena,
                                    clouddns_lookup *lookup, clouddns_error **err)
{
    cdns_google_call call = {.kind = "compute#forwardingRule", .holds = "IPAddress"};
    cdns_gce_begin(google, &call, "compute.forwardingRules.get", rule->project, &rule->scope,
                   "forwardingRules", rule->name, NULL);
    cdns_url_add_query(&call.url, "fields", "kind,IPAddress");
    clouddns_status status = cdns_google_run(google, context, &call, err);
    const char *range = cdns_json_text(call.answer, "IPAddress");
    if (!status && range && *range) {
        /* A regional IPv6 rule has a /96, and answers at its first address. */
        const char *address = cdns_arena_strndup(arena, range, strcspn(range, "/"));
        status = address
                     ? clouddns_lookup_add_address(lookup, address, CLOUDDNS_VISIBILITY_ANY, err)
                     : cdns_no_memory(err);
    }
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
