/* A plan: the changes that people see, and the writes that carry them out. */
#ifndef CDNS_PLAN_PLAN_H
#define CDNS_PLAN_PLAN_H

#include <clouddns/plan.h>

#include "model/endpoints.h"
#include "safety/mass_delete.h"

/* All writes to one name in one zone, markers included. They go into one batch if they fit. */
typedef struct cdns_name_change {
    const char *name;
    const clouddns_zone *zone;
    const cdns_zone_state *state; /* valid during the call that planned it */
    /* Each list ends in NULL. */
    const clouddns_record **deletes;
    const clouddns_record **creates;   /* left empty in a plan that is not applied */
    const clouddns_record **untouched; /* the other sets at the name */
    /* NULL, or the same writes as several batches. The name is right and marked after each. */
    struct cdns_name_change *const *steps;
    uint32_t waited;    /* for how many cycles of the controller; a fresh change goes first */
    int rank;           /* lower goes first, so that an alias finds its target */
    int16_t added_sets; /* creates less deletes */
    bool removes : 1;   /* it counts toward the mass-delete guard */
    bool is_exempt : 1; /* it counts as one with the other removals of its source */
    bool adds_name : 1; /* we had no set at the name before */
    bool uncertain : 1; /* in an undo plan: the write that it reverses may never have happened */
    bool adopts : 1;
    bool after_copy : 1; /* it must wait for the name's writes to other zones */
    bool folded : 1;     /* its sets are stored under other ids than they are written with */
    bool has_alias : 1;  /* it makes or removes an alias to a name in the same zone */
    bool withdrawn : 1;  /* it is left to a later call, and leaves the plan */
    clouddns_result result;
    const char *source;
} cdns_name_change;

/* A change's marker fields, where they do not follow from its source. Each may be NULL. */
typedef struct {
    const char *source;
    const char *other_sources;
    const char *cluster;
    const char *contributors; /* for a shared set; see cdns_contributors_format() */
} cdns_marker_fields;

struct clouddns_change {
    const cdns_name_change *name_change;
    clouddns_action action;
    cdns_type type;
    const char *set_id;
    const clouddns_record *before;
    const clouddns_record *after;
    const char *source;
    bool from_object; /* `source` is a source's key, and not a place in a file */
    bool merged;
    const cdns_marker_fields *marker;
};

struct clouddns_verdict {
    const char *name;
    clouddns_outcome outcome;
    bool waiting; /* it is held only until the controller's next cycle */
    clouddns_placement *placements;
};

struct clouddns_zone_change {
    const clouddns_zone *zone;
    const char *provider_name;
    const char *const *networks;
    bool creates;
    clouddns_result result;
    /* Both are valid during the call that planned it. */
    cdns_zone_state *state;
    const char *origin; /* where the zone is declared */
};

/* A hold record that an apply writes before any create, or takes out after the removals. */
typedef struct {
    const clouddns_zone *zone;
    const cdns_zone_state *state; /* valid during the call that planned it */
    bool begins;
    bool by_total; /* it depends on the count over all zones */
    const char *value;
} cdns_hold_change;

struct clouddns_plan {
    atomic_size_t references; /* a write in flight keeps the plan that holds its records */
    cdns_arena arena;
    const char *owner;
    clouddns_endpoints *endpoints; /* kept for the verdicts' names; may be NULL */
    cdns_list name_changes;
    cdns_list changes;
    cdns_list zone_changes;
    cdns_list hold_changes;
    cdns_list contributions; /* of cdns_contribution, if it is planned to be applied */
    cdns_list set_sources;   /* the same, of chains of cdns_set_sources */
    cdns_list joined_names;  /* where a wanted value of a shared set is live without a claim */
    cdns_problems problems;
    clouddns_verdict *verdicts;
    size_t verdict_count;
    size_t verdict_capacity;
    bool applied;
    bool unfinished;            /* a cycle of the controller has left work to the next one */
    bool has_unanswered_writes; /* some of that work is in flight */
    cdns_removal_count *removal_counts; /* by the positions of that call's zones */
    /* What it rests on; see plan/preconditions.h. `settings` is NULL if it cannot be saved. */
    const char *const *settings;
    bool is_undo; /* its name changes hold their writes; see plan/replay_undo.h */
    cdns_list found_zones;
    cdns_list found_names; /* name changes without writes: what its removals rely on */
};

/* How much a plan holds, to go back to. */
typedef struct {
    size_t name_changes;
    size_t changes;
    size_t problems;
    size_t verdicts;
    size_t zone_changes;
    size_t hold_changes;
    size_t contributions;
    size_t set_sources;
} cdns_plan_mark;

/* NULL if memory ran out. */
clouddns_plan *cdns_plan_new(const char *owner, const clouddns_endpoints *endpoints);

clouddns_plan *cdns_plan_retain(clouddns_plan *plan);

extern const cdns_marker_fields cdns_no_marker_fields;

/* Most changes have no such field, and share the empty object. */
const cdns_marker_fields *cdns_marker_fields_copy(cdns_arena *arena, cdns_marker_fields fields);

/* Copies changes of another plan, with their name changes, as applied. */
void cdns_plan_add_applied(clouddns_plan *plan, const cdns_list *changes);

cdns_plan_mark cdns_plan_mark_now(const clouddns_plan *plan);
void cdns_plan_rewind(clouddns_plan *plan, cdns_plan_mark mark);

/* Like cdns_plan_rewind(), but it keeps the zone changes and the problems of zones that failed. */
void cdns_plan_rewind_names(clouddns_plan *plan, cdns_plan_mark mark);

/* Marks the changes that were not sent as skipped, when an apply ends early. */
void cdns_plan_skip_unsent(clouddns_plan *plan);

/* Adds the names that a name change writes to: its own, and those of other tools' markers. */
void cdns_name_change_names(const cdns_name_change *name_change, cdns_list *names);

/* Adds a change to one of the call's zones, and copies the rest. NULL if memory ran out. */
clouddns_zone_change *cdns_plan_add_zone_change(clouddns_plan *plan, cdns_zone_state *zone,
                                                const char *const *networks, bool creates);

/* Borrows the name. The result is valid until the next one is added, and NULL if memory ran out. */
clouddns_verdict *cdns_plan_add_verdict(clouddns_plan *plan, const char *name,
                                        clouddns_outcome outcome);

/* Sets the removals in `removal_counts`, from the name changes. */
void cdns_plan_count_removals(clouddns_plan *plan, const cdns_zone_index *zones);

/* Copies the value. If memory runs out, cdns_plan_check() fails. */
void cdns_plan_add_hold_change(clouddns_plan *plan, cdns_hold_change change);

/* Fails if memory ran out at any point. */
clouddns_status cdns_plan_check(const clouddns_plan *plan, clouddns_error **err);

/* `plan` may be NULL. */
bool cdns_plan_has_problem(const clouddns_plan *plan, cdns_problem_code code);

/* Puts changes and problems in their final order. */
void cdns_plan_sort(clouddns_plan *plan);

const char *cdns_action_name(clouddns_action action);

#endif
