#include "model/marker.h"

#include <stdio.h>

#include "base/digest.h"
#include "base/text.h"

enum {
    VERSION,
    NAME,
    TYPE,
    SET,
    OWNER,
    REV,
    SUM,
    SOURCE,
    CLUSTER,
    SOURCES,
    MERGED,
    NEXT,
    VALUES,
    FIELD_COUNT
};

/* A shared set has no sum. No digest has these characters, so this matches no set. */
#define NO_SUM "--------"

static const char *const field_keys[] = {"v",      "name", "type",   "set",     "owner",
                                         "rev",    "sum",  "source", "cluster", "sources",
                                         "merged", "next", "values"};

static bool decode_in_place(char *text)
{
    char *out = strchr(text, '%');
    if (!out)
        return true;
    for (text = out; *text; text++) {
        if (*text != '%') {
            *out++ = *text;
            continue;
        }
        int high = cdns_hex_digit(text[1]);
        int low = high < 0 ? -1 : cdns_hex_digit(text[2]);
        if (low < 0 || high + low == 0)
            return false;
        *out++ = (char)(high * 16 + low);
        text += 2;
    }
    *out = '\0';
    return true;
}

/* Splits a copy of the text. False if a field that we know is broken or given twice. */
static bool split_fields(char *text, const char *fields[FIELD_COUNT], cdns_marker *out,
                         cdns_arena *arena)
{
    bool valid = true;
    for (char *word; (word = strsep(&text, " "));) {
        char *value = strchr(word, '=');
        size_t field = 0;
        if (value)
            *value++ = '\0';
        while (field < FIELD_COUNT &&
               (*word != *field_keys[field] || strcmp(word, field_keys[field]) != 0))
            field++;
        if (field < FIELD_COUNT) {
            valid &= value && !fields[field] && decode_in_place(value);
            fields[field] = fields[field] ? fields[field] : value;
        } else if (*word) {
            out->unknown = cdns_arena_printf(arena, "%s %s%s%s", out->unknown ? out->unknown : "",
                                             word, value ? "=" : "", value ? value : "");
        }
    }
    return valid;
}

cdns_marker_reading cdns_marker_parse(const char *text, cdns_marker *out, cdns_arena *arena)
{
    const char *fields[FIELD_COUNT] = {NULL};
    *out = (cdns_marker){0};
    char *copy = cdns_after(text, "v=") && strlen(text) <= CDNS_MARKER_LONGEST
                     ? cdns_arena_strdup(arena, text)
                     : NULL;
    if (!copy)
        return CDNS_MARKER_JUNK;
    bool valid = split_fields(copy, fields, out, arena);
    out->name = fields[NAME];
    bool shared = cdns_equal(fields[VERSION], "2") && fields[VALUES] && !fields[SET];
    if (!shared && !cdns_equal(fields[VERSION], "1"))
        return CDNS_MARKER_FUTURE;
    out->values = shared ? fields[VALUES] : NULL;
    out->set_id = fields[SET];
    out->owner = fields[OWNER];
    out->sum = shared ? NO_SUM : fields[SUM];
    out->next = fields[NEXT];
    out->source = fields[SOURCE];
    out->cluster = fields[CLUSTER];
    out->sources = fields[SOURCES];
    out->type = cdns_type_parse(fields[TYPE]);
    out->merged = cdns_equal(fields[MERGED], "1");
    valid = valid && out->name && out->owner && out->source && out->type != CDNS_OTHER &&
            out->sum && strlen(out->sum) == CDNS_SUM_LENGTH &&
            cdns_parse_uint(fields[REV], UINT64_MAX - 1, &out->rev);
    return valid ? CDNS_MARKER_VALID : CDNS_MARKER_JUNK;
}

static bool needs_encoding(char c)
{
    return (unsigned char)c <= ' ' || (unsigned char)c >= 0x7f || c == '"' || c == '\\' || c == '%';
}

static void add_field(cdns_buf *out, const char *start, const char *value)
{
    cdns_buf_add(out, start);
    while (*value) {
        size_t plain = 0;
        while (!needs_encoding(value[plain]))
            plain++;
        cdns_buf_add_bytes(out, value, plain);
        value += plain;
        if (*value)
            cdns_buf_printf(out, "%%%02X", (unsigned char)*value++);
    }
}

void cdns_marker_format(const cdns_marker *marker, cdns_buf *out)
{
    add_field(out, marker->values ? "v=2 name=" : "v=1 name=", marker->name);
    add_field(out, " type=", cdns_type_name(marker->type));
    if (marker->set_id)
        add_field(out, " set=", marker->set_id);
    add_field(out, " owner=", marker->owner);
    if (marker->values)
        add_field(out, " source=", marker->source);
    cdns_buf_add(out, " rev=");
    cdns_buf_add_uint(out, marker->rev);
    add_field(out,
              marker->values ? " values=" : " sum=", marker->values ? marker->values : marker->sum);
    if (marker->next)
        add_field(out, " next=", marker->next);
    if (!marker->values)
        add_field(out, " source=", marker->source);
    if (marker->cluster)
        add_field(out, " cluster=", marker->cluster);
    if (marker->sources)
        add_field(out, " sources=", marker->sources);
    if (marker->unknown)
        cdns_buf_add(out, marker->unknown);
    if (marker->merged)
        cdns_buf_add(out, " merged=1");
}

void cdns_marker_name(const char *name, const char *zone, char out[CDNS_NAME_SIZE])
{
    cdns_digest(name, strlen(name), CDNS_HASH_LENGTH, out);
    (void)snprintf(out + CDNS_HASH_LENGTH, CDNS_NAME_SIZE - CDNS_HASH_LENGTH,
                   "." CDNS_MARKER_LABEL ".%s", zone);
}

bool cdns_is_marker_name(const char *name, const char *zone)
{
    return strcspn(name, ".") == CDNS_HASH_LENGTH &&
           cdns_equal(cdns_after(name + CDNS_HASH_LENGTH, "." CDNS_MARKER_LABEL "."), zone);
}

bool cdns_name_is_reserved(const char *name)
{
    for (const char *at = strchr(name, '_'); at; at = strchr(at + 1, '_')) {
        const char *rest = cdns_after(at, CDNS_MARKER_LABEL);
        if (rest && (at == name || at[-1] == '.') && (*rest == '.' || !*rest))
            return true;
    }
    return false;
}

bool cdns_source_item_matches(const char *item, const char *tag)
{
    return cdns_ends_with(item, "/") ? cdns_after(tag, item) != NULL : cdns_equal(item, tag);
}

bool cdns_sources_may_have(const char *list, const char *tag)
{
    char item[CDNS_TAG_SIZE];
    while (cdns_sources_next(&list, item))
        if (cdns_source_item_matches(item, tag))
            return true;
    return false;
}

bool cdns_sources_next(const char **list, char out[CDNS_TAG_SIZE])
{
    if (!*list || !**list)
        return false;
    size_t length = strcspn(*list, ",");
    (void)snprintf(out, CDNS_TAG_SIZE, "%.*s", (int)length, *list);
    *list += length + ((*list)[length] == ',');
    return true;
}

bool cdns_values_have(const char *values, const char *target)
{
    char digest[CDNS_SUM_LENGTH + 1];
    cdns_digest(target, strlen(target), CDNS_SUM_LENGTH, digest);
    return values && strstr(values, digest);
}

void cdns_marker_sum(const clouddns_record *record, char out[CDNS_SUM_LENGTH + 1])
{
    cdns_digest(record->targets, record->size ? record->size - 1 : 0, CDNS_SUM_LENGTH, out);
}
