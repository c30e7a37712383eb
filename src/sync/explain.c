/* "Why is my record not there?": one name, from its sources to what a sync would do with it. */
#include "base/json.h"
#include "base/text.h"
#include "plan/registry.h"
#include "plan/render.h"
#include "sync/sync.h"

enum {
    MOST_READS = 8
};

typedef struct {
    cdns_cycle *cycle;
    const char *name;
    bool json;
    cdns_buf out;
} explanation;

static void begin_section(explanation *work, const char *key, const char *title)
{
    if (work->json) {
        cdns_json_add_key(&work->out, key);
        cdns_buf_add_char(&work->out, '[');
    } else {
        cdns_buf_printf(&work->out, "%s:\n", title);
    }
}

static void end_section(explanation *work, bool empty, const char *instead)
{
    if (work->json)
        cdns_buf_add_char(&work->out, ']');
    else if (empty)
        cdns_buf_printf(&work->out, "  %s\n", instead);
}

static void add_source(explanation *work, const clouddns_endpoint *endpoint)
{
    cdns_buf *out = &work->out;
    const char *origin = cdns_source_origin(&work->cycle->run, endpoint);
    const char *type = clouddns_endpoint_setting(endpoint, "type");
    if (work->json) {
        cdns_json_next_item(out);
        cdns_buf_add_char(out, '{');
        cdns_json_add_field(out, "source", origin);
        cdns_json_add_field(out, "type", type);
        cdns_render_targets_json(out, cdns_endpoint_targets(endpoint));
        cdns_buf_add_char(out, '}');
        return;
    }
    cdns_buf line = {0};
    cdns_buf_printf(&line, "  %s: %s%s%s", origin, type ? type : "", type ? " " : "",
                    endpoint->count ? "" : "no targets");
    cdns_packed_join(cdns_endpoint_targets(endpoint), &line);
    cdns_buf_add_printable(out, cdns_buf_text(&line));
    cdns_buf_add_char(out, '\n');
    out->failed |= line.failed;
    cdns_buf_free(&line);
}

static void add_set(explanation *work, const cdns_slot *slot)
{
    cdns_buf *out = &work->out;
    const cdns_tenure *tenure = &slot->tenure;
    if (work->json) {
        cdns_json_next_item(out);
        cdns_buf_add_char(out, '{');
        cdns_json_add_field(out, "type", clouddns_record_type(slot->live));
        cdns_json_add_field(out, "set_id", slot->set_id);
        cdns_render_content_json(out, slot->live);
        cdns_json_add_field(out, "owner", tenure->owner);
        cdns_json_add_field(out, "registry", cdns_tool_names[tenure->tool]);
        cdns_json_add_key(out, "ours");
        cdns_buf_add(out, slot->ours ? "true}" : "false}");
        return;
    }
    cdns_buf_printf(out, "    %s ", clouddns_record_type(slot->live));
    cdns_record_describe(slot->live, out);
    cdns_buf_add(out, tenure->owner ? "; owner " : "; no marker");
    if (tenure->owner) {
        cdns_buf_add_printable(out, tenure->owner);
        cdns_buf_printf(out, " (%s)", cdns_tool_names[tenure->tool]);
    }
    cdns_buf_printf(out, ", %s%s\n", slot->ours ? "ours" : "not ours",
                    tenure->modified ? ", changed since it was written" : "");
}

static void add_zone(explanation *work, cdns_site *site)
{
    cdns_planning *run = &work->cycle->run;
    cdns_buf *out = &work->out;
    bool chosen = false;
    for (const clouddns_endpoint *endpoint = run->wanted; endpoint; endpoint = endpoint->next)
        chosen |= cdns_belongs_in(run, endpoint, site);
    const char *unread = site->ambiguous   ? "it has a twin"
                         : !site->in_reach ? "it is out of scope"
                                           : site->failure;
    if (work->json) {
        cdns_json_next_item(out);
        cdns_buf_add_char(out, '{');
        cdns_json_add_field(out, "zone", site->name);
        cdns_json_add_field(out, "zone_id", site->zone->id);
        cdns_json_add_field(out, "visibility", site->zone->is_private ? "private" : "public");
        cdns_json_add_field(out, "unread", unread);
        cdns_json_add_key(out, "chosen");
        cdns_buf_add(out, chosen ? "true" : "false");
        begin_section(work, "live", "");
    } else {
        cdns_buf_add(out, "  ");
        cdns_render_zone_text(out, site->zone);
        cdns_buf_printf(out, "%s%s%s\n", chosen ? ", chosen" : "", unread ? ", not read: " : "",
                        unread ? unread : "");
    }
    cdns_holding holding = {run, site, unread ? NULL : cdns_planning_node(run, site, work->name)};
    cdns_holding_survey(&holding);
    bool empty = true;
    for (cdns_slot *slot = holding.slots; slot; slot = slot->next) {
        cdns_slot_identify(&holding, slot);
        if (slot->live)
            add_set(work, slot);
        empty &= !slot->live;
    }
    end_section(work, empty && !unread, "  nothing is live");
    cdns_buf_add(out, work->json ? "}" : "");
}

