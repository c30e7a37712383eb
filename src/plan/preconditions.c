#include "plan/preconditions.h"

#include <clouddns/saved.h>

#include "base/settings.h"
#include "base/text.h"

bool cdns_setting_is_recorded(const char *setting)
{
    static const char *const keys[] = {"zone",
                                       "zone_type",
                                       "zone_tag",
                                       "domain",
                                       "exclude_domain",
                                       "policy",
                                       "registry",
                                       "types",
                                       "own_geoproximity",
                                       "adopt",
                                       "max_delete",
                                       "txt_prefix",
                                       "txt_suffix",
                                       "allow_mass_delete",
                                       "txt_wildcard_replacement"};
    for (size_t i = 0; i < CDNS_COUNT(keys); i++)
        if (cdns_setting_value(setting, keys[i]))
            return true;
    return false;
}

const char *const *cdns_recorded_settings(cdns_arena *arena, const char *const *settings)
{
    const char **kept = cdns_arena_alloc(arena, (cdns_strings_count(settings) + 1) * sizeof *kept);
    for (size_t count = 0; kept && settings && *settings; settings++)
        if (cdns_setting_is_recorded(*settings))
            kept[count++] = cdns_arena_strdup(arena, *settings);
    return arena->failed ? NULL : kept;
}

static void add_named(const cdns_zone_index *index, const char *name, cdns_table *seen,
                      cdns_list *out)
{
    const cdns_zone_state *first = cdns_table_get(&index->by_name, name);
    if (!first || cdns_table_get(seen, name))
        return;
    out->failed |= !cdns_table_put(seen, first);
    for (const cdns_zone_state *state = first; state; state = state->next)
        if (state->existence == CDNS_ZONE_EXISTS)
            cdns_list_push(out, state);
}

void cdns_zones_of_plan(const cdns_zone_index *index, const clouddns_plan *plan, cdns_list *out)
{
    cdns_table seen = {0};
    cdns_list_truncate(out, 0);
    CDNS_EACH (const clouddns_zone_change, change, &plan->zone_changes)
        add_named(index, change->zone->name, &seen, out);
    CDNS_EACH (const cdns_name_change, name_change, &plan->name_changes)
        for (const char *name = name_change->name; name; name = cdns_name_parent(name))
            add_named(index, name, &seen, out);
    cdns_table_free(&seen);
}

clouddns_status cdns_plan_add_preconditions(clouddns_plan *plan, const cdns_zone_index *index,
                                            const char *const *settings, clouddns_error **err)
{
    cdns_arena *arena = &plan->arena;
    cdns_list zones = {0};
    cdns_zones_of_plan(index, plan, &zones);
    CDNS_EACH (const cdns_zone_state, state, &zones) {
        cdns_found_zone found = {cdns_zone_copy(arena, state->zone),
                                 cdns_arena_strdup(arena, state->provider->name)};
        cdns_list_push(&plan->found_zones, cdns_arena_copy(arena, &found, sizeof found));
    }
    plan->settings = cdns_arena_strings(arena, settings);
    arena->failed |= zones.failed || plan->found_zones.failed;
    cdns_list_free(&zones);
    return cdns_plan_check(plan, err);
}

clouddns_status cdns_plan_check_savable(const clouddns_plan *plan, clouddns_error **err)
{
    CDNS_EACH (const clouddns_zone_change, change, &plan->zone_changes)
        for (size_t i = 0; change->creates && i < change_at; i++)
            if (cdns_zones_alike(clouddns_plan_zone_change(plan, i)->zone, change->zone))
                return cdns_fail(err, CLOUDDNS_ERR_UNSUPPORTED,
                                 "a saved plan cannot tell two new zones named %s apart; create "
                                 "them with a plain apply",
                                 change->zone->name);
    if (plan->settings)
        return CLOUDDNS_OK;
    return cdns_fail(err, CLOUDDNS_ERR_INVALID, "%s",
                     plan->applied ? "this is the report of an apply, not a plan to carry out"
                                   : "a plan of the planner alone knows no provider; make it with "
                                     "clouddns_sync_plan()");
}

void cdns_name_change_found(const cdns_name_change *name_change, cdns_list *out)
{
    const clouddns_record *const *const sides[] = {name_change->deletes, name_change->untouched};
    for (size_t i = 0; i < CDNS_COUNT(sides); i++)
        for (const clouddns_record *const *record = sides[i]; *record; record++)
            cdns_list_push(out, *record);
}

size_t clouddns_plan_setting_count(const clouddns_plan *plan)
{
    return plan ? cdns_strings_count(plan->settings) : 0;
}

const char *clouddns_plan_setting(const clouddns_plan *plan, size_t index)
{
    return index < clouddns_plan_setting_count(plan) ? plan->settings[index] : NULL;
}
