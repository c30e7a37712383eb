#include "output/render.h"

#include "base/json.h"
#include "base/text.h"
#include "model/properties.h"
#include "model/txt.h"

enum {
    OUTPUT_VERSION = 1,
    ACTION_COUNT = CLOUDDNS_ACTION_RELEASE + 1
};

static void add_list(cdns_buf *out, const char *key, cdns_packed targets)
{
    cdns_json_add_key(out, key);
    cdns_buf_add_char(out, '[');
    CDNS_EACH_PACKED (target, targets) {
        cdns_buf_add(out, target == targets.bytes ? "" : ", ");
        cdns_json_add_string(out, target);
    }
    cdns_buf_add_char(out, ']');
}

void cdns_render_targets_json(cdns_buf *out, cdns_packed targets)
{
    add_list(out, "targets", targets);
}

void cdns_render_values_json(cdns_buf *out, const clouddns_record *record)
{
    cdns_buf values = {0};
    cdns_packed stored = cdns_record_values(record);
    bool valid = record->split_known;
    CDNS_EACH_PACKED (value, stored) {
        valid = valid && !cdns_txt_normalize(value, &values);
        cdns_buf_add_char(&values, '\0');
    }
    if (valid && stored.count)
        add_list(out, "values", cdns_packed_view(&values));
    out->failed |= values.failed;
    cdns_buf_free(&values);
}

bool cdns_change_shows_values(const clouddns_change *change)
{
    return cdns_record_has_own_split(change->before) || cdns_record_has_own_split(change->after);
}

void cdns_render_routing_json(cdns_buf *out, const cdns_attributes *attributes)
{
    if (cdns_attributes_equal(attributes, NULL, CDNS_WEIGHT, CDNS_HEALTH_CHECK))
        return;
    cdns_json_add_key(out, "routing");
    cdns_buf_add_char(out, '{');
    for (cdns_attribute attribute = CDNS_WEIGHT; attribute <= CDNS_HEALTH_CHECK; attribute++) {
        const char *value = attributes->of[attribute];
        uint64_t number;
        if (attribute == CDNS_WEIGHT && cdns_parse_uint(value, UINT32_MAX, &number)) {
            cdns_json_add_key(out, "weight");
            cdns_buf_printf(out, "%u", (unsigned)number);
        } else if (attribute == CDNS_MULTIVALUE && value) {
            cdns_json_add_key(out, "multivalue");
            cdns_buf_add(out, "true");
        } else {
            cdns_json_add_field(out, cdns_attribute_keys[attribute], value);
        }
    }
    cdns_buf_add_char(out, '}');
}

void cdns_render_properties_json(cdns_buf *out, const cdns_attributes *attributes)
{
    const char *text = cdns_attribute_of(attributes, CDNS_PROPERTIES);
    if (!text)
        return;
    json_t *object = cdns_properties_parse(text);
    const char *name;
    const json_t *value;
    out->failed |= !object;
    cdns_json_add_key(out, "properties");
    cdns_buf_add_char(out, '{');
    json_object_foreach (object, name, value)
        cdns_json_add_field(out, name, json_string_value(value));
    cdns_buf_add_char(out, '}');
    json_decref(object);
}

void cdns_render_content_json(cdns_buf *out, const clouddns_record *record)
{
    bool alias = clouddns_record_is_alias(record);
    if (!alias) {
        cdns_json_add_key(out, "ttl");
        cdns_buf_printf(out, "%u", (unsigned)record->ttl);
    }
    cdns_render_targets_json(out, cdns_record_targets(record));
    if (alias) {
        cdns_json_add_key(out, "alias");
        cdns_buf_add_char(out, '{');
        cdns_json_add_field(out, "zone_id", record->attributes->of[CDNS_ALIAS_ZONE]);
        cdns_json_add_key(out, "evaluate_health");
        cdns_buf_printf(out, "%s}", record->attributes->of[CDNS_EVALUATE_HEALTH]);
    }
    cdns_render_routing_json(out, record->attributes);
    cdns_render_properties_json(out, record->attributes);
}

static void add_side(cdns_buf *out, const char *key, const clouddns_record *record,
                     bool with_values)
{
    if (!record)
        return;
    cdns_json_add_key(out, key);
    cdns_buf_add_char(out, '{');
    cdns_render_content_json(out, record);
    if (with_values)
        cdns_render_values_json(out, record);
    cdns_buf_add_char(out, '}');
}

static void add_result(cdns_buf *out, clouddns_result result)
{
    if (result != CLOUDDNS_RESULT_PLANNED)
        cdns_json_add_field(out, "result", cdns_result_name(result));
}

