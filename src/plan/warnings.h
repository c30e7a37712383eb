/* Private to this folder. Warns when someone else has written to our records. */
#ifndef CDNS_PLAN_WARNINGS_H
#define CDNS_PLAN_WARNINGS_H

#include "plan/run.h"

void cdns_warn_of_manual_edits(cdns_run *run, const cdns_zone_state *zone,
                               const cdns_rrset_change *changes);

/* Also counts the name, if only the other cluster has it. */
void cdns_warn_of_other_cluster(cdns_run *run, const cdns_name_state *state);

/* For a one-source sync, at a name that the source no longer wants. `excluded_types` has a bit for
 * each type that the filters exclude at this name. */
void cdns_warn_of_filtered_record(cdns_run *run, unsigned excluded_types);

/* Warns of each zone that the plan takes near its provider's default quota of record sets. */
void cdns_warn_of_quota(const cdns_run *run);

#endif
