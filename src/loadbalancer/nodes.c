#include "loadbalancer/nodes.h"

#include <stdio.h>
#include <string.h>

#include "base/json.h"
#include "base/text.h"

enum {
    MAX_SEGMENTS = 16
};

bool cdns_is_resource_name(const char *text)
{
    size_t length = text ? strlen(text) : 0;
    return length > 0 && length <= 63 && text[0] >= 'a' && text[length - 1] != '-' &&
           strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789-") == length;
}

bool cdns_is_named_port(const char *text)
{
    char name[65];
    size_t length = strcspn(text, ":");
    uint64_t port;
    snprintf(name, sizeof name, "%.*s", (int)length, text);
    return cdns_is_resource_name(name) && text[length] && text[length + 1] != '0' &&
           cdns_parse_uint(text + length + 1, UINT16_MAX, &port);
}

/* Fills `node` if `text` has one of the forms of cdns_nodes_add_instance(). */
static bool parse_instance(cdns_arena *arena, const char *text, cdns_cluster_node *node)
{
    const char *provider_id = cdns_after(text, "gce://");
    char *rest = cdns_arena_strdup(arena, provider_id ? provider_id : text);
    const char *parts[MAX_SEGMENTS];
    size_t count = 0;
    while (rest && count < MAX_SEGMENTS)
        parts[count++] = strsep(&rest, "/");
    cdns_cluster_node found = {0};
    if (provider_id && count == 3) {
        found = (cdns_cluster_node){parts[2], parts[1], parts[0]};
    } else if (!provider_id && count == 2) {
        found = (cdns_cluster_node){parts[1], parts[0]};
    } else if (!rest && count >= 4 && cdns_equal(parts[count - 4], "zones") &&
               cdns_equal(parts[count - 2], "instances")) {
        bool has_project = count >= 6 && cdns_equal(parts[count - 6], "projects");
        found = (cdns_cluster_node){parts[count - 1], parts[count - 3],
                                    has_project ? parts[count - 5] : NULL};
    }
    if (!cdns_is_resource_name(found.instance) || !cdns_is_resource_name(found.zone))
        return false;
    *node = found;
    return true;
}

static clouddns_status keep(cdns_nodes *nodes, const cdns_cluster_node *node, clouddns_error **err)
{
    if (nodes->arena.failed)
        return cdns_no_memory(err);
    return cdns_list_add(&nodes->list, cdns_arena_copy(&nodes->arena, node, sizeof *node), err);
}

clouddns_status cdns_nodes_add_instance(cdns_nodes *nodes, const char *text, clouddns_error **err)
{
    cdns_cluster_node node = {0};
    if (!parse_instance(&nodes->arena, text, &node) && !nodes->arena.failed)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                         "instance \"%s\": write ZONE/NAME, such as us-east1-c/node-1", text);
    return keep(nodes, &node, err);
}

static bool is_excluded(const json_t *object, const json_t *labels, const char *subnet)
{
    static const char *const excluding[] = {
        "node-role.kubernetes.io/master", "node.kubernetes.io/exclude-from-external-load-balancers",
        "alpha.service-controller.kubernetes.io/exclude-balancer"};
    for (size_t i = 0; i < CDNS_COUNT(excluding); i++)
        if (json_object_get(labels, excluding[i]))
            return true;
    const char *its_subnet = cdns_json_text(labels, "cloud.google.com/gke-node-pool-subnet");
    if (subnet && its_subnet && *its_subnet && !cdns_equal(subnet, its_subnet))
        return true;
    const json_t *taints = json_object_get(json_object_get(object, "spec"), "taints");
    for (size_t i = 0; i < json_array_size(taints); i++)
        if (cdns_equal(cdns_json_text(json_array_get(taints, i), "key"),
                       "ToBeDeletedByClusterAutoscaler"))
            return true;
    return false;
}

