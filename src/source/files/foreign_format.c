#include "source/files/foreign_format.h"

#include "base/text.h"

static const cdns_value *first_or_self(const cdns_value *value)
{
    return cdns_value_is(value, CDNS_VALUE_LIST) ? cdns_value_at(value, 0) : value;
}

static bool is_cloud_dns(const cdns_value *value)
{
    return cdns_after(cdns_value_find_text(value, "kind"), "dns#") ||
           cdns_value_get(value, "rrdatas") || cdns_value_get(value, "rrsets");
}

static bool is_route53(const cdns_value *value)
{
    return cdns_value_get(value, "ResourceRecordSets") || cdns_value_get(value, "Changes") ||
           cdns_value_get(value, "HostedZones") ||
           (cdns_value_get(value, "Name") && cdns_value_get(value, "Type"));
}

/* Its keys are labels, and each value is a record or a list of records. */
static bool is_octodns(const cdns_value *root)
{
    if (root->shape != CDNS_VALUE_MAP || cdns_value_get(root, "apiVersion") ||
        cdns_value_get(root, "endpoints") || cdns_value_find_text(root, "kind"))
        return false;
    for (size_t i = 0; i < root->count; i++) {
        const cdns_value *record = first_or_self(root->members[i].value);
        if (cdns_value_get(record, "type") &&
            (cdns_value_get(record, "value") || cdns_value_get(record, "values")))
            return true;
    }
    return false;
}

const char *cdns_foreign_format(const cdns_value *root)
{
    if (is_cloud_dns(first_or_self(root)))
        return "the output of \"gcloud dns\"";
    if (is_route53(first_or_self(root)) && !cdns_value_get(root, "apiVersion"))
        return "the JSON or YAML of \"aws route53\"";
    return is_octodns(root) ? "an octoDNS zone file" : NULL;
}
