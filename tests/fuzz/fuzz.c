#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/control_chars.h"
#include "base/json.h"
#include "base/text.h"
#include "script.h"

fuzz_outcome fuzz_seen;
clouddns_error *fuzz_error;

void fuzz_fail(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: not so: %s\n", file, line, condition);
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    /* No request leaves script.c, and nobody's credentials are read. */
    static char *dummies[] = {"HOME=/nonexistent",
                              "AWS_ACCESS_KEY_ID=dummy",
                              "AWS_SECRET_ACCESS_KEY=dummy",
                              "AWS_ENDPOINT_URL=http://127.0.0.1:1",
                              "AWS_EC2_METADATA_DISABLED=true",
                              "GCE_METADATA_HOST=127.0.0.1:1",
                              "CLOUDSDK_API_ENDPOINT_OVERRIDES_DNS=http://127.0.0.1:1/",
                              "CLOUDSDK_API_ENDPOINT_OVERRIDES_COMPUTE=http://127.0.0.1:1/",
                              NULL};
    environ = dummies;
    script_load(NULL);
    fuzz_seen = (fuzz_outcome){.verbose = fuzz_seen.verbose};
    char *text = calloc(1, length + 1);
    if (text)
        fuzz_one(memcpy(text, bytes, length), length);
    fuzz_seen.ran_out |= !text;
    free(text);
    return 0;
}

static void mix(uint64_t value)
{
    fuzz_seen.digest = (fuzz_seen.digest ^ value) * 0x100000001b3U + 1;
}

void fuzz_note(const char *text)
{
    if (fuzz_seen.verbose)
        puts(text ? text : "(none)");
    for (; text && *text; text++)
        mix((unsigned char)*text);
    mix(text ? 256 : 257);
}

/* `allowed` holds the control characters that may appear. */
static bool is_printable(const char *text, const char *allowed)
{
    for (size_t length; *text; text += length) {
        length = cdns_utf8_length(text);
        if (!length || (cdns_control_char(text, length) && !strchr(allowed, *text)))
            return false;
    }
    return true;
}

bool fuzz_ok(clouddns_status status)
{
    mix(status);
    fuzz_seen.ran_out |= status == CLOUDDNS_ERR_NO_MEMORY ||
                         clouddns_error_status(fuzz_error) == CLOUDDNS_ERR_NO_MEMORY;
    fuzz_seen.successes += status == CLOUDDNS_OK;
    fuzz_seen.failures += status != CLOUDDNS_OK;
    if (fuzz_seen.verbose && status != CLOUDDNS_OK)
        printf("status %d: %s\n", (int)status, clouddns_error_message(fuzz_error));
    REQUIRE((status != CLOUDDNS_OK) == (fuzz_error != NULL));
    REQUIRE(is_printable(clouddns_error_message(fuzz_error), ""));
    cdns_error_clear(&fuzz_error);
    return status == CLOUDDNS_OK;
}

void fuzz_note_records(const clouddns_records *records)
{
    for (size_t i = 0; i < clouddns_records_item_count(records); i++) {
        const clouddns_record *record = clouddns_records_item(records, i);
        fuzz_note(clouddns_record_name(record));
        fuzz_note(clouddns_record_type(record));
        mix(clouddns_record_ttl(record));
        fuzz_note(clouddns_record_setting(record, "weight"));
        fuzz_note(clouddns_record_setting(record, "native"));
        for (size_t j = 0; j < clouddns_record_value_count(record); j++)
            fuzz_note(clouddns_record_value(record, j));
    }
}

static void note_problem(const clouddns_problem *problem)
{
    const char *message = clouddns_problem_message(problem);
    REQUIRE(is_printable(message, ""));
    fuzz_note(clouddns_problem_code(problem));
    fuzz_note(clouddns_problem_name(problem));
    if (fuzz_seen.verbose)
        puts(message);
    /* It may have been all that there was room to say. */
    fuzz_seen.ran_out |= strstr(message, "out of memory") != NULL;
    fuzz_seen.failures += clouddns_problem_severity(problem) == CLOUDDNS_SEVERITY_ERROR;
}

void fuzz_note_endpoints(const clouddns_endpoints *endpoints)
{
    for (size_t i = 0; i < clouddns_endpoints_item_count(endpoints); i++) {
        const clouddns_endpoint *endpoint = clouddns_endpoints_item(endpoints, i);
        fuzz_note(clouddns_endpoint_name(endpoint));
        fuzz_note(clouddns_endpoint_source(endpoint));
        mix(clouddns_endpoint_flaw(endpoint) != NULL);
        for (size_t j = 0; j < clouddns_endpoint_target_count(endpoint); j++)
            fuzz_note(clouddns_endpoint_target(endpoint, j));
    }
    for (size_t i = 0; i < clouddns_endpoints_problem_count(endpoints); i++)
        note_problem(clouddns_endpoints_problem(endpoints, i));
}

void fuzz_check_output(const char *text, clouddns_format format)
{
    REQUIRE(is_printable(text, "\n"));
    json_t *tree = NULL;
    if (format == CLOUDDNS_FORMAT_JSON)
        REQUIRE(fuzz_ok(cdns_json_parse(text, strlen(text), "the output", CLOUDDNS_ERR_INPUT, &tree,
                                        &fuzz_error)));
    json_decref(tree);
}

static void note_record(const clouddns_record *record)
{
    mix(clouddns_record_ttl(record));
    for (size_t i = 0; i < clouddns_record_value_count(record); i++)
        fuzz_note(clouddns_record_value(record, i));
}

