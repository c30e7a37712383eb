/* The data that a pure step needed and did not have. Its caller fetches that data, and runs the
 * step again. A zeroed list is empty. */
#ifndef CDNS_CACHE_MISSING_H
#define CDNS_CACHE_MISSING_H

#include "cache/zone_state.h"

typedef struct {
    const cdns_zone_state *zone;
    cdns_table names;
    cdns_list order;       /* the same names, in the order of adding */
    cdns_list subtrees;    /* names at and below which everything is needed */
    cdns_list unconfirmed; /* names whose marker must be read again, after their sets */
    bool rereads;          /* the snapshot knew some of this already, but it is needed afresh */
    bool markers;          /* the listing of its markers */
    bool all_records;
    bool details;          /* its networks */
    cdns_list adjustments; /* of cdns_adjusted, with only a key and a wanted set */
} cdns_missing_zone;

typedef struct {
    cdns_arena arena;
    cdns_list zones; /* of cdns_missing_zone */
    cdns_missing_zone **by_position;
    size_t positions;
    cdns_list references; /* to look up; borrowed from the endpoints */
    size_t count;         /* grows with each request, also a repeated one */
} cdns_missing;

/* Returns the node of a name, or NULL if the zone has nothing there. If the snapshot cannot tell,
 * it adds the name to `missing` and returns NULL. */
const cdns_node *cdns_zone_node(const cdns_zone_state *zone, const char *name,
                                cdns_missing *missing);

/* If memory runs out in one of these, cdns_missing_check() fails. */
void cdns_missing_add_name(cdns_missing *missing, const cdns_zone_state *zone, const char *name);
void cdns_missing_add_subtree(cdns_missing *missing, const cdns_zone_state *zone, const char *name);
void cdns_missing_add_unconfirmed(cdns_missing *missing, const cdns_zone_state *zone,
                                  const char *name);
void cdns_missing_add_markers(cdns_missing *missing, const cdns_zone_state *zone);
void cdns_missing_add_all_records(cdns_missing *missing, const cdns_zone_state *zone);
void cdns_missing_add_details(cdns_missing *missing, const cdns_zone_state *zone);
void cdns_missing_add_adjustment(cdns_missing *missing, const cdns_zone_state *zone,
                                 const void *item);
void cdns_missing_add_reference(cdns_missing *missing, const char *reference);

/* Whether it asks for records, of a zone that can be used. */
bool cdns_missing_has_records(const cdns_missing_zone *entry);

/* Adds all that `entry` asks for, but for another state of the same zone. */
void cdns_missing_add_copy(cdns_missing *missing, const cdns_zone_state *zone,
                           const cdns_missing_zone *entry);

clouddns_status cdns_missing_check(const cdns_missing *missing, clouddns_error **err);
void cdns_missing_free(cdns_missing *missing);

#endif
