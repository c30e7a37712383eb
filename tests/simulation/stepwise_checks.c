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

bool has_neighbours;

/* The digest of a value is the sum of a set that has only this value. */
static bool is_claimed(const record_set *set, const char *value, int owner)
{
    claim claims[MOST_VALUES];
    size_t count = claims_at(&the.zones[0], stored(), set->name, claims);
    for (claim *held = claims; held < claims + count; held++) {
        if (!claim_covers(held, set) || strcmp(held->owner, owners[owner]) != 0)
            continue;
        const char *field = strstr(held->value, " values=");
        for (const char *at = field ? strchr(field, '=') : ""; *at == '=' || *at == ',';
             at += SUM_LENGTH + 1) {
            (void)snprintf(held->sum, sizeof held->sum, "%.8s", at + 1);
            if (sum_matches(held, new_set(set->name, set->type, 0, value)))
                return true;
        }
    }
    return false;
}

static bool all_values_are_claimed(const record_set *set, int owner)
{
    for (const char *const *value = set->values; *value; value++) {
        bool by_hand = has_neighbours && strcmp(*value, PERSONS_ADDRESS) == 0;
        bool neighbours = has_neighbours && strcmp(*value, NEIGHBOURS_ADDRESS) == 0;
        if (is_claimed(set, *value, has_neighbours ? neighbours : owner) == by_hand)
            return false;
    }
    return true;
}

bool is_marked(const record_set *set, int owner)
{
    claim claims[MOST_VALUES];
    size_t count = claims_at(&the.zones[0], stored(), set->name, claims);
    for (size_t i = 0; i < count; i++)
        if (matches(&claims[i], set) && strcmp(claims[i].owner, owners[owner]) == 0)
            return true;
    return all_values_are_claimed(set, owner);
}

/* An edit that comes just between a read and a write can be lost, as the manual says. */
void check_step(const program *user, const record_set *before, const record_set *after)
{
    the.disturbed[0] |= kind.style != REFUSES && has_unread_edit && before && !is_marker(before);
    if (the.disturbed[0])
        return;
    const char *records = has_neighbours ? describe_records() : NULL;
    if (records && !(strstr(records, PERSONS_ADDRESS) && strstr(records, NEIGHBOURS_ADDRESS)))
        broken("a shared set has lost a value of others: %s", records);
    if (!has_neighbours && before && !is_marker(before) && before->writer != user->owner)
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

/* A contributor must not go on claiming a value that is gone. */
static bool claims_only_live_values(const claim *held, const record_set *set)
{
    const char *field = strstr(held->value, " values=");
    if (!field)
        return false;
    size_t claimed = strcspn(strchr(field, '='), " \"") / (SUM_LENGTH + 1);
    for (const char *const *value = set->values; *value; value++)
        claimed -= is_claimed(set, *value, strcmp(held->owner, owners[0]) != 0);
    return claimed == 0;
}

void check_markers_are_final(void)
{
    claim claims[MOST_VALUES];
    size_t count = claims_at(&the.zones[0], stored(), THE_NAME, claims);
    for (size_t i = 0; i < count; i++) {
        const record_set *set = find_set(stored(), new_set(THE_NAME, claims[i].type, 0, NULL));
        if (!set || !(sum_matches(&claims[i], set) || claims_only_live_values(&claims[i], set)) ||
            strstr(claims[i].value, " next="))
            broken("no convergence: this marker is left: %s", claims[i].value);
    }
    for (size_t i = 0; i < stored()->count; i++) {
        const record_set *set = stored()->sets[i];
        if (!is_marker(set) && set->writer != PERSON && !is_marked(set, set->writer))
            broken("in the end, a record of ours is not marked: %s", describe(set));
    }
}
