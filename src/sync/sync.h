/* A sync object, and one cycle of it: one call, from taking its turn to giving it back. */
#ifndef CDNS_SYNC_SYNC_H
#define CDNS_SYNC_SYNC_H

#include <clouddns/sync.h>

#include "plan/planning.h"
#include "provider/page.h"

/* How far the slow pass over one zone is. */
typedef struct {
    clouddns_page page;           /* its `zone` is NULL between passes */
    char reached[CDNS_NAME_SIZE]; /* the last name listed */
    double credit;                /* pages that are due */
    double progress;         /* from 0 to 1, through the names of a snapshot that is not complete */
    uint64_t hurry;          /* pages still to read at a higher pace */
    uint64_t expected_count; /* of record sets, by the last listing and our writes since */
    bool unordered;          /* the listing is not in the order of cdns_name_order() */
    char *log_position;      /* in the provider's change log; NULL if there is none */
    cdns_arena token_arena;
    cdns_table own_tokens; /* our writes since that position */
} cdns_audit;

/* Removals are counted in slices of the window, so that their memory is fixed. */
enum {
    CDNS_WINDOW_SLICES = 21
};

typedef struct {
    uint64_t slice[CDNS_WINDOW_SLICES];
    uint64_t count[CDNS_WINDOW_SLICES];
} cdns_removal_history;

/* A zone between cycles. Every cdns_site of a sync object is one. */
typedef struct {
    cdns_site site;
    clouddns_provider *provider; /* borrowed from the sync object */
    cdns_arena facts;            /* holds `site.zone` */
    bool listed;                 /* seen in the latest listing */
    bool detailed;               /* its networks were fetched since then */
    bool temporary;              /* it stands in, for one cycle, for a zone that does not exist */
    bool wants_whole;            /* reading single names has proved dearer */
    uint64_t size_hint;          /* record sets, where the listing does not tell */
    cdns_audit audit;
    cdns_removal_history removed;
    cdns_list fresh; /* nodes whose `fresh` is set */
} cdns_tracked;

struct clouddns_sync {
    cdns_turn turn;
    cdns_rules rules;
    const char *const *recorded_settings; /* for saved plans */
    cdns_list providers;                  /* as given */
    cdns_list opened;                     /* lookups that opened by themselves */
    cdns_sites sites;
    clouddns_zones out_of_scope; /* to suggest one for a misspelt `zone` */
    bool zones_known;
    uint64_t refreshed_at;
};

typedef struct {
    clouddns_sync *sync;
    const clouddns_context *context;
    cdns_planning run; /* holds the endpoints and the plan */
    cdns_arena arena;
    cdns_table lookups;
    bool lookups_begun;
    bool wrote;    /* some write was sent */
    bool reshaped; /* the index of sites holds for this cycle only */
    /* For Terraform output alone; else NULL. */
    const char *terraform_comment; /* marks the zones that it created */
    cdns_list *picks;              /* receives a cdns_pick for each declared zone that is settled */
} cdns_cycle;

typedef struct {
    const cdns_declared_zone *declared;
    cdns_tracked *zone;
} cdns_pick;

/* sync.c */

/* A whole sync, in which no name but these can differ from the zones. */
clouddns_status cdns_sync_apply_names(clouddns_sync *sync, const clouddns_context *context,
                                      const clouddns_endpoints *endpoints, const cdns_table *names,
                                      clouddns_plan **out, clouddns_error **err);

/* cycle.c */

/* Takes the turn, refreshes what is due, and makes an empty plan. `endpoints` may be NULL. Call
 * cdns_cycle_end() afterwards, whatever the status. */
clouddns_status cdns_cycle_begin(cdns_cycle *cycle, clouddns_sync *sync,
                                 const clouddns_context *context,
                                 const clouddns_endpoints *endpoints, clouddns_error **err);

/* The same, but it refreshes also what is not due. */
clouddns_status cdns_cycle_begin_afresh(cdns_cycle *cycle, clouddns_sync *sync,
                                        const clouddns_context *context,
                                        const clouddns_endpoints *endpoints, clouddns_error **err);

/* Finds the declared zones, or plans or creates them, and checks the setting `zone`. */
clouddns_status cdns_cycle_settle_zones(cdns_cycle *cycle, clouddns_error **err);

/* Runs the planner, and fetches what it lacks, until the plan is whole. */
clouddns_status cdns_cycle_plan(cdns_cycle *cycle, clouddns_error **err);

