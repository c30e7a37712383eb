#include "model/hold.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/digest.h"
#include "base/text.h"

#define START "v=1 hold owner="

enum {
    OWNER_DIGEST_LENGTH = 13
};

void cdns_hold_name(const char *owner, const char *zone, char out[CDNS_NAME_SIZE])
{
    char digest[OWNER_DIGEST_LENGTH + 1];
    cdns_digest(owner, strlen(owner), OWNER_DIGEST_LENGTH, digest);
    (void)snprintf(out, CDNS_NAME_SIZE, "hold-%s." CDNS_MARKER_LABEL ".%s", digest, zone);
}

static void add_optional(cdns_buf *out, const char *key, const char *value)
{
    if (*value)
        cdns_buf_printf(out, " %s=%s", key, value);
}

void cdns_hold_format(const cdns_hold *hold, const char *owner, cdns_buf *out)
{
    cdns_buf_printf(
        out,
        START "%s owned=%" PRIu64 " removed=%" PRIu64 " all_owned=%" PRIu64 " all_removed=%" PRIu64,
        owner, hold->zone.owned, hold->zone.removed, hold->all.owned, hold->all.removed);
    add_optional(out, "scope", hold->scope);
    add_optional(out, "cluster", hold->cluster);
    add_optional(out, "source", hold->source);
}

static void read_text(const char *fields, const char *key, char *out, size_t size)
{
    const char *value = cdns_after(strstr(fields, key), key);
    (void)snprintf(out, size, "%.*s", value ? (int)strcspn(value, " ") : 0, value ? value : "");
}

static uint64_t read_count(const char *fields, const char *key)
{
    char digits[24];
    uint64_t count;
    read_text(fields, key, digits, sizeof digits);
    return cdns_parse_uint(digits, UINT32_MAX, &count) ? count : 0;
}

bool cdns_hold_parse(const char *text, const char *owner, cdns_hold *out)
{
    const char *fields = cdns_after(cdns_after(text, START), owner);
    if (!fields || (*fields && *fields != ' '))
        return false;
    out->zone = (cdns_hold_counts){read_count(fields, " owned="), read_count(fields, " removed=")};
    out->all =
        (cdns_hold_counts){read_count(fields, " all_owned="), read_count(fields, " all_removed=")};
    read_text(fields, " scope=", out->scope, sizeof out->scope);
    read_text(fields, " cluster=", out->cluster, sizeof out->cluster);
    read_text(fields, " source=", out->source, sizeof out->source);
    return true;
}
