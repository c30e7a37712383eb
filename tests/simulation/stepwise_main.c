/* Takes a name from each state to each other, on each kind of provider, with a fault at each call.
 * Usage: simulation-stepwise [--seed SCENARIO --verbose] [--expect TEXT] */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "stepwise.h"

typedef struct {
    const char *records; /* as describe_records() gives them */
    const char *ttl;
    const char *addresses[3];
    const char *text;
    const char *shared;
} state;

enum {
    NOTHING,
    ONE_ADDRESS,
    OTHER_ADDRESS,
    BOTH_FAMILIES,
    HOST_NAME,
    PLAIN_STATES = 8,
    SHARED_ADDRESS = PLAIN_STATES,
    OTHER_SHARED_ADDRESS,
    TWO_SHARED_ADDRESSES,
    NEIGHBOUR
};

static const state states[] = {
    {""},
    {"A 300 192.0.2.1", "ttl=300", {"192.0.2.1"}},
    {"A 300 192.0.2.2", "ttl=300", {"192.0.2.2"}},
    {"A 300 192.0.2.3; AAAA 300 2001:db8::3", "ttl=300", {"192.0.2.3", "2001:db8::3"}},
    {"CNAME 300 to.example.net.", "ttl=300", {"to.example.net"}},
    {"A 60 192.0.2.1", "ttl=60", {"192.0.2.1"}},
    {"AAAA 300 2001:db8::1", "ttl=300", {"2001:db8::1"}},
    {"A 300 192.0.2.1; TXT 300 \"hello\"", "ttl=300", {"192.0.2.1"}, "hello"},
    {"A 300 192.0.2.1", "ttl=300", {"192.0.2.1"}, .shared = "shared=true"},
    {"A 300 192.0.2.2", "ttl=300", {"192.0.2.2"}, .shared = "shared=true"},
    {"A 300 192.0.2.2 192.0.2.3", "ttl=300", {"192.0.2.2", "192.0.2.3"}, .shared = "shared=true"},
    {"A 300 " NEIGHBOURS_ADDRESS, "ttl=300", {NEIGHBOURS_ADDRESS}, .shared = "shared=true"},
};

static uint64_t scenarios;
static uint64_t only_scenario;

static bool begin_scenario(const char *what, unsigned at)
{
    if (++scenarios != only_scenario && only_scenario)
        return false;
    begin_world(scenarios);
    the.flavour = BARE;
    has_unread_edit = has_neighbours = false;
    the.zones[0] = (zone){"Z1", ZONE_NAME};
    trace("%s at call %u; create style %d, replace %d, read_name %d", what, at, kind.style,
          kind.has_replace, kind.reads_names);
    return true;
}

void start(program *user)
{
    clouddns_provider *provider = open_stepwise_provider(user);
    must(clouddns_sync_new(provider, owners[user->owner], STRINGS("join=A"), &user->sync, NULL));
    clouddns_provider_free(provider);
}

outcome apply_and_free(program *user, clouddns_endpoints *endpoints)
{
    clouddns_plan *plan = NULL;
    bool failed = clouddns_sync_apply(user->sync, NULL, endpoints, &plan, NULL) ||
                  clouddns_plan_has_errors(plan);
    outcome result = failed ? FAILED : SUCCEEDED;
    for (size_t i = 0; i < clouddns_plan_problem_count(plan); i++) {
        const char *message = clouddns_problem_message(clouddns_plan_problem(plan, i));
        trace("  %s", message);
        result = strstr(message, "cannot replace a record set") ? NEEDS_REPLACE : result;
    }
    clouddns_plan_free(plan);
    clouddns_endpoints_free(endpoints);
    if (result == NEEDS_REPLACE && kind.has_replace)
        broken("a provider with `replace` was refused for the lack of it");
    return result;
}

static outcome sync_to(program *user, size_t wanted)
{
    const state *goal = &states[wanted];
    clouddns_endpoints *endpoints;
    must(clouddns_endpoints_new(&endpoints, NULL));
    if (*goal->addresses)
        must(clouddns_endpoints_add(endpoints, THE_NAME, goal->addresses,
                                    STRINGS(goal->ttl, goal->shared), NULL));
    if (goal->text)
        must(clouddns_endpoints_add(endpoints, THE_NAME, STRINGS(goal->text), STRINGS("type=TXT"),
                                    NULL));
    trace("%s wants \"%s\"", owners[user->owner], goal->records);
    return apply_and_free(user, endpoints);
}

/* Starts a program, syncs once, and ends it. */
static outcome run_once(program *user, size_t wanted)
{
    start(user);
    outcome result = sync_to(user, wanted);
    clouddns_sync_free(user->sync);
    return result;
}

static void expect_records(const char *wanted)
{
    if (has_neighbours)
        wanted = text("%s " PERSONS_ADDRESS " " NEIGHBOURS_ADDRESS, *wanted ? wanted : "A 300");
    if (strcmp(describe_records(), wanted) != 0)
        broken("no convergence: the name has \"%s\", and not \"%s\"", describe_records(), wanted);
}

