/* A controller that gets its objects from the host. */
#include <clouddns/clouddns.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>

#include "base/buf.h"
#include "base/context.h"
#include "base/text.h"
#include "support.h"

static clouddns_provider *provider;
static clouddns_context *context;
static clouddns_sync *syncer;
static clouddns_controller *controller;
static pthread_t loop;
static cdns_buf text;
static atomic_size_t most_verdicts; /* in one cycle */

static void on_cycle(void *self, const clouddns_plan *plan)
{
    (void)self;
    if (clouddns_plan_verdict_count(plan) > most_verdicts)
        most_verdicts = clouddns_plan_verdict_count(plan);
}

static void *run(void *unused)
{
    ck_assert_int_eq(clouddns_controller_run_objects(controller, context, syncer, NULL), 0);
    return unused;
}

static void start_with(const char *const *sync_settings, const char *controller_setting)
{
    static const clouddns_controller_ops listener = {.size = sizeof listener, .cycle = on_cycle};
    ASSERT_OK(clouddns_context_new(NULL, NULL, &context, &error));
    ASSERT_OK(clouddns_sync_new(provider, "me", sync_settings, &syncer, &error));
    ASSERT_OK(clouddns_controller_new(STRINGS("queue_results=true", controller_setting), &listener,
                                      NULL, &controller, &error));
    ck_assert_int_eq(pthread_create(&loop, NULL, run, NULL), 0);
}

static void stop(void)
{
    clouddns_context_stop(context);
    pthread_join(loop, NULL);
    clouddns_controller_free(controller);
    clouddns_sync_free(syncer);
    clouddns_context_free(context);
}

static void restart(const char *sync_setting, const char *controller_setting)
{
    stop();
    start_with(STRINGS(sync_setting), controller_setting);
}

static void set_up(void)
{
    ASSERT_OK(clouddns_provider_open("memory:zone=example.com", NULL, &provider, &error));
    start_with(NULL, NULL);
}

static void tear_down(void)
{
    stop();
    clouddns_provider_free(provider);
    cdns_buf_free(&text);
}

static void set(const char *source, const char *const *names, const char *target,
                const char *setting)
{
    clouddns_endpoints *endpoints;
    ASSERT_OK(clouddns_endpoints_new(&endpoints, &error));
    for (; *names; names++)
        ASSERT_OK(clouddns_endpoints_add(endpoints, *names, STRINGS(target), NULL, &error));
    ASSERT_OK(
        clouddns_controller_set_object(controller, source, endpoints, STRINGS(setting), &error));
    clouddns_endpoints_free(endpoints);
}

static void remove_object(const char *source)
{
    ASSERT_OK(clouddns_controller_remove_object(controller, source, NULL, &error));
}

static bool is_readable(int milliseconds)
{
    struct pollfd watched = {clouddns_controller_result_fd(controller), POLLIN};
    return poll(&watched, 1, milliseconds) == 1;
}

static void describe(const clouddns_object_result *result)
{
    static const char *const outcomes[] = {"ignored", "unchanged", "changed", "held", "failed"};
    cdns_buf_truncate(&text, 0);
    if (clouddns_object_result_generation(result))
        cdns_buf_printf(&text, "#%u ", (unsigned)clouddns_object_result_generation(result));
    cdns_buf_printf(&text, "%s%s", clouddns_object_result_is_removed(result) ? "removed " : "",
                    outcomes[clouddns_object_result_outcome(result)]);
    const clouddns_verdict *verdict;
    for (size_t i = 0; (verdict = clouddns_object_result_verdict(result, i)); i++) {
        const char *name = clouddns_verdict_name(verdict);
        cdns_buf_printf(&text, " %.*s=%s", (int)strcspn(name, "."), name,
                        outcomes[clouddns_verdict_outcome(verdict)]);
    }
    const clouddns_problem *problem;
    for (size_t i = 0; (problem = clouddns_object_result_problem(result, i)); i++)
        cdns_buf_printf(&text, " [%s]", clouddns_problem_code(problem));
}

