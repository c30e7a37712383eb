#include "sync/cycle.h"

#include <stdlib.h>

#include "base/text.h"
#include "sync/call_order.h"
#include "sync/refresh.h"
#include "sync/workers.h"
#include "sync/zone_list.h"
#include "sync/zone_lock.h"

typedef struct cdns_garbage {
    struct cdns_garbage *next;
    uint64_t last_user; /* no cycle that arrived later has seen it */
    void *object;
    void (*release)(void *object);
} garbage;

bool cdns_free_later(clouddns_sync *sync, void *object, void (*release)(void *object))
{
    garbage *added = malloc(sizeof *added);
    if (added) {
        *added = (garbage){sync->garbage, sync->arrivals, object, release};
        sync->garbage = added;
    }
    return added != NULL;
}

static void collect_garbage(clouddns_sync *sync)
{
    uint64_t oldest = UINT64_MAX;
    for (size_t i = 0; sync->garbage && i < sync->cycles.count; i++) {
        const cdns_cycle *cycle = sync->cycles.items[i];
        oldest = cycle->arrival < oldest ? cycle->arrival : oldest;
    }
    for (garbage **link = &sync->garbage, *item; (item = *link);) {
        if (item->last_user >= oldest) {
            link = &item->next;
            continue;
        }
        *link = item->next;
        item->release(item->object);
        free(item);
    }
}

size_t cdns_count_dns_providers(const clouddns_sync *sync)
{
    size_t count = 0;
    CDNS_EACH (const clouddns_provider, provider, &sync->providers)
        count += provider->dns.list_zones != NULL;
    return count;
}

bool cdns_ends_cycle(const cdns_cycle *cycle, clouddns_status status)
{
    return cdns_status_is_fatal(status) ||
           (status == CLOUDDNS_ERR_CREDENTIALS && cdns_count_dns_providers(cycle->sync) == 1);
}

void cdns_cycle_fail_zone(cdns_cycle *cycle, cdns_zone_state *zone, const char *action,
                          clouddns_status status, const char *cause)
{
    if (zone->failure)
        return;
    const char *kept = cdns_arena_strdup(&cycle->arena, cause);
    const char *id = zone->zone->id;
    bool plain = cdns_equal(id, zone->name);
    zone->failure = kept ? kept : cdns_out_of_memory;
    zone->failure_status = status;
    if (!cycle->plan)
        return;
    cdns_problems_add(
        &cycle->plan->problems, zone->late ? CLOUDDNS_SEVERITY_WARNING : CLOUDDNS_SEVERITY_ERROR,
        CDNS_CODE_ZONE_FAILED, zone->name, NULL, "cannot %s the zone %s%s%s%s: %s", action,
        zone->name, plain ? "" : " (", plain ? "" : id, plain ? "" : ")", cause);
    cdns_problems_set_cause(&cycle->plan->problems, status);
}

void cdns_cycle_unlock(const cdns_cycle *cycle)
{
    cdns_lock_release(&cycle->sync->lock);
}

void cdns_cycle_relock(const cdns_cycle *cycle)
{
    (void)cdns_lock_acquire(&cycle->sync->lock, NULL, NULL);
}

static void ask_controller(cdns_cycle *cycle)
{
    if (cycle->loop && !cycle->interrupted)
        cycle->interrupted = cycle->loop->input_changed(cycle->loop->self);
}

void cdns_cycle_poll_input(cdns_cycle *cycle)
{
    if (!cycle->loop)
        return;
    cdns_cycle_unlock(cycle);
    ask_controller(cycle);
    cdns_cycle_relock(cycle);
}

clouddns_status cdns_cycle_wait(cdns_cycle *cycle, clouddns_error **err)
{
    cdns_lock_release_and_wait(&cycle->sync->lock, CDNS_POLL_MS);
    cdns_workers_pass_on_messages(cycle);
    ask_controller(cycle);
    clouddns_status status = clouddns_context_check(cycle->context, err);
    cdns_cycle_relock(cycle);
    return status;
}

