/* The promises that must hold across every single write, whatever the faults. */
#include <string.h>

#include "world.h"

enum {
    MOST_AT_NAME = 48
};

/* One name in one zone, on one side of a write. */
typedef struct {
    size_t set_count;
    size_t claim_count;
    record_set *sets[MOST_AT_NAME];
    claim claims[MOST_VALUES];
} view;

typedef struct {
    const actor *user;
    const zone *in;
    size_t name;
    const wish *wishes;
    view before;
    view after;
} name_write;

static void look(const zone *in, const contents *state, const char *name, view *out)
{
    out->set_count = 0;
    for (size_t i = 0; i < state->count && out->set_count < MOST_AT_NAME; i++)
        if (strcmp(state->sets[i]->name, name) == 0)
            out->sets[out->set_count++] = state->sets[i];
    out->claim_count = claims_at(in, state, name, out->claims);
}

static const record_set *twin_in(const view *side, const record_set *set)
{
    for (size_t i = 0; i < side->set_count; i++)
        if (same_content(side->sets[i], set) &&
            (*set->set_id == '#' || strcmp(side->sets[i]->set_id, set->set_id) == 0))
            return side->sets[i];
    return NULL;
}

static const claim *claim_on(const view *side, const record_set *set, int owner)
{
    for (const claim *each = side->claims; each < side->claims + side->claim_count; each++)
        if (strcmp(each->owner, owners[owner]) == 0 && claim_covers(each, set))
            return each;
    return NULL;
}

static bool has_class(const view *side, bool address)
{
    for (size_t i = 0; i < side->set_count; i++)
        if (is_address(side->sets[i]) == address)
            return true;
    return false;
}

/* Counts the wishes in hand for addresses or for text, in this zone or anywhere. */
/* A CNAME cannot be at an apex, so such an endpoint is invalid in that zone. */
static bool can_be_published(const name_write *write, const wish *asked, bool here)
{
    const char *name = names[write->name];
    for (const zone *in = the.zones; in < the.zones + ZONES; in++)
        if ((!here || in == write->in) && goes_to(asked, name, in) &&
            (asked->shape != HOST || strcmp(name, in->name) != 0))
            return true;
    return false;
}

static size_t count_wishes(const name_write *write, bool address, bool here, bool unusable)
{
    size_t count = 0;
    for (wish_role role = MAIN_ADDRESS; role <= RIVAL; role++) {
        const wish *each = &write->wishes[role];
        count += has_in_hand(write->user, each) && (role != TEXT) == address &&
                 is_unusable(each) == unusable && can_be_published(write, each, here);
    }
    return count;
}

/* A name stays up to date in a public parent in which it already is. */
static bool wants_class(const name_write *write, bool address)
{
    return count_wishes(write, address, false, false) > 0;
}

static bool has_value(const record_set *set, const char *value)
{
    for (const char *const *each = set->values; *each; each++)
        if (strcmp(*each, value) == 0)
            return true;
    return false;
}

static bool drops_a_value(const name_write *write, const record_set *lost)
{
    for (const char *const *value = lost->values; *value; value++) {
        bool kept = false;
        for (size_t i = 0; i < write->after.set_count; i++)
            kept |= has_value(write->after.sets[i], *value);
        if (!kept)
            return true;
    }
    return false;
}

static void check_ownership(const name_write *write, const record_set *lost)
{
    int owner = write->user->owner;
    bool repairs = lost->writer == PERSON && wants_class(write, is_address(lost));
    const claim *held = claim_on(&write->before, lost, owner);
    if (!held || (lost->writer != owner && !repairs))
        broken("%s changed a foreign record: %s", owners[owner], describe(lost));
    if (write->user->source >= 0 && !names_source(held, (unsigned)write->user->source) &&
        drops_a_value(write, lost))
        broken("%s changed another source's record: %s", owners[owner], describe(lost));
}

/* Whether a source has a usable wish here that may take the place of the set. */
static bool has_usable_wish(const name_write *write, const record_set *lost, int source)
{
    for (const wish *each = write->wishes; each < write->wishes + WISHES; each++) {
        bool address = each - write->wishes != TEXT;
        if (has_in_hand(write->user, each) && !is_unusable(each) &&
            (source < 0 || each->source == (unsigned)source) &&
            (address == is_address(lost) || is_type(lost, "CNAME") || each->shape == HOST))
            return true;
    }
    return false;
}

/* An invalid endpoint keeps its source's values. A pending one only yields to a usable endpoint. */
static void check_unusable(const name_write *write, const record_set *lost, const claim *held)
{
    const actor *user = write->user;
    for (wish_role role = MAIN_ADDRESS; role <= RIVAL; role++) {
        const wish *each = &write->wishes[role];
        if (held && has_in_hand(user, each) && is_unusable(each) &&
            (role != TEXT) == is_address(lost) && goes_to(each, names[write->name], write->in) &&
            names_source(held, each->source) &&
            strcmp(held->set_id, set_id_of(user->owner, role, each)) == 0 &&
            !has_usable_wish(write, lost, each->shape == PENDING ? -1 : (int)each->source))
            broken("%s dropped a value of a pending or invalid endpoint: %s", owners[user->owner],
                   describe(lost));
    }
}

