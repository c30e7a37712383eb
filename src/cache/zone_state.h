/* One zone as one call sees it. The planner and the safety check only read it. */
#ifndef CDNS_CACHE_ZONE_STATE_H
#define CDNS_CACHE_ZONE_STATE_H

#include <clouddns/provider.h>

#include "cache/snapshot.h"
#include "model/capabilities.h"
#include "model/zone.h"

/* What planning needs to know about a provider. */
typedef struct {
    const char *name; /* NULL for the offline planner, which has no provider */
    const cdns_capabilities *capabilities;
    bool creates_zones;
    bool attaches_networks;
    clouddns_provider *provider;
} cdns_provider_info;

typedef enum {
    CDNS_ZONE_EXISTS,
    CDNS_ZONE_PLANNED, /* the plan creates it */
    /* It was asked for and does not exist. It keeps its names from going to a parent zone. */
    CDNS_ZONE_PLACEHOLDER,
} cdns_zone_existence;

typedef struct cdns_zone_state {
    const char *name;
    struct cdns_zone_state *next; /* the next zone with this name */
    size_t position;              /* in the order of adding; it indexes per-zone results */
    const clouddns_zone *zone;
    const cdns_provider_info *provider;
    const cdns_snapshot *snapshot;
    struct cdns_zone_cache *cache; /* the sync object's; NULL if the zone does not exist */
    cdns_zone_existence existence;
    const char *failure; /* why it cannot be used; whoever sets this reports it */
    clouddns_status failure_status;
    bool late;        /* it has only been silent so far, and its read goes on */
    bool has_details; /* `zone` lists all of its networks */
    bool declared;    /* the desired state picked it among the zones with its name */
    bool unused;      /* this call has no use for it, so it is not read */

    /* cdns_zone_index_build() sets these. */
    bool in_scope;     /* some name in it can be in scope */
    bool ambiguous;    /* another zone has the same name and visibility, and neither was picked */
    bool not_selected; /* such another zone was picked */

    size_t read_limit;          /* with more missing names than this, listing the zone is cheaper */
    cdns_table reread;          /* names that this call has read one by one */
    cdns_table reread_subtrees; /* names at and below which it has listed everything */
    /* Names that count as ours without a marker, when a name moves to a child zone. If this is set,
     * the snapshot holds only some sets, and the caller checks ownership itself. */
    const cdns_table *owned_names;

    cdns_table adjusted; /* see adjusted.h */

    bool listed; /* this call has listed it, so the snapshot is as new as it can be */

    /* Inputs of the mass-delete check. */
    uint64_t recent_removals; /* names that earlier calls removed within the window */
    uint64_t others_removals; /* names that running calls are about to remove */
    uint64_t own_removals;    /* the same for this call, as the others see it */
    uint64_t uncounted_names; /* created while some zone was late, so they do not count as owned */
    bool takes_no_names;      /* a hold could not be written, so no name may be added */
    const cdns_table *young_names; /* names that we created within the window; may be NULL */
} cdns_zone_state;

/* Whether the planner reads and changes it. */
static inline bool cdns_zone_is_usable(const cdns_zone_state *zone)
{
    return zone->in_scope && !zone->ambiguous && !zone->not_selected && !zone->failure &&
           !zone->unused;
}

static inline const cdns_capabilities *cdns_zone_capabilities(const cdns_zone_state *zone)
{
    return zone->provider->capabilities;
}

/* For messages. */
static inline const char *cdns_provider_label(const cdns_provider_info *provider)
{
    return provider->name ? provider->name : "the provider";
}

#endif
