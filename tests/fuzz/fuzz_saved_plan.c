/* Saved plans. An input is a plan without its checksum, which is added so that the rest is reached.
 * Whatever it says, the record that is not ours must stay. */
#include <string.h>

#include "fuzz.h"
#include "output/saved/format.h"

static bool sync_one(clouddns_provider *provider, const char *owner, const char *name)
{
    clouddns_sync *sync = NULL;
    clouddns_endpoints *wanted = NULL;
    clouddns_plan *plan = NULL;
    clouddns_plan *report = NULL;
    bool done =
        fuzz_ok(clouddns_sync_new(provider, owner, NULL, &sync, &fuzz_error)) &&
        fuzz_ok(clouddns_endpoints_new(&wanted, &fuzz_error)) &&
        fuzz_ok(clouddns_endpoints_add(wanted, name, STRINGS("192.0.2.1"), NULL, &fuzz_error)) &&
        fuzz_ok(clouddns_sync_plan(sync, NULL, wanted, &plan, &fuzz_error)) &&
        fuzz_ok(clouddns_sync_apply_plan(sync, NULL, plan, &report, &fuzz_error));
    bool changed = clouddns_plan_change_count(report) > 0;
    clouddns_plan_free(report);
    clouddns_plan_free(plan);
    clouddns_endpoints_free(wanted);
    clouddns_sync_free(sync);
    return done && changed;
}

static clouddns_plan *load(const char *text, size_t length)
{
    cdns_saved_document saved = {text, length};
    clouddns_plan *plan = NULL;
    if (!fuzz_ok(cdns_json_parse_outline(text, length, "input", CLOUDDNS_ERR_INPUT, &saved.outline,
                                         &fuzz_error)))
        return NULL;
    char checksum[CDNS_CHECKSUM_SIZE];
    cdns_buf sealed = {0};
    sealed.failed = !cdns_saved_checksum(&saved, checksum);
    cdns_buf_printf(&sealed, "{\"checksum\": \"%s\", %s", checksum, text + 1);
    if (fuzz_ok(cdns_buf_check(&sealed, &fuzz_error)))
        fuzz_ok(clouddns_plan_load(sealed.data, &plan, &fuzz_error));
    cdns_buf_free(&sealed);
    json_decref(saved.outline);
    return plan;
}

static void check_round_trip(const clouddns_plan *plan)
{
    char *first = NULL;
    char *second = NULL;
    clouddns_plan *again = NULL;
    if (fuzz_ok(clouddns_plan_save(plan, &first, &fuzz_error)) &&
        fuzz_ok(clouddns_plan_load(first, &again, &fuzz_error)) &&
        fuzz_ok(clouddns_plan_save(again, &second, &fuzz_error)))
        REQUIRE(clouddns_plan_change_count(again) == clouddns_plan_change_count(plan));
    fuzz_note(second);
    clouddns_string_free(first);
    clouddns_string_free(second);
    clouddns_plan_free(again);
}

void fuzz_one(char *text, size_t length)
{
    clouddns_plan *plan = load(text, length);
    if (!plan)
        return;
    fuzz_note_plan(plan);
    check_round_trip(plan);
    clouddns_provider *provider = NULL;
    clouddns_sync *sync = NULL;
    clouddns_plan *report = NULL;
    if (fuzz_ok(clouddns_provider_open("memory:zone=example.com,alias=true,routing=weighted", NULL,
                                       &provider, &fuzz_error)) &&
        sync_one(provider, "me", "www.example.com") &&
        sync_one(provider, "you", "yours.example.com") &&
        fuzz_ok(clouddns_sync_new(provider, "me", NULL, &sync, &fuzz_error))) {
        if (fuzz_ok(clouddns_sync_apply_plan(sync, NULL, plan, &report, &fuzz_error)))
            fuzz_note_plan(report);
        bool repaired = clouddns_plan_zone_change_count(plan) == 0 &&
                        sync_one(provider, "you", "yours.example.com");
        REQUIRE(!repaired);
    }
    clouddns_plan_free(report);
    clouddns_plan_free(plan);
    clouddns_sync_free(sync);
    clouddns_provider_free(provider);
}
