/* The instance groups that a cluster should have. */
#ifndef CDNS_LOADBALANCER_GROUPS_H
#define CDNS_LOADBALANCER_GROUPS_H

#include <clouddns/groups.h>

#include "base/table.h"
#include "loadbalancer/nodes.h"
#include "model/sync_config.h"

/* Members that one apply removed. */
typedef struct cdns_removal {
    struct cdns_removal *earlier;
    uint64_t at_ms;
    size_t count;
} cdns_removal;

struct clouddns_groups {
    cdns_arena arena;
    const char *name;
    const char *subnet;
    cdns_list ports;    /* NAME:PORT */
    cdns_list services; /* NAME or REGION/NAME */
    cdns_delete_limit limit;
    cdns_nodes nodes;
    cdns_removal *removals; /* the recent ones, newest first */
    bool is_held;           /* the last apply held removals back */
    cdns_table refused;     /* the members that the last apply could not add or remove */
    cdns_arena refused_names;
    uint32_t round; /* see clouddns_step */
};

/* Frees a removal, which may be NULL, and all earlier ones. */
void cdns_removals_free(cdns_removal *removal);

#endif
