/* Markers of every format. An input is a sync's settings, an empty line, and then a zone as lines
 * of `NAME TYPE VALUE|VALUE`. `#NAME` stands for the name of our marker for NAME. */
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "fuzz.h"
#include "model/marker.h"

enum {
    MOST_SETTINGS = 8,
    MOST_VALUES = 8
};

static void try_own_format(const char *text)
{
    cdns_arena arena = {0};
    cdns_buf first = {0};
    cdns_buf second = {0};
    cdns_marker marker;
    if (cdns_marker_parse(text, &marker, &arena) == CDNS_MARKER_VALID) {
        cdns_marker_format(&marker, &first);
        bool valid = cdns_marker_parse(cdns_buf_text(&first), &marker, &arena) == CDNS_MARKER_VALID;
        if (valid)
            cdns_marker_format(&marker, &second);
        fuzz_seen.ran_out |= arena.failed || first.failed || second.failed;
        REQUIRE(valid ? cdns_equal(first.data, second.data) : first.length > CDNS_MARKER_LONGEST);
    }
    cdns_buf_free(&first);
    cdns_buf_free(&second);
    cdns_arena_free(&arena);
}

static void put(clouddns_provider *provider, const clouddns_zone *zone, char *line)
{
    const char *label = strsep(&line, " ");
    const char *type = strsep(&line, " ");
    const char *values[MOST_VALUES + 1] = {NULL};
    for (size_t i = 0; i < MOST_VALUES; i++)
        values[i] = strsep(&line, "|");
    if (!values[0])
        return;
    char name[CDNS_NAME_SIZE];
    char marker[CDNS_NAME_SIZE];
    (void)snprintf(name, sizeof name, "%.300s.example.com", label + (*label == '#'));
    cdns_marker_name(name, "example.com", marker);
    clouddns_records *records = NULL;
    if (fuzz_ok(clouddns_records_new(&records, &fuzz_error)) &&
        fuzz_ok(clouddns_records_add(records, *label == '#' ? marker : name, type, 300, values,
                                     NULL, &fuzz_error))) {
        const clouddns_record *record = clouddns_records_item(records, 0);
        for (size_t i = 0; i < clouddns_record_target_count(record); i++)
            try_own_format(clouddns_record_target(record, i));
        fuzz_ok(
            clouddns_provider_write_unguarded(provider, NULL, zone, NULL, records, &fuzz_error));
    }
    clouddns_records_free(records);
}

void fuzz_one(char *text, size_t length)
{
    (void)length;
    const char *settings[MOST_SETTINGS];
    fuzz_take_settings(&text, settings, MOST_SETTINGS);
    clouddns_provider *provider = NULL;
    clouddns_zones *zones = NULL;
    clouddns_endpoints *wanted = NULL;
    clouddns_records *after = NULL;
    if (fuzz_ok(clouddns_provider_open("memory:zone=example.com", NULL, &provider, &fuzz_error)) &&
        fuzz_ok(clouddns_provider_list_zones(provider, NULL, &zones, &fuzz_error)) &&
        fuzz_ok(clouddns_endpoints_new(&wanted, &fuzz_error)) &&
        fuzz_ok(clouddns_endpoints_add(wanted, "a.example.com", STRINGS("192.0.2.1"), NULL,
                                       &fuzz_error)) &&
        fuzz_ok(clouddns_endpoints_add(wanted, "b.example.com", STRINGS("192.0.2.2"), NULL,
                                       &fuzz_error))) {
        const clouddns_zone *zone = clouddns_zones_item(zones, 0);
        for (char *line; (line = strsep(&text, "\n"));)
            put(provider, zone, line);
        fuzz_converge(provider, settings, wanted);
        fuzz_ok(clouddns_provider_read_zone(provider, NULL, zone, &after, &fuzz_error));
        fuzz_note_records(after);
    }
    clouddns_records_free(after);
    clouddns_endpoints_free(wanted);
    clouddns_zones_free(zones);
    clouddns_provider_free(provider);
}
