/* The public face of the planner alone. */
#include <clouddns/planner.h>
#include <stdlib.h>

#include "base/text.h"
#include "model/records.h"
#include "plan/planning.h"

struct clouddns_planner {
    cdns_rules rules;
    clouddns_zones zones;
    cdns_list sites; /* in scope or not */
    cdns_sites in_scope;
    bool broken; /* a zone is only partly stored */
};

clouddns_status clouddns_planner_new(const char *owner, const char *const *settings,
                                     clouddns_planner **out, clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = calloc(1, sizeof **out);
    clouddns_status status =
        *out ? cdns_rules_parse(&(*out)->rules, owner, settings, err) : cdns_no_memory(err);
    if (status) {
        clouddns_planner_free(*out);
        *out = NULL;
    }
    return status;
}

void clouddns_planner_free(clouddns_planner *planner)
{
    if (!planner)
        return;
    CDNS_EACH (cdns_site, site, &planner->sites)
        cdns_snapshot_clear(&site->snapshot);
    cdns_list_free(&planner->sites);
    cdns_sites_clear(&planner->in_scope);
    cdns_zones_clear(&planner->zones);
    cdns_rules_clear(&planner->rules);
    free(planner);
}

static cdns_site *find_site(const clouddns_planner *planner, const char *id)
{
    CDNS_EACH (cdns_site, site, &planner->sites)
        if (cdns_equal(site->zone->id, id))
            return site;
    return NULL;
}

clouddns_status clouddns_planner_add_zone(clouddns_planner *planner, const char *id,
                                          const char *name, clouddns_visibility visibility,
                                          const char *const *settings, clouddns_error **err)
{
    CDNS_REQUIRE(planner, err);
    if (find_site(planner, id))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "the zone id \"%s\" is taken", id);
    cdns_site site = {.provider_name = "the provider"};
    CDNS_TRY(cdns_capabilities_parse(settings, &site.capabilities, err));
    const char *const privacy[] = {
        visibility == CLOUDDNS_VISIBILITY_PRIVATE ? "private=true" : NULL, NULL};
    CDNS_TRY(clouddns_zones_add(&planner->zones, id, name, privacy, err));
    site.zone = cdns_list_at(&planner->zones.list, planner->zones.list.count - 1);
    site.name = site.zone->name;
    site.snapshot =
        (cdns_snapshot){site.name, planner->rules.owner, .markers_read = true, .complete = true};
    cdns_site *kept = cdns_arena_copy(&planner->zones.arena, &site, sizeof site);
    planner->broken |= !cdns_list_push(&planner->sites, kept) ||
                       (cdns_rules_admit_zone(&planner->rules, site.zone) &&
                        !cdns_list_push(&planner->in_scope.all, kept));
    return planner->broken ? cdns_no_memory(err) : CLOUDDNS_OK;
}

clouddns_status clouddns_planner_add_records(clouddns_planner *planner, const char *zone_id,
                                             const clouddns_records *records, clouddns_error **err)
{
    CDNS_REQUIRE(planner, err);
    CDNS_REQUIRE(zone_id, err);
    CDNS_REQUIRE(records, err);
    cdns_site *site = find_site(planner, zone_id);
    if (!site)
        return cdns_fail(err, CLOUDDNS_ERR_NOT_FOUND, "no zone has the id \"%s\"; add it first",
                         zone_id);
    CDNS_EACH (const clouddns_record, record, &records->list)
        if (!cdns_name_within(record->name, site->name))
            return cdns_fail(err, CLOUDDNS_ERR_INVALID, "%s is not in the zone %s", record->name,
                             site->name);
    CDNS_EACH (const clouddns_record, record, &records->list)
        planner->broken = planner->broken || !cdns_snapshot_put(&site->snapshot, record);
    return planner->broken ? cdns_no_memory(err) : CLOUDDNS_OK;
}

clouddns_status clouddns_planner_plan(clouddns_planner *planner,
                                      const clouddns_endpoints *endpoints, clouddns_plan **out,
                                      clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = NULL;
    CDNS_REQUIRE(planner, err);
    CDNS_REQUIRE(endpoints, err);
    if (planner->broken || !cdns_sites_index(&planner->in_scope, &planner->rules))
        return cdns_no_memory(err);
    CDNS_EACH (cdns_site, site, &planner->sites)
        site->held_removals = site->owned_when_held = 0;
    cdns_planning run = {&planner->rules, &planner->in_scope, endpoints,
                         .plan = cdns_plan_new(planner->rules.owner, endpoints)};
    clouddns_status status = run.plan ? cdns_planning_run(&run, err) : cdns_no_memory(err);
    if (status) {
        clouddns_plan_free(run.plan);
    } else {
        cdns_plan_sort(run.plan);
        *out = run.plan;
    }
    cdns_planning_clear(&run);
    return status;
}
