/* One sync object with the default interval and audit, driven a cycle at a time, so that a test
 * can count the requests of an hour without waiting for one: stepper PROVIDER FILE
 *
 * It reads a word a line. "apply" syncs the file. "timed" first does what is due after one
 * interval. Each is answered with the number of changes. */
#include <clouddns/clouddns.h>
#include <stdio.h>
#include <string.h>

static clouddns_status step(const char *word, clouddns_source *source, clouddns_sync *sync,
                            clouddns_error **err)
{
    clouddns_endpoints *wanted = NULL;
    clouddns_plan *plan = NULL;
    clouddns_status status =
        strcmp(word, "timed\n") == 0 ? clouddns_sync_refresh(sync, NULL, err) : CLOUDDNS_OK;
    if (!status)
        status = clouddns_source_read(source, NULL, &wanted, err);
    if (!status)
        status = clouddns_sync_apply(sync, NULL, wanted, &plan, err);
    if (!status && (printf("%zu\n", clouddns_plan_change_count(plan)) < 0 || fflush(stdout)))
        status = CLOUDDNS_ERR_IO;
    clouddns_plan_free(plan);
    clouddns_endpoints_free(wanted);
    return status;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return fputs("usage: stepper PROVIDER FILE\n", stderr), 2;
    clouddns_error *err = NULL;
    clouddns_provider *provider = NULL;
    clouddns_sync *sync = NULL;
    clouddns_source *source = NULL;
    bool failed = clouddns_provider_open(argv[1], NULL, &provider, &err) ||
                  clouddns_sync_new(provider, "me", NULL, &sync, &err) ||
                  clouddns_source_new(NULL, &source, &err) ||
                  clouddns_source_add_path(source, argv[2], &err);
    for (char word[16]; !failed && fgets(word, sizeof word, stdin);)
        failed = step(word, source, sync, &err);
    if (err)
        (void)fprintf(stderr, "%s\n", clouddns_error_message(err));
    clouddns_source_free(source);
    clouddns_sync_free(sync);
    clouddns_provider_free(provider);
    clouddns_error_free(err);
    return failed;
}
