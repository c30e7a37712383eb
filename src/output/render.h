/* Writing changes and record sets out, for plans and for whatever quotes them. */
#ifndef CDNS_OUTPUT_RENDER_H
#define CDNS_OUTPUT_RENDER_H

#include "plan/plan.h"

/* One line of a text plan. */
void cdns_render_change_text(cdns_buf *out, const clouddns_change *change, bool color);
void cdns_render_change_json(cdns_buf *out, const clouddns_change *change);

/* Adds `"targets"`, and `"ttl"`, `"alias"` and `"routing"` where they apply, to an open object. */
void cdns_render_content_json(cdns_buf *out, const clouddns_record *record);

/* Adds `"values"`: those of a TXT set in zone-file syntax, which shows their strings. */
void cdns_render_values_json(cdns_buf *out, const clouddns_record *record);

/* Whether the split into strings matters before or after the change. */
bool cdns_change_shows_values(const clouddns_change *change);
void cdns_render_targets_json(cdns_buf *out, cdns_packed targets);
void cdns_render_properties_json(cdns_buf *out, const cdns_attributes *attributes);
void cdns_render_routing_json(cdns_buf *out, const cdns_attributes *attributes);

/* Adds the members of a plan's JSON form to an open object. */
void cdns_render_plan_members(cdns_buf *out, const clouddns_plan *plan);

#endif
