#include "base/arena.h"

#include <openssl/crypto.h>
#include <stdlib.h>
#include <string.h>

#include "base/buf.h"
#include "base/text.h"

/* Tests set 0, so that each piece is an allocation that can fail or be overrun by itself. */
#ifndef CDNS_LARGEST_BLOCK
#define CDNS_LARGEST_BLOCK (1 << 20)
#endif

enum {
    SMALLEST_BLOCK = 512,
    ALIGNMENT = 8
};

struct cdns_block {
    struct cdns_block *next;
    size_t size;
    size_t used;
    _Alignas(ALIGNMENT) char bytes[];
};

static void *take(cdns_arena *arena, size_t size, size_t alignment)
{
    struct cdns_block *block = arena->blocks;
    size_t start = block ? (block->used + alignment - 1) & ~(alignment - 1) : 0;
    if (!block || start > block->size || size > block->size - start) {
        size_t room = block ? block->size * 2 : SMALLEST_BLOCK;
        room = room > CDNS_LARGEST_BLOCK ? CDNS_LARGEST_BLOCK : room;
        room = room < size ? size : room;
        block = size < SIZE_MAX / 2 ? malloc(sizeof *block + room) : NULL;
        if (!block) {
            arena->failed = true;
            return NULL;
        }
        *block = (struct cdns_block){.next = arena->blocks, .size = room};
        arena->blocks = block;
        start = 0;
    }
    block->used = start + size;
    arena->used += size;
    return block->bytes + start;
}

void *cdns_arena_alloc(cdns_arena *arena, size_t size)
{
    void *memory = take(arena, size, ALIGNMENT);
    return memory ? memset(memory, 0, size) : NULL;
}

void *cdns_arena_copy(cdns_arena *arena, const void *bytes, size_t size)
{
    void *memory = take(arena, size, ALIGNMENT);
    return memory && size ? memcpy(memory, bytes, size) : memory;
}

char *cdns_arena_strndup(cdns_arena *arena, const char *text, size_t length)
{
    char *copy = take(arena, length + 1, 1);
    if (copy) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

char *cdns_arena_strdup(cdns_arena *arena, const char *text)
{
    return text ? cdns_arena_strndup(arena, text, strlen(text)) : NULL;
}

char *cdns_arena_vprintf(cdns_arena *arena, const char *format, va_list args)
{
    cdns_buf text = {0};
    cdns_buf_vprintf(&text, format, args);
    arena->failed |= text.failed;
    char *copy = text.failed ? NULL : cdns_arena_strndup(arena, cdns_buf_text(&text), text.length);
    cdns_buf_free(&text);
    return copy;
}

char *cdns_arena_printf(cdns_arena *arena, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = cdns_arena_vprintf(arena, format, args);
    va_end(args);
    return text;
}

const char **cdns_arena_strings(cdns_arena *arena, const char *const *strings)
{
    size_t count = cdns_strings_count(strings);
    const char **copy = cdns_arena_alloc(arena, (count + 1) * sizeof *copy);
    for (size_t i = 0; copy && i < count; i++) {
        copy[i] = cdns_arena_strdup(arena, strings[i]);
        if (!copy[i])
            return NULL;
    }
    return copy;
}

static void free_blocks(struct cdns_block *block)
{
    while (block) {
        struct cdns_block *next = block->next;
        free(block);
        block = next;
    }
}

void cdns_arena_reset(cdns_arena *arena)
{
    struct cdns_block *kept = arena->blocks;
    if (kept) {
        free_blocks(kept->next);
        kept->next = NULL;
        kept->used = 0;
    }
    *arena = (cdns_arena){.blocks = kept};
}

void cdns_arena_reuse(cdns_arena *arena)
{
    bool failed = arena->failed;
    cdns_arena_reset(arena);
    arena->failed = failed;
}

void cdns_arena_free(cdns_arena *arena)
{
    free_blocks(arena->blocks);
    *arena = (cdns_arena){0};
}

void cdns_arena_wipe(cdns_arena *arena)
{
    for (struct cdns_block *block = arena->blocks; block; block = block->next)
        OPENSSL_cleanse(block->bytes, block->size);
    cdns_arena_free(arena);
}
