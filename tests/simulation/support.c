/* The linker sends the library's clock and randomness here, so that a seed fixes a whole run. */
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>
#include <time.h>

#include "world.h"

typedef struct block {
    struct block *earlier;
    max_align_t bytes[];
} block;

world the;
run_state run;
static block *blocks;
static uint64_t dice;
static uint64_t library_dice; /* apart, so that tuning the library keeps a seed's story */
static uint64_t now_ms;

/* SplitMix64. */
static uint64_t next(uint64_t *state)
{
    uint64_t mixed = *state += 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111ebU;
    return mixed ^ mixed >> 31;
}

unsigned roll(unsigned sides)
{
    return (unsigned)(next(&dice) % sides);
}

bool chance(unsigned percent)
{
    return roll(100) < percent;
}

void pass_time(uint64_t milliseconds)
{
    now_ms += milliseconds;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
int __wrap_clock_gettime(clockid_t clock, struct timespec *out);
int __wrap_nanosleep(const struct timespec *length, struct timespec *left);
int __wrap_getentropy(void *out, size_t length);

int __wrap_clock_gettime(clockid_t clock, struct timespec *out)
{
    (void)clock;
    *out = (struct timespec){(time_t)(now_ms / 1000), (long)(now_ms % 1000) * 1000000};
    return 0;
}

int __wrap_nanosleep(const struct timespec *length, struct timespec *left)
{
    (void)left;
    pass_time((uint64_t)length->tv_sec * 1000 + (uint64_t)length->tv_nsec / 1000000);
    return 0;
}

int __wrap_getentropy(void *out, size_t length)
{
    for (size_t i = 0; i < length; i++)
        ((unsigned char *)out)[i] = (unsigned char)next(&library_dice);
    return 0;
}
// NOLINTEND(bugprone-reserved-identifier)

void begin_world(uint64_t seed)
{
    the = (world){.seed = seed};
    dice = seed;
    dice = next(&dice);
    library_dice = ~dice;
    now_ms = 1000000;
}

void end_world(void)
{
    while (blocks) {
        block *earlier = blocks->earlier;
        free(blocks);
        blocks = earlier;
    }
}

void *keep(size_t size)
{
    block *added = calloc(1, sizeof *added + size);
    if (!added)
        broken("out of memory");
    added->earlier = blocks;
    blocks = added;
    return added->bytes;
}

const char *text(const char *format, ...)
{
    char line[4096];
    va_list args;
    va_start(args, format);
    (void)vsnprintf(line, sizeof line, format, args);
    va_end(args);
    size_t size = strlen(line) + 1;
    return memcpy(keep(size), line, size);
}

void trace(const char *format, ...)
{
    if (!run.verbose)
        return;
    va_list args;
    va_start(args, format);
    printf("%4u ", the.step);
    vprintf(format, args);
    putchar('\n');
    va_end(args);
}

void broken(const char *format, ...)
{
    char line[8192];
    va_list args;
    va_start(args, format);
    (void)vsnprintf(line, sizeof line, format, args);
    va_end(args);
    printf("seed %" PRIu64 ", step %u: %s\nto see it: %s --seed %" PRIu64 " --steps 1 --verbose\n",
           the.seed, the.step, line, program_invocation_short_name, the.seed);
    (void)fflush(stdout);
    /* In the middle of a call, so what is still allocated is no leak. */
    _Exit(run.expected && strstr(line, run.expected) ? 0 : 1);
}

void must(clouddns_status status)
{
    if (status)
        broken("a call that cannot fail here gave the status %d", status);
}
