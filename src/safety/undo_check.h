/* The check of an undo plan, whose writes come from its file and include markers. */
#ifndef CDNS_SAFETY_UNDO_CHECK_H
#define CDNS_SAFETY_UNDO_CHECK_H

#include "safety/proposal.h"

/* `deletes` are live sets. Sets *removes if some class of record is gone afterwards. Returns NULL,
 * or why the owner may not make these writes. */
const char *cdns_check_undo(const cdns_name_check *check, const cdns_list *deletes,
                            const cdns_list *creates, bool *removes);

/* Whether a set holds markers, in any format. */
bool cdns_is_marker_set(const cdns_name_state *state, const clouddns_record *set);

/* These compare names and content. The set ids of a folded zone's items are
 * only their positions, so they are not compared. */
bool cdns_same_in_zone(const cdns_zone_state *zone, const clouddns_record *a,
                       const clouddns_record *b);
bool cdns_zone_sets_include(const cdns_zone_state *zone, const cdns_list *sets,
                            const clouddns_record *set);

#endif
