/* Applying a saved plan: all of it is checked before the first write. */
#include <clouddns/saved.h>

#include "base/text.h"
#include "plan/preconditions.h"
#include "plan/replay.h"
#include "plan/zone_changes.h"
#include "sync/apply.h"
#include "sync/fetch.h"
#include "sync/write_results.h"
#include "sync/zone_writer.h"

enum {
    MOST_NAMES_LISTED = 50,
};

typedef struct {
    cdns_cycle cycle;
    const clouddns_plan *saved;
    clouddns_endpoints *endpoints; /* one for each set that is written */
    cdns_list names;               /* of cdns_saved_name */

    cdns_buf differences;
    size_t difference_count;
} application;

static void add_difference(application *work, const char *name, const clouddns_zone *zone,
                           const char *what)
{
    if (++work->difference_count > MOST_NAMES_LISTED)
        return;
    cdns_buf_printf(&work->differences, "%s%s%s", work->differences.length ? "; " : "",
                    name ? name : "the zone ", name ? " in " : "");
    cdns_zone_describe(zone, &work->differences);
    cdns_buf_printf(&work->differences, " %s", what);
}

static clouddns_status refuse_if_different(application *work, clouddns_error **err)
{
    if (work->difference_count > MOST_NAMES_LISTED)
        cdns_buf_printf(&work->differences, "; and %zu more",
                        work->difference_count - MOST_NAMES_LISTED);
    CDNS_TRY(cdns_buf_check(&work->differences, err));
    if (work->difference_count == 0)
        return CLOUDDNS_OK;
    return cdns_fail(err, CLOUDDNS_ERR_STALE, "the plan is out of date, so %s: %s. Plan again",
                     work->cycle.wrote ? "no record was changed" : "nothing was changed",
                     cdns_buf_text(&work->differences));
}

static bool is_found_zone(const cdns_zone_state *state, const cdns_found_zone *found)
{
    return cdns_zones_alike(state->zone, found->zone) &&
           (!*found->provider_name || cdns_equal(state->provider->name, found->provider_name)) &&
           cdns_equal(clouddns_zone_setting(state->zone, "other_id"),
                      clouddns_zone_setting(found->zone, "other_id"));
}

/* A zone that has come since would have changed where the names belong. */
static clouddns_status compare_zones(application *work, clouddns_error **err)
{
    cdns_list states = {0};
    cdns_zones_of_plan(&work->cycle.zones, work->saved, &states);
    CDNS_EACH (const cdns_found_zone, found, &work->saved->found_zones) {
        size_t matches = 0;
        CDNS_EACH (const cdns_zone_state, state, &states)
            matches += is_found_zone(state, found);
        if (matches != 1)
            add_difference(work, NULL, found->zone,
                           matches ? "is there twice" : "is gone, or is at another provider");
    }
    CDNS_EACH (const cdns_zone_state, state, &states) {
        bool known = work->saved->is_undo; /* which places no name */
        CDNS_EACH (const cdns_found_zone, found, &work->saved->found_zones)
            known |= is_found_zone(state, found);
        if (!known)
            add_difference(work, NULL, state->zone, "is new");
    }
    work->differences.failed |= states.failed;
    cdns_list_free(&states);
    return refuse_if_different(work, err);
}

/* Marks it as picked among the zones with its name, as it was when the plan was made. */
static cdns_zone_state *pick_zone(application *work, const clouddns_zone *zone)
{
    CDNS_EACH (cdns_zone_state, state, &work->cycle.zones.all) {
        if (cdns_zones_alike(state->zone, zone)) {
            state->declared = true;
            return state;
        }
    }
    return NULL;
}

