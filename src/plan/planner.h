/* The planner: a function of const inputs. It has no I/O and no clock. If it lacks data, it lists
 * that data instead of a plan; the caller fetches it, and calls again. */
#ifndef CDNS_PLAN_PLANNER_H
#define CDNS_PLAN_PLANNER_H

#include "cache/missing.h"
#include "cache/zone_index.h"
#include "plan/plan.h"

typedef struct {
    const cdns_config *config;
    const cdns_zone_index *zones;
    const clouddns_endpoints *endpoints;
    const char *source;        /* NULL for a whole sync */
    const cdns_table *lookups; /* of clouddns_lookup; NULL if nothing can be looked up */
    /* The only names that can differ from the zones; NULL for all. It needs our own registry. */
    const cdns_table *changed_names;
    /* Names to plan again, and to add to a plan that is being applied; else NULL. */
    const cdns_table *retried_names;
    const cdns_contributions *contributions; /* for a one-source sync; may be NULL */
    /* The tag of an object that the host has just removed, or NULL. As in a one-source sync, it is
     * not held for its own size. */
    const char *removed_tag;
    bool allows_mass_delete;
    bool writing; /* the plan will be applied at once */
} cdns_plan_request;

/* Adds the changes to names, with their problems, to `plan`. If `missing` grows, it adds nothing.
 */
clouddns_status cdns_plan_names(const cdns_plan_request *request, clouddns_plan *plan,
                                cdns_missing *missing, clouddns_error **err);

/* Whether some endpoint of a name belongs in this zone. */
clouddns_status cdns_plan_uses_zone(const cdns_plan_request *request, const char *name,
                                    const cdns_zone_state *zone, cdns_missing *missing, bool *out,
                                    clouddns_error **err);

#endif
