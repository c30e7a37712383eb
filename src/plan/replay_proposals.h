/* Private to this folder. Turns the changes of a saved plan into input for the safety check. */
#ifndef CDNS_PLAN_REPLAY_PROPOSALS_H
#define CDNS_PLAN_REPLAY_PROPOSALS_H

#include "plan/replay.h"
#include "plan/run.h"
#include "safety/proposal.h"

/* Adds the proposals for one name to `check`. Returns NULL, or what is wrong with a change. */
const char *cdns_propose_saved_changes(cdns_run *run, cdns_name_check *check,
                                       const cdns_saved_name *saved);

#endif
