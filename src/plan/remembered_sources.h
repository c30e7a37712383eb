/* Private to this folder. What the sources at a name want, as far as no marker tells it. */
#ifndef CDNS_PLAN_REMEMBERED_SOURCES_H
#define CDNS_PLAN_REMEMBERED_SOURCES_H

#include "ownership/rrset_change.h"
#include "plan/run.h"

/* Adds to the plan what each source wants at a name that several share, for the one-source syncs
 * that follow. */
void cdns_note_contributions(cdns_run *run, const cdns_name_state *state, const cdns_desired *all);

/* A marker of external-dns names one source, so the sync object remembers the others. The first
 * adds them to the plan, and in a one-source sync the second adds them to the owner of each set. */
void cdns_note_set_sources(cdns_run *run, const cdns_zone_state *zone,
                           const cdns_rrset_change *changes);
void cdns_add_remembered_sources(const cdns_scope *scope, cdns_name_state *state);

#endif
