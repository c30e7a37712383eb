/* The read-only answer to "who owns each record set at this name". */
#ifndef CDNS_OWNERSHIP_VIEW_H
#define CDNS_OWNERSHIP_VIEW_H

#include "ownership/name_state.h"

/* Reads a name from the zone's snapshot. What the snapshot lacks is added to `missing`. */
cdns_name_state cdns_name_state_read(const cdns_config *config, const cdns_zone_state *zone,
                                     const char *name, cdns_arena *scratch, cdns_missing *missing);

bool cdns_name_has_ours(const cdns_name_state *state);

/* Whether the name's marker has a version that this release does not know. */
bool cdns_name_has_future_marker(const cdns_name_state *state);

/* Also looks at the markers of the other registries. That may need reads, so it is on demand. */
cdns_owner cdns_owner_of(const cdns_name_state *state, const cdns_rrset_state *rrset);

/* Whether the setting `adopt` lets us take a set that is not ours. */
bool cdns_rrset_is_adoptable(const cdns_name_state *state, const cdns_rrset_state *rrset);

/* Whether a shared endpoint may add values to a set: it is shared, or the setting `join` allows it.
 */
bool cdns_rrset_is_joinable(const cdns_name_state *state, const cdns_rrset_state *rrset);

/* Whether a set is not ours, and is a marker of external-dns or mate. */
bool cdns_rrset_is_marker(const cdns_name_state *state, const cdns_rrset_state *rrset);

/* Counts the names at which a zone has a set of ours. With `names`, it also adds those that have no
 * marker in our own format. If the snapshot cannot tell, `missing` grows. */
uint64_t cdns_count_owned(const cdns_config *config, const cdns_zone_state *zone, cdns_list *names,
                          cdns_arena *scratch, cdns_missing *missing);

#endif
