#include "plan/basis.h"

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

static void add_named(const cdns_sites *sites, const char *name, cdns_table *seen, cdns_list *out)
{
    const cdns_site *first = cdns_table_get(&sites->by_name, name);
    if (!first || cdns_table_get(seen, name))
        return;
    out->failed |= !cdns_table_put(seen, first);
    for (const cdns_site *site = first; site; site = site->twin)
        if (*site->zone->id)
            cdns_list_push(out, site);
}

void cdns_sites_bearing_on(const cdns_sites *sites, const clouddns_plan *plan, cdns_list *out)
{
    cdns_table seen = {0};
    cdns_list_truncate(out, 0);
    CDNS_EACH (const clouddns_zone_change, change, &plan->zone_changes)
        add_named(sites, change->zone->name, &seen, out);
    CDNS_EACH (const cdns_unit, unit, &plan->units)
        for (const char *name = unit->name; name; name = cdns_name_parent(name))
            add_named(sites, name, &seen, out);
    cdns_table_free(&seen);
}

clouddns_status cdns_plan_note_basis(cdns_planning *run, const char *const *settings,
                                     clouddns_error **err)
{
    clouddns_plan *plan = run->plan;
    cdns_arena *arena = &plan->arena;
    cdns_list sites = {0};
    cdns_sites_bearing_on(run->sites, plan, &sites);
    CDNS_EACH (const cdns_site, site, &sites) {
        cdns_found_zone found = {cdns_zone_copy(arena, site->zone),
                                 cdns_arena_strdup(arena, site->provider_name)};
        cdns_list_push(&plan->found_zones, cdns_arena_copy(arena, &found, sizeof found));
    }
    plan->settings = cdns_arena_strings(arena, settings);
    arena->failed |= sites.failed || plan->found_zones.failed;
    cdns_list_free(&sites);
    return cdns_plan_check(plan, err);
}

clouddns_status cdns_plan_require_basis(const clouddns_plan *plan, clouddns_error **err)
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

void cdns_unit_found(const cdns_unit *unit, cdns_list *out)
{
    const clouddns_record *const *const sides[] = {unit->deletes, unit->bystanders};
    for (size_t i = 0; i < CDNS_COUNT(sides); i++)
        for (const clouddns_record *const *record = sides[i]; *record; record++)
            cdns_list_push(out, *record);
}

bool cdns_zones_alike(const clouddns_zone *a, const clouddns_zone *b)
{
    return cdns_equal(a->name, b->name) && cdns_equal(a->id, b->id) &&
           a->is_private == b->is_private;
}

size_t clouddns_plan_setting_count(const clouddns_plan *plan)
{
    return plan ? cdns_strings_count(plan->settings) : 0;
}

const char *clouddns_plan_setting(const clouddns_plan *plan, size_t index)
{
    return index < clouddns_plan_setting_count(plan) ? plan->settings[index] : NULL;
}
