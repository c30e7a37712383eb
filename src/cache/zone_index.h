/* The zones of one call, and which of them contain a name. A zeroed index is empty. */
#ifndef CDNS_CACHE_ZONE_INDEX_H
#define CDNS_CACHE_ZONE_INDEX_H

#include "cache/zone_state.h"
#include "model/sync_config.h"

/* The nearest zone of each name that has none. Finding one takes long, so it outlives a call. */
typedef struct {
    cdns_arena arena;
    cdns_table by_name;
    size_t uses; /* since the last sweep */
} cdns_zone_suggestions;

typedef struct {
    cdns_arena arena;
    cdns_list all; /* of cdns_zone_state */
    cdns_table by_name;
    size_t added; /* every position is below this */
    size_t shortest_name;
    size_t longest_name;
    cdns_zone_suggestions *suggestions; /* may be NULL; clear it when the zones change */
    bool incomplete;                    /* some provider has never listed its zones */
} cdns_zone_index;

/* Borrows its arguments. Without a snapshot, the zone is known to be empty. Returns NULL if memory
 * ran out. */
cdns_zone_state *cdns_zone_index_add(cdns_zone_index *index, const clouddns_zone *zone,
                                     const cdns_provider_info *provider,
                                     const cdns_snapshot *snapshot);

/* Takes out the zones that do not exist, and forgets which were declared. */
void cdns_zone_index_undeclare(cdns_zone_index *index);

/* Sorts the zones, and picks among those with one name. Call it after any change to the index.
 * Returns false if memory ran out. */
bool cdns_zone_index_build(cdns_zone_index *index, const cdns_config *config);

/* Replaces `out` with the selected zones that contain a name, the longest first. */
void cdns_zones_containing(const cdns_zone_index *index, const char *name, cdns_list *out);

/* The existing zone whose name is most like a suffix of `name`; NULL if there are none. */
const cdns_zone_state *cdns_zone_nearest(const cdns_zone_index *index, const char *name);

/* Call it once in each interval. It forgets all names if most of them are no longer asked for. */
void cdns_zone_suggestions_sweep(cdns_zone_suggestions *suggestions);
void cdns_zone_suggestions_clear(cdns_zone_suggestions *suggestions);
void cdns_zone_index_free(cdns_zone_index *index);

#endif
