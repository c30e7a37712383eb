/* Private to this folder. Checks that a new delegation does not hide someone else's records. */
#ifndef CDNS_SAFETY_DELEGATION_H
#define CDNS_SAFETY_DELEGATION_H

#include "safety/proposal.h"

/* Reports one record that it would hide. */
cdns_refusal cdns_check_delegation(const cdns_name_check *check, const cdns_desired *desired);

#endif
