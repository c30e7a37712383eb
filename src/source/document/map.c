/* Repeated keys and merge keys. */
#include <string.h>

#include "source/document/builder.h"

enum {
    SMALL_MAP = 16 /* up to here, searching is cheaper than a table */
};

const char cdns_merge_key[] = "<<";

typedef struct {
    cdns_member *members;
    size_t count;
    bool indexed;
    cdns_table index;
    bool failed;
} unique_members;

/* Adds the member, or returns the one that already has its key. */
static cdns_member *add_or_find(unique_members *unique, const cdns_member *member)
{
    cdns_member *found = unique->indexed ? cdns_table_get(&unique->index, member->key) : NULL;
    for (size_t i = 0; !unique->indexed && !found && i < unique->count; i++)
        if (strcmp(unique->members[i].key, member->key) == 0)
            found = &unique->members[i];
    if (found)
        return found;
    cdns_member *added = &unique->members[unique->count++];
    *added = *member;
    unique->failed |= unique->indexed && !cdns_table_put(&unique->index, added);
    return NULL;
}

/* The maps that a merge key names: its value, or the items of that. */
static const cdns_value *merged_map(const cdns_member *member, size_t index)
{
    if (member->key != cdns_merge_key)
        return NULL;
    if (member->value->shape == CDNS_VALUE_LIST)
        return cdns_value_at(member->value, index);
    return index == 0 ? member->value : NULL;
}

static void add_own(cdns_value *map, unique_members *unique, const cdns_member *member,
                    cdns_arena *arena)
{
    cdns_member *earlier = add_or_find(unique, member);
    if (!earlier)
        return;
    cdns_duplicate_key repeat = {member->key, earlier->line, member->line, map->repeat};
    map->repeat = cdns_arena_copy(arena, &repeat, sizeof repeat);
    unique->failed |= !map->repeat;
    *earlier = *member;
}

clouddns_status cdns_map_set_members(cdns_value *map, const cdns_member *members, size_t count,
                                     const char *name, cdns_arena *arena, clouddns_error **err)
{
    size_t most = count;
    const cdns_value *merged;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; (merged = merged_map(&members[i], j)); j++) {
            if (merged->shape != CDNS_VALUE_MAP)
                return cdns_bad_input(err, name, members[i].line, "<< merges maps, but this is %s",
                                      cdns_value_describe(merged));
            most += merged->count;
        }
    }
    unique_members unique = {.members = cdns_arena_alloc(arena, most * sizeof *members),
                             .indexed = most > SMALL_MAP};
    if (!unique.members)
        return cdns_no_memory(err);
    for (size_t i = 0; i < count; i++)
        if (members[i].key != cdns_merge_key)
            add_own(map, &unique, &members[i], arena);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; (merged = merged_map(&members[i], j)); j++)
            for (size_t k = 0; k < merged->count; k++)
                add_or_find(&unique, &merged->members[k]);
    cdns_table_free(&unique.index);
    map->members = unique.members;
    map->count = unique.count;
    return unique.failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}