void cdns_render_change_json(cdns_buf *out, const clouddns_change *change)
{
    cdns_buf_add_char(out, '{');
    cdns_json_add_field(out, "action", cdns_action_name(change->action));
    cdns_json_add_field(out, "zone", change->name_change->zone->name);
    cdns_json_add_field(out, "zone_id", change->name_change->zone->id);
    cdns_json_add_field(out, "name", change->name_change->name);
    cdns_json_add_field(out, "type", cdns_type_name(change->type));
    cdns_json_add_field(out, "set_id", change->set_id);
    add_side(out, "before", change->before, cdns_change_shows_values(change));
    add_side(out, "after", change->after, cdns_change_shows_values(change));
    cdns_json_add_field(out, "source", change->source);
    add_result(out, change->name_change->result);
    cdns_buf_add_char(out, '}');
}

static void add_zone_change_json(cdns_buf *out, const clouddns_zone_change *change)
{
    const clouddns_zone *zone = change->zone;
    cdns_buf_add_char(out, '{');
    cdns_json_add_field(out, "action", change->creates ? "create" : "attach");
    cdns_json_add_field(out, "zone", zone->name);
    cdns_json_add_field(out, "zone_id", zone->id);
    cdns_json_add_field(out, "provider", change->provider_name);
    cdns_json_add_key(out, "private");
    cdns_buf_add(out, zone->is_private ? "true" : "false");
    cdns_json_add_strings(out, "networks", change->networks);
    cdns_json_add_key(out, "name_servers");
    cdns_buf_add_char(out, '[');
    for (size_t i = 0; !zone->is_private && i < clouddns_zone_name_server_count(zone); i++) {
        cdns_buf_add(out, i ? ", " : "");
        cdns_json_add_string(out, clouddns_zone_name_server(zone, i));
    }
    cdns_buf_add_char(out, ']');
    add_result(out, change->result);
    cdns_buf_add_char(out, '}');
}

void cdns_render_plan_members(cdns_buf *out, const clouddns_plan *plan)
{
    cdns_json_add_key(out, "version");
    cdns_buf_printf(out, "%d", OUTPUT_VERSION);
    cdns_json_add_field(out, "owner", plan->owner);
    if (plan->zone_changes.count) {
        cdns_json_add_key(out, "zones");
        cdns_buf_add_char(out, '[');
        CDNS_EACH (const clouddns_zone_change, change, &plan->zone_changes) {
            cdns_json_next_item(out);
            add_zone_change_json(out, change);
        }
        cdns_buf_add_char(out, ']');
    }
    cdns_json_add_key(out, "changes");
    cdns_buf_add_char(out, '[');
    CDNS_EACH (const clouddns_change, change, &plan->changes) {
        cdns_json_next_item(out);
        cdns_render_change_json(out, change);
    }
    cdns_buf_add_char(out, ']');
    cdns_problems_add_json(out, &plan->problems);
}

static void start_line(cdns_buf *out, clouddns_action action, bool color)
{
    static const char *const colors[ACTION_COUNT] = {"32", "33", "31", "36", "36"};
    if (color)
        cdns_buf_printf(out, "\033[%sm", colors[action]);
    cdns_buf_printf(out, "%c ", "+~-~~"[action]);
}

static void end_line(cdns_buf *out, clouddns_result result, bool color)
{
    if (result > CLOUDDNS_RESULT_APPLIED)
        cdns_buf_printf(out, " [%s]", cdns_result_name(result));
    cdns_buf_add(out, color ? "\033[0m\n" : "\n");
}

void cdns_render_change_text(cdns_buf *out, const clouddns_change *change, bool color)
{
    bool rewrites =
        change->before && change->after && !cdns_record_same(change->before, change->after);
    const clouddns_record *first = change->before ? change->before : change->after;
    cdns_buf_add(out, "  ");
    start_line(out, change->action, color);
    cdns_buf_printf(out, "%s %s ", change->name_change->name, cdns_type_name(change->type));
    if (first)
        cdns_record_describe(first, out);
    if (rewrites) {
        cdns_buf_add(out, " -> ");
        cdns_record_describe(change->after, out);
    }
    if (change->action == CLOUDDNS_ACTION_ADOPT)
        cdns_buf_add(out, " (adopt)");
    else if (change->action == CLOUDDNS_ACTION_RELEASE)
        cdns_buf_add(out, first ? " (release: the record stays)" : "(release: the record is gone)");
    else if (change->action == CLOUDDNS_ACTION_UPDATE && !rewrites)
        cdns_buf_add(out, " (marker only)");
    end_line(out, change->name_change->result, color);
}

