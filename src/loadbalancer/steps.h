/* Building a plan for backends. A failed allocation sticks, so a planner checks once, at the end.
 */
#ifndef CDNS_LOADBALANCER_STEPS_H
#define CDNS_LOADBALANCER_STEPS_H

#include <clouddns/backends.h>

#include "model/problem.h"

struct clouddns_step {
    char sign; /* '+', '~' or '-' */
    const char *action;
    const char *target;
    const char *const *items;      /* ends in NULL */
    const char *const *attributes; /* ends in NULL, so base/settings.h reads it */
    bool divisible;                /* each item may be sent alone after a rejection */

    size_t item_count;
    cdns_list needs;   /* earlier steps, without which this one is skipped */
    cdns_list refused; /* the items of a divisible step that were rejected */
    clouddns_result result;
    bool took_effect; /* at least in part */

    /* What the runs before this one have found out about a divisible step. */
    cdns_list refused_before; /* some of `items` */
    uint32_t round; /* grows with each run, so that each starts at other undecided items */
};

struct clouddns_steps {
    cdns_arena arena;
    cdns_list list;
    cdns_problems problems; /* planners add theirs with cdns_problems_add() */
    bool applied;
};

/* NULL if memory ran out. */
clouddns_steps *cdns_steps_new(void);

/* Appends a copy of the first six fields of `step`; lists may be NULL. NULL if memory ran out. */
clouddns_step *cdns_steps_add(clouddns_steps *steps, const clouddns_step *step);

/* Has `step` skipped unless `earlier` took effect, at least in part. Either may be NULL. */
void cdns_steps_require(clouddns_steps *steps, clouddns_step *step, const clouddns_step *earlier);

/* Hands the plan over if `status` is OK and no allocation failed; else frees it. Takes NULL. */
clouddns_status cdns_steps_finish(clouddns_steps *steps, clouddns_status status,
                                  clouddns_steps **out, clouddns_error **err);

/* Adds `"steps": [...]` to an object. */
void cdns_steps_add_json(cdns_buf *out, const clouddns_steps *steps);

#endif
