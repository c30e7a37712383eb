/* A cluster's nodes: where each is, and whether a load balancer may use it. */
#ifndef CDNS_LOADBALANCER_NODES_H
#define CDNS_LOADBALANCER_NODES_H

#include "base/arena.h"
#include "base/list.h"

typedef enum {
    CDNS_NODE_USABLE,
    CDNS_NODE_UNREADY,
    CDNS_NODE_EXCLUDED,
} cdns_node_state;

typedef struct {
    const char *instance;
    const char *zone;    /* NULL if it is unknown */
    const char *project; /* likewise */
    cdns_node_state state;
} cdns_cluster_node;

/* Zeroed, it is empty. */
typedef struct {
    cdns_arena arena;
    cdns_list list;
} cdns_nodes;

/* Adds the Nodes of a List, or one Node. `subnet` may be NULL. */
clouddns_status cdns_nodes_parse(cdns_nodes *nodes, const char *json, const char *subnet,
                                 clouddns_error **err);

/* Adds ZONE/NAME, gce://PROJECT/ZONE/NAME, or a link that ends in zones/ZONE/instances/NAME. */
clouddns_status cdns_nodes_add_instance(cdns_nodes *nodes, const char *text, clouddns_error **err);
void cdns_nodes_free(cdns_nodes *nodes);

/* Whether it can name a zone, instance, group or port: an RFC 1035 label in lower case. */
bool cdns_is_resource_name(const char *text);

/* Whether it is NAME:PORT. */
bool cdns_is_named_port(const char *text);

#endif
