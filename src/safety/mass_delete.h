/* The limit on how many names may be removed at once. */
#ifndef CDNS_SAFETY_MASS_DELETE_H
#define CDNS_SAFETY_MASS_DELETE_H

#include "cache/zone_index.h"
#include "model/problem.h"

/* The names of one zone. */
typedef struct {
    uint64_t owned;
    uint64_t removals;
    bool held;
} cdns_removal_count;

bool cdns_delete_limit_exceeded(const cdns_delete_limit *limit, uint64_t removed, uint64_t owned);

/* Holds and reports each zone that would lose too much. `counts` is indexed by the zones'
 * positions. Returns whether it held a further zone. */
bool cdns_mass_delete_check(const cdns_config *config, const cdns_zone_index *zones,
                            cdns_removal_count *counts, cdns_problems *problems);

#endif
