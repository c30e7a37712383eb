/* Private to this folder. Checks that the sets in the way of a write are ours to replace. */
#ifndef CDNS_SAFETY_OWNERSHIP_H
#define CDNS_SAFETY_OWNERSHIP_H

#include "safety/proposal.h"

/* Whether no live set blocks the write. It reports nothing. */
bool cdns_ownership_allows(const cdns_name_check *check, const cdns_desired *desired);

/* Reports each set that blocks the write. A set that the accepted changes delete does not. */
cdns_refusal cdns_check_ownership(const cdns_name_check *check, const cdns_desired *desired,
                                  const cdns_rrset_change *accepted);

#endif
