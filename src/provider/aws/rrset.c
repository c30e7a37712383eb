#include "provider/aws/rrset.h"

#include <string.h>

#include "base/arena.h"
#include "base/list.h"
#include "base/text.h"
#include "model/name.h"
#include "net/xml.h"

/* Where encoding would not give back what was listed, the setting `native` holds the name and the
 * values as listed, each ended by this character, which XML cannot carry. */
#define NATIVE_END "\x1f"

/* The byte of an escape such as \052 in this base, or -1. */
static int escaped_byte(const char *text, size_t length, int base)
{
    int byte = 0;
    for (size_t i = 1; i <= 3; i++) {
        if (i >= length || text[i] < '0' || text[i] >= '0' + base)
            return -1;
        byte = byte * base + (text[i] - '0');
    }
    return byte <= 255 ? byte : -1;
}

static void convert(cdns_buf *out, const char *text, size_t length, int from_base)
{
    const char *end = text + length;
    for (const char *slash; (slash = memchr(text, '\\', (size_t)(end - text)));) {
        cdns_buf_add_bytes(out, text, (size_t)(slash - text));
        size_t left = (size_t)(end - slash);
        int byte = escaped_byte(slash, left, from_base);
        text = slash + (byte >= 0 ? 4 : left > 1 ? 2 : 1);
        if (byte >= 0)
            cdns_buf_printf(out, from_base == 8 ? "\\%03u" : "\\%03o", (unsigned)byte);
        else if (left > 1 && cdns_is_digit(slash[1]))
            cdns_buf_add_char(out, slash[1]);
        else
            cdns_buf_add_bytes(out, slash, (size_t)(text - slash));
    }
    cdns_buf_add_bytes(out, text, (size_t)(end - text));
}

void cdns_rrset_decode(cdns_buf *out, const char *text, size_t length)
{
    convert(out, text, length, 8);
}

void cdns_rrset_encode_name(cdns_buf *out, const char *name)
{
    bool dotted = false;
    for (; *name; name++) {
        dotted = *name == '.';
        int byte = *name == '\\' ? escaped_byte(name, 4, 10) : -1;
        name += byte >= 0 ? 3 : *name == '\\' && name[1];
        char c = cdns_lower((char)(byte >= 0 ? byte : *name));
        if (dotted || cdns_is_alnum(c) || c == '-' || c == '_')
            cdns_buf_add_char(out, c);
        else
            cdns_buf_printf(out, "\\%03o", (unsigned char)c);
    }
    if (!dotted)
        cdns_buf_add_char(out, '.');
}

static const struct {
    const char *path;
    const char *key;
} fields[] = {
    {"SetIdentifier", "set_id"},
    {"Weight", "weight"},
    {"Region", "region"},
    {"GeoLocation/ContinentCode", "continent"},
    {"GeoLocation/CountryCode", "country"},
    {"GeoLocation/SubdivisionCode", "subdivision"},
    {"GeoProximityLocation/AWSRegion", "proximity_region"},
    {"GeoProximityLocation/LocalZoneGroup", "local_zone_group"},
    {"GeoProximityLocation/Bias", "bias"},
    {"Failover", "failover"},
    {"MultiValueAnswer", "multivalue"},
    {"AliasTarget/HostedZoneId", "alias_zone"},
    {"AliasTarget/EvaluateTargetHealth", "evaluate_health"},
    {"HealthCheckId", "health_check"},
};

typedef struct {
    clouddns_records *into;
    cdns_rrset_position *next;
    bool has_list;
    bool has_end;
    bool truncated;
    cdns_buf decoded;
    cdns_buf encoded;

    /* The set being read. */
    cdns_arena arena;
    const char *name;
    const char *type;
    uint64_t ttl;
    cdns_list values;
    cdns_list listed_values;
    cdns_list settings;
    const char *listed_name;
    const char *latitude;
    const char *longitude;
    bool needs_native;
} listing;

