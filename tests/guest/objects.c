/* A controller that gets its objects from the host: without memory, and from several threads. */
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "allocations.h"
#include "host.h"

enum {
    THREADS = 4
};

static clouddns_status set(clouddns_controller *controller, const char *source, const char *name,
                           const char *target)
{
    clouddns_endpoints *wanted = NULL;
    clouddns_status status = clouddns_endpoints_new(&wanted, NULL);
    if (status)
        return status;
    /* A careless host ignores these failures. That must not cost it a record. */
    clouddns_endpoints_add(wanted, name, STRINGS(target), NULL, NULL);
    clouddns_controller_set_object(controller, source, wanted, NULL, NULL);
    clouddns_endpoints_free(wanted);
    return CLOUDDNS_OK;
}

/* Returns the number of results that are synced. */
static size_t run_once(clouddns_provider *provider, bool with_old_object)
{
    clouddns_sync *sync = NULL;
    clouddns_controller *controller = NULL;
    clouddns_object_results *results = NULL;
    if (!clouddns_sync_new(provider, "me", NULL, &sync, NULL) &&
        !clouddns_controller_new(STRINGS("once=true", "queue_results=true"), NULL, NULL,
                                 &controller, NULL) &&
        !set(controller, "app/shop/kept", "kept.example.com", "192.0.2.1") &&
        !set(controller, "app/other/loser", "kept.example.com",
             with_old_object ? "192.0.2.1" : "192.0.2.2") &&
        !(with_old_object ? set(controller, "app/old", "old.example.com", "192.0.2.3")
                          : clouddns_controller_remove_object(controller, "app/old",
                                                              STRINGS("fresh=true"), NULL))) {
        clouddns_controller_finish_listing(controller);
        clouddns_controller_run_objects(controller, NULL, sync, NULL);
        clouddns_controller_take_results(controller, &results, NULL);
    }
    size_t synced = 0;
    for (size_t i = 0; i < clouddns_object_results_item_count(results); i++)
        synced += clouddns_object_result_is_synced(clouddns_object_results_item(results, i));
    clouddns_object_results_free(results);
    clouddns_controller_free(controller);
    clouddns_sync_free(sync);
    return synced;
}

static bool exists(clouddns_provider *provider, const char *name)
{
    clouddns_zones *zones;
    clouddns_records *records;
    MUST(clouddns_provider_list_zones(provider, NULL, &zones, &error));
    MUST(clouddns_provider_read_name(provider, NULL, clouddns_zones_item(zones, 0), name, &records,
                                     &error));
    bool found = clouddns_records_item_count(records) > 0;
    clouddns_records_free(records);
    clouddns_zones_free(zones);
    return found;
}

void starve_objects(const scenario *given)
{
    size_t number = 1;
    for (bool reached = true; reached; number++) {
        clouddns_provider *provider;
        MUST(clouddns_provider_open(given->spec, NULL, &provider, &error));
        EXPECT(run_once(provider, true) == 3);
        allocations_fail_at(number, false);
        size_t synced = run_once(provider, false);
        reached = allocations_restore();
        EXPECT(exists(provider, "kept.example.com"));
        EXPECT(reached || (synced == 2 && !exists(provider, "old.example.com")));
        clouddns_provider_free(provider);
    }
    printf("%zu\n", number);
}

static clouddns_controller *shared_controller;
static clouddns_context *shared_context;

static void *run_controller(void *sync)
{
    MUST(clouddns_controller_run_objects(shared_controller, shared_context, sync, &error));
    return NULL;
}

static void *change_one_object(void *index)
{
    char source[40];
    char address[20];
    snprintf(source, sizeof source, "app/t%zu.example.com", *(size_t *)index);
    for (size_t round = 1; round <= 100; round++) {
        snprintf(address, sizeof address, "192.0.2.%zu", round);
        EXPECT(!set(shared_controller, source, source + strlen("app/"), address));
        poll(NULL, 0, 1);
    }
    MUST(clouddns_controller_remove_object(shared_controller, source, NULL, &error));
    return NULL;
}

void race_on_objects(const scenario *given)
{
    clouddns_provider *provider;
    clouddns_sync *sync;
    MUST(clouddns_provider_open(given->spec, NULL, &provider, &error));
    MUST(clouddns_sync_new(provider, "me", STRINGS("workers=2"), &sync, &error));
    MUST(clouddns_context_new(NULL, NULL, &shared_context, &error));
    MUST(clouddns_controller_new(STRINGS("queue_results=true"), NULL, NULL, &shared_controller,
                                 &error));
    pthread_t loop;
    pthread_t threads[THREADS];
    size_t indexes[THREADS] = {0, 1, 2, 3};
    EXPECT(pthread_create(&loop, NULL, run_controller, sync) == 0);
    for (size_t i = 0; i < THREADS; i++)
        EXPECT(pthread_create(&threads[i], NULL, change_one_object, &indexes[i]) == 0);
    clouddns_controller_finish_listing(shared_controller);
    for (size_t gone = 0; gone < THREADS;) {
        struct pollfd watched = {clouddns_controller_result_fd(shared_controller), POLLIN};
        EXPECT(poll(&watched, 1, 30000) == 1);
        clouddns_object_results *results;
        MUST(clouddns_controller_take_results(shared_controller, &results, &error));
        const clouddns_object_result *result;
        for (size_t i = 0; (result = clouddns_object_results_item(results, i)); i++) {
            if (!clouddns_object_result_is_removed(result) ||
                !clouddns_object_result_is_synced(result))
                continue;
            EXPECT(!exists(provider, clouddns_object_result_source(result) + strlen("app/")));
            gone++;
        }
        clouddns_object_results_free(results);
    }
    clouddns_context_stop(shared_context);
    pthread_join(loop, NULL);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    clouddns_controller_free(shared_controller);
    clouddns_context_free(shared_context);
    clouddns_sync_free(sync);
    clouddns_provider_free(provider);
}
