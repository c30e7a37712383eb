/* Writing a saved plan. */
#include "base/text.h"
#include "output/render.h"
#include "output/saved/format.h"
#include "output/saved/sets.h"
#include "plan/preconditions.h"

static void add_bool(cdns_buf *out, const char *key, bool value)
{
    cdns_json_add_key(out, key);
    cdns_buf_add(out, value ? "true" : "false");
}

static void open_array(cdns_buf *out, const char *key)
{
    cdns_buf_printf(out, ",\n \"%s\": [", key);
}

/* Starts an item with the three members that tell zones apart. */
static void open_item(cdns_buf *out, const char *action, const clouddns_zone *zone)
{
    cdns_json_next_item(out);
    cdns_buf_add_char(out, '{');
    cdns_json_add_field(out, "action", action);
    cdns_json_add_field(out, "zone", zone->name);
    cdns_json_add_field(out, "zone_id", zone->id);
    add_bool(out, "private", zone->is_private);
}

static void add_content(cdns_buf *out, const char *key, const clouddns_record *set,
                        bool with_values)
{
    if (!set)
        return;
    cdns_json_add_key(out, key);
    cdns_buf_add_char(out, '{');
    cdns_saved_add_content(out, set);
    if (with_values)
        cdns_render_values_json(out, set);
    cdns_buf_add_char(out, '}');
}

static void add_changes(cdns_buf *out, const clouddns_plan *plan)
{
    open_array(out, "zones");
    CDNS_EACH (const clouddns_zone_change, change, &plan->zone_changes) {
        open_item(out, change->creates ? "create" : "attach", change->zone);
        cdns_json_add_field(out, "provider", change->provider_name);
        cdns_json_add_strings(out, "networks", change->networks);
        cdns_buf_add_char(out, '}');
    }
    cdns_buf_add_char(out, ']');
    open_array(out, "changes");
    CDNS_EACH (const clouddns_change, change, &plan->changes) {
        open_item(out, cdns_action_name(change->action), change->name_change->zone);
        cdns_json_add_field(out, "name", change->name_change->name);
        cdns_json_add_field(out, "type", cdns_type_name(change->type));
        cdns_json_add_field(out, "set_id", change->set_id);
        add_content(out, "before", change->before, cdns_change_shows_values(change));
        add_content(out, "after", change->after, cdns_change_shows_values(change));
        cdns_json_add_field(out, "source", change->source);
        if (change->from_object)
            add_bool(out, "from_object", true);
        if (change->merged)
            add_bool(out, "merged", true);
        cdns_json_add_field(out, "marker_source", change->marker->source);
        cdns_json_add_field(out, "other_sources", change->marker->other_sources);
        cdns_json_add_field(out, "cluster", change->marker->cluster);
        cdns_json_add_field(out, "contributors", change->marker->contributors);
        cdns_buf_add_char(out, '}');
    }
    cdns_buf_add_char(out, ']');
}

static void add_holds(cdns_buf *out, const clouddns_plan *plan)
{
    if (plan->hold_changes.count == 0)
        return;
    open_array(out, "holds");
    CDNS_EACH (const cdns_hold_change, change, &plan->hold_changes) {
        open_item(out, change->begins ? "begin" : "end", change->zone);
        cdns_json_add_field(out, "value", change->value);
        add_bool(out, "by_total", change->by_total);
        cdns_buf_add_char(out, '}');
    }
    cdns_buf_add_char(out, ']');
}

static void add_sets(cdns_buf *out, const char *key, cdns_list *sets)
{
    cdns_list_sort(sets, cdns_record_compare);
    cdns_json_add_key(out, key);
    cdns_buf_add_char(out, '[');
    CDNS_EACH (const clouddns_record, set, sets) {
        cdns_buf_add(out, set_at ? ", {" : "{");
        cdns_json_add_field(out, "name", set->name);
        cdns_json_add_field(out, "type", clouddns_record_type(set));
        cdns_json_add_field(out, "set_id", cdns_record_set_id(set));
        add_content(out, "content", set, cdns_record_has_own_split(set));
        cdns_buf_add_char(out, '}');
    }
    cdns_buf_add_char(out, ']');
    out->failed |= sets->failed;
    cdns_list_free(sets);
}

