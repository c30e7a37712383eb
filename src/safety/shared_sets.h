/* The rules for record sets to which several owners and sources add values. */
#ifndef CDNS_SAFETY_SHARED_SETS_H
#define CDNS_SAFETY_SHARED_SETS_H

#include "safety/proposal.h"

/* Whether the input speaks for a contributor of ours. */
bool cdns_contributor_is_in_scope(const cdns_name_check *check,
                                  const cdns_contributor *contributor);

/* Why a contributor of ours may not lose a value. `replaced` is true if it still wants others. */
cdns_refusal cdns_check_contributor(const cdns_name_check *check, const cdns_rrset_state *rrset,
                                    const cdns_contributor *contributor, bool replaced);

/* For a set that is shared or is joined. The change may only take out values that we alone claim,
 * and never claims one that was there without a claim. */
cdns_refusal cdns_check_shared_change(const cdns_name_check *check,
                                      const cdns_rrset_change *change);

/* Whether every contributor is ours, and every value is claimed. */
bool cdns_is_only_contributor(const cdns_rrset_state *rrset);

#endif
