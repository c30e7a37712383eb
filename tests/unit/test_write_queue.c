/* Calls that run together on one sync object. A gate holds the provider's writes back, so that each
 * test decides what is in flight. */
#include <pthread.h>
#include <stdio.h>

#include "base/text.h"
#include "sync/sync.h"
#include "sync_fixture.h"

enum {
    MOST_CALLS = 100
};

typedef struct {
    pthread_t thread;
    char source[40]; /* "" for a whole sync */
    clouddns_endpoints *endpoints;
    clouddns_context *context;
    clouddns_status status;
    clouddns_plan *report;
} call;

static call calls[MOST_CALLS];
static atomic_uint arrived;         /* writes that have reached the gate */
static atomic_uint allowed;         /* how many may pass it */
static atomic_bool ignores_context; /* a write at the gate notices no cancel and no deadline */
static atomic_bool throttled;

static clouddns_status write_after_gate(void *self, clouddns_context *context,
                                        clouddns_batch *batch, clouddns_error **err)
{
    for (unsigned number = ++arrived; number > allowed;)
        CDNS_TRY(cdns_sleep(ignores_context ? NULL : context, 1, err));
    if (throttled)
        return clouddns_error_set(err, CLOUDDNS_ERR_RETRY, "throttled");
    return write_batch(self, context, batch, err);
}

static void set_up_with_limit(bool with_workers, const char *limit)
{
    arrived = allowed = 0;
    ignores_context = throttled = false;
    restart_on_plain_provider(write_after_gate, STRINGS("concurrent=true", limit),
                              STRINGS(with_workers ? "workers=4" : NULL));
}

static void set_up(bool with_workers)
{
    set_up_with_limit(with_workers, "max_batch_sets=200");
}

static void *run_call(void *argument)
{
    call *self = argument;
    self->status = *self->source ? clouddns_sync_apply_source(syncer, self->context, self->source,
                                                              self->endpoints, &self->report, NULL)
                                 : clouddns_sync_apply(syncer, self->context, self->endpoints,
                                                       &self->report, NULL);
    return NULL;
}

/* Starts a sync of what is wanted, for the source app/LABEL, or with NULL a whole one. */
static void start(size_t index, const char *label)
{
    call *self = &calls[index];
    *self = (call){.endpoints = wanted};
    (void)snprintf(self->source, sizeof self->source, "%s%s", label ? "app/" : "",
                   label ? label : "");
    ASSERT_OK(clouddns_endpoints_new(&wanted, &error));
    ASSERT_OK(clouddns_context_new(NULL, NULL, &self->context, &error));
    ck_assert_int_eq(pthread_create(&self->thread, NULL, run_call, self), 0);
}

static void start_create(size_t index, const char *label)
{
    want(label, "192.0.2.1", NULL);
    start(index, label);
}

static const char *finish(size_t index, clouddns_status expected)
{
    call *self = &calls[index];
    pthread_join(self->thread, NULL);
    ck_assert_int_eq(self->status, expected);
    clouddns_endpoints_free(self->endpoints);
    clouddns_context_free(self->context);
    return tell(self->report);
}

static void wait_until(unsigned writes, uint64_t queued_names)
{
    while (arrived < writes || syncer->queued_names < queued_names)
        cdns_sleep(NULL, 1, NULL);
}

/* For a call that is expected to wait. */
static void wait_for_calls(size_t count)
{
    for (size_t running = 0; running < count; cdns_sleep(NULL, 30, NULL)) {
        ASSERT_OK(cdns_lock_acquire(&syncer->lock, NULL, &error));
        running = syncer->arrivals;
        cdns_lock_release(&syncer->lock);
    }
}

static const char *numbered(size_t index)
{
    static char label[16];
    (void)snprintf(label, sizeof label, "app-%zu", index);
    return label;
}

START_TEST(calls_that_arrive_during_a_write_share_the_next_batch)
{
    set_up(_i);
    for (size_t i = 0; i < MOST_CALLS; i++) {
        start_create(i, numbered(i));
        wait_until(1, i + 1);
    }
    allowed = UINT32_MAX;
    for (size_t i = 0; i < MOST_CALLS; i++)
        ck_assert_uint_eq(count_of(finish(i, CLOUDDNS_OK), '+'), 1);
    ck_assert_uint_eq(arrived, 2);
    ck_assert_uint_eq(count_of(live("app-"), ';'), MOST_CALLS);
    ck_assert_uint_eq(syncer->queued_names, 0);
}
END_TEST

