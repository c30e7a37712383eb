/* Terraform output. An input is lines of `NAME TARGET SETTING...`, or `zone NAME SETTING...`. The
 * memory provider stands in for each cloud. */
#include <string.h>

#include "base/text.h"
#include "fuzz.h"
#include "provider/provider.h"

enum {
    MOST_SETTINGS = 8
};

static bool add_line(clouddns_endpoints *wanted, char *line)
{
    const char *first = strsep(&line, " ");
    const char *second = strsep(&line, " ");
    const char *settings[MOST_SETTINGS + 1] = {NULL};
    for (size_t i = 0; i < MOST_SETTINGS; i++)
        settings[i] = strsep(&line, " ");
    /* Any other reference would be looked up. */
    if (!second || (strstr(second, "://") && !cdns_after(second, "terraform://")) ||
        strcasestr(second, "elb"))
        return true;
    return fuzz_ok(
        cdns_equal(first, "zone")
            ? clouddns_endpoints_declare_zone(wanted, second, settings, &fuzz_error)
            : clouddns_endpoints_add(wanted, first, STRINGS(second), settings, &fuzz_error));
}

static void generate(const char *cloud, const char *spec, const clouddns_endpoints *wanted)
{
    clouddns_provider *provider = NULL;
    clouddns_sync *sync = NULL;
    clouddns_terraform *terraform = NULL;
    char *json = NULL;
    if (!fuzz_ok(clouddns_provider_open(spec, NULL, &provider, &fuzz_error)))
        return;
    provider->name = cloud;
    if (fuzz_ok(clouddns_sync_new(provider, "me", NULL, &sync, &fuzz_error)) &&
        fuzz_ok(clouddns_sync_terraform(sync, NULL, wanted, STRINGS("state=aws_vpc.main"),
                                        &terraform, &fuzz_error)) &&
        fuzz_ok(clouddns_terraform_render(terraform, CLOUDDNS_FORMAT_JSON, &json, &fuzz_error))) {
        fuzz_check_output(json, CLOUDDNS_FORMAT_JSON);
        fuzz_note(json);
    }
    clouddns_string_free(json);
    clouddns_terraform_free(terraform);
    clouddns_sync_free(sync);
    clouddns_provider_free(provider);
}

void fuzz_one(char *text, size_t length)
{
    (void)length;
    clouddns_endpoints *wanted = NULL;
    bool whole = fuzz_ok(clouddns_endpoints_new(&wanted, &fuzz_error));
    for (char *line; whole && (line = strsep(&text, "\n"));)
        whole = add_line(wanted, line);
    if (whole) {
        generate("route53",
                 "memory:zone=example.com,private_zone=shared.example,alias=true,routing=weighted",
                 wanted);
        generate("google", "memory:zone=example.com,private_zone=shared.example,routing=weighted",
                 wanted);
    }
    clouddns_endpoints_free(wanted);
}
