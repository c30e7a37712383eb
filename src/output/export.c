/* Writing zones out as an endpoint file. */
#include "base/json.h"
#include "base/text.h"
#include "model/txt.h"
#include "output/exportable.h"
#include "output/render.h"
#include "ownership/view.h"
#include "sync/fetch.h"

typedef struct {
    cdns_cycle *cycle;
    bool json;
    cdns_buf out;
    size_t count;
    cdns_arena scratch;
    cdns_buf entry;
    cdns_list zones; /* those that contain the current name */
} export;

/* Adds a TXT value as {"strings": [...]}. False if its strings are not all UTF-8. */
static bool add_strings(cdns_buf *entry, const char *value)
{
    cdns_buf unpacked = {0};
    bool valid = !cdns_txt_unpack(value, &unpacked);
    cdns_packed strings = cdns_packed_view(&unpacked);
    CDNS_EACH_PACKED (string, strings)
        valid = valid && cdns_is_utf8(string);
    if (valid) {
        CDNS_EACH_PACKED (string, strings) {
            cdns_buf_add(entry, string == strings.bytes ? "{\"strings\": [" : ", ");
            cdns_json_add_string(entry, string);
        }
        cdns_buf_add(entry, "]}");
    }
    entry->failed |= unpacked.failed;
    cdns_buf_free(&unpacked);
    return valid;
}

static void add_txt_targets(cdns_buf *entry, const clouddns_record *set)
{
    cdns_json_add_key(entry, "targets");
    const char *separator = "[";
    cdns_buf sorted = {0};
    cdns_buf_add_bytes(&sorted, cdns_record_values(set).bytes, cdns_record_values(set).size);
    cdns_packed values = cdns_packed_sort(&sorted);
    CDNS_EACH_PACKED (text, cdns_record_targets(set)) {
        CDNS_EACH_PACKED (value, values) {
            if (!cdns_txt_has_text(value, text))
                continue;
            cdns_buf_add(entry, separator);
            separator = ", ";
            /* Two values may have one text. A plain target in quotes would get a warning. */
            bool plain = cdns_txt_has_default_split(value) && values.count == set->count &&
                         !cdns_txt_is_wrapped_in_quotes(text);
            if (plain || !add_strings(entry, value))
                cdns_json_add_string(entry, text);
        }
    }
    cdns_buf_add_char(entry, ']');
    entry->failed |= sorted.failed;
    cdns_buf_free(&sorted);
}

/* Only then may the file add to the set. Otherwise its owner would also become a contributor of
 * the others' values, and these would stay after the others have removed them. */
static bool has_one_contributor(const cdns_rrset_state *rrset)
{
    if (!rrset->contributors || rrset->contributors->next)
        return false;
    CDNS_EACH_PACKED (target, cdns_record_targets(rrset->live))
        if (!cdns_is_claimed(rrset->contributors, target))
            return false;
    return true;
}

static void add_entry_json(export *work, const cdns_zone_state *zone, const cdns_export_item *item,
                           cdns_buf *entry)
{
    const cdns_list *zones = &work->zones;
    const clouddns_record *set = item->set;
    size_t candidates = 0;
    CDNS_EACH (const cdns_zone_state, other, zones)
        candidates += other->zone->is_private == zone->zone->is_private &&
                      (zone->zone->is_private || strlen(other->name) >= strlen(zone->name)) &&
                      !(cdns_type_delegates(set->type) && cdns_equal(other->name, set->name));
    cdns_buf_add_char(entry, '{');
    cdns_json_add_field(entry, "name", set->name);
    cdns_json_add_field(entry, "type", cdns_type_name(set->type));
    if (clouddns_record_is_alias(set)) {
        cdns_json_add_key(entry, "alias");
        cdns_buf_add(entry, "true");
        cdns_json_add_field(entry, "alias_zone", set->attributes->of[CDNS_ALIAS_ZONE]);
        cdns_json_add_key(entry, "evaluate_health");
        cdns_buf_add(entry, set->attributes->of[CDNS_EVALUATE_HEALTH]);
    } else if (set->ttl || !cdns_zone_capabilities(zone)->default_ttl) {
        cdns_json_add_key(entry, "ttl");
        cdns_buf_printf(entry, "%u", (unsigned)set->ttl);
    }
    if (item->left_out)
        cdns_render_targets_json(entry, (cdns_packed){"", 0, 0});
    else if (set->split_known)
        add_txt_targets(entry, set);
    else
        cdns_render_targets_json(entry, cdns_record_targets(set));
    cdns_buf_add(entry, has_one_contributor(item->rrset) ? ", \"shared\": true" : "");
    cdns_json_add_field(entry, "set_id", cdns_record_set_id(set));
    cdns_render_routing_json(entry, set->attributes);
    cdns_render_properties_json(entry, set->attributes);
    if (zones->count > 1)
        cdns_json_add_field(entry, "visibility", zone->zone->is_private ? "private" : "public");
    if (candidates > 1)
        cdns_json_add_field(entry, "zone_id", zone->zone->id);
    cdns_buf_add_char(entry, '}');
}

