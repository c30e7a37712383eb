#include "base/table.h"

#include <stdlib.h>
#include <string.h>

#include "base/os.h"

enum {
    WALK_AHEAD = 32
};

static uint64_t rotate(uint64_t word, int bits)
{
    return word << bits | word >> (64 - bits);
}

static inline void sip_round(uint64_t v[4])
{
    v[0] += v[1];
    v[2] += v[3];
    v[1] = rotate(v[1], 13) ^ v[0];
    v[3] = rotate(v[3], 16) ^ v[2];
    v[0] = rotate(v[0], 32) + v[3];
    v[2] += v[1];
    v[1] = rotate(v[1], 17) ^ v[2];
    v[3] = rotate(v[3], 21) ^ v[0];
    v[2] = rotate(v[2], 32);
}

static inline void sip_absorb(uint64_t v[4], uint64_t word)
{
    v[3] ^= word;
    sip_round(v);
    v[0] ^= word;
}

/* SipHash-1-3. OpenSSL's allocates for each use, which costs more than the hash. */
static uint32_t hash_key(const cdns_table *table, const char *key)
{
    uint64_t v[4] = {table->seed[0] ^ 0x736f6d6570736575U, table->seed[1] ^ 0x646f72616e646f6dU,
                     table->seed[0] ^ 0x6c7967656e657261U, table->seed[1] ^ 0x7465646279746573U};
    size_t length = strlen(key);
    size_t at = 0;
    uint64_t word;
    for (; at + sizeof word <= length; at += sizeof word) {
        memcpy(&word, key + at, sizeof word);
        sip_absorb(v, word);
    }
    word = (uint64_t)length << 56;
    for (unsigned shift = 0; at < length; at++, shift += 8)
        word |= (uint64_t)(unsigned char)key[at] << shift;
    sip_absorb(v, word);
    v[2] ^= 0xff;
    for (int i = 0; i < 3; i++)
        sip_round(v);
    return (uint32_t)(v[0] ^ v[1] ^ v[2] ^ v[3]) | 1U;
}

/* Scales a hash to a capacity, which need not be a power of two. */
static size_t home_slot(uint32_t hash, size_t capacity)
{
    return (size_t)((uint64_t)hash * capacity >> 32);
}

static size_t next_slot(size_t slot, size_t capacity)
{
    return slot + 1 == capacity ? 0 : slot + 1;
}

static size_t slots_between(size_t from, size_t to, size_t capacity)
{
    return to >= from ? to - from : to + capacity - from;
}

static const char *key_of(const void *item)
{
    return *(const char *const *)item;
}

/* The slot that holds `key`, or the free one where it belongs. */
static size_t probe(const cdns_table *table, const char *key, uint32_t hash)
{
    size_t slot = home_slot(hash, table->capacity);
    __builtin_prefetch(&table->items[slot]);
    while (table->hashes[slot] &&
           (table->hashes[slot] != hash || strcmp(key_of(table->items[slot]), key) != 0))
        slot = next_slot(slot, table->capacity);
    return slot;
}

static bool make_room(cdns_table *table)
{
    if (table->count < table->capacity / 4 * 3)
        return true;
    size_t capacity = table->capacity ? table->capacity + table->capacity / 2 : 8;
    void **items =
        capacity < UINT32_MAX ? calloc(capacity, sizeof *items + sizeof *table->hashes) : NULL;
    if (!items)
        return false;
    uint32_t *hashes = (uint32_t *)(items + capacity);
    if (!table->capacity)
        cdns_random(table->seed, sizeof table->seed, NULL);
    for (size_t i = 0; i < table->capacity; i++) {
        if (!table->hashes[i])
            continue;
        size_t slot = home_slot(table->hashes[i], capacity);
        while (hashes[slot])
            slot = next_slot(slot, capacity);
        hashes[slot] = table->hashes[i];
        items[slot] = table->items[i];
    }
    free(table->items);
    table->items = items;
    table->hashes = hashes;
    table->capacity = capacity;
    return true;
}

static void fill(cdns_table *table, size_t slot, uint32_t hash, const void *item)
{
    table->count += !table->hashes[slot];
    table->hashes[slot] = hash;
    table->items[slot] = (void *)item;
}

void *cdns_table_get(const cdns_table *table, const char *key)
{
    return table->count ? table->items[probe(table, key, hash_key(table, key))] : NULL;
}

uint32_t cdns_table_prefetch(const cdns_table *table, const char *key)
{
    if (!table->count)
        return 0;
    uint32_t hash = hash_key(table, key);
    __builtin_prefetch(&table->hashes[home_slot(hash, table->capacity)]);
    __builtin_prefetch(&table->items[home_slot(hash, table->capacity)]);
    return hash;
}

size_t cdns_table_likely_slot(const cdns_table *table, uint32_t hash)
{
    if (!hash)
        return table->capacity;
    size_t slot = home_slot(hash, table->capacity);
    while (table->hashes[slot] && table->hashes[slot] != hash)
        slot = next_slot(slot, table->capacity);
    return slot;
}

bool cdns_table_put(cdns_table *table, const void *item)
{
    if (!item || !make_room(table))
        return false;
    uint32_t hash = hash_key(table, key_of(item));
    fill(table, probe(table, key_of(item), hash), hash, item);
    return true;
}

void *cdns_table_obtain(cdns_table *table, cdns_arena *arena, const char *key, size_t size)
{
    if (!make_room(table)) {
        arena->failed = true;
        return NULL;
    }
    uint32_t hash = hash_key(table, key);
    size_t slot = probe(table, key, hash);
    if (table->hashes[slot])
        return table->items[slot];
    size_t key_size = strlen(key) + 1;
    const char **item = cdns_arena_alloc(arena, size + key_size);
    if (item) {
        *item = memcpy((char *)item + size, key, key_size);
        fill(table, slot, hash, item);
    }
    return item;
}

const char *cdns_table_intern(cdns_table *table, cdns_arena *arena, const char *text)
{
    const void *item = cdns_table_obtain(table, arena, text, sizeof(const char *));
    return item ? key_of(item) : NULL;
}

void *cdns_table_remove(cdns_table *table, const char *key)
{
    if (!table->count)
        return NULL;
    size_t capacity = table->capacity;
    size_t hole = probe(table, key, hash_key(table, key));
    void *item = table->items[hole];
    if (!item)
        return NULL;
    /* Later items move up where their search would otherwise stop at the hole. */
    for (size_t slot = next_slot(hole, capacity); table->hashes[slot];
         slot = next_slot(slot, capacity)) {
        size_t home = home_slot(table->hashes[slot], capacity);
        if (slots_between(home, slot, capacity) >= slots_between(hole, slot, capacity)) {
            table->hashes[hole] = table->hashes[slot];
            table->items[hole] = table->items[slot];
            hole = slot;
        }
    }
    table->hashes[hole] = 0;
    table->items[hole] = NULL;
    table->count--;
    return item;
}

void *cdns_table_next(const cdns_table *table, size_t *position)
{
    while (*position < table->capacity) {
        /* The items lie all over memory, and the caller is about to read each. */
        if (table->capacity - *position > WALK_AHEAD)
            __builtin_prefetch(table->items[*position + WALK_AHEAD]);
        void *item = table->items[(*position)++];
        if (item)
            return item;
    }
    return NULL;
}

void cdns_table_free(cdns_table *table)
{
    free(table->items);
    *table = (cdns_table){0};
}
