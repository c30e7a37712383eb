#include <string.h>

#include "base/text.h"
#include "provider/google/rrset.h"

static bool is_item(const clouddns_record *record)
{
    return clouddns_record_setting(record, "set_id") != NULL;
}

static bool same_policy(const clouddns_record *a, const clouddns_record *b)
{
    return cdns_equal(clouddns_record_name(a), clouddns_record_name(b)) &&
           cdns_equal(clouddns_record_type(a), clouddns_record_type(b)) && is_item(b);
}

static bool is_first_item(const clouddns_records *records, size_t index)
{
    const clouddns_record *record = clouddns_records_item(records, index);
    while (index-- > 0)
        if (same_policy(record, clouddns_records_item(records, index)))
            return false;
    return true;
}

static void add_values(cdns_buf *out, const clouddns_record *record)
{
    cdns_json_add_key(out, "rrdatas");
    cdns_buf_add_char(out, '[');
    for (size_t i = 0; i < clouddns_record_value_count(record); i++) {
        cdns_buf_add(out, i ? "," : "");
        cdns_json_add_string(out, clouddns_record_value(record, i));
    }
    cdns_buf_add_char(out, ']');
}

static clouddns_status refuse(const clouddns_record *record, const char *why, clouddns_error **err)
{
    return cdns_fail(err, CLOUDDNS_ERR_REJECTED, "%s %s: %s", clouddns_record_name(record),
                     clouddns_record_type(record), why);
}

static clouddns_status add_policy(cdns_buf *out, const clouddns_records *records, size_t from,
                                  clouddns_error **err)
{
    const clouddns_record *first = clouddns_records_item(records, from);
    bool weighted = clouddns_record_setting(first, "weight") != NULL;
    cdns_buf_printf(out, ",\"routingPolicy\":{\"%s\":{\"items\":[", weighted ? "wrr" : "geo");
    for (size_t i = from; i < clouddns_records_item_count(records); i++) {
        const clouddns_record *item = clouddns_records_item(records, i);
        if (!same_policy(first, item))
            continue;
        const char *rule = clouddns_record_setting(item, weighted ? "weight" : "location");
        if (!rule || (weighted && (!*rule || rule[strspn(rule, "0123456789.eE+-")])))
            return refuse(item, "Cloud DNS routes all of a set by weight, or all by location", err);
        if (clouddns_record_ttl(item) != clouddns_record_ttl(first))
            return refuse(item, "on Cloud DNS the routed records of a name share one TTL", err);
        cdns_buf_add(out, i > from ? ",{" : "{");
        if (weighted)
            cdns_buf_printf(out, "\"weight\":%s", rule);
        else
            cdns_json_add_field(out, "location", rule);
        add_values(out, item);
        cdns_buf_add_char(out, '}');
    }
    cdns_buf_add(out, "]}}");
    return CLOUDDNS_OK;
}

/* Adds the name with its final dot. */
static void add_name(cdns_buf *out, const char *name)
{
    cdns_json_add_string(out, name);
    cdns_buf_truncate(out, out->length - 1);
    cdns_buf_add(out, ".\"");
}

static clouddns_status add_set(cdns_buf *out, const clouddns_records *records, size_t index,
                               clouddns_error **err)
{
    const clouddns_record *record = clouddns_records_item(records, index);
    /* A whole set in JSON, or "=" and the name as it was spelt. */
    const char *native = clouddns_record_setting(record, "native");
    if (native && native[0] == '{') {
        cdns_buf_add(out, native);
        return CLOUDDNS_OK;
    }
    if (clouddns_record_is_alias(record) || clouddns_record_setting(record, "health_check"))
        return refuse(record, "Cloud DNS has neither Route 53's aliases nor its health checks",
                      err);
    cdns_buf_add(out, "{\"name\":");
    if (native && native[0] == '=')
        cdns_json_add_string(out, native + 1);
    else
        add_name(out, clouddns_record_name(record));
    cdns_json_add_field(out, "type", clouddns_record_type(record));
    cdns_buf_printf(out, ",\"ttl\":%u", (unsigned)clouddns_record_ttl(record));
    if (is_item(record))
        CDNS_TRY(add_policy(out, records, index, err));
    else
        add_values(out, record);
    cdns_buf_add_char(out, '}');
    return CLOUDDNS_OK;
}

clouddns_status cdns_rrsets_write(cdns_buf *out, const char *key, const clouddns_records *records,
                                  cdns_list *names, clouddns_error **err)
{
    cdns_json_add_key(out, key);
    cdns_buf_add_char(out, '[');
    for (size_t i = 0; i < clouddns_records_item_count(records); i++) {
        const clouddns_record *record = clouddns_records_item(records, i);
        if (is_item(record) && !is_first_item(records, i))
            continue;
        CDNS_TRY(cdns_list_add(names, clouddns_record_name(record), err));
        cdns_json_next_item(out);
        CDNS_TRY(add_set(out, records, i, err));
    }
    cdns_buf_add_char(out, ']');
    return cdns_buf_check(out, err);
}