static void check_incomplete_input(const name_write *write, const record_set *lost)
{
    const actor *user = write->user;
    const claim *held = claim_on(&write->before, lost, user->owner);
    if (!drops_a_value(write, lost))
        return;
    if (user->failed_source >= 0 && (!has_class(&write->after, is_address(lost)) ||
                                     names_source(held, (unsigned)user->failed_source)))
        broken("%s dropped a value while a source was failing: %s", owners[user->owner],
               describe(lost));
    check_unusable(write, lost, held);
}

static bool is_served_elsewhere(const name_write *write)
{
    for (const zone *other = the.zones; other < the.zones + ZONES; other++)
        for (size_t i = 0; other != write->in && i < other->now.count; i++)
            if (strcmp(other->now.sets[i]->name, names[write->name]) == 0)
                return true;
    return false;
}

/* No write can notice that the person has just deleted a set which it does not touch. */
static bool counts_on_lost_set(const name_write *write, bool address)
{
    const view *after = &write->after;
    for (const claim *each = after->claims; each < after->claims + after->claim_count; each++)
        if (strcmp(each->owner, owners[write->user->owner]) == 0 &&
            (strcmp(each->type, "TXT") != 0) == address)
            return the.disturbed[write->name];
    return false;
}

static void check_not_emptied(const name_write *write)
{
    const char *owner = owners[write->user->owner];
    size_t addresses = count_wishes(write, true, true, false);
    size_t texts = count_wishes(write, false, true, false);
    /* Where both are wanted, a CNAME and a text may conflict, and either may lose. */
    if (!addresses != !texts && has_class(&write->before, addresses) &&
        !has_class(&write->after, addresses) && !counts_on_lost_set(write, addresses))
        broken("%s left the wanted name %s empty of its kind", owner, names[write->name]);
    if (write->before.set_count == 0 || write->after.set_count > 0)
        return;
    if ((addresses || texts) && !the.disturbed[write->name])
        broken("%s left the wanted name %s empty", owner, names[write->name]);
    /* No write spans two zones, so nothing can stop others from taking the new copy away. */
    bool alone = !the.disturbed[write->name] && !(the.has_replica && write->user->owner == 0);
    if (alone && (wants_class(write, true) || wants_class(write, false)) &&
        write->user->source < 0 && !is_served_elsewhere(write))
        broken("%s left the wanted name %s empty before its new copy was written", owner,
               names[write->name]);
}

static void check_markers(const name_write *write)
{
    int owner = write->user->owner;
    for (size_t i = 0; i < write->after.set_count; i++) {
        record_set *set = write->after.sets[i];
        const record_set *old = twin_in(&write->before, set);
        set->writer = old ? old->writer : owner;
        if (set->writer == PERSON) {
            const claim *held = claim_on(&write->after, set, owner);
            if (held && sum_matches(held, set))
                broken("%s laid claim to a foreign record: %s", owners[owner], describe(set));
            continue;
        }
        const claim *held = claim_on(&write->after, set, set->writer);
        if (!held || !sum_matches(held, set))
            broken("%s left a record without its marker: %s", owners[owner], describe(set));
        const claim *was =
            old && set->writer != owner ? claim_on(&write->before, old, old->writer) : NULL;
        if (was && strcmp(was->value, held->value) != 0)
            broken("%s rewrote a foreign claim: %s", owners[owner], was->value);
    }
}

static bool is_in_play(const zone *in, const record_set *set)
{
    for (size_t i = 0; i < NAMES; i++)
        if (strcmp(set->name, names[i]) == 0 || strcmp(set->name, marker_name(in, names[i])) == 0)
            return true;
    return false;
}

void check_write(const actor *user, const zone *in, const contents *after)
{
    for (size_t i = 0; i < in->now.count; i++)
        if (find_set(after, in->now.sets[i]) != in->now.sets[i] && !is_in_play(in, in->now.sets[i]))
            broken("%s changed a foreign record: %s", owners[user->owner],
                   describe(in->now.sets[i]));
    for (size_t name = 0; name < NAMES; name++) {
        name_write write = {user, in, name, user->seen.of[name]};
        look(in, &in->now, names[name], &write.before);
        look(in, after, names[name], &write.after);
        for (size_t i = 0; i < write.before.set_count; i++) {
            if (twin_in(&write.after, write.before.sets[i]))
                continue;
            check_ownership(&write, write.before.sets[i]);
            check_incomplete_input(&write, write.before.sets[i]);
        }
        check_not_emptied(&write);
        check_markers(&write);
    }
}