static void add_set_array(cdns_buf *out, const char *key, const clouddns_record *const *array)
{
    cdns_list sets = {0};
    for (; *array; array++)
        cdns_list_push(&sets, *array);
    add_sets(out, key, &sets);
}

static void add_found(cdns_buf *out, const clouddns_plan *plan, const cdns_name_change *name_change)
{
    open_item(out, NULL, name_change->zone);
    cdns_json_add_field(out, "name", name_change->name);
    if (plan->is_undo) {
        add_set_array(out, "sets", name_change->untouched);
        add_set_array(out, "delete", name_change->deletes);
        add_set_array(out, "create", name_change->creates);
        cdns_buf_printf(out, ", \"order\": %d", name_change->rank);
        add_bool(out, "uncertain", name_change->uncertain);
    } else {
        cdns_list sets = {0};
        cdns_name_change_found(name_change, &sets);
        add_sets(out, "sets", &sets);
    }
    cdns_buf_add_char(out, '}');
}

static void add_preconditions(cdns_buf *out, const clouddns_plan *plan)
{
    open_array(out, "found_zones");
    CDNS_EACH (const cdns_found_zone, found, &plan->found_zones) {
        open_item(out, NULL, found->zone);
        cdns_json_add_field(out, "other_id", clouddns_zone_setting(found->zone, "other_id"));
        cdns_json_add_field(out, "provider", found->provider_name);
        cdns_buf_add_char(out, '}');
    }
    cdns_buf_add_char(out, ']');
    open_array(out, "found_names");
    const cdns_name_change *last = NULL;
    CDNS_EACH (const clouddns_change, change, &plan->changes) {
        if (change->name_change != last)
            add_found(out, plan, change->name_change);
        last = change->name_change;
    }
    CDNS_EACH (const cdns_name_change, found, &plan->found_names)
        add_found(out, plan, found);
    cdns_buf_add_char(out, ']');
}

/* The checksum is taken from the text as a reader will see it. */
static clouddns_status add_checksum(cdns_buf *text, clouddns_error **err)
{
    size_t open_length = text->length;
    cdns_buf_add_char(text, '}');
    CDNS_TRY(cdns_buf_check(text, err));
    cdns_saved_document saved = {text->data, text->length};
    CDNS_TRY(cdns_json_parse_outline(saved.text, saved.length, "the plan", CLOUDDNS_ERR_INVALID,
                                     &saved.outline, err));
    char checksum[CDNS_CHECKSUM_SIZE];
    text->failed = !cdns_saved_checksum(&saved, checksum);
    json_decref(saved.outline);
    cdns_buf_truncate(text, open_length);
    cdns_buf_printf(text, ",\n \"checksum\": \"%s\"}\n", checksum);
    return CLOUDDNS_OK;
}

clouddns_status clouddns_plan_save(const clouddns_plan *plan, char **out, clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = NULL;
    CDNS_REQUIRE(plan, err);
    CDNS_TRY(cdns_plan_check_savable(plan, err));
    cdns_buf text = {0};
    cdns_buf_printf(&text, "{\"format\": \"%s\", \"version\": %d", CDNS_SAVED_FORMAT,
                    CDNS_SAVED_VERSION);
    cdns_json_add_field(&text, "owner", plan->owner);
    if (plan->is_undo)
        add_bool(&text, "undo", true);
    cdns_json_add_strings(&text, "settings", plan->settings);
    add_changes(&text, plan);
    add_holds(&text, plan);
    cdns_problems_add_saved_json(&text, &plan->problems);
    add_preconditions(&text, plan);
    clouddns_status status = add_checksum(&text, err);
    if (!status)
        return cdns_buf_finish(&text, out, err);
    cdns_buf_free(&text);
    return status;
}