/* The next result of one object. Those of other objects are dropped. */
static const char *result_of(const char *source)
{
    for (bool found = false; !found;) {
        ck_assert_msg(is_readable(3000), "no result for %s", source);
        clouddns_object_results *results;
        ASSERT_OK(clouddns_controller_take_results(controller, &results, &error));
        const clouddns_object_result *result;
        for (size_t i = 0; !found && (result = clouddns_object_results_item(results, i)); i++)
            if ((found = cdns_equal(clouddns_object_result_source(result), source)))
                describe(result);
        clouddns_object_results_free(results);
    }
    return text.data;
}

static void finish_listing(void)
{
    clouddns_controller_finish_listing(controller);
    while (!clouddns_controller_is_ready(controller))
        cdns_sleep(NULL, 1, NULL);
}

static void wait_for_cycles(uint64_t count)
{
    for (count += clouddns_controller_cycles(controller);
         clouddns_controller_cycles(controller) < count;)
        cdns_sleep(NULL, 1, NULL);
}

static bool exists(const char *name)
{
    char *exported;
    ASSERT_OK(clouddns_sync_export(syncer, NULL, CLOUDDNS_FORMAT_JSON, &exported, &error));
    bool found = strstr(exported, name);
    clouddns_string_free(exported);
    return found;
}

START_TEST(an_object_is_created_renamed_and_removed)
{
    finish_listing();
    set("app/shop/web", STRINGS("b.example.com", "a.example.com"), "192.0.2.1", "generation=1");
    ck_assert_str_eq(result_of("app/shop/web"), "#1 changed a=changed b=changed");
    set("app/shop/web", STRINGS("b.example.com"), "192.0.2.1", "generation=2");
    ck_assert_str_eq(result_of("app/shop/web"), "#2 changed b=unchanged a=changed");
    set("app/shop/web", STRINGS("b.example.com"), "192.0.2.1", "generation=3");
    ck_assert_str_eq(result_of("app/shop/web"), "#3 unchanged b=unchanged");
    ck_assert(exists("b.example.com") && !exists("a.example.com"));
    remove_object("app/shop/web");
    ck_assert_str_eq(result_of("app/shop/web"), "removed changed b=changed");
    ck_assert(!exists("b.example.com") && !is_readable(0));
}
END_TEST

START_TEST(the_same_object_again_and_timed_cycles_give_no_result)
{
    restart(NULL, "interval=5ms");
    finish_listing();
    set("app/a", STRINGS("a.example.com", "a.example.org"), "192.0.2.1", NULL);
    ck_assert_str_eq(result_of("app/a"), "failed a=changed a=failed [no-zone]");
    set("app/a", STRINGS("a.example.com", "a.example.org"), "192.0.2.1", NULL);
    wait_for_cycles(4);
    ck_assert(!is_readable(0));
}
END_TEST

START_TEST(an_object_with_a_wrong_type_keeps_its_value_in_a_merged_set)
{
    finish_listing();
    set("app/shop/a", STRINGS("www.example.com"), "192.0.2.1", NULL);
    result_of("app/shop/a");
    set("app/shop/b", STRINGS("www.example.com"), "192.0.2.2", NULL);
    result_of("app/shop/b");
    clouddns_endpoints *endpoints;
    ASSERT_OK(clouddns_endpoints_new(&endpoints, &error));
    ASSERT_OK(clouddns_endpoints_add(endpoints, "www.example.com", STRINGS("192.0.2.2"),
                                     STRINGS("type=MX"), &error));
    ASSERT_OK(clouddns_controller_set_object(controller, "app/shop/b", endpoints, NULL, &error));
    clouddns_endpoints_free(endpoints);
    ck_assert(strstr(result_of("app/shop/b"), "[invalid]"));
    ck_assert(exists("192.0.2.2"));
}
END_TEST

