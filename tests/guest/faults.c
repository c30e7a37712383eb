/* A whole sync, from opening the provider to the report, with every NUMBERth allocation, or call to
 * the disk, failing in turn. Each name must be left as it was or as it is wanted, and the next try
 * must finish. */
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "allocations.h"
#include "base/text.h"
#include "disk.h"
#include "host.h"

#define BEFORE                                                                                     \
    "endpoints: [{name: kept.example.com, targets: 192.0.2.1},"                                    \
    "{name: moved.example.com, targets: 192.0.2.2}, {name: gone.example.com, targets: 192.0.2.3}]"

static const char *const names[] = {"kept.example.com", "moved.example.com", "gone.example.com",
                                    "new.example.com", "theirs.example.com"};

enum {
    NAMES = sizeof names / sizeof *names,
    TEXT_SIZE = 200
};

typedef struct {
    char of[NAMES][TEXT_SIZE];
} contents;

typedef struct {
    const scenario *given;
    clouddns_provider *witness;
    const clouddns_zone *zone;
    clouddns_endpoints *before;
    clouddns_endpoints *after;
    contents old;
    contents new;
} stage;

/* Also expects a marker for each name but theirs. */
static contents read_contents(const stage *on)
{
    contents found = {0};
    clouddns_records *records;
    size_t markers = 0;
    MUST(clouddns_provider_read_zone(on->witness, NULL, on->zone, &records, &error));
    for (size_t i = 0; i < clouddns_records_item_count(records); i++) {
        const clouddns_record *record = clouddns_records_item(records, i);
        const char *name = clouddns_record_name(record);
        size_t known = 0;
        while (known < NAMES && !cdns_equal(name, names[known]))
            known++;
        markers += strstr(name, "._clouddns.") != NULL;
        EXPECT(known < NAMES || strstr(name, "._clouddns.") || cdns_equal(name, "example.com"));
        for (size_t j = 0; known < NAMES && j < clouddns_record_target_count(record); j++) {
            size_t used = strlen(found.of[known]);
            snprintf(found.of[known] + used, TEXT_SIZE - used, "%u %s,",
                     (unsigned)clouddns_record_ttl(record), clouddns_record_target(record, j));
        }
    }
    for (size_t i = 0; i < NAMES - 1; i++)
        markers -= found.of[i][0] != '\0';
    EXPECT(markers == 0);
    clouddns_records_free(records);
    return found;
}

static void restore_zone(const stage *on, const clouddns_endpoints *wanted)
{
    clouddns_sync *sync;
    MUST(clouddns_sync_new(on->witness, "me", NULL, &sync, &error));
    host_apply(sync, wanted);
    clouddns_sync_free(sync);
}

/* Whether it claims that all went well. */
static bool sync_once(const stage *on, bool starving, clouddns_sync **sync)
{
    /* A second `memory` would hold other zones. */
    bool shared = cdns_after(on->given->spec, "memory");
    clouddns_error *error = NULL;
    clouddns_provider *provider = NULL;
    clouddns_source *source = NULL;
    clouddns_endpoints *wanted = NULL;
    clouddns_plan *report = NULL;
    char *text = NULL;
    bool failed = (!shared && clouddns_provider_open(on->given->spec, NULL, &provider, &error)) ||
                  clouddns_sync_new(shared ? on->witness : provider, "me", NULL, sync, &error) ||
                  host_open_source(on->given->input, &source, &error) ||
                  clouddns_source_read(source, NULL, &wanted, &error) ||
                  clouddns_endpoints_cover_kind(wanted, "file", &error) ||
                  clouddns_sync_apply(*sync, NULL, wanted, &report, &error) ||
                  clouddns_plan_render(report, CLOUDDNS_FORMAT_JSON, &text, &error);
    if (failed && starving && clouddns_error_status(error) != CLOUDDNS_ERR_NO_MEMORY)
        host_fail("another failure", clouddns_error_message(error), __FILE__, __LINE__);
    failed |= clouddns_plan_has_errors(report);
    for (size_t i = 0; i < clouddns_plan_problem_count(report); i++)
        puts(clouddns_problem_message(clouddns_plan_problem(report, i)));
    clouddns_string_free(text);
    clouddns_plan_free(report);
    clouddns_endpoints_free(wanted);
    clouddns_source_free(source);
    clouddns_provider_free(provider);
    clouddns_error_free(error);
    return !failed;
}

