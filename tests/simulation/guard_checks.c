/* What must hold for each apply, given those before it. */
#include <string.h>

#include "guards.h"

/* NULL stands for any code, and for any name. */
bool has_problem(const clouddns_plan *report, const char *code, const char *name)
{
    const clouddns_problem *problem;
    for (size_t i = 0; (problem = clouddns_plan_problem(report, i)); i++)
        if ((!code || strcmp(clouddns_problem_code(problem), code) == 0) &&
            (!name || strcmp(clouddns_problem_name(problem), name) == 0))
            return true;
    return false;
}

static bool is_over_limit(unsigned removed, unsigned owned)
{
    return removed > 10 && removed * 100 > owned * 30;
}

static bool was_removed(const guarded_run *apply, size_t service)
{
    return apply->before->address[service] && !apply->after->address[service];
}

static bool is_own(const guarded_run *apply, const published *zones, size_t service)
{
    return zones->address[service] && zones->creator[service] == apply->cluster;
}

static bool is_own_and_unwanted(const guarded_run *apply, const published *zones, size_t service)
{
    return is_own(apply, zones, service) && !apply->input->of[service];
}

static bool has_address(service_state state)
{
    return state == OLD_ADDRESS || state == NEW_ADDRESS;
}

static void check_name(const guarded_run *apply, size_t service)
{
    const char *name = service_name(service);
    service_state wanted = apply->input->of[service];
    service_state live = apply->after->address[service];
    if (was_removed(apply, service) && wanted)
        broken("removed %s, which is wanted, pending or invalid", name);
    if (was_removed(apply, service) && apply->before->creator[service] != apply->cluster)
        broken("removed %s, which another cluster wrote", name);
    bool as_wanted = live == wanted && (!live || apply->after->cluster[service] == apply->cluster);
    if (!as_wanted && !has_problem(apply->report, NULL, name) &&
        (wanted || !has_problem(apply->report, "mass-delete", zone_name(zone_of(service)))))
        broken("the change to %s was neither applied nor reported", name);
}

/* Returns how many names the owner had. */
static unsigned check_limit(const guarded_run *apply)
{
    unsigned owned[MOST_ZONES + 1] = {0}; /* the last is the total */
    unsigned removed[MOST_ZONES + 1] = {0};
    for (size_t i = 0; i < SERVICES; i++) {
        owned[zone_of(i)] += apply->before->address[i] != ABSENT;
        owned[MOST_ZONES] += apply->before->address[i] != ABSENT;
        removed[zone_of(i)] += was_removed(apply, i);
        removed[MOST_ZONES] += was_removed(apply, i);
    }
    for (size_t at = 0; at <= MOST_ZONES; at++)
        if (!apply->allowed && is_over_limit(removed[at], owned[at]))
            broken("removed %u of %u names, which is over the limit", removed[at], owned[at]);
    return owned[MOST_ZONES];
}

static void check_hold(const guarded_run *apply, const hold *held)
{
    unsigned removed = 0;
    bool corrected = false;
    for (size_t i = 0; i < SERVICES; i++) {
        removed += held->names[i] && was_removed(apply, i);
        corrected |= held->names[i] && !is_own_and_unwanted(apply, apply->before, i);
        corrected |= held->unusable[i] && has_address(apply->input->of[i]);
    }
    if (!apply->allowed && removed && (!corrected || is_over_limit(removed, held->owned_before)))
        broken("repeating a run removed %u names that were held", removed);
}

void check_guards(const guarded_run *apply, hold *held)
{
    for (size_t i = 0; i < SERVICES; i++)
        check_name(apply, i);
    unsigned owned = check_limit(apply);
    check_hold(apply, held);
    bool is_held = has_problem(apply->report, "mass-delete", NULL);
    if (is_held && apply->allowed)
        broken("removals were held although the call allowed them");
    held->owned_before = !is_held ? 0 : held->owned_before ? held->owned_before : owned;
    for (size_t i = 0; i < SERVICES; i++) {
        held->names[i] = is_held && is_own_and_unwanted(apply, apply->after, i);
        held->unusable[i] = is_own(apply, apply->after, i) && apply->input->of[i] >= NO_ADDRESS;
    }
}

void check_delegations(const published *before, const published *after)
{
    for (size_t i = 0; i < SERVICES; i++)
        if (is_below_delegation(i) && after->address[i] && after->delegated[zone_of(i)] &&
            !before->delegated[zone_of(i)])
            broken("a new delegation hides %s", service_name(i));
}
