#include <clouddns/clouddns.h>
#include <pthread.h>
#include <string.h>

#include "base/buf.h"
#include "base/context.h"
#include "support.h"

static cdns_buf heard;
static clouddns_context *context;
static clouddns_source *source;
static clouddns_sync *syncer;
static clouddns_controller *controller;

static void on_log(void *self, clouddns_level level, const char *message)
{
    (void)self;
    if (level != CLOUDDNS_LEVEL_DEBUG)
        cdns_buf_printf(&heard, "%s\n", message);
}

static void on_destroy(void *self)
{
    ++*(int *)self;
}

static void set_up(void)
{
    static const clouddns_observer_ops observer = {.size = sizeof observer, .log = on_log};
    clouddns_provider *provider;
    ASSERT_OK(clouddns_context_new(&observer, NULL, &context, &error));
    ASSERT_OK(clouddns_provider_open("memory:zone=example.com", NULL, &provider, &error));
    ASSERT_OK(clouddns_sync_new(provider, "me", NULL, &syncer, &error));
    clouddns_provider_free(provider);
    ASSERT_OK(clouddns_source_new(NULL, &source, &error));
    ASSERT_OK(clouddns_source_add_text(source, "in.jsonl",
                                       "{\"name\": \"a.example.com\", \"targets\": \"192.0.2.1\"}\n"
                                       "{\"name\": \"a.example.org\", \"targets\": \"192.0.2.1\"}",
                                       &error));
    ASSERT_OK(clouddns_controller_new(STRINGS("interval=1ms"), NULL, NULL, &controller, &error));
}

static void tear_down(void)
{
    clouddns_controller_free(controller);
    clouddns_source_free(source);
    clouddns_sync_free(syncer);
    clouddns_context_free(context);
    cdns_buf_free(&heard);
}

static void *stop_after_five_cycles(void *unused)
{
    while (clouddns_controller_cycles(controller) < 5)
        cdns_sleep(NULL, 1, NULL);
    clouddns_context_stop(context);
    return unused;
}

START_TEST(another_thread_reads_the_figures_and_stops_it)
{
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, stop_after_five_cycles, NULL), 0);
    ASSERT_OK(clouddns_controller_run(controller, context, source, syncer, &error));
    pthread_join(thread, NULL);
    ck_assert_uint_eq(clouddns_controller_changes(controller), 1);
    ck_assert_uint_eq(clouddns_controller_failures(controller), 0);
    ck_assert_uint_gt(clouddns_controller_last_success(controller), 0);
    ck_assert(clouddns_controller_is_ready(controller));
    ck_assert(clouddns_controller_has_errors(controller));
    const char *problem = strstr(heard.data, "[no-zone] a.example.org (in.jsonl:2): ");
    ck_assert_ptr_nonnull(problem);
    ck_assert_str_eq(strchr(problem, '\n'), "\n");
}
END_TEST

START_TEST(a_deadline_or_a_cancel_is_a_failure)
{
    clouddns_context_set_timeout(context, 30);
    ASSERT_FAILS(clouddns_controller_run(controller, context, source, syncer, &error),
                 CLOUDDNS_ERR_TIMEOUT, "timed out");
    clouddns_context_cancel(context);
    ASSERT_FAILS(clouddns_controller_run(controller, context, source, syncer, &error),
                 CLOUDDNS_ERR_CANCELLED, "cancelled");
}
END_TEST

START_TEST(a_bad_setting_releases_the_listener)
{
    const clouddns_controller_ops listener = {.size = sizeof listener, .destroy = on_destroy};
    int destroyed = 0;
    clouddns_controller *made;
    ASSERT_FAILS(
        clouddns_controller_new(STRINGS("interval=0"), &listener, &destroyed, &made, &error),
        CLOUDDNS_ERR_INVALID, "interval is 0");
    ck_assert_ptr_null(made);
    ck_assert_int_eq(destroyed, 1);
}
END_TEST

static void on_result(void *self, const clouddns_object_result *result)
{
    const clouddns_problem *problem = clouddns_object_result_problem(result, 0);
    cdns_buf_printf(self, "%s %zu %s\n", clouddns_object_result_source(result),
                    clouddns_object_result_verdict_count(result),
                    problem ? clouddns_problem_code(problem) : "synced");
}

START_TEST(the_objects_of_a_source_get_results_too)
{
    const clouddns_controller_ops listener = {.size = sizeof listener, .object_result = on_result};
    cdns_buf results = {0};
    clouddns_controller_free(controller);
    ASSERT_OK(
        clouddns_controller_new(STRINGS("interval=1ms"), &listener, &results, &controller, &error));
    ASSERT_OK(clouddns_source_add_text(
        source, "web.yaml",
        "{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web, namespace: shop},"
        " spec: {rules: [{host: web.example.com}]}}",
        &error));
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, stop_after_five_cycles, NULL), 0);
    ASSERT_OK(clouddns_controller_run(controller, context, source, syncer, &error));
    pthread_join(thread, NULL);
    ck_assert_str_eq(results.data, "file 2 no-zone\ningress/shop/web 1 pending\n");
    cdns_buf_free(&results);
}
END_TEST

START_TEST(a_source_and_the_hosts_objects_are_not_mixed)
{
    ASSERT_OK(clouddns_controller_remove_object(controller, "app/a", NULL, &error));
    ASSERT_FAILS(clouddns_controller_run(controller, context, source, syncer, &error),
                 CLOUDDNS_ERR_INVALID, "cannot run on a source");
    clouddns_object_results *results;
    ASSERT_FAILS(clouddns_controller_take_results(controller, &results, &error),
                 CLOUDDNS_ERR_INVALID, "`queue_results`");
    ck_assert_int_eq(clouddns_controller_result_fd(controller), -1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, another_thread_reads_the_figures_and_stops_it);
    tcase_add_test(tests, a_deadline_or_a_cancel_is_a_failure);
    tcase_add_test(tests, the_objects_of_a_source_get_results_too);
    tcase_add_test(tests, a_source_and_the_hosts_objects_are_not_mixed);
    tcase_add_test(tests, a_bad_setting_releases_the_listener);
}