/* Gives the turn back and returns `status`. Hands the plan to *out, which may be NULL, on success
 * or if something was written. */
clouddns_status cdns_cycle_end(cdns_cycle *cycle, clouddns_status status, clouddns_plan **out);

/* Takes a zone out of this cycle, and reports `zone-failed`. */
void cdns_cycle_fail_zone(cdns_cycle *cycle, cdns_tracked *zone, const char *action,
                          const char *cause);

/* Whether a failure must end the cycle, and not just one zone. */
bool cdns_ends_cycle(clouddns_status status);

/* zones.c */

/* Lists the zones of every provider, or of the local ones alone. */
clouddns_status cdns_zones_refresh(cdns_cycle *cycle, bool local_only, clouddns_error **err);

/* Adds a zone, or updates its facts. Index the sites afterwards. NULL if memory ran out. */
cdns_tracked *cdns_track(clouddns_sync *sync, clouddns_provider *provider,
                         const clouddns_zone *zone);
bool cdns_tracked_update(cdns_tracked *tracked, const clouddns_zone *zone);

/* Adds an empty stand-in for this cycle. NULL if memory ran out. */
cdns_tracked *cdns_track_temporary(clouddns_sync *sync, clouddns_provider *provider,
                                   const clouddns_zone *zone);

/* Drops the stand-ins, and zones that the latest listing lacks. False if memory ran out. */
bool cdns_untrack_gone(clouddns_sync *sync);

/* Forgets all that was read of a zone. */
void cdns_tracked_forget(cdns_tracked *tracked);
void cdns_tracked_free(cdns_tracked *tracked);

/* Pages that a whole listing takes. */
uint64_t cdns_tracked_pages(const cdns_tracked *tracked);

/* reading.c */

/* Reads what the sites' misses ask for, in the cheapest way. */
clouddns_status cdns_read_misses(cdns_cycle *cycle, clouddns_error **err);

/* Reads markers by their own names. */
clouddns_status cdns_read_markers(cdns_cycle *cycle, cdns_tracked *zone,
                                  const cdns_list *marker_names, clouddns_error **err);

/* audit.c, change_log.c */

clouddns_status cdns_audit_zone(cdns_cycle *cycle, cdns_tracked *zone, uint64_t elapsed_ms,
                                clouddns_error **err);
void cdns_audit_clear(cdns_audit *audit);

/* Notes where the log ends, before a zone is first read. */
clouddns_status cdns_change_log_start(cdns_cycle *cycle, cdns_tracked *zone, clouddns_error **err);
clouddns_status cdns_change_log_follow(cdns_cycle *cycle, cdns_tracked *zone, clouddns_error **err);

/* lookups.c */
clouddns_status cdns_resolve_references(cdns_cycle *cycle, clouddns_error **err);

/* declarations.c */

/* The declared zones, with those that mean one zone joined. False if memory ran out. */
bool cdns_join_declarations(cdns_cycle *cycle, cdns_list *out);

/* Whether a declaration points at this zone, by its id or one of its networks. */
bool cdns_zone_is_declared(const cdns_cycle *cycle, const clouddns_zone *zone);
bool cdns_zones_share_a_network(const clouddns_zone *zone, const clouddns_zone *wanted);

/* declared.c */
clouddns_status cdns_settle_declared_zones(cdns_cycle *cycle, clouddns_error **err);

/* A listing may leave the networks out. A zone that cannot tell them has failed. */
clouddns_status cdns_fetch_zone_details(cdns_cycle *cycle, cdns_tracked *zone,
                                        clouddns_error **err);

/* Carries out a zone change, and records its result or problem. For one that creates, `zone` is
 * the stand-in, which becomes the new zone. */
clouddns_status cdns_apply_zone_change(cdns_cycle *cycle, cdns_tracked *zone,
                                       clouddns_zone_change *change, const char *origin,
                                       clouddns_error **err);

/* apply.c */

/* Sends the plan's units. With `replan`, names that turn out stale are read and planned again;
 * without, they fail. */
clouddns_status cdns_apply_units(cdns_cycle *cycle, bool replan, clouddns_error **err);

/* removals.c */
void cdns_removals_add(cdns_removal_history *history, uint64_t window_ms, uint64_t now,
                       uint64_t count);
uint64_t cdns_removals_recent(const cdns_removal_history *history, uint64_t window_ms,
                              uint64_t now);

#endif
