#include "allocations.h"

#include <errno.h>
#include <jansson.h>
#include <stdlib.h>

static size_t made;
static size_t failing;
static bool keeps_failing;

static bool fails(void)
{
    if (!failing || ++made < failing || (made > failing && !keeps_failing))
        return false;
    errno = ENOMEM;
    return true;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): --wrap sets the names. */
#define WRAP(result, name, parameters, arguments)                                                  \
    result __real_##name parameters;                                                               \
    result __wrap_##name parameters;                                                               \
    result __wrap_##name parameters                                                                \
    {                                                                                              \
        return fails() ? NULL : __real_##name arguments;                                           \
    }

WRAP(void *, malloc, (size_t size), (size))
WRAP(void *, calloc, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, (void *memory, size_t size), (memory, size))
WRAP(char *, strdup, (const char *text), (text))
WRAP(char *, realpath, (const char *path, char *out), (path, out))
/* NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses) */

void allocations_fail_at(size_t number, bool lasting)
{
    json_set_alloc_funcs(__wrap_malloc, free);
    made = 0;
    failing = number;
    keeps_failing = lasting;
}

bool allocations_restore(void)
{
    bool reached = failing && made >= failing;
    failing = 0;
    return reached;
}
