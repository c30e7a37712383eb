/* Threads on objects of their own, on one sync object, and cancelling each other. */
#include <arpa/inet.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "host.h"

enum {
    THREADS = 4
};

typedef struct {
    const scenario *given;
    size_t index;
    clouddns_sync *sync;
    clouddns_context *context;
    const clouddns_endpoints *common;
    clouddns_status status;
} worker;

static void run_all(void *(*work)(void *), worker shared)
{
    pthread_t threads[THREADS];
    worker workers[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        workers[i] = shared;
        workers[i].index = i;
        EXPECT(pthread_create(&threads[i], NULL, work, &workers[i]) == 0);
    }
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

/* These come first, so that they also race for whatever is set up once. */
static void *work_alone(void *argument)
{
    const worker *self = argument;
    char owner[] = {'o', (char)('0' + self->index), '\0'};
    clouddns_provider *provider;
    clouddns_sync *sync;
    MUST(clouddns_provider_open(self->given->spec, NULL, &provider, &error));
    MUST(clouddns_sync_new(provider, owner, NULL, &sync, &error));
    for (size_t round = 1; round <= self->given->number; round++) {
        clouddns_endpoints *wanted = host_endpoints(
            "endpoints: [{name: %s.bücher.example.com, targets: 192.0.2.%zu}]", owner, round);
        EXPECT(host_apply(sync, wanted) == 1);
        clouddns_endpoints_free(wanted);
    }
    clouddns_sync_free(sync);
    clouddns_provider_free(provider);
    return NULL;
}

static void *cancel(void *context)
{
    usleep(200);
    clouddns_context_cancel(context);
    return NULL;
}

static clouddns_status apply_own_source(const worker *self, clouddns_context *context, size_t round)
{
    char name[40];
    char address[20];
    snprintf(name, sizeof name, "t%zu.example.com", self->index);
    snprintf(address, sizeof address, "192.0.2.%zu", round);
    char source[60];
    snprintf(source, sizeof source, "source=service/shop/t%zu", self->index);
    clouddns_endpoints *wanted;
    clouddns_plan *report;
    MUST(clouddns_endpoints_new(&wanted, &error));
    MUST(clouddns_endpoints_add(wanted, name, STRINGS(address), STRINGS(source), &error));
    clouddns_status status = clouddns_sync_apply_source(
        self->sync, context, source + sizeof "source", wanted, &report, NULL);
    /* A report does not change, whatever the other threads now do. */
    char *text = NULL;
    if (report)
        MUST(clouddns_plan_render(report, CLOUDDNS_FORMAT_JSON, &text, &error));
    EXPECT(status || !clouddns_plan_has_errors(report));
    clouddns_string_free(text);
    clouddns_plan_free(report);
    clouddns_endpoints_free(wanted);
    return status;
}

static void *work_together(void *argument)
{
    const worker *self = argument;
    for (size_t round = 1; round <= self->given->number; round++) {
        if (self->index % 2) {
            pthread_t canceller;
            clouddns_context *context;
            MUST(clouddns_context_new(NULL, NULL, &context, &error));
            EXPECT(pthread_create(&canceller, NULL, cancel, context) == 0);
            clouddns_status status = apply_own_source(self, context, round);
            EXPECT(status == CLOUDDNS_OK || status == CLOUDDNS_ERR_CANCELLED);
            pthread_join(canceller, NULL);
            clouddns_context_free(context);
        }
        EXPECT(apply_own_source(self, self->context, round) == CLOUDDNS_OK);
        clouddns_plan *plan;
        MUST(clouddns_sync_plan(self->sync, self->context, self->common, &plan, &error));
        clouddns_plan_free(plan);
        if (round % 4 == self->index)
            MUST(clouddns_sync_refresh(self->sync, self->context, &error));
    }
    return NULL;
}

static void count_line(void *lines, clouddns_level level, const char *message)
{
    (void)level, (void)message;
    ++*(atomic_size_t *)lines;
}

static void share_one_sync(const scenario *given)
{
    static const clouddns_observer_ops observer = {sizeof observer, .log = count_line};
    atomic_size_t lines = 0;
    clouddns_provider *provider;
    clouddns_endpoints *common = host_endpoints("endpoints: [{name: a.example.com, targets: b}]");
    worker shared = {given, .common = common};
    MUST(clouddns_provider_open(given->spec, NULL, &provider, &error));
    MUST(clouddns_sync_new(provider, "shared", NULL, &shared.sync, &error));
    MUST(clouddns_context_new(&observer, &lines, &shared.context, &error));
    run_all(work_together, shared);
    clouddns_sync_free(shared.sync);

    clouddns_plan *plan;
    MUST(clouddns_sync_new(provider, "shared", NULL, &shared.sync, &error));
    MUST(clouddns_sync_plan(shared.sync, NULL, common, &plan, &error));
    /* Planned cold: one name to make, and each thread's last to remove. */
    EXPECT(clouddns_plan_change_count(plan) == 1 + THREADS);
    clouddns_plan_free(plan);
    clouddns_endpoints_free(common);
    clouddns_context_free(shared.context);
    clouddns_sync_free(shared.sync);
    clouddns_provider_free(provider);
}

static void *work_until_cancelled(void *argument)
{
    worker *self = argument;
    self->status = apply_own_source(self, self->context, 1);
    return NULL;
}

/* One call hangs on a silent server, and another waits for the lock. */
static void cancel_blocked_calls(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t length = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    EXPECT(bind(listener, (struct sockaddr *)&address, length) == 0 && listen(listener, 4) == 0);
    EXPECT(getsockname(listener, (struct sockaddr *)&address, &length) == 0);
    char spec[100];
    snprintf(spec, sizeof spec, "route53:timeout=1h,endpoint=http://127.0.0.1:%d",
             ntohs(address.sin_port));
    clouddns_provider *provider;
    clouddns_sync *sync;
    MUST(clouddns_provider_open(spec, NULL, &provider, &error));
    MUST(clouddns_sync_new(provider, "me", NULL, &sync, &error));
    worker workers[] = {{.sync = sync}, {.sync = sync}};
    pthread_t threads[2];
    int connection = -1;
    for (size_t i = 0; i < 2; i++) {
        MUST(clouddns_context_new(NULL, NULL, &workers[i].context, &error));
        EXPECT(pthread_create(&threads[i], NULL, work_until_cancelled, &workers[i]) == 0);
        connection = i ? connection : accept(listener, NULL, NULL);
    }
    for (size_t i = 2; i-- > 0;) {
        EXPECT(pthread_tryjoin_np(threads[i], NULL) != 0);
        cancel(workers[i].context);
        pthread_join(threads[i], NULL);
        EXPECT(workers[i].status == CLOUDDNS_ERR_CANCELLED);
        clouddns_context_free(workers[i].context);
    }
    clouddns_sync_free(sync);
    clouddns_provider_free(provider);
    close(connection);
    close(listener);
}

void race(const scenario *given)
{
    run_all(work_alone, (worker){given});
    share_one_sync(given);
    cancel_blocked_calls();
}
