/* Someone with a console, who knows nothing of markers. */
#include <string.h>

#include "world.h"

static const char *own_value(const char *type)
{
    if (strcmp(type, "A") == 0)
        return text("198.51.100.%u", roll(250));
    if (strcmp(type, "AAAA") == 0)
        return text("2001:db8:ffff::%x", 1 + roll(250));
    return text(strcmp(type, "TXT") == 0 ? "\"by hand %u\"" : "hand%u.example.org.", roll(250));
}

static record_set *pick_set(const contents *in, const char *name)
{
    record_set *picked = NULL;
    unsigned seen = 0;
    for (size_t i = 0; i < in->count; i++)
        if (strcmp(in->sets[i]->name, name) == 0 && roll(++seen) == 0)
            picked = in->sets[i];
    return picked;
}

static record_set *replace_set(contents *in, const record_set *old)
{
    record_set *edited = memcpy(keep(sizeof *old), old, sizeof *old);
    remove_set(in, old);
    add_set(in, edited);
    return edited;
}

static void add_record(contents *in, const char *name)
{
    static const char *const types[] = {"A", "A", "AAAA", "CNAME", "TXT"};
    const char *type = types[roll(5)];
    record_set *set = new_set(name, type, 300, own_value(type));
    if (!has_room_for(in, set))
        return;
    trace("the person adds %s", describe(set));
    add_set(in, set);
}

static void delete_record(contents *in, const record_set *set)
{
    trace("the person deletes %s", describe(set));
    remove_set(in, set);
    /* The items of a folded set move up. */
    unsigned position = 0;
    for (size_t i = 0; *set->set_id == '#' && i < in->count; i++)
        if (strcmp(in->sets[i]->name, set->name) == 0 && is_type(in->sets[i], set->type))
            replace_set(in, in->sets[i])->set_id = text("#%03u", position++);
}

static void edit_record(contents *in, const record_set *old)
{
    record_set *set = replace_set(in, old);
    /* A new TTL leaves the record its owner's: a marker's sum covers the targets alone. */
    if (!set->alias && !*set->set_id && roll(3) == 0) {
        set->ttl = 7200;
    } else {
        set->values[0] = own_value(set->alias ? "CNAME" : set->type);
        set->values[1] = NULL;
        set->writer = PERSON;
    }
    trace("the person edits %s", describe(set));
}

static void delete_marker(zone *in, const char *name)
{
    const char *marker = marker_name(in, name);
    trace("the person deletes the marker of %s", name);
    remove_set(&in->now, new_set(marker, "TXT", 0, NULL));
    log_change(in, marker);
    for (size_t i = 0; i < in->now.count; i++)
        if (strcmp(in->now.sets[i]->name, name) == 0)
            in->now.sets[i]->writer = PERSON;
}

void edit_by_hand(void)
{
    zone *in = &the.zones[roll(ZONES)];
    size_t at = roll(NAMES);
    if (!zone_holds(in, names[at]))
        return;
    run.edits++;
    the.last_token++;
    the.disturbed[at] = true;
    trace("in %s:", in->id);
    log_change(in, names[at]);
    const record_set *set = pick_set(&in->now, names[at]);
    unsigned deed = roll(10);
    if (deed < 2)
        add_record(&in->now, names[at]);
    else if (deed < 3)
        delete_marker(in, names[at]);
    else if (set && deed < 5)
        edit_record(&in->now, set);
    else if (set)
        delete_record(&in->now, set);
}
