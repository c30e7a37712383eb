/* Load balancers and their coverage, as text and as JSON. */
#include "base/settings.h"
#include "base/text.h"
#include "loadbalancer/coverage.h"

static const char *const balancer_fields[] = {"name",       "region", "type",         "arn", "host",
                                              "alias_zone", "scheme", "address_type", "vpc", NULL};

static void add_json_fields(cdns_buf *out, const clouddns_part *part, const char *const *keys)
{
    for (; *keys; keys++)
        cdns_json_add_field(out, *keys, cdns_part_get(part, *keys));
}

static void add_json_list(cdns_buf *out, const char *name, const clouddns_part *part,
                          const char *key)
{
    cdns_list values = {0};
    for (const char *value; (value = cdns_settings_nth(part->attributes, key, values.count));)
        if (!cdns_list_push(&values, value))
            break;
    cdns_json_add_strings(out, name, cdns_list_strings(&values));
    out->failed |= values.failed;
    cdns_list_free(&values);
}

/* Adds `prefix` and the values, if there are any. */
static void add_text_list(cdns_buf *out, const char *prefix, const clouddns_part *part,
                          const char *key)
{
    const char *value;
    for (size_t i = 0; (value = cdns_settings_nth(part->attributes, key, i)); i++) {
        cdns_buf_add(out, i ? ", " : prefix);
        cdns_buf_add_printable(out, value);
    }
}

static void add_balancer_json(cdns_buf *out, const clouddns_backends *backends,
                              const clouddns_part *balancer)
{
    cdns_json_next_item(out);
    cdns_buf_add_char(out, '{');
    cdns_json_add_field(out, "reference", balancer->id);
    add_json_fields(out, balancer, balancer_fields);
    add_json_list(out, "zones", balancer, "zone");
    add_json_list(out, "subnets", balancer, "subnet");
    cdns_json_add_key(out, "members");
    cdns_buf_add_char(out, '[');
    CDNS_EACH (const clouddns_part, part, &backends->parts) {
        if (!cdns_part_is(part, "member", "balancer", balancer->id))
            continue;
        cdns_json_next_item(out);
        cdns_buf_add_char(out, '{');
        cdns_json_add_field(out, "id", part->id);
        add_json_fields(out, part, (const char *const[]){"zone", "state", NULL});
        cdns_buf_add_char(out, '}');
    }
    cdns_buf_add(out, "]}");
}

static void add_row(cdns_buf *out, const char *label, const clouddns_part *part, const char *key)
{
    if (!cdns_part_get(part, key))
        return;
    cdns_buf_printf(out, "  %-13s", label);
    add_text_list(out, " ", part, key);
    cdns_buf_add_char(out, '\n');
}

static void add_balancer_text(cdns_buf *out, const clouddns_backends *backends,
                              const clouddns_part *balancer)
{
    cdns_buf_add_printable(out, balancer->id);
    cdns_buf_add_char(out, '\n');
    for (const char *const *key = balancer_fields; *key; key++)
        add_row(out, *key, balancer, *key);
    add_row(out, "zones", balancer, "zone");
    add_row(out, "subnets", balancer, "subnet");
    const char *label = "members";
    CDNS_EACH (const clouddns_part, part, &backends->parts) {
        if (!cdns_part_is(part, "member", "balancer", balancer->id))
            continue;
        cdns_buf_printf(out, "  %-13s ", label);
        cdns_buf_add_printable(out, part->id);
        add_text_list(out, "  ", part, "zone");
        add_text_list(out, "  ", part, "state");
        cdns_buf_add_char(out, '\n');
        label = "";
    }
}

static clouddns_status check_arguments(const void *subject, clouddns_format format, char **out,
                                       clouddns_error **err)
{
    if (out)
        *out = NULL;
    if (!subject || !out || (unsigned)format > CLOUDDNS_FORMAT_JSON)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "cannot render: NULL, or an unknown format");
    return CLOUDDNS_OK;
}

clouddns_status clouddns_backends_render_balancers(const clouddns_backends *backends,
                                                   clouddns_format format, char **out,
                                                   clouddns_error **err)
{
    CDNS_TRY(check_arguments(backends, format, out, err));
    bool json = format == CLOUDDNS_FORMAT_JSON;
    cdns_buf text = {0};
    cdns_buf_add(&text, json ? "{\"version\": 1, \"load_balancers\": [" : "");
    CDNS_EACH (const clouddns_part, part, &backends->parts)
        if (cdns_equal(part->kind, "balancer"))
            (json ? add_balancer_json : add_balancer_text)(&text, backends, part);
    cdns_buf_add(&text, json ? "]}\n" : "");
    return cdns_buf_finish(&text, out, err);
}

static void add_coverage_json(cdns_buf *out, const clouddns_coverage *coverage)
{
    cdns_buf_printf(out, "{\"version\": 1, \"complete\": %s, \"zones\": [",
                    coverage->complete ? "true" : "false");
    CDNS_EACH (const clouddns_part, zone, &coverage->zones->parts) {
        cdns_json_next_item(out);
        cdns_buf_add_char(out, '{');
        cdns_json_add_field(out, "zone", zone->id);
        add_json_fields(out, zone, (const char *const[]){"of", "state", "subnet", "reason", NULL});
        add_json_list(out, "members", zone, "member");
        cdns_buf_add_char(out, '}');
    }
    cdns_buf_add_char(out, ']');
    cdns_steps_add_json(out, coverage->steps);
    cdns_problems_add_json(out, &coverage->steps->problems);
    cdns_buf_add(out, "}\n");
}

static void add_coverage_text(cdns_buf *out, const clouddns_coverage *coverage,
                              clouddns_format format)
{
    const char *subject = NULL;
    CDNS_EACH (const clouddns_part, zone, &coverage->zones->parts) {
        if (!cdns_equal(subject, cdns_part_get(zone, "of"))) {
            subject = cdns_part_get(zone, "of");
            cdns_buf_add_printable(out, subject);
            cdns_buf_add_char(out, '\n');
        }
        bool missing = cdns_part_is(zone, "zone", "state", "missing");
        cdns_buf_add(out, "  ");
        cdns_buf_add_printable(out, zone->id);
        add_text_list(out, "  ", zone, "state");
        add_text_list(out, missing ? "  needs " : "  ", zone, "subnet");
        add_text_list(out, "  ", zone, "reason");
        if (missing)
            add_text_list(out, "\n    stranded: ", zone, "member");
        cdns_buf_add_char(out, '\n');
    }
    char *steps = NULL;
    if (coverage->steps->list.count)
        out->failed |= clouddns_steps_render(coverage->steps, format, &steps, NULL) != CLOUDDNS_OK;
    cdns_buf_add(out, steps ? steps : coverage->complete ? "No zone is missing.\n" : "");
    clouddns_string_free(steps);
}

clouddns_status clouddns_coverage_render(const clouddns_coverage *coverage, clouddns_format format,
                                         char **out, clouddns_error **err)
{
    CDNS_TRY(check_arguments(coverage, format, out, err));
    cdns_buf text = {0};
    if (format == CLOUDDNS_FORMAT_JSON)
        add_coverage_json(&text, coverage);
    else
        add_coverage_text(&text, coverage, format);
    return cdns_buf_finish(&text, out, err);
}
