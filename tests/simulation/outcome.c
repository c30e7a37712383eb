/* What the zones must hold once the faults have stopped. An empty plan alone would not show it. */
#include <string.h>

#include "world.h"

static bool is_in_the_way(const record_set *live, const record_set *wanted)
{
    if (strcmp(live->name, wanted->name) != 0)
        return false;
    if (is_type(live, "CNAME") != is_type(wanted, "CNAME"))
        return true;
    /* Folded items have no ids, so a foreign one with the same values could not be told apart. */
    if (*live->set_id == '#' && is_type(live, wanted->type) && same_values(live, wanted))
        return true;
    return is_address(live) == is_address(wanted) &&
           (!*live->set_id || !*wanted->set_id || strcmp(live->set_id, wanted->set_id) == 0);
}

/* An endpoint's A and AAAA sets are written together, so what blocks one blocks both. */
static bool blocks(const record_set *live, const record_set *wanted, record_set *const *all,
                   size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (is_address(all[i]) && is_address(wanted) &&
            strcmp(all[i]->set_id, wanted->set_id) == 0 && is_in_the_way(live, all[i]))
            return true;
    return is_in_the_way(live, wanted);
}

static void check_present(const actor *user, const zone *in, const record_set *wanted,
                          record_set *const *all, size_t count)
{
    for (size_t i = 0; i < in->now.count; i++) {
        const record_set *live = in->now.sets[i];
        if (live->writer == user->owner ? same_content(live, wanted)
                                        : blocks(live, wanted, all, count))
            return;
    }
    broken("no convergence: %s lacks %s in %s", owners[user->owner], describe(wanted), in->id);
}

static void check_absent(const actor *user, const zone *in, const char *name)
{
    claim claims[MOST_VALUES];
    size_t count = claims_at(in, &in->now, name, claims);
    for (size_t i = 0; i < count; i++)
        if (strcmp(claims[i].owner, owners[user->owner]) == 0)
            broken("no convergence: %s still holds %s in %s", owners[user->owner], claims[i].value,
                   in->id);
}

static bool is_apex_cname(const zone *in, const record_set *set)
{
    return is_type(set, "CNAME") && strcmp(set->name, in->name) == 0;
}

/* Gives the sets that a name's wishes ask of a zone, or false if it takes the planner's own rules
 * to say what becomes of them. */
static bool plain_sets(const actor *user, const zone *in, size_t name, record_set **sets,
                       size_t *count)
{
    *count = 0;
    for (wish_role role = MAIN_ADDRESS; role <= RIVAL; role++) {
        const wish *each = &user->seen.of[name][role];
        if (is_unusable(each))
            return false;
        size_t earlier = *count;
        if (goes_to(each, names[name], in))
            *count += sets_for(user->owner, name, role, each, sets + earlier);
        for (size_t i = 0; *count > earlier && i < earlier; i++)
            if (is_in_the_way(sets[i], sets[earlier]))
                return false;
        if (*count > earlier && is_apex_cname(in, sets[earlier]))
            return false;
    }
    return true;
}

/* One set that is in the way freezes the whole name, and its other zones lose nothing. */
static bool is_shared(const actor *user, size_t name)
{
    for (const zone *in = the.zones; in < the.zones + ZONES; in++)
        for (size_t i = 0; i < in->now.count; i++)
            if (in->now.sets[i]->writer != user->owner &&
                strcmp(in->now.sets[i]->name, names[name]) == 0)
                return true;
    return false;
}

static bool has_own_sets(const actor *user, const zone *in, size_t name)
{
    for (size_t i = 0; i < in->now.count; i++)
        if (in->now.sets[i]->writer == user->owner &&
            strcmp(in->now.sets[i]->name, names[name]) == 0)
            return true;
    return false;
}

static void check_name(const actor *user, size_t name)
{
    record_set *sets[ZONES][2 * WISHES];
    size_t counts[ZONES];
    size_t total = 0;
    for (size_t at = 0; at < ZONES; at++) {
        if (!plain_sets(user, &the.zones[at], name, sets[at], &counts[at]))
            return;
        total += counts[at];
    }
    bool shared = is_shared(user, name);
    for (size_t at = 0; at < ZONES; at++) {
        const zone *in = &the.zones[at];
        if (total == 0 || (counts[at] == 0 && !shared && !user->by_source))
            check_absent(user, in, names[name]);
        for (size_t i = 0; i < counts[at] && !(shared && has_own_sets(user, in, name)); i++)
            check_present(user, in, sets[at][i], sets[at], counts[at]);
        size_t held = 0;
        for (size_t i = 0; i < in->now.count; i++)
            held += strcmp(in->now.sets[i]->name, names[name]) == 0;
        if (!shared && !user->by_source && held != counts[at])
            broken("no convergence: %s has %zu sets at %s in %s, and wants %zu",
                   owners[user->owner], held, names[name], in->id, counts[at]);
    }
}

void check_outcome(const actor *user)
{
    for (size_t name = 0; name < NAMES; name++)
        check_name(user, name);
}
