/* What is to happen to the record sets at one name. */
#ifndef CDNS_OWNERSHIP_RRSET_CHANGE_H
#define CDNS_OWNERSHIP_RRSET_CHANGE_H

#include "model/endpoint.h"
#include "ownership/name_state.h"

enum {
    CDNS_MOST_DESIRED_SETS = 2
};

/* What an endpoint asks for in one zone: one set, or an A set and an AAAA set. */
typedef struct cdns_desired {
    struct cdns_desired *next;
    const clouddns_endpoint *endpoint; /* NULL if only other sources want the sets */
    const char *source;                /* its key */
    const char *source_tag;
    /* It ends in NULL, and is empty if the endpoint is pending or invalid. */
    clouddns_record *sets[CDNS_MOST_DESIRED_SETS + 1];
    bool pending;  /* it is empty only because it has no targets yet */
    bool unplaced; /* it is empty because no zone suits it */
    /* For the marker. `other_sources` is NULL unless the sets are merged. */
    const char *marker_source;
    const char *other_sources;
    const char *cluster;
    const char *ipv6_source; /* the key of the AAAA set's source, if it has its own; may be NULL */
    /* It stands for a whole shared set: `sets` has everyone's values, and this has our parts. */
    bool shared;
    const cdns_contributor *contributors;
    bool spares_sibling; /* the A or AAAA set beside it is not in its way */
    bool handed_over; /* it is what remains of live sets of ours, so no other set is in its way */
    int precedence;   /* how well it fits what is live; in a conflict the highest wins */
} cdns_desired;

typedef enum {
    CDNS_KEEP,
    CDNS_WRITE,
    CDNS_DELETE,
    CDNS_RELEASE, /* the marker's entry goes, and the record stays */
} cdns_rrset_action;

typedef struct cdns_rrset_change {
    struct cdns_rrset_change *next;
    const cdns_rrset_state *current; /* never NULL; it has no live set if the set is new */
    cdns_rrset_action action;
    const clouddns_record *want; /* also for a set that is kept because it is as wanted */
    const cdns_desired *desired; /* what asks for `want`, or what takes this set's place */
    bool adopts;
    bool removes; /* no set of its class is left, so it counts toward a mass delete */
} cdns_rrset_change;

const cdns_rrset_change *cdns_change_find(const cdns_rrset_change *changes, cdns_type type,
                                          const char *set_id);

bool cdns_changes_delete(const cdns_rrset_change *changes, const cdns_rrset_state *rrset);

/* The state of a set that does not exist. NULL if memory ran out. */
const cdns_rrset_state *cdns_rrset_absent(cdns_arena *scratch, cdns_type type, const char *set_id);

/* Whether the live set is deleted or replaced, and not only its marker. */
bool cdns_change_rewrites_record(const cdns_rrset_change *change);

/* Sets the sources that the marker will name. `tags` is sorted, and may hold `first` and repeats.
 */
void cdns_desired_set_sources(cdns_desired *desired, const char *first, cdns_list *tags,
                              cdns_arena *scratch);

/* Whether the two cannot both be at one name. */
bool cdns_desired_clash(const cdns_desired *a, const cdns_desired *b);

/* Whether a live set cannot stay beside the desired ones, or is one of them. */
bool cdns_desired_displaces(const cdns_desired *desired, const cdns_rrset_state *rrset);

static inline bool cdns_desired_has_class(const cdns_desired *desired, cdns_type type)
{
    return cdns_type_class(desired->sets[0]->type) == cdns_type_class(type);
}

#endif
