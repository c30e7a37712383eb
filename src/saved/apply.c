/* Applying a saved plan: all of it is checked before the first write. */
#include <clouddns/saved.h>

#include "base/text.h"
#include "plan/basis.h"
#include "plan/render.h"
#include "saved/guard.h"
#include "saved/replay.h"
#include "sync/sending.h"

enum {
    MOST_READING_ROUNDS = 32,
    MOST_NAMES_TOLD = 50,
};

typedef struct {
    cdns_cycle cycle;
    const clouddns_plan *saved;
    clouddns_endpoints *endpoints; /* one for each set that is written */
    cdns_list names;               /* of cdns_saved_name */
    cdns_list changed_zones;       /* the site of each zone change */
    cdns_buf differences;
    size_t difference_count;
} application;

static void add_difference(application *work, const char *name, const clouddns_zone *zone,
                           const char *what)
{
    if (++work->difference_count > MOST_NAMES_TOLD)
        return;
    cdns_buf_printf(&work->differences, "%s%s%s", work->differences.length ? "; " : "",
                    name ? name : "the zone ", name ? " in " : "");
    cdns_render_zone_text(&work->differences, zone);
    cdns_buf_printf(&work->differences, " %s", what);
}

static clouddns_status refuse_if_different(application *work, clouddns_error **err)
{
    if (work->difference_count > MOST_NAMES_TOLD)
        cdns_buf_printf(&work->differences, "; and %zu more",
                        work->difference_count - MOST_NAMES_TOLD);
    CDNS_TRY(cdns_buf_check(&work->differences, err));
    if (work->difference_count == 0)
        return CLOUDDNS_OK;
    return cdns_fail(err, CLOUDDNS_ERR_STALE, "the plan is out of date, so %s: %s. Plan again",
                     work->cycle.wrote ? "no record was changed" : "nothing was changed",
                     cdns_buf_text(&work->differences));
}

static bool is_found_zone(const cdns_site *site, const cdns_found_zone *found)
{
    return cdns_zones_alike(site->zone, found->zone) &&
           cdns_equal(site->provider_name, found->provider_name) &&
           cdns_equal(clouddns_zone_setting(site->zone, "other_id"),
                      clouddns_zone_setting(found->zone, "other_id"));
}

/* A zone that has come since would have changed where the names belong. */
static clouddns_status compare_zones(application *work, clouddns_error **err)
{
    cdns_list sites = {0};
    cdns_sites_bearing_on(&work->cycle.sync->sites, work->saved, &sites);
    CDNS_EACH (const cdns_found_zone, found, &work->saved->found_zones) {
        size_t matches = 0;
        CDNS_EACH (const cdns_site, site, &sites)
            matches += is_found_zone(site, found);
        if (matches != 1)
            add_difference(work, NULL, found->zone,
                           matches ? "is there twice" : "is gone, or is at another provider");
    }
    CDNS_EACH (const cdns_site, site, &sites) {
        bool known = false;
        CDNS_EACH (const cdns_found_zone, found, &work->saved->found_zones)
            known |= is_found_zone(site, found);
        if (!known)
            add_difference(work, NULL, site->zone, "is new");
    }
    work->differences.failed |= sites.failed;
    cdns_list_free(&sites);
    return refuse_if_different(work, err);
}

/* Marks it as picked from its twins, as it was when the plan was made. */
static cdns_site *pick_site(application *work, const clouddns_zone *zone)
{
    CDNS_EACH (cdns_site, site, &work->cycle.sync->sites.all) {
        if (cdns_zones_alike(site->zone, zone)) {
            site->declared = true;
            return site;
        }
    }
    return NULL;
}

