/* NUMBER cycles of one sync object, in each of which the input is read, a new name replaces the
 * last and another is refused. Prints the most heap bytes and descriptors of each tenth. */
#include <dirent.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>

#include "host.h"

static size_t heap_bytes(void)
{
#ifdef __GLIBC__
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
#else
    return 0;
#endif
}

static size_t descriptors(void)
{
    size_t count = 0;
    DIR *folder = opendir("/proc/self/fd");
    EXPECT(folder);
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

static void lock(clouddns_source *source, clouddns_sync *sync, size_t number)
{
    clouddns_endpoints *wanted;
    clouddns_plan *report;
    char name[40];
    MUST(clouddns_source_read(source, NULL, &wanted, &error));
    MUST(clouddns_endpoints_cover_kind(wanted, "file", &error));
    snprintf(name, sizeof name, "NAME-I%zu.example.com", number);
    MUST(clouddns_endpoints_add(wanted, name, STRINGS("192.0.2.1"), NULL, &error));
    snprintf(name, sizeof name, "name-%zu.example.org", number);
    MUST(clouddns_endpoints_add(wanted, name, STRINGS("192.0.2.1"), NULL, &error));
    MUST(clouddns_sync_apply(sync, NULL, wanted, &report, &error));
    for (size_t i = 0; i < clouddns_plan_problem_count(report); i++) {
        const clouddns_problem *problem = clouddns_plan_problem(report, i);
        if (strcmp(clouddns_problem_code(problem), "no-zone") != 0)
            host_fail("a problem", clouddns_problem_message(problem), __FILE__, __LINE__);
    }
    EXPECT(clouddns_plan_change_count(report) >= 2 && clouddns_plan_has_errors(report));
    clouddns_plan_free(report);
    clouddns_endpoints_free(wanted);
    if (number % 16 == 0)
        MUST(clouddns_sync_refresh(sync, NULL, &error));
}

void cycle(const scenario *given)
{
    clouddns_provider *provider;
    clouddns_sync *sync;
    clouddns_source *source;
    MUST(clouddns_provider_open(given->spec, NULL, &provider, &error));
    /* Removals are remembered for a time, which here must be short beside the run. */
    MUST(clouddns_sync_new(provider, "me", STRINGS("delete_window=10ms", "allow_mass_delete=true"),
                           &sync, &error));
    MUST(host_open_source(given->input, &source, &error));
    if (strstr(given->input, "://"))
        MUST(clouddns_source_wait(source, NULL, &error)); /* starts the watches */
    for (size_t tenth = 0, number = 0; tenth < 10; tenth++) {
        size_t most = 0;
        for (size_t i = 0; i < given->number / 10; i++) {
            lock(source, sync, number++);
            size_t now = heap_bytes();
            most = now > most ? now : most;
        }
        printf("%zu %zu\n", most, descriptors());
    }
    clouddns_source_free(source);
    clouddns_sync_free(sync);
    clouddns_provider_free(provider);
}
