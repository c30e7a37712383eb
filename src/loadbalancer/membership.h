/* The live and the desired members of each zone's group, and the difference. */
#ifndef CDNS_LOADBALANCER_MEMBERSHIP_H
#define CDNS_LOADBALANCER_MEMBERSHIP_H

#include "base/table.h"
#include "loadbalancer/groups.h"
#include "loadbalancer/parts.h"
#include "loadbalancer/steps.h"

typedef struct {
    const char *name;
    const char *const *attributes; /* for its steps */
    const clouddns_part *group;    /* NULL if it has none yet */
    bool has_nodes;                /* of any kind */
    bool needs_group;              /* a node is usable, or will be once it is ready */
    bool managed;                  /* its group is a managed one */
    bool skipped;                  /* it cannot be read, or its group is managed */
    bool additions_held;           /* they would end the hold on this zone's removals */
    cdns_list desired;             /* these four hold instance names, sorted */
    cdns_list members;
    cdns_list to_add;
    cdns_list to_remove;
    clouddns_step *creation;
    clouddns_step *addition;
} cdns_zone_membership;

typedef struct {
    cdns_arena arena;
    cdns_table by_name;
    cdns_list zones; /* sorted by name */
    bool may_remove; /* the node list is trusted enough to remove and detach */
} cdns_membership;

/* Fills a zeroed membership, and adds its problems to `steps`. Free it also after a failure. */
clouddns_status cdns_membership_compare(cdns_membership *membership, const clouddns_groups *groups,
                                        const clouddns_backends *existing, clouddns_steps *steps,
                                        clouddns_error **err);
void cdns_membership_free(cdns_membership *membership);

#endif