static const char *decode_text(listing *page, const char *text, bool is_name)
{
    size_t ordinary = is_name ? cdns_name_ordinary_length(text) : 0;
    if (is_name ? ordinary && text[ordinary] == '.' : !strchr(text, '\\'))
        return cdns_arena_strdup(&page->arena, text);
    cdns_buf_truncate(&page->decoded, 0);
    cdns_buf_truncate(&page->encoded, 0);
    cdns_rrset_decode(&page->decoded, text, strlen(text));
    const char *decoded = cdns_buf_text(&page->decoded);
    if (is_name)
        cdns_rrset_encode_name(&page->encoded, decoded);
    else
        convert(&page->encoded, decoded, page->decoded.length, 10);
    page->needs_native |= !cdns_equal(cdns_buf_text(&page->encoded), text);
    return cdns_arena_strdup(&page->arena, decoded);
}

static clouddns_status read_field(listing *page, const char *path, const char *text,
                                  clouddns_error **err)
{
    static const char *const containers[] = {"ResourceRecords/ResourceRecord",
                                             "ResourceRecords",
                                             "AliasTarget",
                                             "GeoLocation",
                                             "GeoProximityLocation",
                                             "GeoProximityLocation/Coordinates",
                                             NULL};
    bool is_alias = cdns_equal(path, "AliasTarget/DNSName");
    if (is_alias || cdns_equal(path, "ResourceRecords/ResourceRecord/Value")) {
        cdns_list_push(&page->values, decode_text(page, text, is_alias));
        cdns_list_push(&page->listed_values, cdns_arena_strdup(&page->arena, text));
    } else if (cdns_equal(path, "Name")) {
        page->name = decode_text(page, text, true);
        page->listed_name = cdns_arena_strdup(&page->arena, text);
    } else if (cdns_equal(path, "Type")) {
        page->type = cdns_arena_strdup(&page->arena, text);
    } else if (cdns_equal(path, "GeoProximityLocation/Coordinates/Latitude")) {
        page->latitude = cdns_arena_strdup(&page->arena, text);
    } else if (cdns_equal(path, "GeoProximityLocation/Coordinates/Longitude")) {
        page->longitude = cdns_arena_strdup(&page->arena, text);
    } else if (cdns_equal(path, "TTL")) {
        if (!cdns_parse_uint(text, UINT32_MAX, &page->ttl))
            return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "a record has the TTL \"%.20s\"", text);
    } else if (!cdns_strings_have(containers, path)) {
        size_t i = 0;
        while (i < CDNS_COUNT(fields) && !cdns_equal(path, fields[i].path))
            i++;
        /* CIDR routing, traffic policies, and whatever AWS adds next. */
        cdns_list_push(&page->settings,
                       i == CDNS_COUNT(fields)
                           ? "opaque=true"
                           : cdns_arena_printf(&page->arena, "%s=%s", fields[i].key, text));
    }
    return CLOUDDNS_OK;
}

static clouddns_status finish_set(listing *page, clouddns_error **err)
{
    if (page->needs_native && page->listed_name) {
        cdns_buf_truncate(&page->encoded, 0);
        cdns_buf_printf(&page->encoded, "native=%s" NATIVE_END, page->listed_name);
        CDNS_EACH (const char, value, &page->listed_values)
            cdns_buf_printf(&page->encoded, "%s" NATIVE_END, value);
        cdns_list_push(&page->settings, page->encoded.data);
    }
    if (page->latitude && page->longitude)
        cdns_list_push(&page->settings, cdns_arena_printf(&page->arena, "coordinates=%s,%s",
                                                          page->latitude, page->longitude));
    if (page->arena.failed || page->values.failed || page->listed_values.failed ||
        page->settings.failed || page->decoded.failed || page->encoded.failed)
        return cdns_no_memory(err);
    if (!page->name || !page->type)
        return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "a record has no name or no type");
    clouddns_error *cause = NULL;
    clouddns_status status = clouddns_records_add(
        page->into, page->name, page->type, (uint32_t)page->ttl, cdns_list_strings(&page->values),
        cdns_list_strings(&page->settings), &cause);
    cdns_arena_reset(&page->arena);
    cdns_list_truncate(&page->values, 0);
    cdns_list_truncate(&page->listed_values, 0);
    cdns_list_truncate(&page->settings, 0);
    page->name = page->listed_name = page->type = page->latitude = page->longitude = NULL;
    page->ttl = 0;
    page->needs_native = false;
    return cdns_error_pass(err, status == CLOUDDNS_ERR_INVALID ? CLOUDDNS_ERR_PROTOCOL : status,
                           cause);
}

