/* Private to this folder. The last outcome of each name, so that a cycle for a few names reports on
 * all. */
#ifndef CDNS_CONTROLLER_NAME_STATUS_H
#define CDNS_CONTROLLER_NAME_STATUS_H

#include <clouddns/plan.h>

#include "base/table.h"
#include "model/problem.h"

enum {
    CDNS_OUTCOMES = CLOUDDNS_OUTCOME_FAILED + 1
};

/* A zeroed one is empty. */
typedef struct {
    cdns_problems problems;
    uint64_t names[CDNS_OUTCOMES];
    cdns_arena arena;
    cdns_table unsettled; /* the names that were neither changed nor unchanged */
    size_t wanted_unsettled;
} cdns_name_status;

/* Adds to a plan of the names in `planned` the problems of all others. */
clouddns_status cdns_name_status_complete(const cdns_name_status *name_status,
                                          const cdns_table *planned, clouddns_plan *plan,
                                          clouddns_error **err);

/* Takes in a completed plan, or with NULL for `planned` a whole one. False if memory ran out. */
bool cdns_name_status_update(cdns_name_status *name_status, const cdns_table *planned,
                             const clouddns_plan *plan);
void cdns_name_status_clear(cdns_name_status *name_status);

#endif