static clouddns_status stand_in_for(application *work, const clouddns_zone_change *change,
                                    cdns_site **out, clouddns_error **err)
{
    clouddns_sync *sync = work->cycle.sync;
    clouddns_provider *creator = NULL;
    size_t able = 0;
    CDNS_EACH (clouddns_provider, provider, &sync->providers) {
        if (provider->dns.create_zone && cdns_equal(provider->name, change->provider_name)) {
            creator = provider;
            able++;
        }
    }
    if (able != 1 || !cdns_rules_admit_zone(&sync->rules, change->zone)) {
        add_difference(work, NULL, change->zone,
                       "cannot be created with these providers and scope");
        return refuse_if_different(work, err);
    }
    clouddns_zone wanted = {"", change->zone->name, .is_private = change->zone->is_private};
    if (!cdns_track_temporary(sync, creator, &wanted))
        return cdns_no_memory(err);
    *out = pick_site(work, &wanted);
    return CLOUDDNS_OK;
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
        if (!wanted || (change->after &&
                        !(wanted[change_at] = cdns_endpoint_for_change(work->endpoints, change))))
            return cdns_no_memory(err);
        if (!name || name->unit != change->unit) {
            cdns_saved_name next = {change->unit,
                                    (const clouddns_change *const *)changes->items + change_at, 0,
                                    pick_site(work, change->unit->zone), wanted + change_at};
            name = cdns_arena_copy(arena, &next, sizeof next);
            if (!name || !cdns_list_push(&work->names, name))
                return cdns_no_memory(err);
        }
        name->count++;
    }
    return CLOUDDNS_OK;
}

static bool doubt_name(cdns_site *site, const char *name)
{
    return !site->snapshot.markers_read || !*site->zone->id ||
           cdns_snapshot_doubt(&site->snapshot, name) != NULL;
}

static clouddns_status find_sites(application *work, clouddns_error **err)
{
    clouddns_sync *sync = work->cycle.sync;
    work->cycle.reshaped = true;
    CDNS_EACH (const clouddns_zone_change, change, &work->saved->zone_changes) {
        cdns_site *site = change->creates ? NULL : pick_site(work, change->zone);
        if (change->creates)
            CDNS_TRY(stand_in_for(work, change, &site, err));
        CDNS_TRY(cdns_list_add(&work->changed_zones, site, err));
    }
    CDNS_TRY(gather_names(work, err));
    CDNS_EACH (const cdns_saved_name, name, &work->names) {
        cdns_unit found = *name->unit;
        found.site = name->site;
        found.creates = found.bystanders;
        if (!name->site || !cdns_unit_visit_names(&found, doubt_name))
            return cdns_no_memory(err);
    }
    CDNS_EACH (cdns_site, site, &sync->sites.all)
        site->failure = site->declared ? NULL : "the plan has no use for it";
    return cdns_sites_index(&sync->sites, &sync->rules) ? CLOUDDNS_OK : cdns_no_memory(err);
}

static clouddns_status replay_once(application *work, clouddns_error **err)
{
    cdns_planning *run = &work->cycle.run;
    size_t problems = run->plan->problems.list.count;
    CDNS_EACH (const cdns_saved_name, name, &work->names) {
        cdns_replay_outcome outcome = cdns_replay_name(run, name);
        cdns_planning_begin_name(run, NULL);
        if (run->failed || cdns_plan_check(run->plan, NULL))
            return cdns_no_memory(err);
        cdns_list *told = &run->plan->problems.list;
        const clouddns_problem *reason = cdns_list_at(told, told->count - 1);
        if (outcome == CDNS_NAME_FORBIDDEN)
            return cdns_fail(err, CLOUDDNS_ERR_INPUT, "the plan may not change %s in %s: %s",
                             name->unit->name, name->site->name, reason->message);
        if (outcome == CDNS_NAME_CHANGED)
            add_difference(work, name->unit->name, name->site->zone, "has changed");
        /* The saved plan has its warnings already. */
        cdns_list_truncate(told, problems);
    }
    return CLOUDDNS_OK;
}

static clouddns_status replay(application *work, clouddns_error **err)
{
    cdns_planning *run = &work->cycle.run;
    for (unsigned round = 0; round < MOST_READING_ROUNDS; round++) {
        cdns_plan_rewind(run->plan, (cdns_plan_mark){.problems = run->plan->problems.list.count});
        cdns_buf_truncate(&work->differences, 0);
        work->difference_count = 0;
        run->lacking = false;
        CDNS_EACH (cdns_site, site, &run->sites->all) {
            site->copy = NULL;
            site->miss_limit = SIZE_MAX;
        }
        CDNS_TRY(replay_once(work, err));
        if (!run->lacking)
            return refuse_if_different(work, err);
        CDNS_TRY(cdns_saved_read_misses(&work->cycle, err));
    }
    return cdns_fail(err, CLOUDDNS_ERR_RETRY, "the zones kept changing while they were read");
}