static clouddns_status on_element(void *self, const char *path, const char *text,
                                  clouddns_error **err)
{
    listing *page = self;
    const char *inner = cdns_after(path, "ResourceRecordSets/ResourceRecordSet");
    if (inner && *inner == '/')
        return read_field(page, inner + 1, text, err);
    if (inner && !*inner)
        return finish_set(page, err);
    if (cdns_equal(path, "ResourceRecordSets"))
        page->has_list = true;
    else if (cdns_equal(path, "IsTruncated"))
        page->has_end = cdns_parse_bool(text, &page->truncated);
    else if (cdns_equal(path, "NextRecordName"))
        cdns_buf_add(&page->next->name, text);
    else if (cdns_equal(path, "NextRecordType"))
        cdns_buf_add(&page->next->type, text);
    else if (cdns_equal(path, "NextRecordIdentifier"))
        cdns_buf_add(&page->next->identifier, text);
    return CLOUDDNS_OK;
}

clouddns_status cdns_rrset_parse(const char *bytes, size_t length, clouddns_records *into,
                                 cdns_rrset_position *next, clouddns_error **err)
{
    listing page = {.into = into, .next = next};
    clouddns_status status =
        cdns_xml_parse(bytes, length, "ListResourceRecordSetsResponse", on_element, &page, err);
    cdns_buf_free(&page.decoded);
    cdns_buf_free(&page.encoded);
    cdns_list_free(&page.values);
    cdns_list_free(&page.listed_values);
    cdns_list_free(&page.settings);
    cdns_arena_free(&page.arena);
    if (status)
        return status;
    if (next->name.failed || next->type.failed || next->identifier.failed)
        return cdns_no_memory(err);
    if (!page.has_list || !page.has_end || (page.truncated && !next->name.length))
        return cdns_fail(
            err, CLOUDDNS_ERR_PROTOCOL,
            "the response has no valid ResourceRecordSets, IsTruncated or NextRecordName");
    if (!page.truncated)
        cdns_buf_truncate(&next->name, 0);
    return CLOUDDNS_OK;
}

void cdns_rrset_position_free(cdns_rrset_position *position)
{
    cdns_buf_free(&position->name);
    cdns_buf_free(&position->type);
    cdns_buf_free(&position->identifier);
}

/* Adds an element that holds the next text of *native if there is one, else `text` encoded. */
static void add_text(cdns_buf *out, const char *element, const char *text, bool is_name,
                     const char **native)
{
    cdns_buf encoded = {0};
    size_t length = *native ? strcspn(*native, NATIVE_END) : 0;
    if (*native && (*native)[length]) {
        cdns_buf_add_bytes(&encoded, *native, length);
        *native += length + 1;
    } else if (is_name) {
        cdns_rrset_encode_name(&encoded, text);
    } else {
        convert(&encoded, text, strlen(text), 10);
    }
    cdns_xml_add(out, element, cdns_buf_text(&encoded));
    out->failed |= encoded.failed;
    cdns_buf_free(&encoded);
}

static bool is_set(const clouddns_record *record, const char *key)
{
    return cdns_equal(clouddns_record_setting(record, key), "true");
}