static void add_zone_change_text(cdns_buf *out, const clouddns_zone_change *change, bool color)
{
    const clouddns_zone *zone = change->zone;
    start_line(out, change->creates ? CLOUDDNS_ACTION_CREATE : CLOUDDNS_ACTION_UPDATE, color);
    cdns_buf_add(out, "zone ");
    cdns_zone_describe(zone, out);
    for (size_t i = 0; change->networks[i]; i++) {
        cdns_buf_add(out, i ? ", " : " attach ");
        cdns_buf_add_printable(out, change->networks[i]);
    }
    end_line(out, change->result, color);
    for (size_t i = 0; !zone->is_private && i < clouddns_zone_name_server_count(zone); i++) {
        cdns_buf_add(out, "    delegate to ");
        cdns_buf_add_printable(out, clouddns_zone_name_server(zone, i));
        cdns_buf_add_char(out, '\n');
    }
}

static void add_summary(cdns_buf *out, const clouddns_plan *plan)
{
    static const char *const done[ACTION_COUNT] = {"created", "updated", "deleted", "adopted",
                                                   "released"};
    size_t counts[ACTION_COUNT] = {0};
    size_t undone = 0;
    CDNS_EACH (const clouddns_change, change, &plan->changes) {
        if (change->name_change->result > CLOUDDNS_RESULT_APPLIED)
            undone++;
        else
            counts[change->action]++;
    }
    size_t zones = 0;
    CDNS_EACH (const clouddns_zone_change, change, &plan->zone_changes)
        zones += change->result <= CLOUDDNS_RESULT_APPLIED;
    undone += plan->zone_changes.count - zones;
    cdns_buf_add(out, plan->applied ? "Applied:" : "Plan:");
    for (clouddns_action action = 0; action <= CLOUDDNS_ACTION_RELEASE; action++)
        if (counts[action] || action <= CLOUDDNS_ACTION_DELETE)
            cdns_buf_printf(out, "%s %zu %s%s", action ? "," : "", counts[action],
                            plan->applied ? "" : "to ",
                            plan->applied ? done[action] : cdns_action_name(action));
    if (zones)
        cdns_buf_printf(out, ", %zu zone change%s", zones, zones == 1 ? "" : "s");
    if (undone)
        cdns_buf_printf(out, ", %zu not applied", undone);
    cdns_buf_add(out, ".\n");
}

static const char *no_changes_text(const clouddns_plan *plan)
{
    if (cdns_plan_has_problem(plan, CDNS_CODE_HELD) ||
        cdns_plan_has_problem(plan, CDNS_CODE_MASS_DELETE))
        return "No changes, but some are held back.\n";
    if (cdns_plan_has_problem(plan, CDNS_CODE_ZONE_FAILED) ||
        cdns_plan_has_problem(plan, CDNS_CODE_SOURCE_FAILED))
        return "No changes, but a zone or a source could not be read.\n";
    return "No changes.\n";
}

static void add_plan_text(cdns_buf *out, const clouddns_plan *plan, bool color)
{
    CDNS_EACH (const clouddns_zone_change, change, &plan->zone_changes)
        add_zone_change_text(out, change, color);
    const clouddns_zone *zone = NULL;
    CDNS_EACH (const clouddns_change, change, &plan->changes) {
        if (!zone || !cdns_equal(zone->id, change->name_change->zone->id) ||
            !cdns_equal(zone->name, change->name_change->zone->name) ||
            zone->is_private != change->name_change->zone->is_private) {
            zone = change->name_change->zone;
            cdns_zone_describe(zone, out);
            cdns_buf_add_char(out, '\n');
        }
        cdns_render_change_text(out, change, color);
    }
    if (clouddns_plan_is_empty(plan))
        cdns_buf_add(out, no_changes_text(plan));
    else
        add_summary(out, plan);
}

clouddns_status clouddns_plan_render(const clouddns_plan *plan, clouddns_format format, char **out,
                                     clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = NULL;
    CDNS_REQUIRE(plan, err);
    cdns_buf text = {0};
    if (format == CLOUDDNS_FORMAT_JSON) {
        cdns_buf_add_char(&text, '{');
        cdns_render_plan_members(&text, plan);
        cdns_buf_add(&text, "}\n");
    } else {
        add_plan_text(&text, plan, format == CLOUDDNS_FORMAT_COLOR);
    }
    return cdns_buf_finish(&text, out, err);
}
