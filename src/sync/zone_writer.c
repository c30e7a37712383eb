#include "sync/zone_writer.h"

#include "base/digest.h"
#include "base/os.h"
#include "base/text.h"
#include "plan/zone_changes.h"
#include "provider/zones.h"
#include "sync/zone_list.h"

enum {
    REFERENCE_LENGTH = 26
};

static clouddns_status add_settings(cdns_cycle *cycle, const clouddns_zone_change *change,
                                    cdns_list *settings, clouddns_error **err)
{
    unsigned char random[16];
    char reference[REFERENCE_LENGTH + 1];
    CDNS_TRY(cdns_random(random, sizeof random, err));
    cdns_digest((const char *)random, sizeof random, REFERENCE_LENGTH, reference);
    cdns_arena *arena = &cycle->arena;
    cdns_list_push(settings, cdns_arena_printf(arena, "reference=clouddns-%s", reference));
    cdns_list_push(settings, cdns_arena_printf(arena, "comment=" CDNS_ZONE_COMMENT "%s",
                                               cycle->sync->config.owner));
    cdns_list_push(settings, change->zone->is_private ? "private=true" : "private=false");
    for (const char *const *network = change->networks; *network; network++)
        cdns_list_push(settings, cdns_arena_printf(arena, "network=%s", *network));
    return CLOUDDNS_OK;
}

static clouddns_status create(cdns_cycle *cycle, clouddns_zone_change *change, clouddns_error **err)
{
    cdns_zone_state *zone = change->state;
    clouddns_provider *provider = zone->provider->provider;
    /* The zone may be among those that could not be listed. */
    if (cycle->zones_uncertain)
        return cdns_fail(err, CLOUDDNS_ERR_IO, "the list of zones is not up to date");
    cdns_list settings = {0};
    CDNS_TRY(add_settings(cycle, change, &settings, err));
    clouddns_zone wanted = {"", zone->name, cdns_list_strings(&settings),
                            .is_private = change->zone->is_private};
    clouddns_zones answer = {0};
    cdns_cycle_unlock(cycle);
    clouddns_status status =
        settings.failed ? cdns_no_memory(err)
                        : cdns_zones_create(provider, cycle->context, &wanted, &answer, err);
    cdns_cycle_relock(cycle);
    const clouddns_zone *made =
        status ? NULL : cdns_zone_copy(&cycle->plan->arena, answer.list.items[0]);
    zone->cache = made ? cdns_zone_list_put(cycle->sync, provider, made) : NULL;
    if (zone->cache) {
        change->zone = made;
        zone->zone = zone->cache->zone;
        zone->snapshot = &zone->cache->snapshot;
        zone->existence = CDNS_ZONE_EXISTS;
    } else {
        /* It may exist all the same, so the next cycle must look before it creates another. */
        cycle->sync->zones_known = false;
        status = status ? status : cdns_no_memory(err);
    }
    cdns_zones_clear(&answer);
    cdns_list_free(&settings);
    return status;
}

static clouddns_status attach(cdns_cycle *cycle, const clouddns_zone_change *change,
                              clouddns_error **err)
{
    const cdns_zone_state *zone = change->state;
    zone->cache->has_details = false;
    clouddns_status status = CLOUDDNS_OK;
    cdns_cycle_unlock(cycle);
    /* A new zone comes with its first network. */
    for (size_t i = change->creates;
         !status && zone->provider->attaches_networks && i < cdns_strings_count(change->networks);
         i++)
        if (!cdns_zone_has_network(zone->zone, change->networks[i]))
            status = cdns_zones_attach(zone->cache->provider, cycle->context, zone->zone,
                                       change->networks[i], err);
    cdns_cycle_relock(cycle);
    return status;
}

static clouddns_status apply_one(cdns_cycle *cycle, clouddns_zone_change *change,
                                 clouddns_error **err)
{
    cdns_zone_state *zone = change->state;
    clouddns_error *cause = NULL;
    cycle->wrote = cycle->plan->applied = true;
    clouddns_status status = change->creates ? create(cycle, change, &cause) : CLOUDDNS_OK;
    status = status ? status : attach(cycle, change, &cause);
    bool unsure = cdns_status_is_fatal(status) || status == CLOUDDNS_ERR_RETRY;
    change->result = !status  ? CLOUDDNS_RESULT_APPLIED
                     : unsure ? CLOUDDNS_RESULT_UNKNOWN
                              : CLOUDDNS_RESULT_FAILED;
    if (!status || cdns_ends_cycle(cycle, status))
        return cdns_error_pass(err, status, cause);
    cdns_problems_add(&cycle->plan->problems, CLOUDDNS_SEVERITY_ERROR, CDNS_CODE_ZONE_FAILED,
                      zone->name, change->origin, "cannot %s the zone %s: %s",
                      zone->cache ? "attach a network to" : "create", zone->name,
                      clouddns_error_message(cause));
    cdns_problems_set_cause(&cycle->plan->problems, status);
    if (!zone->cache)
        zone->failure = "it could not be created";
    clouddns_error_free(cause);
    return CLOUDDNS_OK;
}

clouddns_status cdns_apply_zone_changes(cdns_cycle *cycle, bool *created, clouddns_error **err)
{
    *created = false;
    if (cycle->plan->zone_changes.count == 0)
        return CLOUDDNS_OK;
    CDNS_TRY(cdns_zone_list_lock(cycle, err));
    clouddns_status status = CLOUDDNS_OK;
    CDNS_EACH (clouddns_zone_change, change, &cycle->plan->zone_changes) {
        change->result = CLOUDDNS_RESULT_SKIPPED;
        /* A zone whose records cannot be read may still be attached. */
        if (!status && (change->creates || change->state->cache))
            status = apply_one(cycle, change, err);
        *created |= change->creates;
    }
    cdns_zone_list_unlock(cycle);
    if (!status && *created && !cdns_zone_index_build(&cycle->zones, &cycle->sync->config))
        return cdns_no_memory(err);
    return status;
}
