/* A plan for backends as text and as JSON. */
#include "base/json.h"
#include "loadbalancer/steps.h"

static const char *color_of(char sign)
{
    if (sign == '+')
        return "\033[32m";
    return sign == '-' ? "\033[31m" : "\033[33m";
}

static void add_step_text(cdns_buf *out, const clouddns_step *step, bool color)
{
    cdns_buf_printf(out, "%s%c %s ", color ? color_of(step->sign) : "", step->sign, step->action);
    cdns_buf_add_printable(out, step->target);
    for (size_t i = 0; step->attributes[i]; i++) {
        cdns_buf_add_char(out, ' ');
        cdns_buf_add_printable(out, step->attributes[i]);
    }
    if (step->result != CLOUDDNS_RESULT_PLANNED && step->result != CLOUDDNS_RESULT_APPLIED)
        cdns_buf_printf(out, " (%s)", cdns_result_name(step->result));
    cdns_buf_add(out, color ? "\033[0m\n" : "\n");
    for (size_t i = 0; i < step->item_count; i++) {
        cdns_buf_add(out, "    ");
        cdns_buf_add_printable(out, step->items[i]);
        cdns_buf_add(out, cdns_list_has(&step->refused, step->items[i]) ? " (refused)\n" : "\n");
    }
}

static void add_text(cdns_buf *out, const clouddns_steps *steps, bool color)
{
    size_t count = steps->list.count;
    size_t applied = 0;
    CDNS_EACH (const clouddns_step, step, &steps->list) {
        add_step_text(out, step, color);
        applied += step->result == CLOUDDNS_RESULT_APPLIED;
    }
    const char *noun = count == 1 ? "step" : "steps";
    if (count == 0)
        cdns_buf_add(out, "No changes.\n");
    else if (steps->applied)
        cdns_buf_printf(out, "Applied %zu of %zu %s.\n", applied, count, noun);
    else
        cdns_buf_printf(out, "Plan: %zu %s.\n", count, noun);
}

void cdns_steps_add_json(cdns_buf *out, const clouddns_steps *steps)
{
    cdns_json_add_key(out, "steps");
    cdns_buf_add_char(out, '[');
    CDNS_EACH (const clouddns_step, step, &steps->list) {
        cdns_json_next_item(out);
        cdns_buf_add_char(out, '{');
        cdns_json_add_field(out, "action", step->action);
        cdns_json_add_field(out, "target", step->target);
        cdns_json_add_strings(out, "items", step->items);
        cdns_json_add_strings(out, "attributes", step->attributes);
        if (steps->applied)
            cdns_json_add_field(out, "result", cdns_result_name(step->result));
        if (step->refused.count)
            cdns_json_add_strings(out, "refused", cdns_list_strings(&step->refused));
        cdns_buf_add_char(out, '}');
    }
    cdns_buf_add_char(out, ']');
}

clouddns_status clouddns_steps_render(const clouddns_steps *steps, clouddns_format format,
                                      char **out, clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = NULL;
    CDNS_REQUIRE(steps, err);
    if ((unsigned)format > CLOUDDNS_FORMAT_JSON)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "unknown format %d", (int)format);
    cdns_buf text = {0};
    if (format == CLOUDDNS_FORMAT_JSON) {
        cdns_buf_add(&text, "{\"version\": 1");
        cdns_steps_add_json(&text, steps);
        cdns_problems_add_json(&text, &steps->problems);
        cdns_buf_add(&text, "}\n");
    } else {
        add_text(&text, steps, format == CLOUDDNS_FORMAT_COLOR);
    }
    return cdns_buf_finish(&text, out, err);
}