static clouddns_status add_zone_change(application *work, const clouddns_zone_change *change,
                                       clouddns_error **err)
{
    cdns_cycle *cycle = &work->cycle;
    size_t able;
    const cdns_provider_info *creator =
        cdns_zone_creator(&cycle->providers, change->provider_name, &able);
    if (change->creates &&
        (!creator || !cdns_config_includes_zone(&cycle->sync->config, change->zone))) {
        add_difference(work, NULL, change->zone,
                       "cannot be created with these providers and scope");
        return refuse_if_different(work, err);
    }
    clouddns_zone wanted = {"", change->zone->name, .is_private = change->zone->is_private};
    if (change->creates &&
        !cdns_add_absent_zone(&cycle->zones, &wanted, creator, CDNS_ZONE_PLANNED))
        return cdns_no_memory(err);
    cdns_zone_state *zone = pick_zone(work, change->zone);
    return zone && cdns_plan_add_zone_change(cycle->plan, zone, change->networks, change->creates)
               ? CLOUDDNS_OK
               : cdns_no_memory(err);
}

/* The changes are sorted, so those of one name and zone are neighbours. */
static clouddns_status gather_names(application *work, clouddns_error **err)
{
    const cdns_list *changes = &work->saved->changes;
    cdns_arena *arena = &work->cycle.arena;
    const clouddns_endpoint **wanted =
        cdns_arena_alloc(arena, (changes->count + 1) * sizeof *wanted);
    cdns_saved_name *name = NULL;
    CDNS_EACH (const clouddns_change, change, changes) {
        if (!wanted || (change->after && !work->saved->is_undo &&
                        !(wanted[change_at] = cdns_endpoint_for_change(work->endpoints, change))))
            return cdns_no_memory(err);
        if (!name || name->name_change != change->name_change) {
            cdns_saved_name next = {change->name_change,
                                    (const clouddns_change *const *)changes->items + change_at, 0,
                                    pick_zone(work, change->name_change->zone), wanted + change_at};
            name = cdns_arena_copy(arena, &next, sizeof next);
            if (!name || !cdns_list_push(&work->names, name))
                return cdns_no_memory(err);
        }
        name->count++;
    }
    CDNS_EACH (const cdns_name_change, found, &work->saved->found_names) {
        cdns_saved_name next = {found, .zone = pick_zone(work, found->zone)};
        CDNS_TRY(cdns_list_add(&work->names, cdns_arena_copy(arena, &next, sizeof next), err));
    }
    return CLOUDDNS_OK;
}

/* What the plan found must be compared with the zone itself, and not with the cache. */
static bool invalidate(const cdns_saved_name *name)
{
    cdns_name_change found = *name->name_change;

    /* The markers that an undo plan creates may be at other names. */
    found.creates = *found.creates ? found.creates : found.untouched;
    return !name->zone->cache || !name->zone->snapshot->markers_read ||
           cdns_invalidate_names(name->zone->cache, &found);
}

static clouddns_status find_zones(application *work, clouddns_error **err)
{
    cdns_cycle *cycle = &work->cycle;
    CDNS_EACH (const clouddns_zone_change, change, &work->saved->zone_changes)
        CDNS_TRY(add_zone_change(work, change, err));
    CDNS_TRY(gather_names(work, err));
    CDNS_EACH (const cdns_saved_name, name, &work->names)
        if (!name->zone || !invalidate(name))
            return cdns_no_memory(err);
    CDNS_EACH (const cdns_hold_change, saved, &work->saved->hold_changes) {
        cdns_hold_change change = *saved;
        change.state = pick_zone(work, saved->zone);
        if (!change.state)
            return cdns_no_memory(err);
        cdns_plan_add_hold_change(cycle->plan, change);
    }
    return cdns_zone_index_build(&cycle->zones, &cycle->sync->config) ? CLOUDDNS_OK
                                                                      : cdns_no_memory(err);
}

/* Where a sync would go on without a zone that it cannot read, a saved plan stops as a whole. */
static clouddns_status check_zones_were_read(const cdns_cycle *cycle, clouddns_error **err)
{
    CDNS_EACH (const cdns_zone_state, zone, &cycle->zones.all)
        if (zone->cache && zone->failure && zone->declared)
            return cdns_fail(err, CLOUDDNS_ERR_IO, "cannot read the zone %s (%s): %s", zone->name,
                             zone->zone->id, zone->failure);
    return CLOUDDNS_OK;
}

