/* Writing zones out as an endpoint file. */
#include "base/json.h"
#include "base/text.h"
#include "plan/registry.h"
#include "plan/render.h"
#include "sync/sync.h"

typedef struct {
    cdns_cycle *cycle;
    bool json;
    cdns_buf out;
    size_t count;
} export;

static bool is_utf8(const char *text)
{
    while (*text && cdns_utf8_length(text))
        text += cdns_utf8_length(text);
    return !*text;
}

/* Why an endpoint file cannot hold a set; NULL if it can. */
static const char *obstacle_of(const clouddns_record *set)
{
    char name[CDNS_NAME_SIZE];
    if (cdns_record_is_opaque(set) || (clouddns_record_is_alias(set) && set->type > CDNS_AAAA))
        return "its type, values or routing are not modelled";
    if (cdns_name_from_user(set->name, name))
        return "its name has odd characters";
    CDNS_EACH_PACKED (target, cdns_record_targets(set))
        if (!is_utf8(target))
            return "its text is not UTF-8";
    return NULL;
}

static void add_entry_json(export *work, const cdns_site *site, const clouddns_record *set,
                           cdns_buf *entry)
{
    const cdns_list *zones = &work->cycle->run.zones;
    const char *set_id = cdns_record_set_id(set);
    size_t alike = 0;
    CDNS_EACH (const cdns_site, other, zones)
        alike += other->zone->is_private == site->zone->is_private &&
                 (site->zone->is_private || strlen(other->name) >= strlen(site->name));
    cdns_buf_add_char(entry, '{');
    cdns_json_add_field(entry, "name", set->name);
    cdns_json_add_field(entry, "type", cdns_type_name(set->type));
    if (clouddns_record_is_alias(set)) {
        cdns_json_add_key(entry, "alias");
        cdns_buf_add(entry, "true");
        cdns_json_add_field(entry, "alias_zone", set->traits->of[CDNS_ALIAS_ZONE]);
        cdns_json_add_key(entry, "evaluate_health");
        cdns_buf_add(entry, set->traits->of[CDNS_EVALUATE_HEALTH]);
    } else {
        cdns_json_add_key(entry, "ttl");
        cdns_buf_printf(entry, "%u", (unsigned)set->ttl);
    }
    cdns_render_targets_json(entry, cdns_record_targets(set));
    /* An item of a folded set that no marker names has only its position. */
    cdns_json_add_field(entry, "set_id",
                        set_id && *set_id == '#'
                            ? cdns_arena_printf(&work->cycle->run.scratch, "item-%s", set_id + 1)
                            : set_id);
    cdns_render_routing_json(entry, set->traits);
    if (zones->count > 1)
        cdns_json_add_field(entry, "visibility", site->zone->is_private ? "private" : "public");
    if (alike > 1 && set->type != CDNS_NS)
        cdns_json_add_field(entry, "zone_id", site->zone->id);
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
        bool key = *json == '"' && json[length] == ':';
        cdns_buf_add_bytes(out, json + key, length - 2 * (size_t)key);
        json += length;
    }
}

static void export_set(export *work, const cdns_site *site, const cdns_slot *slot)
{
    const clouddns_record *set = slot->live;
    bool apex = cdns_equal(set->name, site->name) &&
                (set->type == CDNS_NS || cdns_equal(clouddns_record_type(set), "SOA"));
    if (apex ||
        (!slot->ours && cdns_record_marks_for(&work->cycle->sync->rules, set) != CDNS_TOOL_NONE))
        return;
    const char *obstacle = obstacle_of(set);
    if (obstacle) {
        cdns_log(work->cycle->context, CLOUDDNS_LEVEL_WARNING, "%s %s is left out: %s", set->name,
                 clouddns_record_type(set), obstacle);
        return;
    }
    cdns_buf *entry = &work->cycle->run.text;
    cdns_buf_truncate(entry, 0);
    add_entry_json(work, site, set, entry);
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

static void export_site(export *work, cdns_site *site)
{
    cdns_planning *run = &work->cycle->run;
    cdns_list nodes = {0};
    const cdns_node *found;
    for (size_t at = 0; (found = cdns_table_next(&site->snapshot.nodes, &at));)
        if (!cdns_name_is_reserved(found->name) && cdns_rules_admit_name(run->rules, found->name))
            cdns_list_push(&nodes, found);
    cdns_list_sort(&nodes, compare_nodes);
    CDNS_EACH (const cdns_node, node, &nodes) {
        cdns_planning_begin_name(run, node->name);
        cdns_sites_holding(run->sites, node->name, &run->zones);
        cdns_holding holding = {run, site, node};
        cdns_holding_survey(&holding);
        for (const cdns_slot *slot = holding.slots; slot; slot = slot->next)
            if (slot->live)
                export_set(work, site, slot);
    }
    cdns_planning_begin_name(run, NULL);
    work->out.failed |= nodes.failed || run->failed;
    cdns_list_free(&nodes);
}

/* Half an export would read as a wish to remove the other half, so any problem fails it. */
static clouddns_status read_everything(cdns_cycle *cycle, clouddns_error **err)
{
    CDNS_TRY(cdns_cycle_settle_zones(cycle, err));
    CDNS_EACH (cdns_site, site, &cycle->sync->sites.all) {
        if (site->ambiguous && site->in_reach)
            return cdns_fail(err, CLOUDDNS_ERR_INVALID,
                             "several zones are named %s, among them %s; pick one with --zone ID",
                             site->name, site->zone->id);
        site->misses_all = true;
    }
    CDNS_TRY(cdns_read_misses(cycle, err));
    CDNS_TRY(cdns_plan_check(cycle->run.plan, err));
    const clouddns_problem *problem = cdns_list_at(&cycle->run.plan->problems.list, 0);
    if (problem)
        return clouddns_error_set(
            err, cdns_equal(problem->code, "no-zone") ? CLOUDDNS_ERR_NOT_FOUND : CLOUDDNS_ERR_IO,
            problem->message);
    return CLOUDDNS_OK;
}

clouddns_status clouddns_sync_export(clouddns_sync *sync, clouddns_context *context,
                                     clouddns_format format, char **out, clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = NULL;
    cdns_cycle cycle;
    clouddns_status status = cdns_cycle_begin(&cycle, sync, context, NULL, err);
    if (!status)
        status = read_everything(&cycle, err);
    if (!status) {
        export work = {&cycle, format == CLOUDDNS_FORMAT_JSON};
        cdns_buf_add(&work.out, work.json ? "{\"endpoints\": [" : "endpoints:");
        CDNS_EACH (cdns_site, site, &sync->sites.all)
            if (cdns_site_is_usable(site))
                export_site(&work, site);
        cdns_buf_add(&work.out, work.json ? "]}\n" : work.count ? "\n" : " []\n");
        status = cdns_buf_finish(&work.out, out, err);
    }
    return cdns_cycle_end(&cycle, status, NULL);
}