START_TEST(nothing_is_removed_before_the_listing_is_complete)
{
    const char *registry = _i ? "registry=external-dns" : NULL;
    restart(registry, NULL);
    set("app/deleted", STRINGS("deleted.example.com"), "192.0.2.1", NULL);
    result_of("app/deleted");
    set("app/kept", STRINGS("kept.example.com", "old.example.com"), "192.0.2.1", NULL);
    result_of("app/kept");

    restart(registry, NULL);
    set("app/kept", STRINGS("kept.example.com", "old.example.com"), "192.0.2.2", NULL);
    ck_assert_str_eq(result_of("app/kept"), "changed kept=changed old=changed");
    set("app/kept", STRINGS("kept.example.com"), "192.0.2.2", NULL);
    ck_assert_str_eq(result_of("app/kept"), "held kept=unchanged old=held [pending]");
    remove_object("app/finalized");
    ck_assert_str_eq(result_of("app/finalized"), "removed held [pending]");
    ck_assert(exists("deleted.example.com") && exists("old.example.com"));
    ck_assert(!clouddns_controller_is_ready(controller));
    ck_assert_uint_eq(clouddns_controller_failures(controller), 0);

    finish_listing();
    ck_assert_str_eq(result_of("app/finalized"), "removed unchanged");
    ck_assert(!exists("deleted.example.com") && !exists("old.example.com"));
    ck_assert(exists("kept.example.com"));
}
END_TEST

START_TEST(a_conflict_is_the_result_of_the_loser_alone)
{
    finish_listing();
    set("app/first/web", STRINGS("a.example.com", "b.example.com"), "192.0.2.1", NULL);
    result_of("app/first/web");
    set("app/second/web", STRINGS("a.example.com"), "192.0.2.2", NULL);
    ck_assert_str_eq(result_of("app/second/web"), "failed a=failed [conflict]");
    set("app/first/web", STRINGS("a.example.com", "b.example.com"), "192.0.2.3", NULL);
    ck_assert_str_eq(result_of("app/first/web"), "changed a=changed b=changed");
    remove_object("app/first/web");
    ck_assert_str_eq(result_of("app/second/web"), "changed a=changed");
}
END_TEST

START_TEST(every_object_of_a_merged_set_learns_that_it_cannot_be_written)
{
    finish_listing();
    clouddns_sync *other;
    clouddns_endpoints *endpoints;
    clouddns_plan *plan;
    ASSERT_OK(clouddns_sync_new(provider, "someone-else", NULL, &other, &error));
    ASSERT_OK(clouddns_endpoints_new(&endpoints, &error));
    ASSERT_OK(
        clouddns_endpoints_add(endpoints, "b.example.com", STRINGS("192.0.2.9"), NULL, &error));
    ASSERT_OK(clouddns_sync_apply(other, NULL, endpoints, &plan, &error));
    clouddns_plan_free(plan);
    clouddns_endpoints_free(endpoints);
    clouddns_sync_free(other);
    set("app/shop/first", STRINGS("b.example.com"), "192.0.2.2", NULL);
    ck_assert_str_eq(result_of("app/shop/first"), "failed b=failed [not-owned]");
    set("app/shop/second", STRINGS("b.example.com"), "192.0.2.3", NULL);
    ck_assert_str_eq(result_of("app/shop/second"), "failed b=failed [not-owned]");
}
END_TEST

START_TEST(a_removal_after_a_restart_is_not_done_while_a_record_stays)
{
    set("app/a", STRINGS("a.example.com"), "192.0.2.1", NULL);
    result_of("app/a");
    restart("policy=upsert-only", NULL);
    finish_listing();
    remove_object("app/a");
    ck_assert_ptr_nonnull(cdns_after(result_of("app/a"), "removed held a=held"));
    remove_object("app/without-records");
    ck_assert_str_eq(result_of("app/without-records"), "removed unchanged");
}
END_TEST

