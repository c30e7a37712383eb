/* The record sets at one name in one zone, each with its owner. view.h makes one. */
#ifndef CDNS_OWNERSHIP_NAME_STATE_H
#define CDNS_OWNERSHIP_NAME_STATE_H

#include "cache/missing.h"
#include "model/sync_config.h"

/* Who owns a record set, by the marker that covers it. */
typedef struct {
    cdns_registry_id registry; /* CDNS_REGISTRY_NONE if no marker covers it */
    const char *id;
    const char *source; /* its tag; NULL if the marker names none */
    bool merged;
    bool modified; /* the set no longer matches the digest in its marker */
    bool encrypted;
    bool unfinished;           /* its marker still has the `next` field of an interrupted update */
    const char *cluster;       /* the digest of the cluster that wrote it; may be NULL */
    const char *sources;       /* the other sources of a merged set; see cdns_sources_next() */
    const char *former_source; /* the tag in the marker, if that source is known to have left */
} cdns_owner;

/* The tag that the marker itself has; may be NULL. */
static inline const char *cdns_owner_marked_source(const cdns_owner *owner)
{
    return owner->former_source ? owner->former_source : owner->source;
}

/* One owner and source that adds values to a shared set. */
typedef struct cdns_contributor {
    struct cdns_contributor *next;
    cdns_owner owner;
    const char *values; /* as in a marker */
    bool ours;
} cdns_contributor;

/* One type and set id: a live set, a marker's entry, or both. */
typedef struct cdns_rrset_state {
    struct cdns_rrset_state *next;
    cdns_type type;
    const char *set_id;
    const clouddns_record *stored; /* as the provider has it; NULL if there is none */
    const clouddns_record *live;   /* the same, but under its own set id if sets are folded */
    cdns_owner owner;              /* by the registry in use; cdns_owner_of() asks all */
    const cdns_contributor *contributors; /* NULL unless it is shared; it is then never `ours` */
    bool unnamed;   /* an item of a folded set that no marker gives a set id */
    bool unmanaged; /* the settings leave its type alone, so it is not ours */
    bool ours;
} cdns_rrset_state;

typedef struct {
    const cdns_config *config;
    const cdns_zone_state *zone;
    const char *name;
    cdns_arena *scratch;   /* holds the sets, and notes that memory ran out */
    cdns_missing *missing; /* while it grows, the answers are not to be trusted */
    const cdns_node *node; /* NULL if the zone has nothing at the name */
    cdns_rrset_state *rrsets;
} cdns_name_state;

/* Whether the marker names this source tag, as the first source or among the others. */
bool cdns_owner_names_source(const cdns_owner *owner, const char *tag);

/* Whether one of the contributors claims a target: any of them, or only those of other owners. */
bool cdns_is_claimed(const cdns_contributor *contributors, const char *target);
bool cdns_is_claimed_by_others(const cdns_contributor *contributors, const char *target);

/* Whether the set is ours, or is shared and has a contributor of ours. */
bool cdns_rrset_has_ours(const cdns_rrset_state *rrset);

const cdns_rrset_state *cdns_name_rrset(const cdns_name_state *state, cdns_type type,
                                        const char *set_id);

/* For building the view. Both return NULL if memory ran out. */
cdns_rrset_state *cdns_name_add_rrset(cdns_name_state *state, cdns_type type, const char *set_id);
cdns_rrset_state *cdns_name_obtain_rrset(cdns_name_state *state, cdns_type type,
                                         const char *set_id);

/* Orders sets by type and set id, so that nothing depends on the order of a listing. */
int cdns_rrset_order(const cdns_rrset_state *rrset, cdns_type type, const char *set_id);

#endif
