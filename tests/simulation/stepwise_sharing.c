/* Two contributors race for a shared set. A goal has one bit for each address. */
#include <string.h>

#include "stepwise.h"

enum {
    NEIGHBOUR = 1 << 2, /* the address that the second owner adds */
    ADDRESSES = 3,
};

static const char *const addresses[ADDRESSES] = {"192.0.2.1", "192.0.2.2", "192.0.2.9"};

static outcome run_once(program *user, size_t goal)
{
    const char *targets[ADDRESSES + 1] = {NULL};
    size_t count = 0;
    for (size_t i = 0; i < ADDRESSES; i++)
        if (goal >> i & 1U)
            targets[count++] = addresses[i];
    clouddns_endpoints *endpoints;
    must(clouddns_endpoints_new(&endpoints, NULL));
    if (count)
        must(clouddns_endpoints_add(endpoints, THE_NAME, targets, STRINGS("shared=true"), NULL));
    trace("%s wants %#zx", owners[user->owner], goal);
    start(user);
    outcome result = apply_and_free(user, endpoints);
    clouddns_sync_free(user->sync);
    return result;
}

static size_t live_addresses(void)
{
    size_t live = 0;
    for (size_t i = 0; i < ADDRESSES; i++)
        live |= (size_t)(strstr(describe_records(), addresses[i]) != NULL) << i;
    return live;
}

static void expect_live(size_t certain, size_t possible)
{
    size_t live = live_addresses();
    if (certain & ~live)
        broken("the shared set lost a wanted value: %#zx of %#zx", live, certain);
    if (live & ~possible)
        broken("the shared set keeps a value that nobody wants: %#zx of %#zx", live, possible);
}

static void converge(int owner, size_t goal, size_t others)
{
    outcome result = run_once(&(program){owner}, goal);
    program again = {owner};
    if (result != SUCCEEDED || run_once(&again, goal) != SUCCEEDED || again.writes)
        broken("no convergence: a sync of a shared set failed, or the next one wrote again");
    expect_live(goal | others, goal | others);
}

static void leave_nothing(size_t others)
{
    converge(0, 0, others);
    converge(1, 0, 0);
    if (stored()->count)
        broken("after all contributors have left, this is left: %s", describe(stored()->sets[0]));
}

static bool may_lose_a_write;
static bool has_same_value;
static const program *interrupted;
static size_t neighbour_goal;

/* A write just after the second owner's can undo it, as the manual says. Exact deletes prevent
 * that, unless the second owner changes only the marker. */
static void run_neighbour(void)
{
    may_lose_a_write = interrupted->last_call_wrote && (kind.style != REFUSES || has_same_value);
    run_once(&(program){1}, neighbour_goal);
}

/* The second owner joins or leaves between two calls of the first. */
static bool race(size_t from, size_t to, unsigned at, size_t joins)
{
    the.disturbed[0] = true; /* The checks of each step cannot tell who wrote a value. */
    may_lose_a_write = false;
    has_same_value = (from | to) & NEIGHBOUR;
    neighbour_goal = joins ? NEIGHBOUR : 0;
    run_once(&(program){1}, NEIGHBOUR ^ neighbour_goal);
    run_once(&(program){0}, from);
    program user = {.fault_at = at, .interrupt = run_neighbour};
    interrupted = &user;
    run_once(&user, to);
    if (user.calls < at)
        return false;
    if (!may_lose_a_write)
        expect_live(neighbour_goal | (from & to), SIZE_MAX);
    else if (kind.style != REFUSES)
        return true;
    run_once(&(program){0}, to);
    run_once(&(program){1}, neighbour_goal);
    expect_live(to | neighbour_goal, SIZE_MAX);
    leave_nothing(neighbour_goal);
    return true;
}

void run_sharing_races(void)
{
    static const size_t goals[] = {0, 1, 2, 1 | NEIGHBOUR};
    const size_t count = sizeof goals / sizeof *goals;
    for (size_t i = 0; i < count * count && kind.has_replace; i++)
        for (size_t joins = 0; joins < 2 && i / count != i % count; joins++)
            at_every_call("a second contributor", race, goals[i / count], goals[i % count], joins);
}
