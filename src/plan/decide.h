/* What decide.c asks before it changes or removes a set. */
#ifndef CDNS_PLAN_DECIDE_H
#define CDNS_PLAN_DECIDE_H

#include "plan/holding.h"

/* doubt.c */

/* Whether a set of ours belongs to a source that this run does not speak for. */
bool cdns_slot_is_another_sources(const cdns_planning *run, const cdns_slot *slot);

/* Whether the source in a set's marker may still want it, but cannot tell its names. */
bool cdns_holder_is_in_doubt(const cdns_planning *run, const cdns_slot *slot);
bool cdns_may_change(const cdns_holding *holding, const cdns_slot *slot);
bool cdns_may_give_up(const cdns_holding *holding, const cdns_slot *slot);

/* ownership.c */

bool cdns_slot_is_in_the_way(const cdns_slot *slot, const cdns_offer *offer);
bool cdns_slot_is_same_class(const cdns_slot *slot, const cdns_offer *offer);

/* Drops each offer that would displace a set which is not ours, and reports it. */
void cdns_drop_blocked_offers(cdns_holding *holding);

#endif
