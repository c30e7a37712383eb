/* A plan: what people see of it, and the writes behind that. */
#ifndef CDNS_PLAN_PLAN_H
#define CDNS_PLAN_PLAN_H

#include <clouddns/plan.h>

#include "model/endpoints.h"

/* Stands for the id of a zone that is yet to be created, in an alias to a name in that zone. */
#define CDNS_OWN_ZONE "(this zone)"

/* All writes to one name in one zone, markers included. It is never split. */
typedef struct {
    const char *name;
    const clouddns_zone *zone;
    struct cdns_site *site; /* valid during the cycle that planned it */
    /* Each list ends in NULL. */
    const clouddns_record **deletes;
    const clouddns_record **creates;
    const clouddns_record **bystanders; /* the other sets at the name */
    int rank;                           /* lower goes first, so that an alias finds its target */
    bool removes;                       /* it counts toward the mass-delete guard */
    bool after_copy;                    /* it must wait for the name's writes to other zones */
    bool folded;    /* its sets are stored under other ids than they are written with */
    bool has_alias; /* it makes or removes an alias to a name in the same zone */
    const char *source;
    clouddns_result result;
} cdns_unit;

struct clouddns_change {
    const cdns_unit *unit;
    clouddns_action action;
    cdns_type type;
    const char *set_id;
    const clouddns_record *before;
    const clouddns_record *after;
    const char *source;
    bool from_object; /* `source` is a source's key, and not a place in a file */
    bool merged;
};

struct clouddns_verdict {
    const char *name;
    clouddns_outcome outcome;
};

struct clouddns_zone_change {
    const clouddns_zone *zone;
    const char *provider_name;
    const char *const *networks;
    bool creates;
    clouddns_result result;
};

struct clouddns_plan {
    cdns_arena arena;
    const char *owner;
    clouddns_endpoints *endpoints; /* kept for the verdicts' names; may be NULL */
    cdns_list units;
    cdns_list changes;
    cdns_list zone_changes;
    cdns_problems problems;
    clouddns_verdict *verdicts;
    size_t verdict_count;
    size_t verdict_capacity;
    bool applied;
    /* What it rests on; see plan/basis.h. `settings` is NULL if it cannot be saved. */
    const char *const *settings;
    cdns_list found_zones;
};

/* How much a plan holds, to go back to. */
typedef struct {
    size_t units;
    size_t changes;
    size_t problems;
    size_t verdicts;
} cdns_plan_mark;

/* NULL if memory ran out. */
clouddns_plan *cdns_plan_new(const char *owner, const clouddns_endpoints *endpoints);

cdns_plan_mark cdns_plan_mark_now(const clouddns_plan *plan);
void cdns_plan_rewind(clouddns_plan *plan, cdns_plan_mark mark);

/* Borrows the name. */
void cdns_plan_add_verdict(clouddns_plan *plan, const char *name, clouddns_outcome outcome);

/* Fails if memory ran out at any point. */
clouddns_status cdns_plan_check(const clouddns_plan *plan, clouddns_error **err);

/* Puts changes and problems in their final order. */
void cdns_plan_sort(clouddns_plan *plan);

const char *cdns_action_name(clouddns_action action);

#endif
