/* "Why is my record not there?": one name, from its sources to what a sync would do with it. */
#include <string.h>

#include "base/json.h"
#include "base/text.h"
#include "output/render.h"
#include "ownership/view.h"
#include "sync/fetch.h"

typedef struct {
    cdns_cycle *cycle;
    const char *name;
    bool json;
    bool has_input; /* without one, nothing is wanted or ours */
    cdns_buf out;
    cdns_arena scratch;
    cdns_list zones; /* those that contain the name */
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
    const char *origin = cdns_endpoint_origin(endpoint, &work->scratch);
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

static void add_sources(explanation *work)
{
    const clouddns_endpoint *wanted =
        cdns_table_get(&work->cycle->request.endpoints->names, work->name);
    begin_section(work, "sources", "Wanted by");
    for (const clouddns_endpoint *endpoint = wanted; endpoint; endpoint = endpoint->next)
        add_source(work, endpoint);
    end_section(work, !wanted, "nothing in the input");
}

/* The lowest owner id that sorts after `previous`, or NULL. */
static const char *next_owner(const cdns_contributor *contributors, const char *previous)
{
    const char *next = NULL;
    for (const cdns_contributor *each = contributors; each; each = each->next)
        if (strcmp(each->owner.id, previous) > 0 && (!next || strcmp(each->owner.id, next) < 0))
            next = each->owner.id;
    return next;
}

/* Each owner once, although it may contribute from several sources. */
static void add_contributors(explanation *work, const cdns_contributor *contributors)
{
    const char *separator = "";
    for (const char *id = ""; (id = next_owner(contributors, id)); separator = ", ") {
        cdns_buf_add(&work->out, separator);
        if (work->json)
            cdns_json_add_string(&work->out, id);
        else
            cdns_buf_add_printable(&work->out, id);
    }
}

static void add_set(explanation *work, const cdns_rrset_state *rrset, const cdns_owner *owner)
{
    cdns_buf *out = &work->out;
    if (work->json) {
        cdns_json_next_item(out);
        cdns_buf_add_char(out, '{');
        cdns_json_add_field(out, "type", clouddns_record_type(rrset->live));
        cdns_json_add_field(out, "set_id", rrset->set_id);
        cdns_render_content_json(out, rrset->live);
        cdns_json_add_field(out, "owner", owner->id);
        cdns_json_add_field(out, "registry", cdns_registry_names[owner->registry]);
        cdns_json_add_field(out, "source", owner->source);
        cdns_json_add_field(out, "cluster", owner->cluster);
        if (rrset->contributors) {
            begin_section(work, "shared_by", "");
            add_contributors(work, rrset->contributors);
            end_section(work, false, "");
        }
        if (work->has_input)
            cdns_buf_printf(out, ", \"ours\": %s", cdns_rrset_has_ours(rrset) ? "true" : "false");
        cdns_buf_add_char(out, '}');
        return;
    }
    cdns_buf_printf(out, "    %s ", clouddns_record_type(rrset->live));
    cdns_record_describe(rrset->live, out);
    if (rrset->contributors) {
        cdns_buf_add(out, "; shared by ");
        add_contributors(work, rrset->contributors);
        if (work->has_input)
            cdns_buf_add(out, cdns_rrset_has_ours(rrset) ? ", partly ours" : ", not ours");
        cdns_buf_add_char(out, '\n');
        return;
    }
    cdns_buf_add(out, owner->id ? "; owner " : "; no marker");
    if (owner->id) {
        cdns_buf_add_printable(out, owner->id);
        cdns_buf_printf(out, " (%s)", cdns_registry_names[owner->registry]);
    }
    if (owner->cluster) {
        cdns_buf_add(out, ", cluster ");
        cdns_buf_add_printable(out, owner->cluster);
    }
    if (work->has_input)
        cdns_buf_add(out, rrset->ours ? ", ours" : ", not ours");
    cdns_buf_add(out, owner->modified ? ", changed since it was written\n" : "\n");
}

static void add_live_sets(explanation *work, const cdns_zone_state *zone, cdns_missing *missing)
{
    cdns_name_state state = cdns_name_state_read(work->cycle->request.config, zone, work->name,
                                                 &work->scratch, missing);
    bool empty = true;
    for (const cdns_rrset_state *rrset = state.rrsets; rrset; rrset = rrset->next) {
        cdns_owner owner = cdns_owner_of(&state, rrset);
        if (rrset->live)
            add_set(work, rrset, &owner);
        empty &= !rrset->live;
    }
    end_section(work, empty, "  nothing is live");
}

static clouddns_status add_zone(explanation *work, const cdns_zone_state *zone,
                                cdns_missing *missing, clouddns_error **err)
{
    cdns_buf *out = &work->out;
    bool chosen = false;
    if (work->has_input)
        CDNS_TRY(
            cdns_plan_uses_zone(&work->cycle->request, work->name, zone, missing, &chosen, err));
    const char *unread = zone->ambiguous
                             ? (zone->zone->is_private ? "another private zone has the same name"
                                                       : "another public zone has the same name")
                         : !zone->in_scope ? "it is out of scope"
                                           : zone->failure;
    if (work->json) {
        cdns_json_next_item(out);
        cdns_buf_add_char(out, '{');
        cdns_json_add_field(out, "zone", zone->name);
        cdns_json_add_field(out, "zone_id", zone->zone->id);
        cdns_json_add_field(out, "visibility", zone->zone->is_private ? "private" : "public");
        cdns_json_add_field(out, "unread", unread);
        if (work->has_input)
            cdns_buf_printf(out, ", \"chosen\": %s", chosen ? "true" : "false");
        begin_section(work, "live", "");
    } else {
        cdns_buf_add(out, "  ");
        cdns_zone_describe(zone->zone, out);
        cdns_buf_printf(out, "%s%s%s\n", chosen ? ", chosen" : "", unread ? ", not read: " : "",
                        unread ? unread : "");
    }
    if (unread)
        end_section(work, false, "");
    else
        add_live_sets(work, zone, missing);
    cdns_buf_add(out, work->json ? "}" : "");
    return CLOUDDNS_OK;
}

/* Those of the name, of its zones, and of the input as a whole. */
static bool is_relevant(const explanation *work, const clouddns_problem *problem)
{
    bool about_zone = problem->id == CDNS_CODE_ZONE_FAILED || problem->id == CDNS_CODE_MASS_DELETE;
    return cdns_equal(problem->name, work->name) || problem->id == CDNS_CODE_SOURCE_FAILED ||
           (about_zone && cdns_name_within(work->name, problem->name));
}

static void add_planned_changes(explanation *work)
{
    static const char *const outcomes[] = {"ignored", "unchanged", "changed", "held", "failed"};
    static const char *const meanings[] = {
        "nothing: it is out of scope, or neither wanted nor ours", "nothing: it is as wanted", "",
        "nothing: it is pending, or a guard or the policy holds it back",
        "nothing: a problem blocks it"};
    const clouddns_plan *plan = work->cycle->plan;
    clouddns_outcome outcome = CLOUDDNS_OUTCOME_IGNORED;
    for (size_t i = 0; i < plan->verdict_count; i++)
        outcome =
            cdns_equal(plan->verdicts[i].name, work->name) ? plan->verdicts[i].outcome : outcome;
    bool empty = true;
    begin_section(work, "changes", "A sync would do");
    CDNS_EACH (const clouddns_change, change, &plan->changes) {
        if (!cdns_equal(change->name_change->name, work->name))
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
        if (is_relevant(work, problem))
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

static clouddns_status write_explanation(cdns_cycle *cycle, void *argument, cdns_missing *missing,
                                         clouddns_error **err)
{
    explanation *work = argument;
    cdns_zones_containing(&cycle->zones, work->name, &work->zones);
    cdns_buf_truncate(&work->out, 0);
    cdns_buf_printf(&work->out, work->json ? "{\"version\": 1" : "%s\n", work->name);
    if (work->json)
        cdns_json_add_field(&work->out, "name", work->name);
    if (work->has_input)
        add_sources(work);
    begin_section(work, "zones", "Zones");
    CDNS_EACH (const cdns_zone_state, zone, &work->zones)
        CDNS_TRY(add_zone(work, zone, missing, err));
    end_section(work, work->zones.count == 0, "none in scope holds this name");
    if (work->has_input)
        add_planned_changes(work);
    cdns_buf_add(&work->out, work->json ? "}\n" : "");
    return work->scratch.failed || work->zones.failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

static clouddns_status explain(explanation *work, clouddns_error **err)
{
    cdns_cycle *cycle = work->cycle;
    CDNS_TRY(cdns_cycle_plan_zones(cycle, NULL, NULL, err));
    if (work->has_input)
        CDNS_TRY(cdns_cycle_plan_names(cycle, &cycle->request, err));
    cdns_plan_sort(cycle->plan);
    return cdns_fetch_and_run(cycle, write_explanation, work, err);
}

clouddns_status clouddns_sync_explain(clouddns_sync *sync, clouddns_context *context,
                                      const clouddns_endpoints *endpoints, const char *name,
                                      clouddns_format format, char **out, clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = NULL;
    CDNS_REQUIRE(name, err);
    char canonical[CDNS_NAME_SIZE];
    const char *error = cdns_name_from_user(name, canonical);
    if (error)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "the name \"%s\" is wrong: %s", name, error);
    cdns_cycle cycle;
    explanation work = {&cycle, canonical, format == CLOUDDNS_FORMAT_JSON, endpoints != NULL};
    clouddns_status status =
        cdns_cycle_begin(&cycle, sync, context, endpoints, CDNS_REFRESH_IF_DUE, err);
    if (!status)
        status = explain(&work, err);
    if (!status)
        status = cdns_buf_finish(&work.out, out, err);
    cdns_buf_free(&work.out);
    cdns_list_free(&work.zones);
    cdns_arena_free(&work.scratch);
    return cdns_cycle_end(&cycle, status, NULL);
}
