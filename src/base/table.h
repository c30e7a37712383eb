/* A hash table of structs whose first member is their key, a `const char *`. A zeroed table is
 * empty. Each table has a random seed, so that names cannot be chosen to collide; the order of
 * iteration is therefore random too. */
#ifndef CDNS_BASE_TABLE_H
#define CDNS_BASE_TABLE_H

#include "base/arena.h"

typedef struct {
    void **items;
    uint32_t *hashes; /* 0 marks a free slot */
    size_t count;
    size_t capacity;
    uint64_t seed[2];
} cdns_table;

void *cdns_table_get(const cdns_table *table, const char *key);

/* A lookup in two steps, so that many lookups can wait for memory at once. The second step returns
 * the slot that most likely holds the key; the caller compares the keys. Change nothing in between.
 */
uint32_t cdns_table_prefetch(const cdns_table *table, const char *key);
size_t cdns_table_likely_slot(const cdns_table *table, uint32_t hash);

/* The item in a slot. NULL if the slot is free, or is not below `capacity`. */
static inline void *cdns_table_at(const cdns_table *table, size_t slot)
{
    return slot < table->capacity ? table->items[slot] : NULL;
}

/* Adds an item, or replaces the one with its key. False if memory ran out. */
bool cdns_table_put(cdns_table *table, const void *item);

/* Finds an item, or makes a zeroed one of `size` bytes, and a copy of its key, in `arena`. */
void *cdns_table_obtain(cdns_table *table, cdns_arena *arena, const char *key, size_t size);

/* The table's one copy of a string. NULL if memory ran out. */
const char *cdns_table_intern(cdns_table *table, cdns_arena *arena, const char *text);

/* Returns the item that was taken out, or NULL. */
void *cdns_table_remove(cdns_table *table, const char *key);

/* The next item, or NULL at the end. Start with *position at 0, and change nothing meanwhile. */
void *cdns_table_next(const cdns_table *table, size_t *position);

void cdns_table_free(cdns_table *table);

#endif