static clouddns_status change_zones(application *work, clouddns_error **err)
{
    clouddns_plan *plan = work->cycle.run.plan;
    bool created = false;
    CDNS_EACH (const clouddns_zone_change, saved, &work->saved->zone_changes) {
        cdns_tracked *zone = work->changed_zones.items[saved_at];
        clouddns_zone_change change = {cdns_zone_copy(&plan->arena, zone->site.zone),
                                       cdns_arena_strdup(&plan->arena, zone->provider->name),
                                       cdns_arena_strings(&plan->arena, saved->networks),
                                       saved->creates, CLOUDDNS_RESULT_SKIPPED};
        clouddns_zone_change *kept =
            plan->arena.failed ? NULL : cdns_arena_copy(&plan->arena, &change, sizeof change);
        CDNS_TRY(cdns_list_add(&plan->zone_changes, kept, err));
        if (!zone->site.failure)
            CDNS_TRY(cdns_apply_zone_change(&work->cycle, zone, kept, NULL, err));
        created |= saved->creates;
    }
    /* The writes to a new zone need its id. */
    return created ? replay(work, err) : CLOUDDNS_OK;
}

static clouddns_status finish_plan(application *work, clouddns_error **err)
{
    clouddns_plan *plan = work->cycle.run.plan;
    cdns_table named = {0};
    CDNS_EACH (const cdns_unit, unit, &plan->units) {
        if (!cdns_table_get(&named, unit->name))
            cdns_plan_add_verdict(plan, unit->name, CLOUDDNS_OUTCOME_CHANGED);
        plan->arena.failed |= !cdns_table_put(&named, unit);
    }
    cdns_table_free(&named);
    CDNS_EACH (const clouddns_problem, problem, &work->saved->problems.list)
        cdns_problems_add_copy(&plan->problems, problem);
    return cdns_plan_check(plan, err);
}

static clouddns_status apply(application *work, clouddns_error **err)
{
    cdns_cycle *cycle = &work->cycle;
    if (!cdns_equal(work->saved->owner, cycle->sync->rules.owner))
        return cdns_fail(err, CLOUDDNS_ERR_INPUT, "the plan was made for the owner %s, not for %s",
                         work->saved->owner, cycle->sync->rules.owner);
    cycle->run.endpoints = work->endpoints;
    cycle->run.lookups = NULL;
    cycle->run.writing = true;
    CDNS_TRY(compare_zones(work, err));
    CDNS_TRY(find_sites(work, err));
    CDNS_TRY(replay(work, err));
    CDNS_TRY(cdns_saved_check_removals(cycle, err));
    clouddns_status status = change_zones(work, err);
    if (!status)
        status = finish_plan(work, err);
    if (!status)
        return cdns_apply_units(cycle, false, err);
    CDNS_EACH (cdns_unit, unit, &cycle->run.plan->units)
        unit->result = CLOUDDNS_RESULT_SKIPPED;
    return status;
}

clouddns_status clouddns_sync_apply_plan(clouddns_sync *sync, clouddns_context *context,
                                         const clouddns_plan *plan, clouddns_plan **out,
                                         clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = NULL;
    CDNS_REQUIRE(plan, err);
    CDNS_TRY(cdns_plan_require_basis(plan, err));
    application work = {.saved = plan};
    CDNS_TRY(clouddns_endpoints_new(&work.endpoints, err));
    clouddns_status status = cdns_cycle_begin_afresh(&work.cycle, sync, context, NULL, err);
    if (!status)
        status = apply(&work, err);
    status = cdns_cycle_end(&work.cycle, status, out);
    clouddns_endpoints_free(work.endpoints);
    cdns_list_free(&work.names);
    cdns_list_free(&work.changed_zones);
    cdns_buf_free(&work.differences);
    return status;
}
