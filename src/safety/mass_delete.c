#include "safety/mass_delete.h"

#include <inttypes.h>
#include <stdio.h>

bool cdns_delete_limit_exceeded(const cdns_delete_limit *limit, uint64_t removed, uint64_t owned)
{
    return removed > limit->count && removed * 100 > owned * limit->percent;
}

static void report(const cdns_config *config, const cdns_zone_state *zone,
                   const cdns_removal_count *count, cdns_problems *problems)
{
    char earlier[64] = "";
    if (zone->recent_removals)
        (void)snprintf(earlier, sizeof earlier, ", after %" PRIu64 " removed lately",
                       zone->recent_removals);
    cdns_problems_add(
        problems, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_MASS_DELETE, zone->name, NULL,
        "%" PRIu64 " of the %" PRIu64
        " names that %s owns in %s would be removed%s, so none is. Check the input; if "
        "this is meant, use `allow_mass_delete` or raise `max_delete`",
        count->removals, count->owned, config->owner, zone->name, earlier);
}

bool cdns_mass_delete_check(const cdns_config *config, const cdns_zone_index *zones,
                            cdns_removal_count *counts, cdns_problems *problems)
{
    bool held = false;
    CDNS_EACH (const cdns_zone_state, zone, &zones->all) {
        cdns_removal_count *count = &counts[zone->position];
        /* Names that were made since the hold began must not lower the share until it ends. */
        if (zone->owned_when_held && zone->owned_when_held < count->owned)
            count->owned = zone->owned_when_held;
        if (count->removals && cdns_delete_limit_exceeded(&config->delete_limit,
                                                          count->removals + zone->recent_removals,
                                                          count->owned + zone->recent_removals)) {
            count->held = held = true;
            report(config, zone, count, problems);
        }
    }
    return held;
}
