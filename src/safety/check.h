/* The one safety check. Every change passes it, whether it comes from the planner or from a saved
 * plan. It checks ownership, the policy, incomplete input and the mass-delete hold. */
#ifndef CDNS_SAFETY_CHECK_H
#define CDNS_SAFETY_CHECK_H

#include "safety/proposal.h"

/* Sets each proposal's refusal, and reports it. Returns
 * one change for each set at the name, in which only the allowed proposals take effect. */
const cdns_rrset_change *cdns_safety_check(const cdns_name_check *check);

/* Whether the check will leave a live set there, if no write takes its place. */
bool cdns_safety_keeps(const cdns_name_check *check, const cdns_rrset_state *rrset);

#endif
