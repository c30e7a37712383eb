/* Private to this folder. The working memory of one run of the planner. */
#ifndef CDNS_PLAN_RUN_H
#define CDNS_PLAN_RUN_H

#include "model/lookup.h"
#include "model/name_report.h"
#include "ownership/rrset_change.h"
#include "ownership/view.h"
#include "plan/planner.h"
#include "safety/scope.h"

typedef struct {
    const clouddns_zone *copy; /* in the plan */
    bool *settled;             /* for each slot of the snapshot's table: its name is as wanted */
} cdns_zone_run;

typedef struct {
    const cdns_plan_request *request;
    const cdns_config *config;
    const clouddns_endpoints *endpoints;
    cdns_scope scope;
    clouddns_plan *plan;
    cdns_missing *missing;
    cdns_arena arena;
    cdns_zone_run *by_zone; /* by the zones' positions */
    bool owner_clash;
    cdns_list new_delegations; /* the name changes that create one */

    /* The current name. */
    const char *name;
    const clouddns_endpoint *wanted; /* its chain of endpoints; NULL if nothing wants it */
    cdns_list zones;                 /* those that contain it */
    cdns_name_report report;
    const cdns_desired *unusable;   /* its endpoints that are pending or invalid in some zone */
    clouddns_placement *placements; /* for its verdict */
    size_t missing_before;
    cdns_arena scratch; /* its `failed` stands for every allocation of the run */
} cdns_run;

/* Call cdns_run_end() afterwards, whatever the status. */
clouddns_status cdns_run_begin(cdns_run *run, const cdns_plan_request *request, clouddns_plan *plan,
                               cdns_missing *missing, clouddns_error **err);

/* Returns `status`, or a failure if memory ran out during the run. */
clouddns_status cdns_run_end(cdns_run *run, clouddns_status status, clouddns_error **err);

/* Makes `name` the current name, and frees the scratch memory of the one before. */
void cdns_run_begin_name(cdns_run *run, const char *name, const clouddns_endpoint *wanted);

/* Whether the current name cannot be planned, because data is missing or memory ran out. */
static inline bool cdns_run_is_blocked(const cdns_run *run)
{
    return run->missing->count > run->missing_before || run->scratch.failed;
}

/* The plan's own copy of a zone. NULL if memory ran out. */
const clouddns_zone *cdns_run_zone_copy(cdns_run *run, const cdns_zone_state *zone);

/* Notes for the report of an apply that the current name belongs in this zone. */
void cdns_run_add_placement(cdns_run *run, const cdns_zone_state *zone, const cdns_node *node);

/* Who owns what at the current name. */
cdns_name_state cdns_run_read_name(cdns_run *run, const cdns_zone_state *zone);

#endif
