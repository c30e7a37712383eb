/* What must hold after every single write, and what must hold in the end. */
#include <stdio.h>
#include <string.h>

#include "stepwise.h"

static bool is_marker(const record_set *set)
{
    return strstr(set->name, "._clouddns.") != NULL;
}

static bool matches(const claim *held, const record_set *set)
{
    claim next = *held;
    const char *field = strstr(held->value, " next=");
    (void)snprintf(next.sum, sizeof next.sum, "%.8s", field ? field + strlen(" next=") : "");
    return claim_covers(held, set) && (sum_matches(held, set) || sum_matches(&next, set));
}

bool is_marked(const record_set *set, int owner)
{
    claim claims[MOST_VALUES];
    size_t count = claims_at(&the.zones[0], stored(), set->name, claims);
    for (size_t i = 0; i < count; i++)
        if (matches(&claims[i], set) && strcmp(claims[i].owner, owners[owner]) == 0)
            return true;
    return false;
}

/* An edit that comes just between a read and a write can be lost, as the manual says. */
void check_step(const program *user, const record_set *before, const record_set *after)
{
    the.disturbed[0] |= kind.style != REFUSES && has_unread_edit && before && !is_marker(before);
    if (the.disturbed[0])
        return;
    if (before && !is_marker(before) && before->writer != user->owner)
        broken("a foreign record was touched: %s", describe(before));
    for (size_t i = 0; i < stored()->count; i++) {
        const record_set *set = stored()->sets[i];
        if (!is_marker(set) && set->writer != PERSON && !is_marked(set, set->writer))
            broken("a record of ours is not marked: %s", describe(set));
        if (after && set != after && cannot_coexist(set, after))
            broken("a CNAME shares its name: %s", describe(set));
    }
}

const char *describe_records(void)
{
    const char *all = "";
    for (size_t i = 0; i < stored()->count; i++) {
        const record_set *set = stored()->sets[i];
        if (is_marker(set))
            continue;
        all = text("%s%s%s %u", all, *all ? "; " : "", set->type, (unsigned)set->ttl);
        for (const char *const *value = set->values; *value; value++)
            all = text("%s %s", all, *value);
    }
    return all;
}

void check_markers_are_final(void)
{
    claim claims[MOST_VALUES];
    size_t count = claims_at(&the.zones[0], stored(), THE_NAME, claims);
    for (size_t i = 0; i < count; i++) {
        const record_set *set = find_set(stored(), new_set(THE_NAME, claims[i].type, 0, NULL));
        if (!set || !sum_matches(&claims[i], set) || strstr(claims[i].value, " next="))
            broken("no convergence: this marker is left: %s", claims[i].value);
    }
    for (size_t i = 0; i < stored()->count; i++) {
        const record_set *set = stored()->sets[i];
        if (!is_marker(set) && set->writer != PERSON && !is_marked(set, set->writer))
            broken("in the end, a record of ours is not marked: %s", describe(set));
    }
}
