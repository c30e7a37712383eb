/* Private to this folder. Answers what a plan means for one object at one name. Several objects
 * can share a name, and the plan has only one verdict for it. */
#ifndef CDNS_CONTROLLER_PLAN_INDEX_H
#define CDNS_CONTROLLER_PLAN_INDEX_H

#include "plan/plan.h"

typedef struct {
    const clouddns_plan *plan;
    cdns_arena arena;
    cdns_table verdicts;
    cdns_table written;  /* of cdns_name_change */
    cdns_table problems; /* by name */
    cdns_list general;   /* the problems of whole zones, and of the input */
    bool failed;         /* memory ran out */
} cdns_plan_index;

void cdns_plan_index_init(cdns_plan_index *index, const clouddns_plan *plan);
void cdns_plan_index_free(cdns_plan_index *index);

/* The verdict for a name that the object wants, or has stopped wanting. In the second case
 * "unchanged" means that nothing of the object is left there. */
clouddns_verdict cdns_plan_index_verdict(cdns_plan_index *index, const char *source,
                                         const char *name, bool wanted);

/* Whether a name that the object no longer wants is held for it only if the marker names it. */
bool cdns_plan_index_marker_decides(cdns_plan_index *index, const char *source, const char *name);

/* The outcome of a name for all objects together. */
clouddns_outcome cdns_plan_index_outcome(const cdns_plan_index *index, const char *name);

/* Adds the problems behind an object's verdict. */
void cdns_plan_index_add_problems(cdns_plan_index *index, const char *source,
                                  const clouddns_verdict *verdict, cdns_problems *into);

/* The outcome that a problem alone gives to its object. */
clouddns_outcome cdns_problem_outcome(const clouddns_problem *problem);

#endif
