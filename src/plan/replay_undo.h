/* Private to this folder. Replays an undo plan. Its writes come from the file, because markers and
 * records that we adopted could not be built again exactly. */
#ifndef CDNS_PLAN_REPLAY_UNDO_H
#define CDNS_PLAN_REPLAY_UNDO_H

#include "plan/replay.h"
#include "plan/run.h"

/* Adds the writes of the run's current name, or sets *stale. Returns NULL, or why they are not
 * allowed. */
const char *cdns_replay_undo_name(cdns_run *run, const cdns_saved_name *saved, bool *stale);

/* Takes the ends of holds out of the plan if names were added since the hold began. Those names
 * would make the held removals look like a small share. */
void cdns_replay_undo_holds(cdns_run *run);

#endif
