/* Private to this folder. Who owns what in the zones: the data that `list` shows. */
#ifndef CDNS_OUTPUT_OWNERS_H
#define CDNS_OUTPUT_OWNERS_H

#include "plan/planner.h"

/* Why a sync leaves a set of ours that nothing wants. */
typedef enum {
    CDNS_NO_ORPHAN,
    CDNS_KEPT_BY_SCOPE,
    CDNS_KEPT_BY_SOURCE,
    CDNS_KEPT_BY_CLUSTER,
    CDNS_KEPT_BY_POLICY,
    CDNS_KEPT_BY_HOLD,
    CDNS_KEPT_BY_INPUT,
} cdns_kept_by;

typedef struct {
    const clouddns_zone *zone;
    const clouddns_record *set;
    cdns_owner owner;
    cdns_kept_by kept_by;
    bool shared; /* `set` then has only the values of this contributor */
} cdns_owned_set;

typedef struct {
    const clouddns_zone *zone;
    cdns_hold hold;
} cdns_listed_hold;

typedef struct {
    const char *id;
    cdns_list sets;     /* of cdns_owned_set, by zone and name */
    cdns_list holds;    /* of cdns_listed_hold */
    cdns_list clusters; /* their digests, sorted */
} cdns_listed_owner;

/* A zeroed one is empty. It borrows from the zones' snapshots. */
typedef struct {
    cdns_arena arena;
    cdns_table by_id;
    cdns_list owners; /* of cdns_listed_owner, by id */
    size_t unowned_sets;
} cdns_owners;

/* Goes through the usable zones, which must be read in full. `plan` is that of the request's
 * endpoints; with NULL no orphans are looked for. If `missing` grows, the result is not complete.
 */
clouddns_status cdns_owners_collect(cdns_owners *owners, const cdns_plan_request *request,
                                    const clouddns_plan *plan, cdns_missing *missing,
                                    clouddns_error **err);
void cdns_owners_clear(cdns_owners *owners);

#endif