static void write_as_replica(const char *registry)
{
    clouddns_sync *replica;
    clouddns_endpoints *endpoints;
    clouddns_plan *plan;
    ASSERT_OK(
        clouddns_sync_new(provider, "me", STRINGS("zone=example.com", registry), &replica, &error));
    ASSERT_OK(clouddns_endpoints_new(&endpoints, &error));
    ASSERT_OK(clouddns_endpoints_add(endpoints, "a.example.com", STRINGS("192.0.2.9"),
                                     STRINGS("source=service/a"), &error));
    ASSERT_OK(clouddns_sync_apply(replica, NULL, endpoints, &plan, &error));
    ck_assert_uint_eq(clouddns_plan_change_count(plan), 1);
    clouddns_plan_free(plan);
    clouddns_endpoints_free(endpoints);
    clouddns_sync_free(replica);
}

static void finalize(clouddns_controller *which)
{
    ASSERT_OK(clouddns_controller_remove_object(which, "service/a", STRINGS("fresh=true"), &error));
}

START_TEST(a_fresh_removal_finds_the_record_of_another_replica)
{
    static const char *const registries[] = {"registry=clouddns", "registry=external-dns",
                                             "registry=mate", "registry=none"};
    stop();
    start_with(STRINGS("zone=example.com", registries[_i]), NULL);
    finish_listing();
    write_as_replica(registries[_i]);
    finalize(controller);
    ck_assert_str_eq(result_of("service/a"), "removed unchanged");
    ck_assert_uint_eq(clouddns_controller_changes(controller), 1);
}
END_TEST

START_TEST(a_fresh_removal_is_done_in_a_single_run_and_a_plain_one_does_not_cancel_it)
{
    finish_listing();
    write_as_replica(NULL);
    clouddns_controller *once;
    clouddns_object_results *results;
    ASSERT_OK(clouddns_controller_new(STRINGS("queue_results=true", "once=true"), NULL, NULL, &once,
                                      &error));
    finalize(once);
    if (_i)
        ASSERT_OK(clouddns_controller_remove_object(once, "service/a", NULL, &error));
    clouddns_controller_finish_listing(once);
    ASSERT_OK(clouddns_controller_run_objects(once, NULL, syncer, &error));
    ASSERT_OK(clouddns_controller_take_results(once, &results, &error));
    ck_assert_uint_eq(clouddns_controller_changes(once), 1);
    ck_assert(clouddns_object_result_is_synced(clouddns_object_results_item(results, 0)));
    clouddns_object_results_free(results);
    clouddns_controller_free(once);
}
END_TEST

START_TEST(a_fresh_read_that_fails_is_tried_again_before_the_next_interval)
{
    finish_listing();
    write_as_replica(NULL);
    ASSERT_OK(clouddns_provider_inject_fault(provider, CLOUDDNS_OPERATION_READ, CLOUDDNS_ERR_DENIED,
                                             NULL, &error));
    finalize(controller);
    ck_assert_str_eq(result_of("service/a"), "removed failed [zone-failed]");
    if (_i)
        ASSERT_OK(clouddns_controller_remove_object(controller, "service/a",
                                                    STRINGS("generation=2"), &error));
    ASSERT_OK(clouddns_provider_clear_faults(provider, &error));
    while (strstr(result_of("service/a"), "removed failed"))
        continue;
    ck_assert_uint_eq(clouddns_controller_changes(controller), 1);
}
END_TEST

START_TEST(a_removal_is_not_done_while_a_filter_keeps_its_record)
{
    static const char *const filters[] = {"domain=b.example.com", "exclude_domain=a.example.com",
                                          "regex_domain_exclusion=^a", "managed_record_types=TXT"};
    write_as_replica(NULL);
    restart(filters[_i / 2], NULL);
    finish_listing();
    if (_i % 2)
        finalize(controller);
    else
        remove_object("service/a");
    ck_assert_str_eq(result_of("service/a"), "removed held a=held [held]");
    remove_object("service/without-records");
    ck_assert_str_eq(result_of("service/without-records"), "removed unchanged");
}
END_TEST

