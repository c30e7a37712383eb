/* Runs worlds, one a seed, until enough steps are taken: a storm of faults, and then a calm. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "world.h"

enum {
    STORM_STEPS = 400,
    CALM_CHANGES = 12,
    DEEPEST_NESTING = 3,
    /* An owner may wait for a name that another gives up, in each of its zones. */
    SETTLING_ROUNDS = 4,
};

static clouddns_sync *new_sync(const actor *user)
{
    clouddns_sync *sync;
    /* The mass-delete guard would hide what the others let through. guards.c tests it. */
    must(clouddns_sync_new(user->provider, owners[user->owner],
                           STRINGS("allow_mass_delete=true", text("interval=%dms", INTERVAL_MS),
                                   text("audit=%dms", AUDIT_INTERVALS * INTERVAL_MS)),
                           &sync, NULL));
    return sync;
}

static void restart(actor *user)
{
    trace("%s restarts", owners[user->owner]);
    clouddns_sync_free(user->sync);
    user->sync = new_sync(user);
    user->killed = false;
    run.restarts++;
}

/* Plans or applies what the actor has in hand. The plan is NULL after most failures. */
static clouddns_plan *call(const actor *user, clouddns_sync *sync, bool writing)
{
    clouddns_endpoints *endpoints = endpoints_of(user);
    clouddns_plan *plan;
    clouddns_error *error = NULL;
    trace("%s (actor %td) %s source %d, with %d failing", owners[user->owner], user - the.actors,
          writing ? "applies" : "plans", user->source, user->failed_source);
    clouddns_status status =
        user->source < 0 ? (writing ? clouddns_sync_apply
                                    : clouddns_sync_plan)(sync, NULL, endpoints, &plan, &error)
                         : (writing ? clouddns_sync_apply_source : clouddns_sync_plan_source)(
                               sync, NULL, sources[user->source], endpoints, &plan, &error);
    if (status && !the.fault_percent)
        broken("no convergence: with no fault, a call failed: %s", clouddns_error_message(error));
    clouddns_error_free(error);
    clouddns_endpoints_free(endpoints);
    return plan;
}

static void sync_in_storm(actor *user)
{
    if (user->busy)
        return;
    if (user < the.actors + OWNERS || chance(50))
        user->seen = the.wanted[user->owner];
    user->source = user->by_source ? (int)roll(SOURCES) : -1;
    user->failed_source = !user->by_source && chance(15) ? (int)roll(SOURCES) : -1;
    user->busy = true;
    clouddns_plan_free(call(user, user->sync, chance(90)));
    user->busy = false;
    if (user->killed || chance(3))
        restart(user);
}

void take_step(void)
{
    static unsigned nesting;
    if (nesting == DEEPEST_NESTING)
        return;
    nesting++;
    the.step++;
    run.steps++;
    unsigned deed = roll(100);
    if (deed < 45)
        sync_in_storm(&the.actors[roll(the.has_replica ? ACTORS : OWNERS)]);
    else if (deed < 80)
        change_wish((int)roll(OWNERS));
    else if (deed < 92)
        edit_by_hand();
    else
        pass_time(roll(2 * INTERVAL_MS));
    nesting--;
}

static const char *plan_text(const actor *user, clouddns_sync *sync, bool *empty)
{
    clouddns_plan *plan = call(user, sync, false);
    char *json;
    must(clouddns_plan_render(plan, CLOUDDNS_FORMAT_JSON, &json, NULL));
    const char *kept = memcpy(keep(strlen(json) + 1), json, strlen(json));
    *empty = clouddns_plan_is_empty(plan);
    clouddns_string_free(json);
    clouddns_plan_free(plan);
    return kept;
}

/* What a sync object remembers must give the plan that reading everything gives. */
static void compare_plans(const actor *user)
{
    bool empty;
    clouddns_sync *cold = new_sync(user);
    const char *from_nothing = plan_text(user, cold, &empty);
    const char *incremental = plan_text(user, user->sync, &empty);
    clouddns_sync_free(cold);
    run.plans_compared++;
    if (strcmp(from_nothing, incremental) != 0)
        broken("the incremental plan differs from a cold one:\n%s\n%s", incremental, from_nothing);
}

static void check_converged(const actor *user)
{
    bool empty;
    const char *plan = plan_text(user, user->sync, &empty);
    if (!empty)
        broken("no convergence: the plan after an apply is not empty:\n%s", plan);
}

/* A reconciler also remembers what its other sources want. So its plans equal a cold one's only
 * once each source has had its sync. */
