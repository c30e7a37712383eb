/* Listing the owners, then making, saving, loading and applying an undo plan, with every NUMBERth
 * allocation failing in turn. Each try must tell the truth, and the next must finish. */
#include <stdio.h>
#include <string.h>

#include "allocations.h"
#include "host.h"

#define BEFORE                                                                                     \
    "endpoints: [{name: moved.example.com, targets: 192.0.2.2},"                                   \
    "{name: gone.example.com, targets: 192.0.2.3}]"
#define AFTER                                                                                      \
    "endpoints: [{name: moved.example.com, targets: 192.0.2.5},"                                   \
    "{name: new.example.com, targets: 192.0.2.4}]"

static bool undo(clouddns_sync *sync, const clouddns_endpoints *before, const clouddns_plan *report)
{
    clouddns_error *error = NULL;
    clouddns_plan *plans[3] = {NULL};
    char *listing = NULL;
    char *text = NULL;
    bool failed = clouddns_sync_list_owners(sync, NULL, before, NULL, CLOUDDNS_FORMAT_JSON,
                                            &listing, &error) ||
                  clouddns_sync_plan_undo(sync, report, &plans[0], &error) ||
                  clouddns_plan_save(plans[0], &text, &error) ||
                  clouddns_plan_load(text, &plans[1], &error) ||
                  clouddns_sync_apply_plan(sync, NULL, plans[1], &plans[2], &error);
    if (failed && clouddns_error_status(error) != CLOUDDNS_ERR_NO_MEMORY)
        host_fail("another failure", clouddns_error_message(error), __FILE__, __LINE__);
    EXPECT(!listing ||
           (strstr(listing, "moved.example.com") && strstr(listing, "new.example.com")));
    EXPECT(!plans[0] || clouddns_plan_change_count(plans[0]) == 3);
    failed |= clouddns_plan_has_errors(plans[2]);
    for (size_t i = 0; i < 3; i++)
        clouddns_plan_free(plans[i]);
    clouddns_string_free(listing);
    clouddns_string_free(text);
    clouddns_error_free(error);
    return !failed;
}

void recover(const scenario *given)
{
    clouddns_provider *provider;
    clouddns_endpoints *before = host_endpoints(BEFORE);
    clouddns_endpoints *after = host_endpoints(AFTER);
    MUST(clouddns_provider_open(given->spec, NULL, &provider, &error));
    bool reached = true;
    for (size_t number = 1; reached; number += given->number) {
        clouddns_sync *sync;
        clouddns_plan *report;
        printf("%zu\n", number);
        MUST(clouddns_sync_new(provider, "me", NULL, &sync, &error));
        host_apply(sync, before);
        MUST(clouddns_sync_apply(sync, NULL, after, &report, &error));
        allocations_fail_at(number, false);
        bool done = undo(sync, before, report);
        reached = allocations_restore();
        size_t changes = host_apply(sync, before);
        EXPECT(done ? changes == 0 : reached);
        clouddns_plan_free(report);
        clouddns_sync_free(sync);
    }
    clouddns_endpoints_free(before);
    clouddns_endpoints_free(after);
    clouddns_provider_free(provider);
}