static void queue_behind_first(const char *const *labels)
{
    start_create(0, "first");
    wait_until(1, 1);
    for (size_t i = 0; labels[i]; i++) {
        start_create(i + 1, labels[i]);
        wait_until(1, i + 2);
    }
}

START_TEST(one_calls_bad_name_fails_only_that_call)
{
    set_up(_i);
    ASSERT_OK(clouddns_provider_inject_fault(provider, CLOUDDNS_OPERATION_WRITE,
                                             CLOUDDNS_ERR_DENIED, STRINGS("name=bad.example.com"),
                                             &error));
    queue_behind_first(STRINGS("a", "bad", "b"));
    allowed = UINT32_MAX;
    ck_assert_str_eq(finish(0, CLOUDDNS_OK), "+first A;");
    ck_assert_str_eq(finish(1, CLOUDDNS_OK), "+a A;");
    ck_assert(strstr(finish(2, CLOUDDNS_OK), "rejected;"));
    ck_assert_str_eq(finish(3, CLOUDDNS_OK), "+b A;");
}
END_TEST

/* Without workers, one of the two is the thread that sends the batch. */
START_TEST(one_calls_cancel_leaves_the_rest_of_its_batch)
{
    set_up(_i % 2);
    queue_behind_first(STRINGS("a", "b"));
    allowed = 1;
    wait_until(2, 0);
    size_t cancelled = 1 + (size_t)_i / 2;
    clouddns_context_cancel(calls[cancelled].context);
    finish(cancelled, CLOUDDNS_ERR_CANCELLED);
    allowed = UINT32_MAX;
    finish(0, CLOUDDNS_OK);
    ck_assert_str_eq(finish(3 - cancelled, CLOUDDNS_OK), cancelled == 1 ? "+b A;" : "+a A;");
}
END_TEST

/* One of the two sends the batch, and the other takes its part back when its deadline passes. */
START_TEST(a_call_that_times_out_with_another_is_not_reported_as_cancelled)
{
    set_up(false);
    ignores_context = true;
    queue_behind_first(STRINGS("a", "b"));
    allowed = 1;
    wait_until(2, 0);
    finish(0, CLOUDDNS_OK);
    clouddns_context_set_timeout(calls[1].context, 1);
    clouddns_context_set_timeout(calls[2].context, 1);
    while (syncer->queued_names > 1)
        cdns_sleep(NULL, 1, NULL);
    cdns_sleep(NULL, 2, NULL);
    throttled = true;
    allowed = UINT32_MAX;
    finish(1, CLOUDDNS_ERR_TIMEOUT);
    finish(2, CLOUDDNS_ERR_TIMEOUT);
}
END_TEST

static void want_dual_stack(void)
{
    ASSERT_OK(clouddns_endpoints_add(
        wanted, "big.example.com",
        STRINGS("192.0.2.1", "192.0.2.2", "192.0.2.3", "2001:db8::1", "2001:db8::2", "2001:db8::3"),
        STRINGS("source=app/big"), &error));
}

/* The name needs two batches, and the one-source sync arrives during the first. */
START_TEST(a_whole_sync_goes_on_when_a_half_written_name_is_taken_from_it)
{
    set_up_with_limit(_i, "max_batch_values=6");
    want_dual_stack();
    start(0, NULL);
    wait_until(1, 1);
    want_dual_stack();
    start(1, "big");
    wait_for_calls(2);
    allowed = UINT32_MAX;
    finish(0, CLOUDDNS_OK);
    finish(1, CLOUDDNS_OK);
    ck_assert_uint_eq(count_of(live("big"), ';'), 6);
}
END_TEST

