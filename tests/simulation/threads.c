/* Many threads on one sync object, with real time: threads [WORLDS]. Each thread syncs its own
 * source, and is sometimes cancelled or asks for a name that is rejected. That must never change
 * the result of another thread. */
#include <clouddns/clouddns.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define STRINGS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define MUST(call) EXPECT((call) == CLOUDDNS_OK)

enum {
    CALLERS = 6,
    CALLS = 25,
    ZONES = 2,
    TEXT_SIZE = 64,
};

typedef struct {
    unsigned index;
    unsigned dice;
    atomic_uint version; /* of its address; 0 if it wants nothing */
    pthread_t thread;
} caller;

static struct {
    unsigned seed;
    bool has_whole_syncs; /* their input may be older than a caller's, and may then undo its work */
    clouddns_provider *provider;
    clouddns_zones *zones;
    clouddns_sync *sync;
    caller callers[CALLERS];
    atomic_bool stops;
    bool over;
} the;

static void expect(bool holds, const char *condition, int line)
{
    if (holds)
        return;
    printf("world %u, line %d: %s\n", the.seed, line, condition);
    (void)fflush(stdout);
    _Exit(1);
}

static unsigned roll(unsigned *dice, unsigned sides)
{
    *dice = *dice * 1103515245U + 12345U;
    return (*dice >> 16) % sides;
}

static void name_of(const caller *self, char out[TEXT_SIZE])
{
    (void)snprintf(out, TEXT_SIZE, "n%u.z%u.test", self->index, self->index % ZONES);
}

static void address_of(const caller *self, unsigned version, char out[TEXT_SIZE])
{
    (void)snprintf(out, TEXT_SIZE, "198.18.%u.%u", self->index, version);
}

/* A name of its own, and an address in a set that all share. */
static void add_endpoints(const caller *self, unsigned version, clouddns_endpoints *endpoints)
{
    char name[TEXT_SIZE];
    char address[TEXT_SIZE];
    char source[TEXT_SIZE];
    name_of(self, name);
    address_of(self, version, address);
    (void)snprintf(source, sizeof source, "source=app/%u", self->index);
    if (!version)
        return;
    MUST(clouddns_endpoints_add(endpoints, name, STRINGS(address), STRINGS(source), NULL));
    if (version % 2)
        MUST(clouddns_endpoints_add(endpoints, "all.z0.test", STRINGS(address),
                                    STRINGS(source, "shared=true"), NULL));
}

/* The version of the caller's address at a name; 0 if it has none there. */
static unsigned live_version(const caller *self, size_t zone, const char *name)
{
    char prefix[TEXT_SIZE];
    size_t length = (size_t)snprintf(prefix, sizeof prefix, "198.18.%u.", self->index);
    clouddns_records *records;
    MUST(clouddns_provider_read_name(the.provider, NULL, clouddns_zones_item(the.zones, zone), name,
                                     &records, NULL));
    unsigned version = 0;
    const char *target;
    for (size_t i = 0; (target = clouddns_record_target(clouddns_records_item(records, 0), i));
         i++) {
        if (strncmp(target, prefix, length) == 0) {
            EXPECT(version == 0);
            version = (unsigned)strtoul(target + length, NULL, 10);
        }
    }
    clouddns_records_free(records);
    return version;
}

static void check_live(const caller *self)
{
    char name[TEXT_SIZE];
    name_of(self, name);
    unsigned version = self->version;
    EXPECT(live_version(self, self->index % ZONES, name) == version);
    EXPECT(live_version(self, 0, "all.z0.test") == (version % 2 ? version : 0));
}

static void make_call(caller *self, bool calm)
{
    char source[TEXT_SIZE];
    (void)snprintf(source, sizeof source, "app/%u", self->index);
    bool hurried = !calm && roll(&self->dice, 4) == 0;
    bool has_bad_name = !calm && self->index == 0 && roll(&self->dice, 2);
    clouddns_context *context;
    clouddns_endpoints *endpoints;
    MUST(clouddns_context_new(NULL, NULL, &context, NULL));
    MUST(clouddns_endpoints_new(&endpoints, NULL));
    add_endpoints(self, self->version, endpoints);
    if (has_bad_name)
        MUST(clouddns_endpoints_add(endpoints, "bad.z0.test", STRINGS("192.0.2.1"), NULL, NULL));
    MUST(clouddns_context_configure(context, STRINGS(has_bad_name ? "fresh=true" : NULL), NULL));
    clouddns_context_set_timeout(context, hurried ? 1 + roll(&self->dice, 4) : 0);
    clouddns_plan *report;
    clouddns_error *error = NULL;
    clouddns_status status =
        clouddns_sync_apply_source(the.sync, context, source, endpoints, &report, &error);
    if (status && !(hurried && status == CLOUDDNS_ERR_TIMEOUT))
        expect(false, clouddns_error_message(error), __LINE__);
    clouddns_error_free(error);
    if (!status) {
        EXPECT(clouddns_plan_problem_count(report) == has_bad_name);
        if (!the.has_whole_syncs || calm)
            check_live(self);
    }
    clouddns_plan_free(report);
    clouddns_endpoints_free(endpoints);
    clouddns_context_free(context);
}