/* Only a provider without `replace` may be unable to, and then it must have written nothing. */
static void expect_convergence(program *user, size_t wanted)
{
    unsigned writes = user->writes;
    outcome result = sync_to(user, wanted);
    if (result == NEEDS_REPLACE && user->writes == writes)
        return;
    if (result != SUCCEEDED)
        broken("no convergence: a sync without faults failed");
    expect_records(states[wanted].records);
    check_markers_are_final();
    program again = {user->owner};
    if (run_once(&again, wanted) != SUCCEEDED || again.writes)
        broken("no convergence: the next run wrote again");
}

static void restart_and_converge(int owner, size_t wanted)
{
    program user = {owner};
    start(&user);
    expect_convergence(&user, wanted);
    clouddns_sync_free(user.sync);
}

static bool crash(size_t from, size_t to, unsigned at, size_t next)
{
    run_once(&(program){0}, from);
    program user = {.fault_at = at, .fault = CRASH};
    outcome result = run_once(&user, to);
    bool same_types =
        (from == ONE_ADDRESS || from == OTHER_ADDRESS) && to != NOTHING && to != HOST_NAME;
    if (kind.has_replace && same_types && !*describe_records())
        broken("the name is empty in the middle of an update");
    if (next == to && user.writes && result != NEEDS_REPLACE &&
        run_once(&(program){0}, to) != SUCCEEDED)
        broken("no convergence: the run after a crash failed");
    restart_and_converge(0, next);
    return user.dead;
}

/* The same sync object goes on, so its cache must have noticed what happened. */
static bool fail_once(size_t from, size_t to, unsigned at, size_t hit)
{
    run_once(&(program){0}, from);
    program user = {.fault_at = at, .fault = (fault)hit};
    start(&user);
    outcome result = sync_to(&user, to);
    bool reached = user.calls >= at;
    if (result == SUCCEEDED)
        expect_records(states[to].records);
    if (hit == REFUSE && result == FAILED && user.last_call_wrote && from && to &&
        kind.has_replace && !*describe_records())
        broken("a refused write has left the name empty");
    user.fault_at = 0;
    pass_time(UINT64_C(2) * 60 * 60 * 1000);
    expect_convergence(&user, (at + hit) % 2 ? to : NOTHING);
    clouddns_sync_free(user.sync);
    return reached;
}

static void add_neighbours(void)
{
    add_set(stored(), new_set(THE_NAME, "A", 300, PERSONS_ADDRESS));
    the.disturbed[0] = true;
    run_once(&(program){1}, NEIGHBOUR);
    the.disturbed[0] = false;
    has_neighbours = true;
}

static bool crash_among_neighbours(size_t from, size_t to, unsigned at, size_t next)
{
    add_neighbours();
    return crash(from, to, at, next);
}

static bool fail_among_neighbours(size_t from, size_t to, unsigned at, size_t hit)
{
    add_neighbours();
    return fail_once(from, to, at, hit);
}

static unsigned second_crash;
static size_t recovery_goal;

static bool crash_twice(size_t from, size_t to, unsigned at, size_t second_at)
{
    run_once(&(program){0}, from);
    program user = {.fault_at = at, .fault = CRASH};
    run_once(&user, to);
    run_once(&(program){.fault_at = (unsigned)second_at, .fault = CRASH}, OTHER_ADDRESS);
    restart_and_converge(0, NOTHING);
    return user.dead;
}

static record_set *by_hand;
static const program *interrupted;

static void create_by_hand(void)
{
    by_hand = new_set(THE_NAME, "A", 60, PERSONS_ADDRESS);
    if (!has_room_for(stored(), by_hand)) {
        by_hand = NULL;
        return;
    }
    trace("a person creates the A record");
    add_set(stored(), by_hand);
    has_unread_edit = true;
}

/* A record that appears after the marker was written must not end up under that marker. */
static bool race_with_person(size_t from, size_t to, unsigned at, size_t unused)
{
    (void)unused;
    run_once(&(program){0}, from);
    program user = {.fault_at = at, .interrupt = create_by_hand};
    by_hand = NULL;
    run_once(&user, to);
    run_once(&(program){0}, to);
    run_once(&(program){0}, NOTHING);
    if (by_hand && !the.disturbed[0])
        expect_records("A 60 " PERSONS_ADDRESS);
    return user.calls >= at;
}

static bool may_lose_a_write;

static void run_second_owner(void)
{
    may_lose_a_write = kind.style == OVERWRITES && interrupted->last_call_wrote;
    run_once(&(program){1 - interrupted->owner, .fault_at = second_crash, .fault = CRASH},
             recovery_goal);
}