void fuzz_note_plan(const clouddns_plan *plan)
{
    for (size_t i = 0; i < clouddns_plan_problem_count(plan); i++)
        note_problem(clouddns_plan_problem(plan, i));
    for (size_t i = 0; i < clouddns_plan_change_count(plan); i++) {
        const clouddns_change *change = clouddns_plan_change(plan, i);
        fuzz_note(clouddns_change_name(change));
        mix(clouddns_change_action(change));
        mix(clouddns_change_result(change));
        note_record(clouddns_change_before(change));
        note_record(clouddns_change_after(change));
    }
    static const clouddns_format formats[] = {CLOUDDNS_FORMAT_TEXT, CLOUDDNS_FORMAT_JSON};
    for (size_t i = 0; plan && i < CDNS_COUNT(formats); i++) {
        char *text = NULL;
        if (fuzz_ok(clouddns_plan_render(plan, formats[i], &text, &fuzz_error)))
            fuzz_check_output(text, formats[i]);
        clouddns_string_free(text);
    }
}

static bool was_applied(const clouddns_plan *report)
{
    for (size_t i = 0; i < clouddns_plan_change_count(report); i++)
        if (clouddns_change_result(clouddns_plan_change(report, i)) != CLOUDDNS_RESULT_APPLIED)
            return false;
    return true;
}

static void require_nothing_to_do(clouddns_sync *sync, const clouddns_endpoints *endpoints)
{
    clouddns_plan *plan = NULL;
    REQUIRE(fuzz_ok(clouddns_sync_plan(sync, NULL, endpoints, &plan, &fuzz_error)));
    if (clouddns_plan_change_count(plan))
        fuzz_note_plan(plan);
    REQUIRE(clouddns_plan_change_count(plan) == 0);
    clouddns_plan_free(plan);
}

void fuzz_converge(clouddns_provider *provider, const char *const *settings,
                   const clouddns_endpoints *endpoints)
{
    clouddns_sync *warm = NULL;
    clouddns_sync *cold = NULL;
    clouddns_plan *report = NULL;
    if (fuzz_ok(clouddns_sync_new(provider, "me", settings, &warm, &fuzz_error)) &&
        fuzz_ok(clouddns_sync_apply(warm, NULL, endpoints, &report, &fuzz_error))) {
        fuzz_note_plan(report);
        if (was_applied(report) &&
            fuzz_ok(clouddns_sync_new(provider, "me", settings, &cold, &fuzz_error))) {
            require_nothing_to_do(warm, endpoints);
            require_nothing_to_do(cold, endpoints);
        }
    }
    clouddns_plan_free(report);
    clouddns_sync_free(cold);
    clouddns_sync_free(warm);
}

static void note_first_zone(clouddns_provider *provider)
{
    clouddns_zones *zones = NULL;
    clouddns_records *records = NULL;
    if (fuzz_ok(clouddns_provider_list_zones(provider, NULL, &zones, &fuzz_error)) &&
        clouddns_zones_item_count(zones))
        fuzz_ok(clouddns_provider_read_zone(provider, NULL, clouddns_zones_item(zones, 0), &records,
                                            &fuzz_error));
    fuzz_note_records(records);
    clouddns_records_free(records);
    clouddns_zones_free(zones);
}

void fuzz_sync_once(const char *spec, const char *const *settings, const char *reference)
{
    clouddns_provider *provider = NULL;
    clouddns_sync *sync = NULL;
    clouddns_endpoints *wanted = NULL;
    clouddns_plan *report = NULL;
    char *exported = NULL;
    if (fuzz_ok(clouddns_provider_open(spec, NULL, &provider, &fuzz_error)) &&
        fuzz_ok(clouddns_sync_new(provider, "me", settings, &sync, &fuzz_error)) &&
        fuzz_ok(clouddns_endpoints_new(&wanted, &fuzz_error)) &&
        fuzz_ok(clouddns_endpoints_add(wanted, "a.example.com", STRINGS("192.0.2.1"), NULL,
                                       &fuzz_error)) &&
        fuzz_ok(clouddns_endpoints_add(wanted, "b.example.com", STRINGS(reference), NULL,
                                       &fuzz_error)) &&
        fuzz_ok(clouddns_sync_apply(sync, NULL, wanted, &report, &fuzz_error)) &&
        fuzz_ok(clouddns_sync_refresh(sync, NULL, &fuzz_error)) &&
        fuzz_ok(clouddns_sync_export(sync, NULL, CLOUDDNS_FORMAT_JSON, &exported, &fuzz_error))) {
        fuzz_check_output(exported, CLOUDDNS_FORMAT_JSON);
        note_first_zone(provider);
    }
    fuzz_note_plan(report);
    fuzz_note(exported);
    clouddns_string_free(exported);
    clouddns_plan_free(report);
    clouddns_endpoints_free(wanted);
    clouddns_sync_free(sync);
    clouddns_provider_free(provider);
}

void fuzz_note_steps(const clouddns_steps *steps)
{
    for (size_t i = 0; i < clouddns_steps_problem_count(steps); i++)
        note_problem(clouddns_steps_problem(steps, i));
    char *text = NULL;
    if (steps && fuzz_ok(clouddns_steps_render(steps, CLOUDDNS_FORMAT_JSON, &text, &fuzz_error)))
        fuzz_check_output(text, CLOUDDNS_FORMAT_JSON);
    fuzz_note(text);
    clouddns_string_free(text);
}

void fuzz_take_settings(char **text, const char **settings, size_t size)
{
    size_t count = 0;
    for (const char *line; count + 1 < size && (line = strsep(text, "\n")) && *line;)
        settings[count++] = line;
    settings[count] = NULL;
}
