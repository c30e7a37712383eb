/* Points one name at an address: sync zonefile:dir=zones www.example.com 192.0.2.10 */
#include <clouddns/clouddns.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    if (argc != 4)
        return fputs("usage: sync PROVIDER NAME TARGET\n", stderr), 2;
    clouddns_error *err = NULL;
    clouddns_provider *provider = NULL;
    clouddns_sync *sync = NULL;
    clouddns_endpoints *wanted = NULL;
    clouddns_plan *report = NULL;
    if (clouddns_provider_open(argv[1], NULL, &provider, &err) ||
        clouddns_sync_new(provider, "my-controller", NULL, &sync, &err) ||
        clouddns_endpoints_new(&wanted, &err) ||
        clouddns_endpoints_add(wanted, argv[2], (const char *[]){argv[3], NULL}, NULL, &err) ||
        clouddns_sync_apply(sync, NULL, wanted, &report, &err))
        fprintf(stderr, "%s\n", clouddns_error_message(err));
    for (size_t i = 0; i < clouddns_plan_problem_count(report); i++)
        fprintf(stderr, "%s\n", clouddns_problem_message(clouddns_plan_problem(report, i)));
    printf("changes: %zu\n", clouddns_plan_change_count(report));
    bool failed = err || clouddns_plan_has_errors(report);
    clouddns_plan_free(report);
    clouddns_endpoints_free(wanted);
    clouddns_sync_free(sync);
    clouddns_provider_free(provider);
    clouddns_error_free(err);
    return failed;
}
