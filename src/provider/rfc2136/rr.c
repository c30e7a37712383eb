#include "provider/rfc2136/rr.h"

#include "base/text.h"
#include "model/rdata.h"
#include "model/txt.h"

ldns_rr_type cdns_rr_type(cdns_type type)
{
    return type == CDNS_OTHER ? 0 : ldns_get_rr_type_by_name(cdns_type_name(type));
}

ldns_rdf *cdns_rr_name_field(const char *name)
{
    return ldns_dname_new_frm_str(*name ? name : ".");
}

/* Data that ldns cannot print is kept in the generic form of RFC 3597, so its set is opaque. */
static void add_generic_data(const ldns_rr *record, cdns_buf *out)
{
    size_t size = 0;
    for (size_t i = 0; i < ldns_rr_rd_count(record); i++)
        size += ldns_rdf_size(ldns_rr_rdf(record, i));
    cdns_buf_truncate(out, 0);
    cdns_buf_printf(out, "\\# %zu ", size);
    for (size_t i = 0; i < ldns_rr_rd_count(record); i++)
        for (size_t k = 0; k < ldns_rdf_size(ldns_rr_rdf(record, i)); k++)
            cdns_buf_printf(out, "%02x", ldns_rdf_data(ldns_rr_rdf(record, i))[k]);
}

static void add_data(const ldns_rr *record, cdns_buf *out)
{
    size_t count = ldns_rr_rd_count(record);
    bool printed = count > 0;
    for (size_t i = 0; printed && i < count; i++) {
        const ldns_rdf *field = ldns_rr_rdf(record, i);
        char *text = ldns_rdf2str(field);
        printed = text != NULL;
        /* A server may change the case of a name between a transfer and the next. */
        for (char *at = text; at && *at && ldns_rdf_get_type(field) == LDNS_RDF_TYPE_DNAME; at++)
            *at = cdns_lower(*at);
        cdns_buf_add(out, i ? " " : "");
        cdns_buf_add(out, text ? text : "");
        free(text);
    }
    /* ldns leaves out a last field that is empty. */
    if (ldns_rr_get_type(record) == LDNS_RR_TYPE_CAA && count == 2)
        cdns_buf_add(out, " \"\"");
    if (!printed)
        add_generic_data(record, out);
}

clouddns_status cdns_rr_to_text(const ldns_rr *record, char name[CDNS_NAME_SIZE], cdns_buf *value,
                                clouddns_error **err)
{
    char *owner = ldns_rdf2str(ldns_rr_owner(record));
    const char *error = owner ? cdns_name_from_zone(owner, name) : "it cannot be printed";
    free(owner);
    if (error)
        return cdns_fail(err, CLOUDDNS_ERR_PROTOCOL, "a record has an invalid name: %s", error);
    cdns_buf_truncate(value, 0);
    add_data(record, value);
    return cdns_buf_check(value, err);
}

/* ldns knows the newer parameters of SVCB and HTTPS only by their numbers. */
static void add_with_key_numbers(const char *value, cdns_buf *out)
{
    static const char *const keys[][2] = {{"dohpath", "key7"}, {"ohttp", "key8"}};
    size_t spaces = 0;
    bool quoted = false;
    for (const char *at = value; *at;) {
        size_t key = spaces >= 2 && !quoted && strchr(" =,", at[-1]) ? 0 : CDNS_COUNT(keys);
        while (key < CDNS_COUNT(keys) && !cdns_after(at, keys[key][0]))
            key++;
        if (key < CDNS_COUNT(keys)) {
            cdns_buf_add(out, keys[key][1]);
            at += strlen(keys[key][0]);
            continue;
        }
        size_t length = *at == '\\' && at[1] ? 2 : 1;
        spaces += *at == ' ';
        quoted ^= *at == '"';
        cdns_buf_add_bytes(out, at, length);
        at += length;
    }
}

/* The parser of ldns cuts a long line short, so the strings are added one by one. */
static ldns_rr *make_txt(const char *value, bool *failed)
{
    cdns_buf strings = {0};
    ldns_rr *record = cdns_txt_unpack(value, &strings) || strings.failed ? NULL : ldns_rr_new();
    bool valid = record != NULL;
    if (record)
        ldns_rr_set_type(record, LDNS_RR_TYPE_TXT);
    cdns_packed packed = cdns_packed_view(&strings);
    for (size_t at = 0; valid && at < packed.size; at += strlen(packed.bytes + at) + 1) {
        size_t length = strlen(packed.bytes + at);
        uint8_t data[UINT8_MAX + 1] = {(uint8_t)length};
        valid = length <= UINT8_MAX;
        memcpy(data + 1, packed.bytes + at, valid ? length : 0);
        ldns_rdf *field = valid ? ldns_rdf_new_frm_data(LDNS_RDF_TYPE_STR, length + 1, data) : NULL;
        valid = field && ldns_rr_push_rdf(record, field);
        if (!valid)
            ldns_rdf_deep_free(field);
    }
    *failed |= strings.failed;
    cdns_buf_free(&strings);
    if (valid && packed.count)
        return record;
    ldns_rr_free(record);
    return NULL;
}

static bool has_target(const ldns_rr *record, cdns_type type, const char *target, bool *failed)
{
    cdns_buf text = {0};
    cdns_buf canonical = {0};
    add_data(record, &text);
    bool same = !cdns_rdata_from_zone(type, cdns_buf_text(&text), &canonical) &&
                cdns_equal(cdns_buf_text(&canonical), target);
    *failed |= text.failed || canonical.failed;
    cdns_buf_free(&text);
    cdns_buf_free(&canonical);
    return same;
}

ldns_rr *cdns_rr_from_text(cdns_type type, const char *value, bool *failed)
{
    if (type == CDNS_TXT)
        return make_txt(value, failed);
    cdns_buf target = {0};
    cdns_buf data = {0};
    cdns_buf line = {0};
    bool valid = cdns_rr_type(type) && !cdns_rdata_from_zone(type, value, &target);
    if (valid)
        cdns_rdata_to_zone(type, cdns_buf_text(&target), &data);
    cdns_buf_printf(&line, ". 0 IN %s ", cdns_type_name(type));
    if (cdns_types[type].syntax == CDNS_RDATA_SVCB)
        add_with_key_numbers(cdns_buf_text(&data), &line);
    else
        cdns_buf_add(&line, cdns_buf_text(&data));
    ldns_rr *record = NULL;
    if (valid && !line.failed &&
        ldns_rr_new_frm_str(&record, line.data, 0, NULL, NULL) == LDNS_STATUS_OK &&
        !has_target(record, type, cdns_buf_text(&target), failed)) {
        ldns_rr_free(record);
        record = NULL;
    }
    *failed |= target.failed || data.failed || line.failed;
    cdns_buf_free(&target);
    cdns_buf_free(&data);
    cdns_buf_free(&line);
    return record;
}
