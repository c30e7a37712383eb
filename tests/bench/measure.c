#include "measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static _Noreturn void die(const char *message)
{
    (void)fprintf(stderr, "%s\n", message);
    _Exit(1);
}

double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static int compare(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare);
    return values[count / 2];
}

size_t parse_count(const char *text)
{
    char *end;
    size_t count = strtoul(text, &end, 10);
    if (*end || count == 0)
        die("a count must be a number above 0");
    return count;
}

void check(clouddns_status status, clouddns_error *const *err)
{
    if (status)
        die(clouddns_error_message(*err));
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (!memory)
        die("memory ran out");
    return memory;
}

void make_name(size_t index, const char *zone, char out[TEXT_SIZE])
{
    (void)snprintf(out, TEXT_SIZE, "svc-%zu.team-%zu.%s", index, index % 97, zone);
}

void make_address(size_t index, char out[TEXT_SIZE])
{
    (void)snprintf(out, TEXT_SIZE, "198.18.%zu.%zu", index >> 8 & 255, index & 255);
}

/* getrusage() would count what the parent had resident when it forked. */
size_t peak_memory(void)
{
    FILE *status = fopen("/proc/self/status", "r");
    if (!status)
        die("cannot read /proc/self/status");
    size_t kilobytes = 0;
    for (char line[TEXT_SIZE]; fgets(line, sizeof line, status);)
        if (strncmp(line, "VmHWM:", 6) == 0)
            kilobytes = strtoul(line + 6, NULL, 10);
    (void)fclose(status);
    return kilobytes * 1024;
}