/* JSON is YAML already; only the quotes around the keys are dropped, for the reader's sake. */
static void add_as_yaml(cdns_buf *out, const char *json)
{
    cdns_buf_add(out, "\n  - ");
    while (*json) {
        size_t length = 1;
        while (*json == '"' && json[length] && json[length] != '"')
            length += json[length] == '\\' && json[length + 1] ? 2 : 1;
        length += *json == '"' && json[length];
        bool key = *json == '"' && json[length] == ':' &&
                   strspn(json + 1, "abcdefghijklmnopqrstuvwxyz_") == length - 2;
        cdns_buf_add_bytes(out, json + key, length - 2 * (size_t)key);
        json += length;
    }
}

static void export_set(export *work, const cdns_name_state *state, const cdns_export_item *item)
{
    if (item->left_out) {
        cdns_log(work->cycle->context, CLOUDDNS_LEVEL_WARNING, "%s %s is left out: %s", state->name,
                 clouddns_record_type(item->set), item->left_out);
        /* Its owner would remove it. An endpoint with no targets keeps it. */
        if (cdns_record_is_opaque(item->set) ||
            cdns_owner_of(state, item->rrset).registry == CDNS_REGISTRY_NONE)
            return;
    }
    cdns_buf *entry = &work->entry;
    cdns_buf_truncate(entry, 0);
    add_entry_json(work, state->zone, item, entry);
    work->count++;
    if (work->json) {
        cdns_json_next_item(&work->out);
        cdns_buf_add(&work->out, cdns_buf_text(entry));
    } else {
        add_as_yaml(&work->out, cdns_buf_text(entry));
    }
}

static int compare_nodes(const void *left, const void *right)
{
    return cdns_name_order((*(const cdns_node *const *)left)->name,
                           (*(const cdns_node *const *)right)->name);
}

static void export_zone(export *work, const cdns_zone_state *zone)
{
    const cdns_config *config = work->cycle->request.config;
    cdns_missing missing = {0};
    cdns_list nodes = {0};
    const cdns_node *found;
    for (size_t at = 0; (found = cdns_table_next(&zone->snapshot->nodes, &at));)
        if (!cdns_name_is_reserved(found->name) && cdns_config_includes_name(config, found->name))
            cdns_list_push(&nodes, found);
    cdns_list_sort(&nodes, compare_nodes);
    CDNS_EACH (const cdns_node, node, &nodes) {
        cdns_arena_reuse(&work->scratch);
        cdns_zones_containing(&work->cycle->zones, node->name, &work->zones);
        cdns_name_state state =
            cdns_name_state_read(config, zone, node->name, &work->scratch, &missing);
        for (const cdns_export_item *item = cdns_export_items(&state); item; item = item->next)
            export_set(work, &state, item);
    }
    work->out.failed |= nodes.failed;
    cdns_missing_free(&missing);
    cdns_list_free(&nodes);
}

/* Half an export would read as a request to remove the other half, so any problem fails it. */
static clouddns_status read_everything(cdns_cycle *cycle, clouddns_error **err)
{
    CDNS_TRY(cdns_cycle_plan_zones(cycle, NULL, NULL, err));
    CDNS_EACH (cdns_zone_state, zone, &cycle->zones.all) {
        if (zone->ambiguous && zone->in_scope)
            return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                             "several zones are named %s, among them %s; pick one with `zone=ID`",
                             zone->name, zone->zone->id);
    }
    CDNS_TRY(cdns_cycle_read_zones(cycle, err));
    CDNS_TRY(cdns_plan_check(cycle->plan, err));
    const clouddns_problem *problem = cdns_list_at(&cycle->plan->problems.list, 0);
    if (problem)
        return clouddns_error_set(
            err, problem->id == CDNS_CODE_NO_ZONE ? CLOUDDNS_ERR_NOT_FOUND : CLOUDDNS_ERR_IO,
            problem->message);
    return CLOUDDNS_OK;
}

clouddns_status clouddns_sync_export(clouddns_sync *sync, clouddns_context *context,
                                     clouddns_format format, char **out, clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = NULL;
    cdns_cycle cycle;
    clouddns_status status =
        cdns_cycle_begin(&cycle, sync, context, NULL, CDNS_REFRESH_IF_DUE, err);
    if (!status)
        status = read_everything(&cycle, err);
    if (!status) {
        export work = {&cycle, format == CLOUDDNS_FORMAT_JSON};
        cdns_buf_add(&work.out, work.json ? "{\"endpoints\": [" : "endpoints:");
        CDNS_EACH (cdns_zone_state, zone, &cycle.zones.all)
            if (cdns_zone_is_usable(zone))
                export_zone(&work, zone);
        cdns_buf_add(&work.out, work.json ? "]}\n" : work.count ? "\n" : " []\n");
        work.out.failed |= work.scratch.failed || work.entry.failed || work.zones.failed;
        status = cdns_buf_finish(&work.out, out, err);
        cdns_arena_free(&work.scratch);
        cdns_buf_free(&work.entry);
        cdns_list_free(&work.zones);
    }
    return cdns_cycle_end(&cycle, status, NULL);
}
