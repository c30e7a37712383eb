/* Names, record data, durations, times, URLs and addresses. Each line is tried as all of them. */
#include <string.h>

#include "base/text.h"
#include "fuzz.h"
#include "model/name.h"
#include "model/rdata.h"
#include "net/dns.h"
#include "net/timestamp.h"
#include "net/url.h"

static bool is_accepted(const char *error)
{
    fuzz_seen.ran_out |= error == cdns_out_of_memory;
    fuzz_seen.successes += !error;
    fuzz_note(error);
    return !error;
}

static void try_name(const char *text)
{
    char name[CDNS_NAME_SIZE];
    char again[CDNS_NAME_SIZE];
    if (is_accepted(cdns_name_from_user(text, name))) {
        REQUIRE(strlen(name) <= CDNS_NAME_LONGEST);
        REQUIRE(!cdns_name_from_user(name, again) && cdns_equal(name, again));
        REQUIRE(!cdns_name_from_zone(name, again) && cdns_equal(name, again));
    }
    if (is_accepted(cdns_name_from_zone(text, name)) && *name) {
        REQUIRE(!cdns_name_from_zone(name, again) && cdns_equal(name, again));
        const char *parent = cdns_name_parent(name);
        REQUIRE(!parent || (cdns_name_within(name, parent) && cdns_name_order(parent, name) < 0));
    }
}

static bool has_room(const cdns_buf *buf)
{
    return fuzz_ok(cdns_buf_check(buf, &fuzz_error));
}

/* The canonical form is a fixed point, also by way of a zone file's syntax. */
static void try_data(cdns_type type, const char *text, bool typed)
{
    cdns_buf value = {0};
    cdns_buf spelt = {0};
    cdns_buf again = {0};
    const char *error = (typed ? cdns_rdata_from_user : cdns_rdata_from_zone)(type, text, &value);
    if (is_accepted(error) && has_room(&value)) {
        fuzz_note(cdns_buf_text(&value));
        cdns_rdata_to_zone(type, cdns_buf_text(&value), &spelt);
        error = cdns_rdata_from_zone(type, cdns_buf_text(&spelt), &again);
        if (has_room(&spelt) && has_room(&again)) {
            REQUIRE(!error && cdns_equal(cdns_buf_text(&value), cdns_buf_text(&again)));
            REQUIRE(!strpbrk(cdns_buf_text(&spelt), "\r\n"));
        }
        cdns_buf_truncate(&again, 0);
        error = typed ? cdns_rdata_from_user(type, cdns_buf_text(&value), &again) : NULL;
        if (typed && has_room(&again))
            REQUIRE(!error && cdns_equal(cdns_buf_text(&value), cdns_buf_text(&again)));
    }
    cdns_buf_free(&value);
    cdns_buf_free(&spelt);
    cdns_buf_free(&again);
}

static void try_others(const char *text)
{
    uint64_t number;
    (void)cdns_parse_duration(text, &number);
    REQUIRE(!cdns_parse_uint(text, UINT32_MAX, &number) || number <= UINT32_MAX);
    int64_t seconds;
    (void)cdns_timestamp_parse(text, &seconds);
    cdns_url url;
    if (cdns_url_parse(text, &url, NULL) == CLOUDDNS_OK)
        REQUIRE(url.port <= UINT16_MAX && !strpbrk(url.host, "@/ \r\n"));
    cdns_dns_server server;
    (void)cdns_dns_server_parse(text, 53, &server);
}

void fuzz_one(char *text, size_t length)
{
    (void)length;
    cdns_arena arena = {0};
    cdns_list servers = {0};
    cdns_dns_parse_resolv_conf(text, &arena, &servers);
    cdns_list_free(&servers);
    cdns_arena_free(&arena);
    for (const char *line; (line = strsep(&text, "\n"));) {
        try_name(line);
        try_others(line);
        for (cdns_type type = CDNS_A; type < CDNS_OTHER; type++) {
            try_data(type, line, true);
            try_data(type, line, false);
        }
    }
}