static void *call_often(void *argument)
{
    caller *self = argument;
    for (unsigned i = 0; i < CALLS; i++) {
        self->version = roll(&self->dice, 5);
        make_call(self, false);
    }
    return NULL;
}

static void sync_all(bool writing)
{
    clouddns_endpoints *endpoints;
    clouddns_plan *plan;
    MUST(clouddns_endpoints_new(&endpoints, NULL));
    for (const caller *each = the.callers; each < the.callers + CALLERS; each++)
        add_endpoints(each, each->version, endpoints);
    MUST((writing ? clouddns_sync_apply : clouddns_sync_plan)(the.sync, NULL, endpoints, &plan,
                                                              NULL));
    EXPECT(!clouddns_plan_has_errors(plan) && (!the.over || clouddns_plan_is_empty(plan)));
    clouddns_plan_free(plan);
    clouddns_endpoints_free(endpoints);
}

static void inject(clouddns_operation operation, clouddns_status status,
                   const char *const *settings)
{
    MUST(clouddns_provider_inject_fault(the.provider, operation, status, settings, NULL));
}

static void *disturb(void *unused)
{
    unsigned dice = the.seed;
    while (!the.stops) {
        unsigned deed = roll(&dice, 4);
        if (deed == 0)
            MUST(clouddns_sync_refresh(the.sync, NULL, NULL));
        else
            sync_all(the.has_whole_syncs && deed > 1);
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
    }
    return unused;
}

static void run_world(unsigned seed)
{
    the.seed = seed;
    the.has_whole_syncs = seed / 2 % 2;
    the.over = false;
    the.stops = false;
    MUST(clouddns_provider_open(seed % 3 ? "memory:zone=z0.test,zone=z1.test"
                                         : "memory:zone=z0.test,zone=z1.test,page_size=2",
                                NULL, &the.provider, NULL));
    MUST(clouddns_provider_list_zones(the.provider, NULL, &the.zones, NULL));
    MUST(clouddns_sync_new(
        the.provider, "me",
        STRINGS(seed % 2 ? "workers=3" : "workers=0", "audit=10m", "allow_mass_delete=true"),
        &the.sync, NULL));
    inject(CLOUDDNS_OPERATION_WRITE, CLOUDDNS_ERR_REJECTED, STRINGS("name=bad.z0.test"));
    inject(CLOUDDNS_OPERATION_WRITE, CLOUDDNS_ERR_UNKNOWN, STRINGS("times=2"));
    inject(CLOUDDNS_OPERATION_WRITE, CLOUDDNS_ERR_RETRY, STRINGS("times=2"));
    inject(CLOUDDNS_OPERATION_WRITE, CLOUDDNS_OK, STRINGS("delay=2ms"));
    pthread_t disturber;
    for (unsigned i = 0; i < CALLERS; i++) {
        the.callers[i].index = i;
        the.callers[i].dice = seed * CALLERS + i;
        the.callers[i].version = 0;
    }
    for (caller *each = the.callers; each < the.callers + CALLERS; each++)
        EXPECT(pthread_create(&each->thread, NULL, call_often, each) == 0);
    EXPECT(pthread_create(&disturber, NULL, disturb, NULL) == 0);
    for (caller *each = the.callers; each < the.callers + CALLERS; each++)
        pthread_join(each->thread, NULL);
    the.stops = true;
    pthread_join(disturber, NULL);
    for (caller *each = the.callers; each < the.callers + CALLERS; each++)
        make_call(each, true);
    the.over = true;
    sync_all(false);
    clouddns_sync_free(the.sync);
    clouddns_zones_free(the.zones);
    clouddns_provider_free(the.provider);
}

int main(int argc, char **argv)
{
    unsigned worlds = argc > 1 ? (unsigned)strtoul(argv[1], NULL, 10) : 12;
    for (unsigned seed = 0; seed < worlds; seed++)
        run_world(seed);
    printf("%u worlds with %d threads each; no call disturbed another\n", worlds, CALLERS);
    return 0;
}
