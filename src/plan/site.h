/* The zones that the planner may place names in, each with what is known of it. */
#ifndef CDNS_PLAN_SITE_H
#define CDNS_PLAN_SITE_H

#include "model/capabilities.h"
#include "plan/rules.h"
#include "plan/snapshot.h"

typedef struct cdns_site {
    const char *name;
    struct cdns_site *twin; /* the next of this name */
    const clouddns_zone *zone;
    const char *provider_name;
    cdns_capabilities capabilities;
    cdns_snapshot snapshot;
    bool in_reach;            /* some name in it can be in scope */
    bool ambiguous;           /* nothing tells it from a twin */
    bool passed_over;         /* a twin was picked instead */
    uint64_t owned_when_held; /* while the mass-delete guard holds; else 0 */

    /* These last for one cycle. */
    bool declared;            /* picked from its twins by the desired state */
    const char *failure;      /* why it cannot be used; reported by whoever set it */
    uint64_t recent_removals; /* names removed in earlier cycles that still count */
    uint64_t held_removals;   /* not 0 once the mass-delete guard has tripped */
    cdns_list misses;         /* nodes that the planner needs and the snapshot lacks */
    size_t miss_limit;        /* more than this, and the whole zone is cheaper to read */
    bool misses_all;

    /* These last for one run of the planner. */
    const clouddns_zone *copy; /* in the plan */
    uint64_t removals;
    uint64_t owned;
} cdns_site;

typedef struct {
    cdns_list all;
    cdns_table by_name;
    size_t shortest_name;
    size_t longest_name;
} cdns_sites;

/* Settles twins and rebuilds the index, after any change to `all`. False if memory ran out. */
bool cdns_sites_index(cdns_sites *sites, const cdns_rules *rules);

/* Replaces `out` with the usable zones that hold a name, the longest first. */
void cdns_sites_holding(const cdns_sites *sites, const char *name, cdns_list *out);

/* The zone whose name is most like a tail of `name`; NULL if there are none. */
const cdns_site *cdns_sites_nearest(const cdns_sites *sites, const char *name);

/* Whether the planner reads and changes it. */
bool cdns_site_is_usable(const cdns_site *site);

/* Asks for a name to be read before the next run. False if memory ran out. */
bool cdns_site_miss(cdns_site *site, const char *name);

void cdns_site_clear_misses(cdns_site *site);

/* Frees the lists, and not the sites. */
void cdns_sites_clear(cdns_sites *sites);

#endif