START_TEST(a_cancelled_call_writes_nothing_that_was_still_queued)
{
    set_up(_i);
    queue_behind_first(STRINGS("a"));
    clouddns_context_cancel(calls[1].context);
    finish(1, CLOUDDNS_ERR_CANCELLED);
    allowed = UINT32_MAX;
    finish(0, CLOUDDNS_OK);
    ck_assert_str_eq(live("a"), "");
}
END_TEST

START_TEST(a_removal_follows_the_create_that_is_in_flight)
{
    set_up(_i);
    start_create(0, "a");
    wait_until(1, 1);
    start(1, "a");
    wait_for_calls(2);
    allowed = UINT32_MAX;
    ck_assert_str_eq(finish(0, CLOUDDNS_OK), "+a A;");
    ck_assert_str_eq(finish(1, CLOUDDNS_OK), "-a A;");
}
END_TEST

START_TEST(two_sources_add_to_one_shared_set_without_a_lost_race)
{
    set_up(_i);
    for (size_t i = 0; i < 2; i++) {
        want("app", i ? "192.0.2.2" : "192.0.2.1", "shared=true");
        start(i, numbered(i));
        wait_until(1, 1);
    }
    wait_for_calls(2);
    allowed = UINT32_MAX;
    finish(0, CLOUDDNS_OK);
    finish(1, CLOUDDNS_OK);
    ck_assert_str_eq(live("app"), "192.0.2.1;192.0.2.2;");
    ck_assert_uint_eq(arrived, 2);
}
END_TEST

START_TEST(a_fresh_change_overtakes_a_whole_sync_and_takes_its_names_out_of_it)
{
    set_up(_i);
    want_many("bulk", 400);
    want("zz", "192.0.2.1", "source=app/deleted");
    start(0, NULL);
    wait_until(1, 401);
    start(1, "deleted");
    ck_assert_str_eq(finish(1, CLOUDDNS_OK), "");
    start_create(2, "fresh");
    wait_until(1, 402);
    allowed = 2;
    ck_assert_str_eq(finish(2, CLOUDDNS_OK), "+fresh A;");
    allowed = UINT32_MAX;
    ck_assert(strstr(finish(0, CLOUDDNS_OK), "held;"));
    ck_assert_str_eq(live("zz"), "");
    ck_assert_uint_eq(count_of(live("bulk"), ';'), 400);
}
END_TEST

START_TEST(removals_that_run_together_count_together)
{
    set_up(_i);
    allowed = 1;
    for (size_t i = 0; i < 20; i++) {
        char source[40];
        (void)snprintf(source, sizeof source, "source=app/%s", numbered(i));
        want(numbered(i), "192.0.2.1", source);
    }
    apply(NULL);
    for (size_t i = 0; i < 20; i++)
        start(i, numbered(i));
    wait_for_calls(21);
    allowed = UINT32_MAX;
    size_t held = 0;
    for (size_t i = 0; i < 20; i++)
        held += strstr(finish(i, CLOUDDNS_OK), "mass-delete;") != NULL;
    ck_assert_uint_eq(held, 10);
    ck_assert_uint_eq(count_of(live("app-"), ';'), 10);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, open_all, close_all);
    tcase_add_loop_test(tests, calls_that_arrive_during_a_write_share_the_next_batch, 0, 2);
    tcase_add_loop_test(tests, one_calls_bad_name_fails_only_that_call, 0, 2);
    tcase_add_loop_test(tests, one_calls_cancel_leaves_the_rest_of_its_batch, 0, 4);
    tcase_add_test(tests, a_call_that_times_out_with_another_is_not_reported_as_cancelled);
    tcase_add_loop_test(tests, a_whole_sync_goes_on_when_a_half_written_name_is_taken_from_it, 0,
                        2);
    tcase_add_loop_test(tests, a_cancelled_call_writes_nothing_that_was_still_queued, 0, 2);
    tcase_add_loop_test(tests, a_removal_follows_the_create_that_is_in_flight, 0, 2);
    tcase_add_loop_test(tests, two_sources_add_to_one_shared_set_without_a_lost_race, 0, 2);
    tcase_add_loop_test(tests, a_fresh_change_overtakes_a_whole_sync_and_takes_its_names_out_of_it,
                        0, 2);
    tcase_add_loop_test(tests, removals_that_run_together_count_together, 0, 2);
}
