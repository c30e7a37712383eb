/* client PROVIDER FILE: plans the file, syncs one object, and lets a controller settle the rest. */
#include <clouddns/clouddns.h>
#include <stdio.h>
#include <stdlib.h>

static clouddns_error *err;

static void check(clouddns_status status)
{
    if (status == CLOUDDNS_OK)
        return;
    fprintf(stderr, "%s\n", clouddns_error_message(err));
    exit(1);
}

static void show(void *stream, const clouddns_plan *plan)
{
    char *json;
    check(clouddns_plan_render(plan, CLOUDDNS_FORMAT_JSON, &json, &err));
    fputs(json, stream);
    clouddns_string_free(json);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    clouddns_provider *provider;
    clouddns_sync *sync;
    clouddns_source *source;
    check(clouddns_provider_open(argv[1], NULL, &provider, &err));
    check(clouddns_sync_new(provider, "release", (const char *[]){"domain=example.com", NULL},
                            &sync, &err));
    check(clouddns_source_new(NULL, &source, &err));
    check(clouddns_source_add_path(source, argv[2], &err));

    clouddns_endpoints *wanted;
    clouddns_plan *plan;
    check(clouddns_source_read(source, NULL, &wanted, &err));
    check(clouddns_sync_plan(sync, NULL, wanted, &plan, &err));
    show(stdout, plan);
    clouddns_plan_free(plan);
    clouddns_endpoints_free(wanted);

    check(clouddns_endpoints_new(&wanted, &err));
    check(clouddns_endpoints_add(wanted, "job.example.com", (const char *[]){"192.0.2.77", NULL},
                                 (const char *[]){"ttl=60", NULL}, &err));
    check(clouddns_sync_apply_source(sync, NULL, "service/default/job", wanted, &plan, &err));
    show(stdout, plan);
    clouddns_plan_free(plan);
    clouddns_endpoints_free(wanted);

    const clouddns_controller_ops listener = {.size = sizeof listener, .cycle = show};
    clouddns_controller *controller;
    check(clouddns_controller_new((const char *[]){"once=true", NULL}, &listener, stdout,
                                  &controller, &err));
    check(clouddns_controller_run(controller, NULL, source, sync, &err));
    bool failed = clouddns_controller_has_errors(controller);
    clouddns_controller_free(controller);
    clouddns_source_free(source);
    clouddns_sync_free(sync);
    clouddns_provider_free(provider);
    return failed;
}
