/* The sources of merged sets, for a registry whose marker names only one. A zeroed store is empty.
 */
#ifndef CDNS_CACHE_SET_SOURCES_H
#define CDNS_CACHE_SET_SOURCES_H

#include "base/table.h"
#include "model/record.h"

typedef struct cdns_set_sources {
    struct cdns_set_sources *next;
    const char *zone_id;
    const clouddns_record *set; /* the rest holds only while the live set has these values */
    const char *sources;        /* see cdns_sources_next(); it starts with a tag */
    const char *marked;         /* the tag that the marker had; may be NULL */
    bool planned; /* it describes the set after the last planned write, and not before it */
} cdns_set_sources;

typedef struct {
    cdns_table by_name;
} cdns_set_sources_store;

/* Copies a chain for one name in one zone, in place of what was known there. False if memory ran
 * out. */
bool cdns_set_sources_put(cdns_set_sources_store *store, const cdns_set_sources *chain);

bool cdns_set_sources_has(const cdns_set_sources_store *store, const char *name);

/* NULL if no such set is known. */
const cdns_set_sources *cdns_set_sources_find(const cdns_set_sources_store *store,
                                              const char *zone_id, const char *name, cdns_type type,
                                              const char *set_id, bool planned);

void cdns_set_sources_clear(cdns_set_sources_store *store);

#endif