static clouddns_status arrive(cdns_cycle *cycle, clouddns_sync *sync, clouddns_error **err)
{
    CDNS_TRY(cdns_lock_acquire(&sync->lock, cycle->context, err));
    cycle->thread = pthread_self();
    cycle->arrival = ++sync->arrivals;
    clouddns_status status = CLOUDDNS_OK;
    CDNS_EACH (const cdns_cycle, other, &sync->cycles)
        if (pthread_equal(other->thread, cycle->thread))
            status = cdns_fail(err, CLOUDDNS_ERR_INVALID,
                               "a callback may not use the object that is calling it");
    status = status ? status : cdns_list_add(&sync->cycles, cycle, err);
    if (status)
        cdns_lock_release(&sync->lock);
    else
        cycle->sync = sync;
    return status;
}

clouddns_status cdns_cycle_start(cdns_cycle *cycle, clouddns_sync *sync, cdns_refresh refresh,
                                 clouddns_error **err)
{
    static const clouddns_endpoints none = {0};
    CDNS_REQUIRE(sync, err);
    CDNS_TRY(arrive(cycle, sync, err));
    cdns_plan_request *request = &cycle->request;
    cycle->plan = cdns_plan_new(sync->config.owner, request->endpoints);
    request->config = &sync->config;
    request->zones = &cycle->zones;
    request->endpoints = request->endpoints ? request->endpoints : &none;
    request->lookups = &cycle->lookups;
    request->contributions = &sync->contributions;
    request->allows_mass_delete = cdns_context_allows_mass_delete(cycle->context);
    cycle->declares_zones = request->writing && request->endpoints->zones.count;
    if (!cycle->plan)
        return cdns_no_memory(err);
    CDNS_TRY(cdns_wait_for_earlier_calls(cycle, err));
    return cdns_look_for_changes(cycle, refresh, err);
}

clouddns_status cdns_cycle_begin(cdns_cycle *cycle, clouddns_sync *sync,
                                 const clouddns_context *context,
                                 const clouddns_endpoints *endpoints, cdns_refresh refresh,
                                 clouddns_error **err)
{
    *cycle =
        (cdns_cycle){.context = context,
                     .kind = refresh == CDNS_REFRESH_NOW ? CDNS_CYCLE_EXCLUSIVE : CDNS_CYCLE_READS,
                     .request.endpoints = endpoints};
    CDNS_TRY(cdns_cycle_start(cycle, sync, refresh, err));
    return cycle->zones.incomplete || (cycle->zones_uncertain && refresh == CDNS_REFRESH_NOW)
               ? cdns_listing_error(sync, err)
               : CLOUDDNS_OK;
}

void cdns_cycle_clear(cdns_cycle *cycle, clouddns_status status)
{
    clouddns_sync *sync = cycle->sync;
    cdns_end_writing(cycle);
    CDNS_EACH (const cdns_zone_state, zone, &cycle->zones.all) {
        if (zone->cache) {
            zone->cache->must_forget |= status == CLOUDDNS_ERR_NO_MEMORY;
            cdns_zone_tidy(zone->cache);
        }
    }
    sync->zones_known &= status != CLOUDDNS_ERR_NO_MEMORY;
    cdns_table_free(&cycle->lookups);
    cdns_zone_index_free(&cycle->zones);
    cdns_list_free(&cycle->lookup_providers);
    cdns_list_free(&cycle->providers);
    cdns_arena_free(&cycle->arena);
    cdns_list_remove(&sync->cycles, cycle);
    collect_garbage(sync);
    cdns_lock_notify(&sync->lock);
}

clouddns_status cdns_cycle_end(cdns_cycle *cycle, clouddns_status status, clouddns_plan **out)
{
    clouddns_plan *plan = cycle->plan;
    if (out)
        *out = NULL;
    if (!cycle->sync)
        return status;
    cdns_cycle_clear(cycle, status);
    cdns_cycle_unlock(cycle);
    cdns_workers_pass_on_messages(cycle);
    if (out && plan && (!status || cycle->wrote) && !cdns_plan_check(plan, NULL)) {
        cdns_plan_sort(plan);
        *out = plan;
    } else {
        clouddns_plan_free(plan);
    }
    return status;
}
