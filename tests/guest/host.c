#include "host.h"

#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/buf.h"

void host_fail(const char *what, const char *why, const char *file, int line)
{
    fprintf(stderr, "%s:%d: %s: %s\n", file, line, what, why);
    fflush(stdout);
    _Exit(1);
}

clouddns_status host_open_source(const char *input, clouddns_source **out, clouddns_error **err)
{
    char server[100];
    snprintf(server, sizeof server, "server=%s", input);
    CDNS_TRY(clouddns_source_new(NULL, out, err));
    return strstr(input, "://") ? clouddns_source_add_cluster(*out, STRINGS(server), err)
                                : clouddns_source_add_path(*out, input, err);
}

clouddns_endpoints *host_endpoints(const char *format, ...)
{
    cdns_buf text = {0};
    va_list args;
    va_start(args, format);
    cdns_buf_vprintf(&text, format, args);
    va_end(args);
    clouddns_source *source;
    clouddns_endpoints *endpoints;
    MUST(clouddns_source_new(NULL, &source, &error));
    MUST(clouddns_source_add_text(source, "in.yaml", text.data, &error));
    MUST(clouddns_source_read(source, NULL, &endpoints, &error));
    clouddns_source_free(source);
    cdns_buf_free(&text);
    return endpoints;
}

size_t host_apply(clouddns_sync *sync, const clouddns_endpoints *wanted)
{
    clouddns_plan *report;
    MUST(clouddns_sync_apply(sync, NULL, wanted, &report, &error));
    const clouddns_problem *problem = clouddns_plan_problem(report, 0);
    if (problem)
        host_fail(clouddns_problem_code(problem), clouddns_problem_message(problem), __FILE__,
                  __LINE__);
    size_t changes = clouddns_plan_change_count(report);
    clouddns_plan_free(report);
    return changes;
}

int main(int argc, char **argv)
{
    if (argc != 5)
        return fputs("usage: host memory|disk|race|recovery|objects-memory|objects-race|cycle "
                     "PROVIDER INPUT NUMBER\n",
                     stderr),
               2;
    EXPECT(setlocale(LC_ALL, ""));
    signal(SIGPIPE, SIG_DFL);
    scenario given = {argv[2], argv[3], strtoul(argv[4], NULL, 10)};
    if (strcmp(argv[1], "memory") == 0 || strcmp(argv[1], "disk") == 0)
        inject_faults(&given, strcmp(argv[1], "memory") == 0);
    else if (strcmp(argv[1], "race") == 0)
        race(&given);
    else if (strcmp(argv[1], "recovery") == 0)
        recover(&given);
    else if (strcmp(argv[1], "objects-memory") == 0)
        starve_objects(&given);
    else if (strcmp(argv[1], "objects-race") == 0)
        race_on_objects(&given);
    else
        cycle(&given);
    sigset_t blocked;
    EXPECT(sigprocmask(SIG_BLOCK, NULL, &blocked) == 0 && !sigismember(&blocked, SIGPIPE));
    EXPECT(signal(SIGPIPE, SIG_DFL) == SIG_DFL);
    return 0;
}
