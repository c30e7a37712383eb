#include "cache/contributions.h"

#include <stdlib.h>

#include "base/text.h"

typedef struct {
    const char *tag;
    cdns_arena arena;
    cdns_contribution *first;
} source_entry;

static void free_entry(source_entry *entry)
{
    if (entry)
        cdns_arena_free(&entry->arena);
    free(entry);
}

static source_entry *obtain_entry(cdns_contributions *store, const char *tag)
{
    source_entry *entry = cdns_table_get(&store->by_source, tag);
    if (entry || !(entry = calloc(1, sizeof *entry)))
        return entry;
    entry->tag = cdns_arena_strdup(&entry->arena, tag);
    if (entry->tag && cdns_table_put(&store->by_source, entry))
        return entry;
    free_entry(entry);
    return NULL;
}

bool cdns_contributions_add(cdns_contributions *store, const cdns_contribution *contribution)
{
    source_entry *entry = obtain_entry(store, contribution->source_tag);
    if (!entry)
        return false;
    cdns_arena *arena = &entry->arena;
    cdns_contribution copy = {entry->first, cdns_arena_strdup(arena, contribution->source),
                              entry->tag, cdns_arena_strdup(arena, contribution->zone_id),
                              cdns_record_copy(arena, contribution->set)};
    cdns_contribution *kept = arena->failed ? NULL : cdns_arena_copy(arena, &copy, sizeof copy);
    entry->first = kept ? kept : entry->first;
    return kept != NULL;
}

bool cdns_contributions_add_gone(cdns_contributions *store, const char *source_tag)
{
    return obtain_entry(store, source_tag) != NULL;
}

bool cdns_contributions_is_gone(const cdns_contributions *store, const char *source_tag)
{
    const source_entry *entry = store ? cdns_table_get(&store->by_source, source_tag) : NULL;
    return entry && !entry->first;
}

void cdns_contributions_forget(cdns_contributions *store, const char *source_tag)
{
    free_entry(cdns_table_remove(&store->by_source, source_tag));
}

void cdns_contributions_clear(cdns_contributions *store, const cdns_table *kept)
{
    cdns_set_sources_clear(&store->set_sources);
    cdns_table *entries = &store->by_source;
    for (size_t slot = 0; slot < entries->capacity;) {
        const source_entry *entry = cdns_table_at(entries, slot);
        /* A removal moves another item into this slot. */
        if (entry && !(kept && cdns_table_get(kept, entry->tag)))
            cdns_contributions_forget(store, entry->tag);
        else
            slot++;
    }
    if (entries->count == 0)
        cdns_table_free(entries);
}

static void add_matching(const source_entry *entry, const char *zone_id, const char *name,
                         cdns_list *out)
{
    for (const cdns_contribution *each = entry ? entry->first : NULL; each; each = each->next)
        if (cdns_equal(each->set->name, name) && cdns_equal(each->zone_id, zone_id))
            cdns_list_push(out, each);
}

void cdns_contributions_find(const cdns_contributions *store, const char *source_tag,
                             const char *zone_id, const char *name, cdns_list *out)
{
    if (store && source_tag)
        add_matching(cdns_table_get(&store->by_source, source_tag), zone_id, name, out);
    const source_entry *entry;
    for (size_t at = 0; store && !source_tag && (entry = cdns_table_next(&store->by_source, &at));)
        add_matching(entry, zone_id, name, out);
}
