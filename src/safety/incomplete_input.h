/* What a live set is protected from, because one of its sources is pending, invalid or not read. */
#ifndef CDNS_SAFETY_INCOMPLETE_INPUT_H
#define CDNS_SAFETY_INCOMPLETE_INPUT_H

#include "safety/proposal.h"

/* Whether a pending or invalid endpoint stands for a live set: it has its type and set id, or it is
 * invalid and one of its targets is in the set. */
bool cdns_unusable_covers(const cdns_name_state *state, const cdns_desired *unusable,
                          const cdns_rrset_state *rrset);

/* Whether the run cannot tell which values one source of a set of ours wants in it. `tag` is an
 * item of the set's sources. */
bool cdns_source_is_unknown(const cdns_name_check *check, const cdns_rrset_state *rrset,
                            const char *tag);

/* The same for any source of the set. No value of such a set may be dropped. */
bool cdns_rrset_has_unknown_source(const cdns_name_check *check, const cdns_rrset_state *rrset);

/* Whether a desired item is known to be in the group of the set's sources, so that it may add
 * values to the set. */
bool cdns_desired_may_join(const cdns_name_check *check, const cdns_desired *desired,
                           const cdns_rrset_state *rrset);

/* Adds the sets that a source is remembered to want in the place of a live set. Returns false if
 * there are none, or if they are out of date. */
bool cdns_find_remembered(const cdns_name_check *check, const cdns_rrset_state *rrset,
                          const char *tag, cdns_list *out);

/* Why a set of ours may not be removed; CDNS_ALLOWED if nothing in the input protects it. */
cdns_refusal cdns_check_input_allows_removal(const cdns_name_check *check,
                                             const cdns_rrset_state *rrset);

#endif
