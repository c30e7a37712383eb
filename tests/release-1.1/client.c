/* client PROVIDER FILE: applies the file, undoes that, and hands one object to a controller. */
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

static void show(const clouddns_plan *plan)
{
    char *json;
    check(clouddns_plan_render(plan, CLOUDDNS_FORMAT_JSON, &json, &err));
    fputs(json, stdout);
    clouddns_string_free(json);
}

static void apply_and_undo(clouddns_provider *provider, const char *path)
{
    clouddns_sync *sync;
    clouddns_source *source;
    clouddns_endpoints *wanted;
    check(clouddns_sync_new(provider, "release", (const char *[]){"cluster_id=eu", NULL}, &sync,
                            &err));
    check(clouddns_source_new(NULL, &source, &err));
    check(clouddns_source_add_path(source, path, &err));
    check(clouddns_source_read(source, NULL, &wanted, &err));

    clouddns_plan *report;
    clouddns_plan *undo;
    check(clouddns_sync_apply(sync, NULL, wanted, &report, &err));
    show(report);
    check(clouddns_sync_plan_undo(sync, report, &undo, &err));
    clouddns_plan_free(report);
    check(clouddns_sync_apply_plan(sync, NULL, undo, &report, &err));
    show(report);

    char *owners;
    check(
        clouddns_sync_list_owners(sync, NULL, NULL, "other", CLOUDDNS_FORMAT_JSON, &owners, &err));
    fputs(owners, stdout);
    clouddns_string_free(owners);
    clouddns_plan_free(report);
    clouddns_plan_free(undo);
    clouddns_endpoints_free(wanted);
    clouddns_source_free(source);
    clouddns_sync_free(sync);
}

static void hand_over_object(clouddns_provider *provider)
{
    clouddns_sync *sync;
    clouddns_controller *controller;
    clouddns_endpoints *wanted;
    check(clouddns_sync_new(provider, "operator", (const char *[]){"no_auto_lookup=true", NULL},
                            &sync, &err));
    check(clouddns_controller_new((const char *[]){"once=true", "queue_results=true", NULL}, NULL,
                                  NULL, &controller, &err));
    check(clouddns_endpoints_new(&wanted, &err));
    check(clouddns_endpoints_add(wanted, "pool.example.com", (const char *[]){"192.0.2.77", NULL},
                                 (const char *[]){"shared=true", NULL}, &err));
    check(clouddns_controller_set_object(controller, "site/default/job", wanted,
                                         (const char *[]){"generation=3", NULL}, &err));
    clouddns_controller_finish_listing(controller);
    check(clouddns_controller_run_objects(controller, NULL, sync, &err));

    clouddns_object_results *results;
    clouddns_records *records;
    check(clouddns_controller_take_results(controller, &results, &err));
    const clouddns_object_result *result = clouddns_object_results_item(results, 0);
    const clouddns_placement *placement =
        clouddns_verdict_placement(clouddns_object_result_verdict(result, 0), 0);
    const clouddns_zone *zone = clouddns_placement_zone(placement);
    check(clouddns_provider_read_name(provider, NULL, zone, "pool.example.com", &records, &err));
    printf("[\"%s\", %d, %d, \"%s\", %zu, %zu]\n", clouddns_object_result_source(result),
           (int)clouddns_object_result_generation(result), clouddns_object_result_is_synced(result),
           clouddns_zone_name(zone),
           clouddns_record_target_count(clouddns_placement_record(placement, 0)),
           clouddns_records_item_count(records));
    clouddns_records_free(records);
    clouddns_object_results_free(results);
    clouddns_endpoints_free(wanted);
    clouddns_controller_free(controller);
    clouddns_sync_free(sync);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    clouddns_provider *provider;
    check(clouddns_provider_open(argv[1], NULL, &provider, &err));
    apply_and_undo(provider, argv[2]);
    hand_over_object(provider);
    clouddns_provider_free(provider);
    return 0;
}