static clouddns_status replay_step(cdns_cycle *cycle, void *argument, cdns_missing *missing,
                                   clouddns_error **err)
{
    application *work = argument;
    CDNS_TRY(check_zones_were_read(cycle, err));
    cdns_list stale = {0};
    clouddns_status status =
        cdns_replay(&cycle->request, &work->names, cycle->plan, &stale, missing, err);
    CDNS_EACH (const cdns_saved_name, name, &stale)
        add_difference(work, name->name_change->name, name->zone->zone, "has changed");
    cdns_list_free(&stale);
    return status ? status : refuse_if_different(work, err);
}

static clouddns_status replay_and_change_zones(application *work, clouddns_error **err)
{
    cdns_cycle *cycle = &work->cycle;
    cdns_plan_mark before_names = cdns_plan_mark_now(cycle->plan);
    CDNS_TRY(cdns_fetch_and_run(cycle, replay_step, work, err));
    bool created;
    CDNS_TRY(cdns_apply_zone_changes(cycle, &created, err));
    if (!created)
        return CLOUDDNS_OK;
    cdns_plan_rewind_names(cycle->plan, before_names);
    return cdns_fetch_and_run(cycle, replay_step, work, err);
}

static clouddns_status finish_plan(application *work, clouddns_error **err)
{
    clouddns_plan *plan = work->cycle.plan;
    cdns_table named = {0};
    CDNS_EACH (const cdns_name_change, name_change, &plan->name_changes) {
        if (!cdns_table_get(&named, name_change->name))
            cdns_plan_add_verdict(plan, name_change->name, CLOUDDNS_OUTCOME_CHANGED);
        plan->arena.failed |= !cdns_table_put(&named, name_change);
    }
    cdns_table_free(&named);
    CDNS_EACH (const clouddns_problem, problem, &work->saved->problems.list)
        cdns_problems_add_copy(&plan->problems, problem);
    return cdns_plan_check(plan, err);
}

static clouddns_status apply(application *work, clouddns_error **err)
{
    cdns_cycle *cycle = &work->cycle;
    if (!cdns_equal(work->saved->owner, cycle->sync->config.owner))
        return cdns_fail(err, CLOUDDNS_ERR_INPUT, "the plan was made for the owner %s, not for %s",
                         work->saved->owner, cycle->sync->config.owner);
    cycle->request.endpoints = work->endpoints;
    cycle->request.lookups = NULL;
    cycle->plan->is_undo = work->saved->is_undo;
    cycle->request.writing = true;
    CDNS_TRY(compare_zones(work, err));
    CDNS_TRY(find_zones(work, err));
    clouddns_status status = replay_and_change_zones(work, err);
    status = status ? status : finish_plan(work, err);
    status = status ? status : cdns_apply_planned_names(cycle, err);
    cdns_plan_skip_unsent(cycle->plan);
    return status;
}

clouddns_status clouddns_sync_apply_plan(clouddns_sync *sync, clouddns_context *context,
                                         const clouddns_plan *plan, clouddns_plan **out,
                                         clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = NULL;
    CDNS_REQUIRE(plan, err);
    CDNS_TRY(cdns_plan_check_savable(plan, err));
    application work = {.saved = plan};
    CDNS_TRY(clouddns_endpoints_new(&work.endpoints, err));
    clouddns_status status =
        cdns_cycle_begin(&work.cycle, sync, context, NULL, CDNS_REFRESH_NOW, err);
    if (!status)
        status = apply(&work, err);
    status = cdns_cycle_end(&work.cycle, status, out);
    clouddns_endpoints_free(work.endpoints);
    cdns_list_free(&work.names);
    cdns_buf_free(&work.differences);
    return status;
}
