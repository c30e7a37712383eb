#include "cache/set_sources.h"

#include <stdlib.h>

#include "base/text.h"

typedef struct {
    const char *name;
    cdns_arena arena;
    cdns_set_sources *first;
} name_entry;

static void free_entry(name_entry *entry)
{
    if (entry)
        cdns_arena_free(&entry->arena);
    free(entry);
}

static void add_copy(name_entry *entry, const cdns_set_sources *item)
{
    cdns_arena *arena = &entry->arena;
    cdns_set_sources copy = {entry->first,
                             cdns_arena_strdup(arena, item->zone_id),
                             cdns_record_copy(arena, item->set),
                             cdns_arena_strdup(arena, item->sources),
                             cdns_arena_strdup(arena, item->marked),
                             item->planned};
    entry->first = cdns_arena_copy(arena, &copy, sizeof copy);
}

bool cdns_set_sources_put(cdns_set_sources_store *store, const cdns_set_sources *chain)
{
    name_entry *old = cdns_table_get(&store->by_name, chain->set->name);
    name_entry *entry = calloc(1, sizeof *entry);
    if (!entry)
        return false;
    entry->name = cdns_arena_strdup(&entry->arena, chain->set->name);
    for (const cdns_set_sources *item = old ? old->first : NULL; item; item = item->next)
        if (!cdns_equal(item->zone_id, chain->zone_id))
            add_copy(entry, item);
    for (const cdns_set_sources *item = chain; item; item = item->next)
        add_copy(entry, item);
    bool stored = !entry->arena.failed && cdns_table_put(&store->by_name, entry);
    free_entry(stored ? old : entry);
    return stored;
}

bool cdns_set_sources_has(const cdns_set_sources_store *store, const char *name)
{
    return cdns_table_get(&store->by_name, name) != NULL;
}

const cdns_set_sources *cdns_set_sources_find(const cdns_set_sources_store *store,
                                              const char *zone_id, const char *name, cdns_type type,
                                              const char *set_id, bool planned)
{
    const name_entry *entry = cdns_table_get(&store->by_name, name);
    for (const cdns_set_sources *item = entry ? entry->first : NULL; item; item = item->next)
        if (item->planned == planned && cdns_equal(item->zone_id, zone_id) &&
            item->set->type == type && cdns_equal(cdns_record_set_id(item->set), set_id))
            return item;
    return NULL;
}

void cdns_set_sources_clear(cdns_set_sources_store *store)
{
    name_entry *entry;
    for (size_t at = 0; (entry = cdns_table_next(&store->by_name, &at));)
        free_entry(entry);
    cdns_table_free(&store->by_name);
}
