/* Private to this folder. Cuts the undo of a name that is too large for one batch into steps. */
#ifndef CDNS_PLAN_UNDO_STEPS_H
#define CDNS_PLAN_UNDO_STEPS_H

#include "plan/plan.h"

/* Sets `steps`, with one step for each record set. Returns false if that cannot be done safely. */
bool cdns_cut_undo_into_steps(const cdns_name_state *state, cdns_name_change *change,
                              cdns_arena *arena);

#endif