START_TEST(refused_endpoints_keep_the_records)
{
    set("app/a", STRINGS("a.example.com"), "192.0.2.1", NULL);
    result_of("app/a");
    restart(NULL, NULL);
    clouddns_endpoints *endpoints;
    ASSERT_OK(clouddns_endpoints_new(&endpoints, &error));
    ASSERT_FAILS(clouddns_controller_set_object(controller, "web", endpoints, NULL, &error),
                 CLOUDDNS_ERR_INVALID, "is not KIND/NAME");
    clouddns_endpoints_add(endpoints, "a.example.com", NULL, STRINGS("tll=60"), NULL);
    ASSERT_FAILS(
        clouddns_controller_set_object(controller, "app/a", _i ? endpoints : NULL, NULL, &error),
        CLOUDDNS_ERR_INVALID, _i ? "incomplete" : "no usable endpoints");
    clouddns_endpoints_free(endpoints);
    ck_assert_str_eq(result_of("app/a"), "failed [invalid]");
    finish_listing();
    ck_assert(exists("a.example.com"));
}
END_TEST

START_TEST(an_object_brings_its_zone_its_settings_and_its_warnings)
{
    finish_listing();
    clouddns_endpoints *endpoints;
    ASSERT_OK(clouddns_endpoints_new(&endpoints, &error));
    ASSERT_OK(clouddns_endpoints_declare_zone(endpoints, "example.net", NULL, &error));
    ASSERT_OK(clouddns_endpoints_add(endpoints, "t.example.net", STRINGS("a \"b\" \\c"),
                                     STRINGS("type=TXT", "ttl=77", "strings=\"x\" \"y\""), &error));
    ASSERT_OK(clouddns_endpoints_warn(endpoints, "odd", "somewhere", "it is odd", &error));
    ASSERT_OK(clouddns_controller_set_object(controller, "app/a", endpoints, NULL, &error));
    ck_assert_str_eq(result_of("app/a"), "changed t=changed [odd]");
    clouddns_plan *plan;
    ASSERT_OK(clouddns_sync_plan_source(syncer, NULL, "app/a", endpoints, &plan, &error));
    ck_assert(clouddns_plan_is_empty(plan) && !clouddns_plan_has_errors(plan));
    clouddns_plan_free(plan);
    clouddns_endpoints_free(endpoints);
}
END_TEST

START_TEST(the_records_of_another_cluster_stay)
{
    restart("cluster_id=eu", NULL);
    set("app/a", STRINGS("a.example.com"), "192.0.2.1", NULL);
    result_of("app/a");
    restart("cluster_id=us", NULL);
    finish_listing();
    ck_assert(exists("a.example.com"));
}
END_TEST

START_TEST(a_failed_cycle_is_the_result_of_the_objects_that_wait)
{
    finish_listing();
    ASSERT_OK(clouddns_provider_inject_fault(provider, CLOUDDNS_OPERATION_WRITE,
                                             CLOUDDNS_ERR_CREDENTIALS, STRINGS("times=1"), &error));
    set("app/a", STRINGS("a.example.com"), "192.0.2.1", "generation=4");
    ck_assert_str_eq(result_of("app/a"), "#4 failed [cycle-failed]");
    ck_assert_str_eq(result_of("app/a"), "#4 changed a=changed");
}
END_TEST

