/* Checks of the claim that a batch takes effect whole or not at all. From outside, the suite can
 * only make a part of a batch fail, or interrupt it. It cannot cut a connection or end a process.
 */
#include "fixture.h"

enum {
    LONGEST_DEADLINE_MS = 512
};

static const char *const one[] = {"192.0.2.1", NULL};
static const char *const two[] = {"192.0.2.2", NULL};

static bool is_not_atomic(fixture *t)
{
    if (!clouddns_provider_is_atomic(t->provider))
        t->skipped = "the provider does not declare atomic batches";
    return t->skipped != NULL;
}

static bool create(fixture *t, const char *label)
{
    return fixture_add(t, &t->creates, label, "A", 300, one) && fixture_write(t, CLOUDDNS_OK);
}

/* The bad part comes first, in the middle and last, in any order that a provider may sort by. */
static bool stale_part_stops_the_rest(fixture *t)
{
    static const char *const taken[] = {"a", "m", "z"};
    bool holds = is_not_atomic(t) || create(t, "old");
    for (size_t i = 0; holds && !t->skipped && i < 3; i++) {
        holds = create(t, taken[i]) && fixture_add(t, &t->deletes, "old", "A", 300, one) &&
                (i == 0 || fixture_add(t, &t->creates, "b", "A", 300, one)) &&
                fixture_add(t, &t->creates, taken[i], "A", 300, two) &&
                (i == 2 || fixture_add(t, &t->creates, "y", "A", 300, one)) &&
                fixture_write(t, CLOUDDNS_ERR_STALE) && fixture_holds(t, "old", "A", one) &&
                fixture_expect(t, !fixture_find(t, "b", "A") && !fixture_find(t, "y", "A"),
                               "a part of a stale batch was written");
    }
    return holds && (t->skipped ||
                     (fixture_add(t, &t->deletes, "old", "A", 300, one) &&
                      fixture_add(t, &t->deletes, "z", "A", 300, two) &&
                      fixture_write(t, CLOUDDNS_ERR_STALE) && fixture_holds(t, "old", "A", one)));
}

/* A provider that only compares the batch with a listing does not see this coming. */
static bool refused_part_stops_the_rest(fixture *t)
{
    if (is_not_atomic(t))
        return true;
    if (!create(t, "old") || !fixture_add(t, &t->deletes, "old", "A", 300, one) ||
        !fixture_add(t, &t->creates, "new", "A", 300, one) ||
        !fixture_add(t, &t->creates, "z", "CNAME", 300, LIST("a.example.net.", "b.example.net.")))
        return false;
    return fixture_status(t, fixture_send(t, NULL), CLOUDDNS_ERR_REJECTED,
                          "a CNAME with two targets") &&
           fixture_holds(t, "old", "A", one) &&
           fixture_expect(t, !fixture_find(t, "new", "A"), "a part of a refused batch was written");
}

/* Moves a set from one name to another, with a deadline. Sets *in_time if the call succeeded. */
static bool move_in_a_hurry(fixture *t, uint64_t milliseconds, bool *in_time)
{
    char from[32];
    char to[32];
    snprintf(from, sizeof from, "from-%u", (unsigned)milliseconds);
    snprintf(to, sizeof to, "to-%u", (unsigned)milliseconds);
    clouddns_context *context = NULL;
    if (!create(t, from) || !fixture_add(t, &t->deletes, from, "A", 300, one) ||
        !fixture_add(t, &t->creates, to, "A", 300, one) ||
        !fixture_status(t, clouddns_context_new(NULL, NULL, &context, &t->error), CLOUDDNS_OK,
                        "making a context"))
        return false;
    clouddns_context_set_timeout(context, milliseconds);
    *in_time = fixture_send(t, context) == CLOUDDNS_OK;
    clouddns_context_free(context);
    clouddns_error_free(t->error);
    t->error = NULL;
    /* The request may still be on its way, and a listing of several pages is no snapshot. */
    bool whole = false;
    for (int reads = 0; !whole && reads < 3; reads++)
        whole = fixture_read(t) && !fixture_find(t, from, "A") != !fixture_find(t, to, "A");
    return fixture_expect(t, whole, "half of an interrupted batch was written");
}

static bool interrupted_batch_is_whole(fixture *t)
{
    bool holds = true;
    bool in_time = is_not_atomic(t);
    for (uint64_t ms = 1; holds && !in_time && ms <= LONGEST_DEADLINE_MS; ms += (ms + 1) / 2)
        holds = move_in_a_hurry(t, ms, &in_time);
    return holds;
}

const test_case atomicity_checks[] = {
    {"a batch with a stale part takes effect whole or not at all", stale_part_stops_the_rest},
    {"a batch with a refused part takes effect whole or not at all", refused_part_stops_the_rest},
    {"a batch that is interrupted takes effect whole or not at all", interrupted_batch_is_whole},
    {NULL, NULL},
};
