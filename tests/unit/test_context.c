#include "base/buf.h"
#include "base/lock.h"
#include "support.h"

START_TEST(the_first_error_survives_and_is_printable)
{
    clouddns_error_set(&error, CLOUDDNS_ERR_RETRY, "first\n\033[2J");
    clouddns_error_set(&error, CLOUDDNS_ERR_DENIED, "second");
    cdns_error_prefix(&error, "zone %d", 1);
    ck_assert_str_eq(clouddns_error_message(error), "zone 1: first\\x0a\\x1b[2J");
    ck_assert(clouddns_error_retryable(error));
    cdns_error_clear(&error);
}
END_TEST

START_TEST(a_shield_holds_off_a_stop_but_not_a_cancel)
{
    clouddns_context parent = {0};
    clouddns_context child;
    cdns_context_child(&child, &parent);
    clouddns_context_stop(&parent);
    ASSERT_FAILS(clouddns_context_check(&child, &error), CLOUDDNS_ERR_CANCELLED, "cancelled");
    child.shielded = true;
    ASSERT_OK(clouddns_context_check(&child, &error));
    clouddns_context_cancel(&parent);
    ASSERT_FAILS(clouddns_context_check(&child, &error), CLOUDDNS_ERR_CANCELLED, "cancelled");
}
END_TEST

START_TEST(a_sleep_ends_at_the_earliest_deadline)
{
    clouddns_context parent = {0};
    clouddns_context child;
    cdns_context_child(&child, &parent);
    clouddns_context_set_timeout(&child, 3600000);
    clouddns_context_set_timeout(&parent, 20);
    ASSERT_FAILS(cdns_sleep(&child, 3600000, &error), CLOUDDNS_ERR_TIMEOUT, "timed out");
    clouddns_context_set_timeout(&parent, 0);
    ASSERT_OK(cdns_sleep(&child, 1, &error));
}
END_TEST

START_TEST(a_timeout_never_ends_early)
{
    clouddns_context context = {0};
    uint64_t start = wait_for_end_of_millisecond();
    clouddns_context_set_timeout(&context, 2);
    while (clouddns_context_check(&context, NULL) == CLOUDDNS_OK)
        continue;
    ck_assert_uint_ge(now_ns() - start, 2000000);
}
END_TEST

static void wait_for_next_millisecond(void *self)
{
    (void)self;
    for (uint64_t start = cdns_now(); cdns_now() == start;)
        continue;
}

START_TEST(a_sleep_never_ends_early)
{
    clouddns_context context = {.observer.poll = wait_for_next_millisecond};
    uint64_t start = wait_for_end_of_millisecond();
    ASSERT_OK(cdns_sleep(&context, 2, &error));
    ck_assert_uint_ge(now_ns() - start, 2000000);
}
END_TEST

static void keep_line(void *self, clouddns_level level, const char *message)
{
    cdns_buf_printf(self, "%d %s;", (int)level, message);
}

static void note_destroy(void *self)
{
    cdns_buf_add(self, "destroyed");
}

START_TEST(the_observer_hears_clean_lines_and_is_destroyed_once)
{
    const clouddns_observer_ops ops = {
        .size = sizeof ops, .log = keep_line, .destroy = note_destroy};
    cdns_buf heard = {0};
    clouddns_context *context;
    clouddns_context child;
    ASSERT_OK(clouddns_context_new(&ops, &heard, &context, &error));
    cdns_context_child(&child, context);
    cdns_log(&child, CLOUDDNS_LEVEL_WARNING, "a%sb", "\r");
    clouddns_context_free(context);
    ck_assert_str_eq(cdns_buf_text(&heard), "2 a\\x0db;destroyed");
    cdns_buf_free(&heard);
}
END_TEST

static void note_poll(void *self)
{
    cdns_buf_add(self, "polled;");
}