/* Those of the name, of its zones, and of the input as a whole. */
static bool concerns(const explanation *work, const clouddns_problem *problem)
{
    bool about_zone =
        cdns_equal(problem->code, "zone-failed") || cdns_equal(problem->code, "mass-delete");
    return cdns_equal(problem->name, work->name) || cdns_equal(problem->code, "source-failed") ||
           (about_zone && cdns_name_within(work->name, problem->name));
}

static void add_outlook(explanation *work)
{
    static const char *const outcomes[] = {"ignored", "unchanged", "changed", "held", "failed"};
    static const char *const meanings[] = {
        "nothing: it is out of scope, or neither wanted nor ours", "nothing: it is as wanted", "",
        "nothing: it is pending, or a guard or the policy holds it back",
        "nothing: a problem blocks it"};
    const clouddns_plan *plan = work->cycle->run.plan;
    clouddns_outcome outcome = CLOUDDNS_OUTCOME_IGNORED;
    for (size_t i = 0; i < plan->verdict_count; i++)
        outcome =
            cdns_equal(plan->verdicts[i].name, work->name) ? plan->verdicts[i].outcome : outcome;
    bool empty = true;
    begin_section(work, "changes", "A sync would do");
    CDNS_EACH (const clouddns_change, change, &plan->changes) {
        if (!cdns_equal(change->unit->name, work->name))
            continue;
        empty = false;
        if (work->json) {
            cdns_json_next_item(&work->out);
            cdns_render_change_json(&work->out, change);
        } else {
            cdns_render_change_text(&work->out, change, false);
        }
    }
    end_section(work, empty, meanings[outcome]);
    cdns_problems problems = {0};
    CDNS_EACH (const clouddns_problem, problem, &plan->problems.list)
        if (concerns(work, problem))
            cdns_list_push(&problems.list, problem);
    if (work->json) {
        cdns_json_add_field(&work->out, "outcome", outcomes[outcome]);
        cdns_problems_add_json(&work->out, &problems);
    } else {
        CDNS_EACH (const clouddns_problem, problem, &problems.list)
            cdns_buf_printf(&work->out, "%s  %s %s: %s\n", problem_at ? "" : "Problems:\n",
                            cdns_severity_name(problem->severity), problem->code, problem->message);
    }
    work->out.failed |= problems.list.failed;
    cdns_problems_free(&problems);
}

static void write_explanation(explanation *work)
{
    cdns_planning *run = &work->cycle->run;
    cdns_planning_begin_name(run, work->name);
    run->wanted = cdns_table_get(&run->endpoints->names, work->name);
    cdns_sites_holding(run->sites, work->name, &run->zones);
    cdns_buf_truncate(&work->out, 0);
    cdns_buf_printf(&work->out, work->json ? "{\"version\": 1" : "%s\n", work->name);
    if (work->json)
        cdns_json_add_field(&work->out, "name", work->name);
    begin_section(work, "sources", "Wanted by");
    for (const clouddns_endpoint *endpoint = run->wanted; endpoint; endpoint = endpoint->next)
        add_source(work, endpoint);
    end_section(work, !run->wanted, "nothing in the input");
    begin_section(work, "zones", "Zones");
    CDNS_EACH (cdns_site, site, &run->zones)
        add_zone(work, site);
    end_section(work, run->zones.count == 0, "none in scope holds this name");
    add_outlook(work);
    cdns_buf_add(&work->out, work->json ? "}\n" : "");
}

static clouddns_status explain(explanation *work, clouddns_error **err)
{
    cdns_planning *run = &work->cycle->run;
    CDNS_TRY(cdns_cycle_settle_zones(work->cycle, err));
    CDNS_TRY(cdns_cycle_plan(work->cycle, err));
    cdns_plan_sort(run->plan);
    for (unsigned round = 0; round < MOST_READS; round++) {
        run->lacking = false;
        write_explanation(work);
        cdns_planning_begin_name(run, NULL);
        if (run->failed)
            return cdns_no_memory(err);
        if (!run->lacking)
            return CLOUDDNS_OK;
        CDNS_TRY(cdns_read_misses(work->cycle, err));
    }
    return cdns_fail(err, CLOUDDNS_ERR_RETRY, "the zones kept changing while they were read");
}

clouddns_status clouddns_sync_explain(clouddns_sync *sync, clouddns_context *context,
                                      const clouddns_endpoints *endpoints, const char *name,
                                      clouddns_format format, char **out, clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = NULL;
    CDNS_REQUIRE(endpoints, err);
    CDNS_REQUIRE(name, err);
    char canonical[CDNS_NAME_SIZE];
    const char *flaw = cdns_name_from_user(name, canonical);
    if (flaw)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "the name \"%s\" is wrong: %s", name, flaw);
    cdns_cycle cycle;
    explanation work = {&cycle, canonical, format == CLOUDDNS_FORMAT_JSON};
    clouddns_status status = cdns_cycle_begin(&cycle, sync, context, endpoints, err);
    if (!status)
        status = explain(&work, err);
    if (!status)
        status = cdns_buf_finish(&work.out, out, err);
    cdns_buf_free(&work.out);
    return cdns_cycle_end(&cycle, status, NULL);
}
