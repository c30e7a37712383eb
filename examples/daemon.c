/* A daemon on its own poll loop. No call in the loop blocks.
 *
 *   daemon PROVIDER
 *
 * Standard input stands for the daemon's own source of events, one on each line:
 *
 *   set KEY NAME TARGET    an object exists, or has changed
 *   remove KEY             an object is gone
 *   listed                 every object that exists has been set */
#include <clouddns/clouddns.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static clouddns_context *context;
static clouddns_sync *syncer;
static clouddns_controller *controller;

static void *run_controller(void *unused)
{
    clouddns_error *err = NULL;
    if (clouddns_controller_run_objects(controller, context, syncer, &err)) {
        fprintf(stderr, "%s\n", clouddns_error_message(err));
        exit(1);
    }
    return unused;
}

static void handle_event(const char *line)
{
    char key[256];
    char name[256];
    char target[256];
    clouddns_error *err = NULL;
    clouddns_endpoints *wanted = NULL;
    if (sscanf(line, "set %255s %255s %255s", key, name, target) == 3) {
        if (!clouddns_endpoints_new(&wanted, &err) &&
            !clouddns_endpoints_add(wanted, name, (const char *[]){target, NULL}, NULL, &err))
            clouddns_controller_set_object(controller, key, wanted, NULL, &err);
    } else if (sscanf(line, "remove %255s", key) == 1) {
        clouddns_controller_remove_object(controller, key, NULL, &err);
    } else if (strcmp(line, "listed") == 0) {
        clouddns_controller_finish_listing(controller);
    } else {
        fprintf(stderr, "unknown event: %s\n", line);
    }
    if (err)
        fprintf(stderr, "%s\n", clouddns_error_message(err));
    clouddns_endpoints_free(wanted);
    clouddns_error_free(err);
}

/* False at the end of the input. */
static bool read_events(void)
{
    static char line[1024];
    static size_t length;
    char bytes[512];
    ssize_t count = read(STDIN_FILENO, bytes, sizeof bytes);
    for (ssize_t i = 0; i < count; i++) {
        if (bytes[i] == '\n') {
            line[length] = '\0';
            length = 0;
            handle_event(line);
        } else if (length + 1 < sizeof line) {
            line[length++] = bytes[i];
        }
    }
    return count > 0;
}

static void print_results(void)
{
    clouddns_object_results *results = NULL;
    clouddns_controller_take_results(controller, &results, NULL);
    const clouddns_object_result *result;
    for (size_t i = 0; (result = clouddns_object_results_item(results, i)); i++) {
        const char *done = clouddns_object_result_is_removed(result) ? "removed" : "ready";
        printf("%s: %s", clouddns_object_result_source(result),
               clouddns_object_result_is_synced(result) ? done : "waiting");
        const clouddns_problem *problem;
        for (size_t k = 0; (problem = clouddns_object_result_problem(result, k)); k++)
            printf(" [%s]", clouddns_problem_code(problem));
        printf("\n");
    }
    fflush(stdout);
    clouddns_object_results_free(results);
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return fputs("usage: daemon PROVIDER\n", stderr), 2;
    clouddns_error *err = NULL;
    clouddns_provider *provider = NULL;
    const char *settings[] = {"queue_results=true", NULL};
    pthread_t thread;
    if (clouddns_context_new(NULL, NULL, &context, &err) ||
        clouddns_provider_open(argv[1], NULL, &provider, &err) ||
        clouddns_sync_new(provider, "example-daemon", NULL, &syncer, &err) ||
        clouddns_controller_new(settings, NULL, NULL, &controller, &err) ||
        pthread_create(&thread, NULL, run_controller, NULL)) {
        fprintf(stderr, "%s\n", err ? clouddns_error_message(err) : "cannot start a thread");
        exit(1);
    }

    struct pollfd watched[] = {{STDIN_FILENO, POLLIN, 0},
                               {clouddns_controller_result_fd(controller), POLLIN, 0}};
    for (bool running = true; running;) {
        if (poll(watched, 2, -1) < 0)
            continue;
        if (watched[1].revents)
            print_results();
        if (watched[0].revents)
            running = read_events();
    }

    clouddns_context_stop(context); /* The write in flight is finished first. */
    pthread_join(thread, NULL);
    clouddns_controller_free(controller);
    clouddns_sync_free(syncer);
    clouddns_provider_free(provider);
    clouddns_context_free(context);
    return 0;
}
