/* What a plan rests on: its settings, the zones that hold its names, and what was found there. */
#ifndef CDNS_PLAN_BASIS_H
#define CDNS_PLAN_BASIS_H

#include "plan/planning.h"

typedef struct {
    const clouddns_zone *zone;
    const char *provider_name;
} cdns_found_zone;

/* Whether a plan records this "key=value". No secret is among those. */
bool cdns_setting_is_recorded(const char *setting);

/* Copies the settings that a plan records. NULL if memory ran out. */
const char *const *cdns_recorded_settings(cdns_arena *arena, const char *const *settings);

/* Replaces `out` with the existing zones that bear on a plan: those that hold one of its names, and
 * those named like a zone that it changes. */
void cdns_sites_bearing_on(const cdns_sites *sites, const clouddns_plan *plan, cdns_list *out);

/* Notes the basis in the run's plan, which can then be saved. */
clouddns_status cdns_plan_note_basis(cdns_planning *run, const char *const *settings,
                                     clouddns_error **err);
clouddns_status cdns_plan_require_basis(const clouddns_plan *plan, clouddns_error **err);

/* Adds the sets that were at a unit's name when it was planned, and the markers that it swaps. */
void cdns_unit_found(const cdns_unit *unit, cdns_list *out);

/* By name, id and visibility. */
bool cdns_zones_alike(const clouddns_zone *a, const clouddns_zone *b);

#endif