START_TEST(a_removal_is_not_done_while_its_zone_fails)
{
    set("app/a", STRINGS("a.example.com"), "192.0.2.1", NULL);
    result_of("app/a");
    ASSERT_OK(clouddns_provider_inject_fault(
        provider, _i ? CLOUDDNS_OPERATION_READ : CLOUDDNS_OPERATION_WRITE, CLOUDDNS_ERR_DENIED,
        NULL, &error));
    restart(NULL, "interval=20ms");
    clouddns_controller_finish_listing(controller);
    remove_object("app/a");
    ck_assert_str_eq(result_of("app/a"),
                     _i ? "removed failed [zone-failed]" : "removed failed a=failed [rejected]");
    ASSERT_OK(clouddns_provider_clear_faults(provider, &error));
    while (cdns_after(result_of("app/a"), "removed failed"))
        continue;
    ck_assert(!exists("a.example.com"));
}
END_TEST

START_TEST(a_result_has_the_zone_and_the_live_records_of_each_name)
{
    finish_listing();
    set("app/a", STRINGS("a.example.com"), "192.0.2.1", "generation=1");
    result_of("app/a");
    set("app/a", STRINGS("a.example.com"), "192.0.2.1", "generation=2");
    ck_assert(is_readable(3000));
    clouddns_object_results *results;
    ASSERT_OK(clouddns_controller_take_results(controller, &results, &error));
    restart(NULL, NULL); /* The results outlive their controller. */
    const clouddns_placement *placement = clouddns_verdict_placement(
        clouddns_object_result_verdict(clouddns_object_results_item(results, 0), 0), 0);
    ck_assert_str_eq(clouddns_zone_id(clouddns_placement_zone(placement)), "Z1");
    ck_assert_str_eq(clouddns_record_target(clouddns_placement_record(placement, 0), 0),
                     "192.0.2.1");
    clouddns_object_results_free(results);
}
END_TEST

enum {
    THREADS = 4,
    OBJECTS_PER_THREAD = 50
};

static void *set_many(void *thread)
{
    for (int i = 0; i < OBJECTS_PER_THREAD; i++) {
        char source[64];
        (void)snprintf(source, sizeof source, "app/n%d-%d.example.com", *(int *)thread, i);
        clouddns_endpoints *endpoints;
        clouddns_endpoints_new(&endpoints, NULL);
        clouddns_endpoints_add(endpoints, source + 4, STRINGS("192.0.2.1"), NULL, NULL);
        clouddns_controller_set_object(controller, source, endpoints, NULL, NULL);
        clouddns_endpoints_free(endpoints);
    }
    return NULL;
}

START_TEST(threads_set_objects_and_one_change_plans_one_name)
{
    finish_listing();
    pthread_t threads[THREADS];
    int numbers[THREADS] = {0, 1, 2, 3};
    for (int i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, set_many, &numbers[i]), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    for (size_t taken = 0; taken < (size_t)THREADS * OBJECTS_PER_THREAD;) {
        ck_assert(is_readable(3000));
        clouddns_object_results *results;
        ASSERT_OK(clouddns_controller_take_results(controller, &results, &error));
        taken += clouddns_object_results_item_count(results);
        clouddns_object_results_free(results);
    }
    ck_assert_uint_eq(clouddns_controller_changes(controller), 200);
    most_verdicts = 0;
    set("app/a", STRINGS("a.example.com"), "192.0.2.1", NULL);
    ck_assert_str_eq(result_of("app/a"), "changed a=changed");
    ck_assert_uint_eq(most_verdicts, 1);
}
END_TEST

static void set_numbered(const char *source, const char *prefix, int count, const char *setting)
{
    clouddns_endpoints *endpoints;
    ASSERT_OK(clouddns_endpoints_new(&endpoints, &error));
    for (int i = 0; i < count; i++) {
        char name[64];
        (void)snprintf(name, sizeof name, "%s%d.example.com", prefix, i);
        ASSERT_OK(clouddns_endpoints_add(
            endpoints, name, STRINGS(setting && *source == 'b' ? "192.0.2.2" : "192.0.2.1"),
            STRINGS(setting), &error));
    }
    ASSERT_OK(clouddns_controller_set_object(controller, source, endpoints, NULL, &error));
    clouddns_endpoints_free(endpoints);
}