static void add_routing(cdns_buf *out, const clouddns_record *record)
{
    cdns_xml_add(out, "SetIdentifier", clouddns_record_setting(record, "set_id"));
    cdns_xml_add(out, "Weight", clouddns_record_setting(record, "weight"));
    cdns_xml_add(out, "Region", clouddns_record_setting(record, "region"));
    const char *continent = clouddns_record_setting(record, "continent");
    const char *country = clouddns_record_setting(record, "country");
    if (continent || country) {
        cdns_buf_add(out, "<GeoLocation>");
        cdns_xml_add(out, "ContinentCode", continent);
        cdns_xml_add(out, "CountryCode", country);
        cdns_xml_add(out, "SubdivisionCode", clouddns_record_setting(record, "subdivision"));
        cdns_buf_add(out, "</GeoLocation>");
    }
    cdns_xml_add(out, "Failover", clouddns_record_setting(record, "failover"));
    cdns_xml_add(out, "MultiValueAnswer", is_set(record, "multivalue") ? "true" : NULL);
}

static void add_geoproximity(cdns_buf *out, const clouddns_record *record)
{
    const char *region = clouddns_record_setting(record, "proximity_region");
    const char *group = clouddns_record_setting(record, "local_zone_group");
    const char *coordinates = clouddns_record_setting(record, "coordinates");
    const char *comma = coordinates ? strchr(coordinates, ',') : NULL;
    if (!region && !group && !comma)
        return;
    cdns_buf_add(out, "<GeoProximityLocation>");
    cdns_xml_add(out, "AWSRegion", region);
    cdns_xml_add(out, "LocalZoneGroup", group);
    if (comma) {
        cdns_buf latitude = {0};
        cdns_buf_add_bytes(&latitude, coordinates, (size_t)(comma - coordinates));
        cdns_buf_add(out, "<Coordinates>");
        cdns_xml_add(out, "Latitude", cdns_buf_text(&latitude));
        cdns_xml_add(out, "Longitude", comma + 1);
        cdns_buf_add(out, "</Coordinates>");
        out->failed |= latitude.failed;
        cdns_buf_free(&latitude);
    }
    cdns_xml_add(out, "Bias", clouddns_record_setting(record, "bias"));
    cdns_buf_add(out, "</GeoProximityLocation>");
}

/* The schema fixes the order of the elements. */
void cdns_rrset_add_change(cdns_buf *out, const clouddns_record *record, bool is_delete)
{
    const char *native = is_delete ? clouddns_record_setting(record, "native") : NULL;
    size_t count = clouddns_record_value_count(record);
    cdns_buf_printf(out, "<Change><Action>%s</Action><ResourceRecordSet>",
                    is_delete ? "DELETE" : "CREATE");
    add_text(out, "Name", clouddns_record_name(record), true, &native);
    cdns_xml_add(out, "Type", clouddns_record_type(record));
    add_routing(out, record);
    if (clouddns_record_is_alias(record) && count) {
        cdns_buf_add(out, "<AliasTarget>");
        cdns_xml_add(out, "HostedZoneId", clouddns_record_setting(record, "alias_zone"));
        add_text(out, "DNSName", clouddns_record_value(record, 0), true, &native);
        cdns_xml_add(out, "EvaluateTargetHealth",
                     is_set(record, "evaluate_health") ? "true" : "false");
        cdns_buf_add(out, "</AliasTarget>");
    } else {
        cdns_buf_printf(out, "<TTL>%u</TTL><ResourceRecords>",
                        (unsigned)clouddns_record_ttl(record));
        for (size_t i = 0; i < count; i++) {
            cdns_buf_add(out, "<ResourceRecord>");
            add_text(out, "Value", clouddns_record_value(record, i), false, &native);
            cdns_buf_add(out, "</ResourceRecord>");
        }
        cdns_buf_add(out, "</ResourceRecords>");
    }
    cdns_xml_add(out, "HealthCheckId", clouddns_record_setting(record, "health_check"));
    add_geoproximity(out, record);
    cdns_buf_add(out, "</ResourceRecordSet></Change>");
}
