/* A provider and an observer as they were compiled when the tables were shorter. Each table ends
 * where a page that cannot be read begins, so reading one byte more is a crash. */
#include <clouddns/clouddns.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    size_t size;
    clouddns_status (*list_zones)(void *, clouddns_context *, clouddns_zones *, clouddns_error **);
    clouddns_status (*read_page)(void *, clouddns_context *, clouddns_page *, clouddns_error **);
    clouddns_status (*apply)(void *, clouddns_context *, clouddns_batch *, clouddns_error **);
} old_dns_ops;

typedef struct {
    size_t size;
    const void *dns;
} old_provider_ops;

typedef struct {
    size_t size;
    void (*log)(void *, clouddns_level, const char *);
} old_observer_ops;

static const void *at_the_edge(const void *table, size_t size)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + page, page, PROT_NONE) != 0)
        _exit(2);
    return memcpy(pages + page - size, table, size);
}

static clouddns_status list_zones(void *self, clouddns_context *context, clouddns_zones *into,
                                  clouddns_error **err)
{
    (void)self;
    clouddns_context_log(context, CLOUDDNS_LEVEL_INFO, "listing");
    return clouddns_zones_add(into, "1", "example.com", NULL, err);
}

static clouddns_status read_page(void *self, clouddns_context *context, clouddns_page *page,
                                 clouddns_error **err)
{
    (void)self, (void)context, (void)page, (void)err;
    return CLOUDDNS_OK;
}

static clouddns_status apply(void *created, clouddns_context *context, clouddns_batch *batch,
                             clouddns_error **err)
{
    (void)context;
    *(size_t *)created += clouddns_records_item_count(clouddns_batch_creates(batch));
    return clouddns_batch_set_token(batch, "written", err);
}

static void count_line(void *lines, clouddns_level level, const char *message)
{
    (void)level, (void)message;
    ++*(size_t *)lines;
}

int main(void)
{
    const old_dns_ops dns = {sizeof dns, list_zones, read_page, apply};
    const old_provider_ops ops = {sizeof ops, at_the_edge(&dns, sizeof dns)};
    const old_observer_ops observer = {sizeof observer, count_line};
    size_t created = 0;
    size_t lines = 0;
    clouddns_error *err = NULL;
    clouddns_context *context = NULL;
    clouddns_provider *provider = NULL;
    clouddns_sync *sync = NULL;
    clouddns_endpoints *wanted = NULL;
    clouddns_plan *report = NULL;
    /* With `wait` the library would call a slot that this table does not have. */
    if (clouddns_context_new(at_the_edge(&observer, sizeof observer), &lines, &context, &err) ||
        clouddns_provider_new("old", at_the_edge(&ops, sizeof ops), &created, NULL, &provider,
                              &err) ||
        clouddns_sync_new(provider, "me", (const char *[]){"wait=true", NULL}, &sync, &err) ||
        clouddns_endpoints_new(&wanted, &err) ||
        clouddns_endpoints_add(wanted, "www.example.com", (const char *[]){"192.0.2.1", NULL}, NULL,
                               &err) ||
        clouddns_sync_apply(sync, context, wanted, &report, &err))
        fprintf(stderr, "%s\n", clouddns_error_message(err));
    printf("%zu record sets created, %zu lines logged\n", created, lines);
    bool worked = !err && !clouddns_plan_has_errors(report) && created == 2 && lines > 0;
    clouddns_plan_free(report);
    clouddns_endpoints_free(wanted);
    clouddns_sync_free(sync);
    clouddns_provider_free(provider);
    clouddns_context_free(context);
    clouddns_error_free(err);
    return !worked;
}
