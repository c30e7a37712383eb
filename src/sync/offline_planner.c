/* clouddns_planner: the planner alone, on zones and records that the caller supplies. */
#include <clouddns/planner.h>
#include <stdlib.h>

#include "base/text.h"
#include "model/records.h"
#include "plan/planner.h"
#include "plan/zone_changes.h"
#include "provider/capabilities.h"

typedef struct {
    const clouddns_zone *zone;
    cdns_capabilities capabilities;
    cdns_provider_info provider;
    cdns_snapshot snapshot;
} stored_zone;

struct clouddns_planner {
    cdns_config config;
    clouddns_zones zones;
    cdns_list stored; /* of stored_zone, in scope or not */
    bool broken;      /* a zone is only partly stored */
};

clouddns_status clouddns_planner_new(const char *owner, const char *const *settings,
                                     clouddns_planner **out, clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = calloc(1, sizeof **out);
    clouddns_status status =
        *out ? cdns_config_parse(&(*out)->config, owner, settings, err) : cdns_no_memory(err);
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
    CDNS_EACH (stored_zone, stored, &planner->stored)
        cdns_snapshot_clear(&stored->snapshot);
    cdns_list_free(&planner->stored);
    cdns_zones_clear(&planner->zones);
    cdns_config_clear(&planner->config);
    free(planner);
}

static stored_zone *find_zone(const clouddns_planner *planner, const char *id)
{
    CDNS_EACH (stored_zone, stored, &planner->stored)
        if (cdns_equal(stored->zone->id, id))
            return stored;
    return NULL;
}

clouddns_status clouddns_planner_add_zone(clouddns_planner *planner, const char *id,
                                          const char *name, clouddns_visibility visibility,
                                          const char *const *settings, clouddns_error **err)
{
    CDNS_REQUIRE(planner, err);
    if (find_zone(planner, id))
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "the zone id \"%s\" is taken", id);
    stored_zone stored = {0};
    CDNS_TRY(cdns_capabilities_parse(settings, &stored.capabilities, err));
    const char *const privacy[] = {
        visibility == CLOUDDNS_VISIBILITY_PRIVATE ? "private=true" : NULL, NULL};
    CDNS_TRY(clouddns_zones_add(&planner->zones, id, name, privacy, err));
    stored.zone = cdns_list_at(&planner->zones.list, planner->zones.list.count - 1);
    stored.snapshot = (cdns_snapshot){stored.zone->name, planner->config.owner,
                                      .markers_read = true, .complete = true};
    stored_zone *kept = cdns_arena_copy(&planner->zones.arena, &stored, sizeof stored);
    if (kept)
        kept->provider.capabilities = &kept->capabilities;
    planner->broken |= !cdns_list_push(&planner->stored, kept);
    return planner->broken ? cdns_no_memory(err) : CLOUDDNS_OK;
}

clouddns_status clouddns_planner_add_records(clouddns_planner *planner, const char *zone_id,
                                             const clouddns_records *records, clouddns_error **err)
{
    CDNS_REQUIRE(planner, err);
    CDNS_REQUIRE(zone_id, err);
    CDNS_REQUIRE(records, err);
    stored_zone *stored = find_zone(planner, zone_id);
    if (!stored)
        return cdns_fail(err, CLOUDDNS_ERR_NOT_FOUND, "no zone has the id \"%s\"; add it first",
                         zone_id);
    CDNS_EACH (const clouddns_record, record, &records->list)
        if (!cdns_name_within(record->name, stored->zone->name))
            return cdns_fail(err, CLOUDDNS_ERR_INVALID, "%s is not in the zone %s", record->name,
                             stored->zone->name);
    CDNS_EACH (const clouddns_record, record, &records->list)
        planner->broken = planner->broken || !cdns_snapshot_put(&stored->snapshot, record);
    return planner->broken ? cdns_no_memory(err) : CLOUDDNS_OK;
}

typedef struct {
    cdns_zone_index zones;
    cdns_list out_of_scope;
    cdns_list providers;
    cdns_missing missing; /* stays empty, because every snapshot is complete */
} planning;

static bool index_zones(const clouddns_planner *planner, planning *work)
{
    CDNS_EACH (const stored_zone, stored, &planner->stored) {
        if (!cdns_config_includes_zone(&planner->config, stored->zone)) {
            cdns_list_push(&work->out_of_scope, stored->zone);
            continue;
        }
        cdns_zone_state *zone =
            cdns_zone_index_add(&work->zones, stored->zone, &stored->provider, &stored->snapshot);
        if (!zone)
            return false;
        zone->has_details = true;
    }
    return !work->out_of_scope.failed;
}

static clouddns_status make_plan(const clouddns_planner *planner,
                                 const clouddns_endpoints *endpoints, planning *work,
                                 clouddns_plan *plan, clouddns_error **err)
{
    /* A declared zone that is missing is planned at the provider of the first zone. */
    cdns_capabilities defaults;
    CDNS_TRY(cdns_capabilities_parse(NULL, &defaults, err));
    const stored_zone *first = cdns_list_at(&planner->stored, 0);
    cdns_provider_info creator = {NULL, first ? &first->capabilities : &defaults,
                                  .creates_zones = true};
    if (!plan || planner->broken || !index_zones(planner, work) ||
        !cdns_list_push(&work->providers, &creator))
        return cdns_no_memory(err);
    cdns_zone_request zone_request = {&planner->config, endpoints, &work->providers,
                                      &work->out_of_scope};
    CDNS_TRY(cdns_plan_zones(&zone_request, &work->zones, plan, NULL, &work->missing, err));
    return cdns_plan_names(&(cdns_plan_request){&planner->config, &work->zones, endpoints}, plan,
                           &work->missing, err);
}

clouddns_status clouddns_planner_plan(clouddns_planner *planner,
                                      const clouddns_endpoints *endpoints, clouddns_plan **out,
                                      clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = NULL;
    CDNS_REQUIRE(planner, err);
    CDNS_REQUIRE(endpoints, err);
    planning work = {0};
    clouddns_plan *plan = cdns_plan_new(planner->config.owner, endpoints);
    clouddns_status status = make_plan(planner, endpoints, &work, plan, err);
    if (status) {
        clouddns_plan_free(plan);
    } else {
        cdns_plan_sort(plan);
        *out = plan;
    }
    cdns_missing_free(&work.missing);
    cdns_list_free(&work.providers);
    cdns_list_free(&work.out_of_scope);
    cdns_zone_index_free(&work.zones);
    return status;
}
