/* What Cloud DNS and Compute Engine answer. The first line names the task; see script.h. */
#include <string.h>

#include "base/text.h"
#include "fuzz.h"
#include "script.h"

#define ACCOUNT "project=example-project,access_token=dummy"

static void try_groups(void)
{
    clouddns_provider *provider = NULL;
    clouddns_groups *groups = NULL;
    clouddns_steps *steps = NULL;
    if (fuzz_ok(clouddns_provider_open("gce:" ACCOUNT, NULL, &provider, &fuzz_error)) &&
        fuzz_ok(clouddns_groups_new("web", STRINGS("named_port=http:80", "backend_service=web"),
                                    &groups, &fuzz_error)) &&
        fuzz_ok(clouddns_groups_set_instances(groups, STRINGS("us-east1-c/a", "us-east1-d/b"),
                                              &fuzz_error)))
        fuzz_ok(clouddns_groups_apply(groups, NULL, provider, &steps, &fuzz_error));
    fuzz_note_steps(steps);
    clouddns_steps_free(steps);
    clouddns_groups_free(groups);
    clouddns_provider_free(provider);
}

void fuzz_one(char *text, size_t length)
{
    (void)length;
    const char *task = strsep(&text, "\n");
    script_load(text);
    if (cdns_equal(task, "groups"))
        try_groups();
    else
        fuzz_sync_once("google:" ACCOUNT, STRINGS("wait=true"),
                       cdns_equal(task, "rule") ? "gce-rule://example-project/global/front"
                                                : "gce-group://example-project/us-east1-c/web");
}
