/* A zone's record sets, in the order in which Route 53 lists them. */
#include <string.h>

#include "world.h"

const char *order_of(const char *name)
{
    size_t left = strlen(name);
    char *order = keep(left + 2);
    for (char *at = order; left > 0;) {
        const char *dot = memrchr(name, '.', left);
        const char *label = dot ? dot + 1 : name;
        at = mempcpy(at, label, (size_t)(name + left - label));
        *at++ = '.';
        left = dot ? (size_t)(dot - name) : 0;
    }
    return order;
}

record_set *new_set(const char *name, const char *type, uint32_t ttl, const char *value)
{
    record_set *set = keep(sizeof *set);
    *set = (record_set){name, order_of(name), type, "", "", ttl, false, {value}, PERSON};
    return set;
}

int compare_sets(const record_set *a, const record_set *b)
{
    int order = strcmp(a->order, b->order);
    order = order ? order : strcmp(a->type, b->type);
    return order ? order : strcmp(a->set_id, b->set_id);
}

/* All but the set id, which folded sets lack. */
bool same_values(const record_set *a, const record_set *b)
{
    size_t i = 0;
    while (a->values[i] && b->values[i] && strcmp(a->values[i], b->values[i]) == 0)
        i++;
    return !a->values[i] && !b->values[i];
}

bool same_content(const record_set *a, const record_set *b)
{
    return strcmp(a->name, b->name) == 0 && is_type(a, b->type) && a->ttl == b->ttl &&
           a->alias == b->alias && strcmp(a->weight, b->weight) == 0 && same_values(a, b);
}

bool is_type(const record_set *set, const char *type)
{
    return strcmp(set->type, type) == 0;
}

bool is_address(const record_set *set)
{
    return is_type(set, "A") || is_type(set, "AAAA") || is_type(set, "CNAME");
}

bool cannot_coexist(const record_set *a, const record_set *b)
{
    if (strcmp(a->name, b->name) != 0)
        return false;
    if (!is_type(a, b->type))
        return is_type(a, "CNAME") || is_type(b, "CNAME");
    return !*a->set_id || !*b->set_id || strcmp(a->set_id, b->set_id) == 0;
}

record_set *find_set(const contents *in, const record_set *like)
{
    for (size_t i = 0; i < in->count; i++)
        if (compare_sets(in->sets[i], like) == 0)
            return in->sets[i];
    return NULL;
}

bool has_room_for(const contents *in, const record_set *set)
{
    for (size_t i = 0; i < in->count; i++)
        if (cannot_coexist(in->sets[i], set))
            return false;
    return true;
}

void add_set(contents *to, record_set *set)
{
    if (to->count == MOST_SETS)
        broken("a zone has grown past %d sets", MOST_SETS);
    size_t at = to->count++;
    for (; at > 0 && compare_sets(to->sets[at - 1], set) > 0; at--)
        to->sets[at] = to->sets[at - 1];
    to->sets[at] = set;
}

void remove_set(contents *from, const record_set *like)
{
    size_t kept = 0;
    for (size_t i = 0; i < from->count; i++)
        if (compare_sets(from->sets[i], like) != 0)
            from->sets[kept++] = from->sets[i];
    from->count = kept;
}

void log_change(zone *in, const char *name)
{
    logged *entry = keep(sizeof *entry);
    *entry = (logged){in->log, the.last_token, name};
    in->log = entry;
}

const char *describe(const record_set *set)
{
    const char *line = text("%s %s%s %u %s/%s", set->name, set->type, set->alias ? " alias" : "",
                            (unsigned)set->ttl, set->set_id, set->weight);
    for (const char *const *value = set->values; *value; value++)
        line = text("%s %s", line, *value);
    return line;
}