/* `sync` may be NULL. */
static void check_and_restore(const stage *on, bool done, clouddns_sync *sync)
{
    contents left = read_contents(on);
    for (size_t i = 0; i < NAMES; i++)
        EXPECT(cdns_equal(left.of[i], on->new.of[i]) ||
               (!done && cdns_equal(left.of[i], on->old.of[i])));
    if (sync) {
        host_apply(sync, on->after);
        left = read_contents(on);
        EXPECT(memcmp(&left, &on->new, sizeof left) == 0);
        EXPECT(host_apply(sync, on->before) > 0);
    }
    clouddns_sync_free(sync);
}

/* These give false once there is no such allocation or call. */
static bool fail_at(const stage *on, size_t number, bool starving, bool lasting)
{
    clouddns_sync *sync = NULL;
    (starving ? allocations_fail_at : disk_fail_at)(number, lasting);
    bool done = sync_once(on, starving, &sync);
    bool reached = starving ? allocations_restore() : disk_restore();
    EXPECT(reached || done);
    check_and_restore(on, done, sync);
    return reached;
}

static bool die_at(const stage *on, size_t number)
{
    clouddns_sync *sync = NULL;
    pid_t child = fork();
    if (child == 0) {
        disk_die_at(number);
        _exit(!sync_once(on, false, &sync));
    }
    int outcome;
    EXPECT(child > 0 && waitpid(child, &outcome, 0) == child);
    EXPECT(outcome == 0 || (WIFSIGNALED(outcome) && WTERMSIG(outcome) == SIGKILL));
    MUST(clouddns_sync_new(on->witness, "me", NULL, &sync, &error));
    check_and_restore(on, outcome == 0, sync);
    return outcome != 0;
}

void inject_faults(const scenario *given, bool starving)
{
    stage on = {given, .before = host_endpoints(BEFORE)};
    clouddns_zones *zones;
    clouddns_records *theirs;
    clouddns_source *source;
    MUST(clouddns_provider_open(given->spec, NULL, &on.witness, &error));
    MUST(clouddns_provider_list_zones(on.witness, NULL, &zones, &error));
    on.zone = clouddns_zones_item(zones, 0);
    MUST(clouddns_records_new(&theirs, &error));
    MUST(clouddns_records_add(theirs, names[NAMES - 1], "A", 60, STRINGS("192.0.2.9"), NULL,
                              &error));
    MUST(clouddns_provider_write_unguarded(on.witness, NULL, on.zone, NULL, theirs, &error));
    MUST(host_open_source(given->input, &source, &error));
    MUST(clouddns_source_read(source, NULL, &on.after, &error));
    clouddns_source_free(source);
    /* Or the records that the file made would be kept when the cluster does not want them. */
    MUST(clouddns_endpoints_cover_kind(on.after, "file", &error));
    restore_zone(&on, on.after);
    on.new = read_contents(&on);
    restore_zone(&on, on.before);
    on.old = read_contents(&on);
    for (size_t number = 1;; number += given->number) {
        printf("%zu\n", number);
        if (!fail_at(&on, number, starving, false) || !fail_at(&on, number, starving, true) ||
            (!starving && !die_at(&on, number)))
            break;
    }
    clouddns_records_free(theirs);
    clouddns_endpoints_free(on.before);
    clouddns_endpoints_free(on.after);
    clouddns_zones_free(zones);
    clouddns_provider_free(on.witness);
}