START_TEST(a_derived_context_follows_its_parent_and_both_observers_hear)
{
    const clouddns_observer_ops outer = {.size = sizeof outer, .log = keep_line, .poll = note_poll};
    const clouddns_observer_ops inner = {.size = sizeof inner, .log = keep_line};
    cdns_buf heard = {0};
    clouddns_context *parent;
    clouddns_context *child;
    ASSERT_OK(clouddns_context_new(&outer, &heard, &parent, &error));
    ASSERT_OK(clouddns_context_derive(parent, &inner, &heard, &child, &error));
    clouddns_context_log(child, CLOUDDNS_LEVEL_INFO, "a");
    ASSERT_OK(clouddns_context_check(child, &error));
    ck_assert_str_eq(cdns_buf_text(&heard), "1 a;1 a;polled;");
    clouddns_context_stop(parent);
    ASSERT_FAILS(clouddns_context_check(child, &error), CLOUDDNS_ERR_CANCELLED, "cancelled");
    ck_assert(cdns_context_was_stopped(child));
    clouddns_context_cancel(child);
    ck_assert(!cdns_context_was_stopped(child) && cdns_context_was_stopped(parent));
    clouddns_context_free(child);
    clouddns_context_free(parent);
    cdns_buf_free(&heard);
}
END_TEST

START_TEST(retries_end_and_keep_the_last_cause)
{
    cdns_backoff backoff = {.max_tries = 3, .first_ms = 1};
    clouddns_status status;
    int tries = 0;
    do
        status = cdns_fail(&error, CLOUDDNS_ERR_RETRY, "try %d", ++tries);
    while (cdns_retry(NULL, &backoff, &status, &error));
    ASSERT_FAILS(status, CLOUDDNS_ERR_RETRY, "try 3");

    backoff = (cdns_backoff){.max_tries = 100, .first_ms = 100, .longest_ms = 1000};
    uint64_t delay = 0;
    for (int i = 0; i < 80; i++)
        ck_assert(cdns_backoff_next(&backoff, &delay) && delay >= 50 && delay <= 1000);
    ck_assert_uint_ge(delay, 500);
    status = CLOUDDNS_ERR_DENIED;
    ck_assert(!cdns_retry(NULL, &backoff, &status, &error));
}
END_TEST

static void *time_out_waiting(void *lock)
{
    clouddns_context context = {0};
    clouddns_context_set_timeout(&context, 30);
    return cdns_lock_acquire(lock, &context, NULL) == CLOUDDNS_ERR_TIMEOUT ? lock : NULL;
}

START_TEST(a_turn_never_deadlocks)
{
    cdns_lock lock;
    pthread_t thread;
    void *timed_out;
    ASSERT_OK(cdns_lock_init(&lock, &error));
    ASSERT_OK(cdns_lock_acquire(&lock, NULL, &error));
    ASSERT_FAILS(cdns_lock_acquire(&lock, NULL, &error), CLOUDDNS_ERR_INVALID, "callback");
    ck_assert_int_eq(pthread_create(&thread, NULL, time_out_waiting, &lock), 0);
    pthread_join(thread, &timed_out);
    ck_assert_ptr_nonnull(timed_out);
    cdns_lock_release(&lock);
    ASSERT_OK(cdns_lock_acquire(&lock, NULL, &error));
    cdns_lock_release(&lock);
    cdns_lock_destroy(&lock);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_first_error_survives_and_is_printable);
    tcase_add_test(tests, a_shield_holds_off_a_stop_but_not_a_cancel);
    tcase_add_test(tests, a_sleep_ends_at_the_earliest_deadline);
    tcase_add_loop_test(tests, a_timeout_never_ends_early, 0, 5);
    tcase_add_loop_test(tests, a_sleep_never_ends_early, 0, 5);
    tcase_add_test(tests, the_observer_hears_clean_lines_and_is_destroyed_once);
    tcase_add_test(tests, a_derived_context_follows_its_parent_and_both_observers_hear);
    tcase_add_test(tests, retries_end_and_keep_the_last_cause);
    tcase_add_test(tests, a_turn_never_deadlocks);
}