static bool is_ready(const json_t *object)
{
    const json_t *conditions = json_object_get(json_object_get(object, "status"), "conditions");
    for (size_t i = 0; i < json_array_size(conditions); i++) {
        const json_t *condition = json_array_get(conditions, i);
        /* Written by hand in YAML, an unquoted True arrives as a boolean. */
        if (cdns_equal(cdns_json_text(condition, "type"), "Ready"))
            return cdns_equal_nocase(cdns_json_text(condition, "status"), "True") ||
                   json_is_true(json_object_get(condition, "status"));
    }
    return false;
}

static const char *zone_label(const json_t *labels)
{
    const char *zone = cdns_json_text(labels, "topology.kubernetes.io/zone");
    if (!cdns_is_resource_name(zone))
        zone = cdns_json_text(labels, "failure-domain.beta.kubernetes.io/zone");
    return cdns_is_resource_name(zone) ? zone : NULL;
}

static clouddns_status add_object(cdns_nodes *nodes, const json_t *object, size_t index,
                                  const char *subnet, clouddns_error **err)
{
    const char *kind = cdns_json_text(object, "kind");
    if (kind && !cdns_equal(kind, "Node"))
        return CLOUDDNS_OK;
    const json_t *metadata = json_object_get(object, "metadata");
    const json_t *labels = json_object_get(metadata, "labels");
    const char *name = cdns_json_text(metadata, "name");
    if (!name || !*name)
        return cdns_fail(err, CLOUDDNS_ERR_INPUT, "Nodes: item %zu has no metadata.name",
                         index + 1);
    const char *id = cdns_json_text(json_object_get(object, "spec"), "providerID");
    cdns_cluster_node node = {0};
    if (!id || !cdns_after(id, "gce://") || !parse_instance(&nodes->arena, id, &node)) {
        node.instance = cdns_arena_strndup(&nodes->arena, name, strcspn(name, "."));
        node.zone = cdns_arena_strdup(&nodes->arena, zone_label(labels));
    }
    if (is_excluded(object, labels, subnet))
        node.state = CDNS_NODE_EXCLUDED;
    else if (!is_ready(object))
        node.state = CDNS_NODE_UNREADY;
    return keep(nodes, &node, err);
}

static clouddns_status add_document(cdns_nodes *nodes, const json_t *document, const char *subnet,
                                    clouddns_error **err)
{
    if (cdns_equal(cdns_json_text(document, "kind"), "Node"))
        return add_object(nodes, document, 0, subnet, err);
    const json_t *items = json_object_get(document, "items");
    if (!json_is_array(items))
        return cdns_fail(err, CLOUDDNS_ERR_INPUT,
                         "Nodes: expected a Node or a List, as from `kubectl get nodes -o json`");
    const char *more = cdns_json_text(json_object_get(document, "metadata"), "continue");
    if (more && *more)
        return cdns_fail(err, CLOUDDNS_ERR_INPUT,
                         "Nodes: this is one page of a longer list (metadata.continue is set)");
    for (size_t i = 0; i < json_array_size(items); i++)
        CDNS_TRY(add_object(nodes, json_array_get(items, i), i, subnet, err));
    return CLOUDDNS_OK;
}

clouddns_status cdns_nodes_parse(cdns_nodes *nodes, const char *json, const char *subnet,
                                 clouddns_error **err)
{
    const char *after_bom = cdns_after(json, "\xef\xbb\xbf");
    json = after_bom ? after_bom : json;
    json_t *document = NULL;
    CDNS_TRY(cdns_json_parse(json, strlen(json), "Nodes", CLOUDDNS_ERR_INPUT, &document, err));
    clouddns_status status = add_document(nodes, document, subnet, err);
    json_decref(document);
    return status;
}

void cdns_nodes_free(cdns_nodes *nodes)
{
    cdns_list_free(&nodes->list);
    cdns_arena_free(&nodes->arena);
    *nodes = (cdns_nodes){0};
}