/* The second owner runs, up to a crash, between two calls of the first. `from` is its wish. */
static bool race_with_owner(size_t from, size_t to, unsigned at, size_t variant)
{
    program user = {(int)(variant % 2), .fault_at = at, .interrupt = run_second_owner};
    interrupted = &user;
    second_crash = (unsigned)(variant / 2);
    recovery_goal = from;
    the.disturbed[0] = true;
    may_lose_a_write = false;
    run_once(&user, to);
    size_t goals[2] = {user.owner ? from : to, user.owner ? to : from};
    unsigned writes = 0;
    for (int turn = 0; turn < 6; turn++) {
        program each = {turn % 2};
        run_once(&each, goals[turn % 2]);
        writes += turn >= 4 ? each.writes : 0;
    }
    const char *records = describe_records();
    if (writes ||
        (strcmp(records, states[from].records) != 0 && strcmp(records, states[to].records) != 0))
        broken("no convergence: after a race of two owners the name has \"%s\"", records);
    for (int turn = 0; turn < 4; turn++)
        run_once(&(program){turn % 2}, NOTHING);
    if (stored()->count && !may_lose_a_write)
        broken("after a race of two owners, this is left: %s", describe(stored()->sets[0]));
    return user.calls >= at;
}

void at_every_call(const char *what, scenario *play, size_t from, size_t to, size_t variant)
{
    /* Numbers leave room for every call, so that one scenario can be run alone. */
    uint64_t end = scenarios + 100;
    for (unsigned at = 1; scenarios < end; at++) {
        if (!begin_scenario(what, at))
            continue;
        bool reached = play(from, to, at, variant);
        end_world();
        run.steps++;
        if (!reached)
            break;
    }
    scenarios = end;
}

static void run_shared_sets(void)
{
    static const size_t changes[][2] = {
        {NOTHING, SHARED_ADDRESS},
        {SHARED_ADDRESS, OTHER_SHARED_ADDRESS},
        {OTHER_SHARED_ADDRESS, TWO_SHARED_ADDRESSES},
        {OTHER_ADDRESS, SHARED_ADDRESS},
        {ONE_ADDRESS, SHARED_ADDRESS},
    };
    for (size_t i = 0; i < 2 * sizeof changes / sizeof *changes; i++) {
        size_t from = changes[i / 2][i % 2];
        size_t to = changes[i / 2][1 - i % 2];
        size_t next_inputs[] = {to, from, NOTHING};
        bool can_have_neighbours =
            kind.has_replace && !(from && !states[from].shared) && !(to && !states[to].shared);
        for (size_t next = 0; next < 3; next++) {
            at_every_call("a crash", crash, from, to, next_inputs[next]);
            if (can_have_neighbours)
                at_every_call("a crash among neighbours", crash_among_neighbours, from, to,
                              next_inputs[next]);
        }
        for (size_t hit = LOSE_RESPONSE; can_have_neighbours && hit < FAULTS; hit++)
            at_every_call("a fault among neighbours", fail_among_neighbours, from, to, hit);
    }
}

static void run_kind(void)
{
    run_shared_sets();
    for (size_t from = 0; from < PLAIN_STATES; from++) {
        for (size_t to = 0; to < PLAIN_STATES; to++) {
            if (from == to)
                continue;
            at_every_call("a crash", crash, from, to, to);
            at_every_call("a crash, then the old input", crash, from, to, from);
            at_every_call("a crash, then no input", crash, from, to, NOTHING);
            if (from > HOST_NAME || to > HOST_NAME)
                continue;
            for (size_t hit = LOSE_RESPONSE; hit < FAULTS; hit++)
                at_every_call("a fault", fail_once, from, to, hit);
        }
    }
    for (size_t variant = 1; variant <= 12; variant++)
        at_every_call("two crashes", crash_twice, ONE_ADDRESS, BOTH_FAMILIES, variant);
    at_every_call("a person", race_with_person, NOTHING, ONE_ADDRESS, 0);
    at_every_call("a person", race_with_person, NOTHING, BOTH_FAMILIES, 0);
    for (size_t variant = 0; variant < 20; variant++)
        at_every_call("a second owner", race_with_owner, OTHER_ADDRESS, ONE_ADDRESS, variant);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--verbose") == 0)
            run.verbose = true;
        else if (strcmp(argv[i], "--seed") == 0 && i + 1 < argc)
            only_scenario = strtoull(argv[++i], NULL, 10);
        else if (strcmp(argv[i], "--expect") == 0 && i + 1 < argc)
            run.expected = argv[++i];
    }
    for (unsigned i = 0; i < CREATE_STYLES * 4; i++) {
        kind = (provider_kind){(create_style)(i / 4), i % 2 == 0, i / 2 % 2};
        run_kind();
        run_sharing_races();
    }
    printf("%" PRIu64 " scenarios, %" PRIu64 " writes, %" PRIu64 " faults\n", run.steps, run.writes,
           run.faults);
    return run.expected != NULL;
}
