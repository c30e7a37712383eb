/* What must be unchanged when a saved plan is applied: its settings, the zones that hold its names,
 * and what was found there. */
#ifndef CDNS_PLAN_PRECONDITIONS_H
#define CDNS_PLAN_PRECONDITIONS_H

#include "cache/missing.h"
#include "plan/plan.h"

typedef struct {
    const clouddns_zone *zone;
    const char *provider_name;
} cdns_found_zone;

/* Whether a plan records this "key=value". No secret is among those. */
bool cdns_setting_is_recorded(const char *setting);

/* Copies the settings that a plan records. NULL if memory ran out. */
const char *const *cdns_recorded_settings(cdns_arena *arena, const char *const *settings);

/* Replaces `out` with the existing zones that matter to a plan: those that hold one of its names,
 * and those named like a zone that it changes. */
void cdns_zones_of_plan(const cdns_zone_index *index, const clouddns_plan *plan, cdns_list *out);

/* Notes what else the plan's removals rely on: the name's copies in other zones, and the
 * delegations above it. If `missing` grows, nothing is noted. */
clouddns_status cdns_plan_add_found_names(clouddns_plan *plan, const cdns_zone_index *index,
                                          cdns_missing *missing, clouddns_error **err);

/* Notes the settings and the zones in a plan, which can then be saved. */
clouddns_status cdns_plan_add_preconditions(clouddns_plan *plan, const cdns_zone_index *index,
                                            const char *const *settings, clouddns_error **err);
clouddns_status cdns_plan_check_savable(const clouddns_plan *plan, clouddns_error **err);

/* Adds the sets that were at a change's name when it was planned, and the markers that it swaps. */
void cdns_name_change_found(const cdns_name_change *name_change, cdns_list *out);

#endif