static void count_names(const char *prefix, size_t expected)
{
    clouddns_zones *zones;
    clouddns_records *records;
    ASSERT_OK(clouddns_provider_list_zones(provider, NULL, &zones, &error));
    ASSERT_OK(clouddns_provider_read_zone(provider, NULL, clouddns_zones_item(zones, 0), &records,
                                          &error));
    size_t count = 0;
    for (size_t i = 0; i < clouddns_records_item_count(records); i++)
        count +=
            cdns_after(clouddns_record_name(clouddns_records_item(records, i)), prefix) != NULL;
    ck_assert_uint_eq(count, expected);
    clouddns_records_free(records);
    clouddns_zones_free(zones);
}

START_TEST(wrong_objects_before_the_listing_do_not_weaken_the_mass_delete_limit)
{
    set_numbered("app/right", "prod-", 20, NULL);
    result_of("app/right");
    restart(NULL, NULL);
    set_numbered("app/wrong", "stage-", 50, NULL);
    result_of("app/wrong");
    finish_listing();
    count_names("prod-", 20);
}
END_TEST

START_TEST(a_removed_object_is_not_held_for_its_own_size)
{
    set_numbered("app/large", "prod-", 11, NULL);
    result_of("app/large");
    finish_listing();
    remove_object("app/large");
    ck_assert_ptr_nonnull(strstr(result_of("app/large"), "removed changed"));
    count_names("prod-", 0);
}
END_TEST

START_TEST(objects_of_two_namespaces_share_a_set)
{
    set_numbered("a/east/web", "www-", 1, "shared=true");
    ck_assert_str_eq(result_of("a/east/web"), "changed www-0=changed");
    set_numbered("b/west/web", "www-", 1, "shared=true");
    ck_assert_str_eq(result_of("b/west/web"), "changed www-0=changed");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, an_object_is_created_renamed_and_removed);
    tcase_add_test(tests, an_object_with_a_wrong_type_keeps_its_value_in_a_merged_set);
    tcase_add_test(tests, the_same_object_again_and_timed_cycles_give_no_result);
    tcase_add_loop_test(tests, nothing_is_removed_before_the_listing_is_complete, 0, 2);
    tcase_add_test(tests, a_conflict_is_the_result_of_the_loser_alone);
    tcase_add_test(tests, every_object_of_a_merged_set_learns_that_it_cannot_be_written);
    tcase_add_test(tests, a_removal_after_a_restart_is_not_done_while_a_record_stays);
    tcase_add_loop_test(tests, a_fresh_removal_finds_the_record_of_another_replica, 0, 4);
    tcase_add_loop_test(
        tests, a_fresh_removal_is_done_in_a_single_run_and_a_plain_one_does_not_cancel_it, 0, 2);
    tcase_add_loop_test(tests, a_fresh_read_that_fails_is_tried_again_before_the_next_interval, 0,
                        2);
    tcase_add_loop_test(tests, a_removal_is_not_done_while_a_filter_keeps_its_record, 0, 8);
    tcase_add_loop_test(tests, refused_endpoints_keep_the_records, 0, 2);
    tcase_add_test(tests, an_object_brings_its_zone_its_settings_and_its_warnings);
    tcase_add_test(tests, the_records_of_another_cluster_stay);
    tcase_add_test(tests, a_failed_cycle_is_the_result_of_the_objects_that_wait);
    tcase_add_loop_test(tests, a_removal_is_not_done_while_its_zone_fails, 0, 2);
    tcase_add_test(tests, a_result_has_the_zone_and_the_live_records_of_each_name);
    tcase_add_test(tests, wrong_objects_before_the_listing_do_not_weaken_the_mass_delete_limit);
    tcase_add_test(tests, a_removed_object_is_not_held_for_its_own_size);
    tcase_add_test(tests, objects_of_two_namespaces_share_a_set);
    tcase_add_test(tests, threads_set_objects_and_one_change_plans_one_name);
}
