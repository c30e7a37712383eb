/* The limit on how many names may be removed at once, and the holds that follow from it. */
#ifndef CDNS_SAFETY_MASS_DELETE_H
#define CDNS_SAFETY_MASS_DELETE_H

#include "model/hold.h"
#include "safety/scope.h"

typedef enum {
    CDNS_HOLD_UNCHANGED,
    CDNS_HOLD_BEGIN,
    CDNS_HOLD_END
} cdns_hold_action;

/* The names of one owner in one zone. */
typedef struct {
    uint64_t owned;
    uint64_t unwanted;      /* of those, the names that the input lacks, also if they are kept */
    uint64_t other_cluster; /* of those, the names that only another cluster wrote */
    uint64_t unusable;      /* this cluster's names that only a pending or invalid endpoint keeps */
    uint64_t additions;
    uint64_t removals;
    uint64_t old_removals; /* of those, the names that were not created within the window */

    bool has_exempt_removal;
    bool all_remaining; /* every name was planned, so no others remain to be removed */

    /* Results. */
    bool had_hold; /* one was stored that counts for this cluster */
    bool held;
    bool held_by_total; /* because of the count over all zones */
    cdns_hold_action action;
    cdns_hold hold; /* the one that begins or ends */
} cdns_removal_count;

typedef struct {
    const cdns_scope *scope;
    const cdns_zone_index *zones;
    cdns_removal_count *counts; /* by the zones' positions */

    bool writing;
    bool owner_clash; /* another cluster uses this owner id */
    cdns_missing *missing;
} cdns_removal_check;

bool cdns_delete_limit_exceeded(const cdns_delete_limit *limit, uint64_t removed, uint64_t owned);

/* Whether the settings or the call lift the limit. */
bool cdns_mass_delete_is_allowed(const cdns_scope *scope);

/* Sets the results in each count, and reports each zone whose removals are held. Returns whether
 * there is such a zone. */
bool cdns_mass_delete_check(const cdns_removal_check *check, cdns_problems *problems);

/* The TXT set at the name of this owner's hold record, as far as the snapshot knows; else NULL. */
const clouddns_record *cdns_hold_record(const cdns_snapshot *snapshot, const char *owner);

#endif
