/* Threads that share one sync object, as the workers of a controller do:
 * callers PROVIDER THREADS CALLS MILLISECONDS OBJECTS TARGET [SETTING]
 *
 * Each thread makes up to CALLS one-source syncs within MILLISECONDS, and cycles through OBJECTS
 * objects of its own. A repeated call has a deadline of two seconds.
 * The result is printed as JSON. */
#include <clouddns/clouddns.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    MOST_THREADS = 100,
    DEADLINE_MS = 2000,
    ARGUMENTS = 7,
};

typedef struct {
    pthread_t thread;
    unsigned long done;
    unsigned long failed;
} caller;

static caller callers[MOST_THREADS];
static clouddns_sync *sync_object;
static unsigned long calls, objects;
static const char *target;
static double end_time;
static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static bool sync_one(const caller *self, unsigned long object)
{
    char name[64];
    char source[64];
    (void)snprintf(name, sizeof name, "t%td-%lu.example.com", self - callers, object);
    (void)snprintf(source, sizeof source, "app/t%td/%lu", self - callers, object);
    clouddns_context *context = NULL;
    clouddns_endpoints *wanted = NULL;
    clouddns_plan *report = NULL;
    bool failed = clouddns_context_new(NULL, NULL, &context, NULL) ||
                  clouddns_endpoints_new(&wanted, NULL) ||
                  clouddns_endpoints_add(wanted, name, (const char *[]){target, NULL}, NULL, NULL);
    clouddns_context_set_timeout(context, calls == 1 ? 0 : DEADLINE_MS);
    failed = failed ||
             clouddns_sync_apply_source(sync_object, context, source, wanted, &report, NULL) ||
             clouddns_plan_has_errors(report);
    clouddns_plan_free(report);
    clouddns_endpoints_free(wanted);
    clouddns_context_free(context);
    return !failed;
}

static void *call_repeatedly(void *argument)
{
    caller *self = argument;
    pthread_mutex_lock(&gate);
    pthread_mutex_unlock(&gate);
    for (unsigned long i = 0; i < calls && now() < end_time; i++)
        ++*(sync_one(self, i % objects) ? &self->done : &self->failed);
    return NULL;
}

int main(int argc, char **argv)
{
    unsigned long threads = argc < ARGUMENTS ? 0 : strtoul(argv[2], NULL, 10);
    if (threads < 1 || threads > MOST_THREADS)
        return fputs(
                   "usage: callers PROVIDER THREADS CALLS MILLISECONDS OBJECTS TARGET [SETTING]\n",
                   stderr),
               2;
    calls = strtoul(argv[3], NULL, 10);
    objects = strtoul(argv[5], NULL, 10);
    target = argv[6];
    clouddns_provider *provider = NULL;
    clouddns_plan *first = NULL;
    /* The first call reads the zone, which is not what is measured. */
    if (clouddns_provider_open(argv[1], NULL, &provider, NULL) ||
        clouddns_sync_new(provider, "me", (const char *[]){argv[ARGUMENTS], NULL}, &sync_object,
                          NULL) ||
        clouddns_sync_apply_source(sync_object, NULL, "app/none", NULL, &first, NULL))
        return 1;
    pthread_mutex_lock(&gate);
    for (caller *each = callers; each < callers + threads; each++)
        if (pthread_create(&each->thread, NULL, call_repeatedly, each))
            return 1;
    double began = now();
    end_time = began + strtod(argv[4], NULL) / 1000;
    pthread_mutex_unlock(&gate);
    unsigned long failed = 0;
    for (caller *each = callers; each < callers + threads; each++) {
        pthread_join(each->thread, NULL);
        failed += each->failed;
        printf("%s%lu", each == callers ? "{\"done\": [" : ", ", each->done);
    }
    printf("], \"failed\": %lu, \"seconds\": %f}\n", failed, now() - began);
    clouddns_plan_free(first);
    clouddns_sync_free(sync_object);
    clouddns_provider_free(provider);
    return 0;
}
