/* Private to this folder. Checks that the sets in the way of a write are ours to replace. */
#ifndef CDNS_SAFETY_OWNERSHIP_H
#define CDNS_SAFETY_OWNERSHIP_H

#include "safety/proposal.h"

/* Reports each set that blocks the proposal. */
cdns_refusal cdns_check_ownership(const cdns_name_check *check, const cdns_proposal *proposal);

#endif
