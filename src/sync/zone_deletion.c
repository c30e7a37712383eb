/* Deleting a zone that we created, for a finalizer. */
#include "base/text.h"
#include "model/records.h"
#include "plan/zone_changes.h"
#include "provider/zones.h"
#include "sync/fetch.h"

/* A listing of zones may leave their comments out. */
static clouddns_status ask_for_details(cdns_cycle *cycle, void *selector, cdns_missing *missing,
                                       clouddns_error **err)
{
    CDNS_EACH (const cdns_zone_state, zone, &cycle->zones.all) {
        if (!cdns_zone_selector_matches(selector, zone->zone))
            continue;
        if (zone->failure)
            return cdns_fail(err, zone->failure_status, "cannot read the zone %s (%s): %s",
                             zone->name, zone->zone->id, zone->failure);
        if (!zone->has_details)
            cdns_missing_add_details(missing, zone);
    }
    return CLOUDDNS_OK;
}

/* Among zones with one name, only the one that we created is meant. */
static clouddns_status find_zone(const cdns_cycle *cycle, const char *selector,
                                 cdns_zone_state **out, clouddns_error **err)
{
    const char *owner = cycle->sync->config.owner;
    const clouddns_zone *foreign = NULL;
    CDNS_EACH (cdns_zone_state, zone, &cycle->zones.all) {
        if (!cdns_zone_selector_matches(selector, zone->zone))
            continue;
        if (!cdns_equal(cdns_after(clouddns_zone_setting(zone->zone, "comment"), CDNS_ZONE_COMMENT),
                        owner))
            foreign = zone->zone;
        else if (*out)
            return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                             "%s created several zones named %s; give the id, %s or %s", owner,
                             zone->name, (*out)->zone->id, zone->zone->id);
        else
            *out = zone;
    }
    if (!*out && foreign)
        return cdns_fail(err, CLOUDDNS_ERR_REJECTED,
                         "the zone %s (%s) is not deleted, because the owner %s did not create it",
                         foreign->name, foreign->id, owner);
    const clouddns_zone *excluded =
        *out && !cdns_config_overlaps_zone(&cycle->sync->config, (*out)->name) ? (*out)->zone
                                                                               : NULL;
    CDNS_EACH (const clouddns_zone, zone, &cycle->sync->out_of_scope.list)
        if (!*out && cdns_zone_selector_matches(selector, zone))
            excluded = zone;
    if (excluded)
        return cdns_fail(err, CLOUDDNS_ERR_REJECTED,
                         "the zone %s (%s) is not deleted, because a filter such as `zone` or "
                         "`domain` leaves it out",
                         excluded->name, excluded->id);
    return CLOUDDNS_OK;
}

/* The provider checks this too, but its message does not say what is left. */
static clouddns_status check_and_delete(const cdns_cycle *cycle, const cdns_zone_state *state,
                                        clouddns_error **err)
{
    clouddns_provider *provider = state->cache->provider;
    const clouddns_zone *zone = state->zone;
    clouddns_records *records;
    CDNS_TRY(clouddns_provider_read_zone(provider, (clouddns_context *)cycle->context, zone,
                                         &records, err));
    clouddns_status status = CLOUDDNS_OK;
    CDNS_EACH (const clouddns_record, set, &records->list)
        if (!status && !(cdns_equal(set->name, zone->name) &&
                         (set->type == CDNS_NS || cdns_equal(clouddns_record_type(set), "SOA"))))
            status = cdns_fail(err, CLOUDDNS_ERR_REJECTED,
                               "the zone %s (%s) is not deleted, because it still holds %s %s",
                               zone->name, zone->id, set->name, clouddns_record_type(set));
    clouddns_records_free(records);
    return status ? status : cdns_provider_delete_zone(provider, cycle->context, zone, err);
}

clouddns_status clouddns_sync_delete_zone(clouddns_sync *sync, clouddns_context *context,
                                          const char *zone, clouddns_error **err)
{
    CDNS_REQUIRE(sync, err);
    if (!zone || !*zone)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "the name or the id of the zone is missing");
    if (sync->config.policy != CDNS_POLICY_SYNC)
        return cdns_fail(err, CLOUDDNS_ERR_REJECTED, "the `policy` allows no zone to be deleted");
    cdns_cycle cycle;
    cdns_zone_state *found = NULL;
    clouddns_status status = cdns_cycle_begin(&cycle, sync, context, NULL, CDNS_REFRESH_NOW, err);
    status = status ? status : cdns_fetch_and_run(&cycle, ask_for_details, (void *)zone, err);
    status = status ? status : find_zone(&cycle, zone, &found, err);
    if (!status && found) {
        cdns_cycle_unlock(&cycle);
        status = check_and_delete(&cycle, found, err);
        cdns_cycle_relock(&cycle);
        sync->zones_known = false;
    }
    return cdns_cycle_end(&cycle, status, NULL);
}
