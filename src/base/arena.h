/* Memory that is freed all at once. A zeroed arena is empty. */
#ifndef CDNS_BASE_ARENA_H
#define CDNS_BASE_ARENA_H

#include <stdarg.h>

#include "base/error.h"

typedef struct {
    struct cdns_block *blocks;
    size_t used; /* bytes handed out */
    bool failed; /* some allocation has returned NULL */
} cdns_arena;

/* All of these give NULL when memory runs out. Memory is zeroed, and aligned for pointers. */
void *cdns_arena_alloc(cdns_arena *arena, size_t size);
void *cdns_arena_copy(cdns_arena *arena, const void *bytes, size_t size);
char *cdns_arena_strndup(cdns_arena *arena, const char *text, size_t length);
char *cdns_arena_strdup(cdns_arena *arena, const char *text); /* NULL stays NULL */
char *cdns_arena_printf(cdns_arena *arena, const char *format, ...) CDNS_PRINTF(2, 3);
char *cdns_arena_vprintf(cdns_arena *arena, const char *format, va_list args) CDNS_PRINTF(2, 0);

/* Copies a NULL-terminated list of strings. NULL gives an empty list. */
const char **cdns_arena_strings(cdns_arena *arena, const char *const *strings);

/* Forgets everything, but keeps the newest block for reuse. */
void cdns_arena_reset(cdns_arena *arena);

/* The same, but `failed` stays set, so that a loop can check it once at the end. */
void cdns_arena_reuse(cdns_arena *arena);

void cdns_arena_free(cdns_arena *arena);

/* Like cdns_arena_free, for secrets: overwrites them first. */
void cdns_arena_wipe(cdns_arena *arena);

#endif
