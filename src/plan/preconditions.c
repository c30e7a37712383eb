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
                                       "regex_domain_filter",
                                       "regex_domain_exclusion",
                                       "domains_select_zones",
                                       "managed_record_types",
                                       "exclude_record_types",
                                       "external_dns",
                                       "policy",
                                       "registry",
                                       "types",
                                       "own_geoproximity",
                                       "adopt",
                                       "join",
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
    CDNS_EACH (const cdns_hold_change, change, &plan->hold_changes)
        add_named(index, change->zone->name, &seen, out);
    CDNS_EACH (const cdns_name_change, name_change, &plan->name_changes)
        for (const char *name = name_change->name; name; name = cdns_name_parent(name))
            add_named(index, name, &seen, out);
    cdns_table_free(&seen);
}

typedef struct {
    clouddns_plan *plan;
    cdns_missing *missing;
    cdns_arena arena;
    cdns_table listed; /* a key for each name and zone that the plan lists */
} finder;

/* Returns whether it was new. */
static bool note_listed(finder *work, const cdns_zone_state *zone, const char *name)
{
    const char *key = cdns_arena_printf(&work->arena, "%zu %s", zone->position, name);
    return key && !cdns_table_get(&work->listed, key) &&
           cdns_table_intern(&work->listed, &work->arena, key);
}

static void add_found_name(finder *work, const cdns_zone_state *zone, const char *name)
{
    static const clouddns_record *nothing[] = {NULL};
    if (zone->existence != CDNS_ZONE_EXISTS || !cdns_zone_is_usable(zone) ||
        !note_listed(work, zone, name))
        return;
    cdns_arena *arena = &work->plan->arena;
    const cdns_node *node = cdns_zone_node(zone, name, work->missing);
    size_t count = 0;
    for (const clouddns_record *set = node ? node->sets : NULL; set; set = set->next)
        count++;
    const clouddns_record **sets = cdns_arena_alloc(arena, (count + 1) * sizeof *sets);
    for (const clouddns_record *set = node && sets ? node->sets : NULL; set; set = set->next)
        sets[--count] = cdns_record_copy(arena, set);
    cdns_name_change found = {cdns_arena_strdup(arena, name),
                              cdns_zone_copy(arena, zone->zone),
                              zone,
                              nothing,
                              nothing,
                              sets};
    cdns_list_push(&work->plan->found_names, cdns_arena_copy(arena, &found, sizeof found));
}

clouddns_status cdns_plan_add_found_names(clouddns_plan *plan, const cdns_zone_index *index,
                                          cdns_missing *missing, clouddns_error **err)
{
    finder work = {plan, missing};
    cdns_list zones = {0};
    bool any = false;
    CDNS_EACH (const cdns_name_change, name_change, &plan->name_changes)
        any |= name_change->after_copy;
    CDNS_EACH (const cdns_name_change, name_change, &plan->name_changes)
        if (any)
            note_listed(&work, name_change->state, name_change->name);
    CDNS_EACH (const cdns_name_change, name_change, &plan->name_changes) {
        if (!name_change->after_copy)
            continue;
        const cdns_zone_state *own = name_change->state;
        cdns_zones_containing(index, name_change->name, &zones);
        CDNS_EACH (const cdns_zone_state, zone, &zones)
            add_found_name(&work, zone, name_change->name);
        for (const char *name = name_change->name; strlen(name) > strlen(own->name);
             name = cdns_name_parent(name))
            add_found_name(&work, own, name);
    }
    plan->arena.failed |= work.arena.failed || zones.failed;
    if (missing->count)
        cdns_list_truncate(&plan->found_names, 0);
    cdns_list_free(&zones);
    cdns_table_free(&work.listed);
    cdns_arena_free(&work.arena);
    return cdns_plan_check(plan, err);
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
