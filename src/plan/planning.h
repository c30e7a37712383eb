/* One run of the pure planner. It reads nothing: what it lacks it lists, in each site's `misses`
 * and in `unresolved`, and the caller fetches that and runs it again. */
#ifndef CDNS_PLAN_PLANNING_H
#define CDNS_PLAN_PLANNING_H

#include "model/lookup.h"
#include "plan/foresight.h"
#include "plan/plan.h"
#include "plan/site.h"

typedef struct {
    /* Set by the caller. */
    const cdns_rules *rules;
    cdns_sites *sites;
    const clouddns_endpoints *endpoints;
    const char *source;        /* NULL for a whole sync */
    const cdns_table *lookups; /* of clouddns_lookup; NULL if nothing can be looked up */
    const cdns_table *only;    /* of names to plan again; NULL for all */
    /* Of the only names that may differ from the zones; NULL for all. For our own registry. */
    const cdns_table *scope;
    bool writing;        /* the plan will be applied at once */
    clouddns_plan *plan; /* added to */

    /* Results beside the plan. */
    cdns_list unresolved; /* references, borrowed from the endpoints */
    bool lacking;         /* the plan is void until the misses and references are fetched */

    /* The whole run. */
    char source_tag[CDNS_TAG_SIZE];
    cdns_list held;   /* names and source tags that a nameless endpoint may stand for */
    bool object_held; /* one of them is an object, which may share in any merged set */
    cdns_problems guard_problems;
    cdns_list new_cuts; /* units that create a delegation */
    bool failed;        /* memory ran out */

    /* The name in hand. */
    const char *name;
    const clouddns_endpoint *wanted; /* its chain; NULL if nothing wants it */
    clouddns_outcome outcome;
    bool doubt;  /* it has a problem somewhere, so it loses nothing anywhere */
    bool missed; /* something about it is still to be fetched */
    cdns_arena scratch;
    cdns_buf text;
    cdns_list zones;
} cdns_planning;

/* Refuses endpoints or a source that no plan can be made from. A run does this too. */
clouddns_status cdns_planning_check(cdns_planning *run, clouddns_error **err);
clouddns_status cdns_planning_run(cdns_planning *run, clouddns_error **err);
void cdns_planning_clear(cdns_planning *run);

/* For the planner's parts. */

/* Whether this run goes on to look for names of ours that it has not marked as wanted. */
static inline bool cdns_planning_sweeps(const cdns_planning *run)
{
    return !run->source && !run->only && !run->scope;
}

/* Plans the name in hand in every zone that holds it. `foresight` may be NULL. */
void cdns_place_name(cdns_planning *run, const cdns_foresight *foresight);

/* Whether an endpoint of the name in hand goes to this zone, one of `zones`. */
bool cdns_belongs_in(cdns_planning *run, const clouddns_endpoint *endpoint, cdns_site *site);

/* Forgets the scratch memory of the name before. */
void cdns_planning_begin_name(cdns_planning *run, const char *name);

/* What a zone has at a name; NULL for nothing. Notes a miss if the snapshot cannot tell. */
cdns_node *cdns_planning_node(cdns_planning *run, cdns_site *site, const char *name);

/* Notes a miss. */
void cdns_planning_miss(cdns_planning *run, cdns_site *site, const char *name);

/* A problem of the name in hand. An error other than `conflict` puts it in doubt. */
void cdns_report(cdns_planning *run, clouddns_severity severity, const char *code,
                 const clouddns_endpoint *from, const char *format, ...) CDNS_PRINTF(5, 6);
void cdns_raise_outcome(cdns_planning *run, clouddns_outcome outcome);

/* An endpoint's source: its key, its tag in markers, and its place for messages. */
const char *cdns_source_key(const cdns_planning *run, const clouddns_endpoint *endpoint);
const char *cdns_source_tag_of(const cdns_planning *run, const clouddns_endpoint *endpoint);
const char *cdns_source_origin(cdns_planning *run, const clouddns_endpoint *endpoint);

#endif
