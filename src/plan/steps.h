/* Private to this folder. Cuts the writes of one name into several batches, if they are too many
 * for one. This happens when a large A set and a large AAAA set change together. */
#ifndef CDNS_PLAN_STEPS_H
#define CDNS_PLAN_STEPS_H

#include "ownership/name_writes.h"
#include "plan/run.h"

/* Collects the writes for `writes->changes`. Returns NULL, or why it cannot. */
typedef const char *cdns_collect_writes(cdns_name_writes *writes);

/* Sets `steps`, with one step for each set that changes. Returns false if that would leave a gap
 * or still does not fit. */
bool cdns_cut_into_steps(cdns_run *run, const cdns_name_writes *all, cdns_collect_writes *collect,
                         cdns_name_change *name_change);

#endif