static void sync_in_calm(actor *user, bool checked)
{
    int count = user->by_source ? SOURCES : 1;
    user->seen = the.wanted[user->owner];
    user->failed_source = -1;
    for (int source = 0; source < count; source++) {
        user->source = user->by_source ? source : -1;
        if (checked && !user->by_source)
            compare_plans(user);
        clouddns_plan_free(call(user, user->sync, true));
        if (checked)
            check_converged(user);
    }
    /* A source can hand its record over only after the sync of the one that takes it. */
    for (int source = 0; checked && user->by_source && source < count; source++) {
        user->source = source;
        clouddns_plan_free(call(user, user->sync, true));
    }
    for (int source = 0; checked && source < count; source++) {
        user->source = user->by_source ? source : -1;
        compare_plans(user);
    }
}

/* Runs timed cycles until nobody has written for a whole audit. */
static void settle(void)
{
    for (unsigned quiet = 0, cycles = 0; quiet < AUDIT_INTERVALS; cycles++) {
        uint64_t writes = run.writes;
        if (cycles == SETTLING_ROUNDS * AUDIT_INTERVALS)
            broken("no convergence: the owners never stop writing");
        pass_time(INTERVAL_MS);
        for (actor *user = the.actors; user < the.actors + OWNERS; user++)
            sync_in_calm(user, false);
        quiet = run.writes == writes ? quiet + 1 : 0;
    }
}

static void build_world(uint64_t seed)
{
    begin_world(seed);
    the.flavour = roll(FLAVOURS);
    the.page_size = 2 + roll(12);
    the.batch_size = 16 + roll(24);
    the.fault_percent = 2 + roll(12);
    the.pages_by_offset = the.flavour != BARE && chance(30);
    the.has_replica = chance(50);
    the.zones[0] = (zone){"public", "example.com", false};
    the.zones[1] = (zone){"private", "example.com", true};
    the.zones[2] = (zone){"child", "sub.example.com", false};
    /* A large zone is read in parts, and a small one whole. */
    for (zone *in = the.zones; in < the.zones + ZONES; in++)
        for (unsigned left = chance(30) ? 50 + roll(300) : roll(5); left > 0; left--)
            add_set(&in->now, new_set(text("%c%u.%s", 'a' + roll(26), left, in->name), "A", 300,
                                      "198.51.100.255"));
    for (int i = 0; i < ACTORS; i++) {
        actor *user = &the.actors[i];
        *user = (actor){i % OWNERS, i == OWNERS - 1 && chance(50), open_cloud(user)};
        user->sync = new_sync(user);
    }
    trace("flavour %d, pages of %u, by offset %d", the.flavour, the.page_size, the.pages_by_offset);
}

static void run_world(uint64_t seed)
{
    build_world(seed);
    while (the.step < STORM_STEPS)
        take_step();
    trace("the faults stop");
    the.fault_percent = 0;
    settle();
    for (const actor *user = the.actors; user < the.actors + OWNERS; user++)
        check_outcome(user);
    actor *user = &the.actors[roll(OWNERS)];
    for (unsigned i = 0; i < CALM_CHANGES; i++) {
        change_wish(user->owner);
        sync_in_calm(user, true);
    }
    for (user = the.actors; user < the.actors + ACTORS; user++) {
        clouddns_sync_free(user->sync);
        clouddns_provider_free(user->provider);
    }
    end_world();
}

int main(int argc, char **argv)
{
    uint64_t seed = 1;
    uint64_t steps = 20000;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--verbose") == 0) {
            run.verbose = true;
        } else if (i + 1 < argc && strcmp(argv[i], "--expect") == 0) {
            run.expected = argv[++i];
        } else if (i + 1 < argc && strcmp(argv[i], "--seed") == 0) {
            seed = strtoull(argv[++i], NULL, 10);
        } else if (i + 1 < argc && strcmp(argv[i], "--steps") == 0) {
            steps = strtoull(argv[++i], NULL, 10);
        } else {
            puts("usage: simulation [--seed N] [--steps N] [--verbose] [--expect TEXT]");
            return 2;
        }
    }
    uint64_t first = seed;
    for (; run.steps < steps; seed++) {
        run_world(seed);
        run_guarded_world(seed);
        run_sharing_world(seed);
    }
    printf("seeds %" PRIu64 " to %" PRIu64 ": %" PRIu64 " steps, %" PRIu64 " writes, %" PRIu64
           " lost races, %" PRIu64 " faults, %" PRIu64 " restarts, %" PRIu64
           " edits by hand, %" PRIu64 " held runs, %" PRIu64
           " plans compared; no promise was broken\n",
           first, seed - 1, run.steps, run.writes, run.stale_writes, run.faults, run.restarts,
           run.edits, run.holds, run.plans_compared);
    return run.expected != NULL;
}
