/* Private to this folder. Several files may declare one zone, and their order must not matter. */
#ifndef CDNS_PLAN_DECLARATIONS_H
#define CDNS_PLAN_DECLARATIONS_H

#include "model/endpoints.h"

/* Adds the declared zones to `out`, joining those that mean one zone. False if memory ran out. */
bool cdns_join_declarations(const clouddns_endpoints *endpoints, cdns_arena *arena, cdns_list *out);

/* Whether a declaration points at this zone, by its id or by one of its networks. */
bool cdns_zone_is_declared(const clouddns_endpoints *endpoints, const clouddns_zone *zone);
bool cdns_zones_share_a_network(const clouddns_zone *zone, const clouddns_zone *wanted);

#endif
