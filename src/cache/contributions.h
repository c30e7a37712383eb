/* What each source wants at the names that it shares with other sources. A one-source sync needs
 * this, because a record does not say which value came from which source. A zeroed store is empty.
 */
#ifndef CDNS_CACHE_CONTRIBUTIONS_H
#define CDNS_CACHE_CONTRIBUTIONS_H

#include "cache/set_sources.h"

typedef struct cdns_contribution {
    struct cdns_contribution *next;
    const char *source; /* its key */
    const char *source_tag;
    const char *zone_id;
    const clouddns_record *set;
} cdns_contribution;

typedef struct {
    cdns_table by_source;
    cdns_set_sources_store set_sources;
} cdns_contributions;

/* Copies one contribution. False if memory ran out. */
bool cdns_contributions_add(cdns_contributions *store, const cdns_contribution *contribution);

/* Notes that a source wants nothing, while its values are still in a set. False if memory ran out.
 */
bool cdns_contributions_add_gone(cdns_contributions *store, const char *source_tag);
bool cdns_contributions_is_gone(const cdns_contributions *store, const char *source_tag);
void cdns_contributions_forget(cdns_contributions *store, const char *source_tag);

/* Forgets the sources of all sets, and what all sources want but those in `kept`, a table of tags
 * that may be NULL. */
void cdns_contributions_clear(cdns_contributions *store, const cdns_table *kept);

/* Adds to `out` the contributions at one name in one zone: those of one source, or with NULL those
 * of all sources. `store` may be NULL. */
void cdns_contributions_find(const cdns_contributions *store, const char *source_tag,
                             const char *zone_id, const char *name, cdns_list *out);

#endif
