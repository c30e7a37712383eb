/* The whole desired state: what the planner would create if no wanted name existed yet. */
#include "base/text.h"
#include "terraform/terraform.h"

enum {
    MOST_LOOKUP_ROUNDS = 8
};

typedef struct {
    const char *name;
    size_t first;
} name_start;

static bool wants_delegation(const clouddns_endpoint *endpoint)
{
    while (endpoint && endpoint->detail->type != CDNS_NS)
        endpoint = endpoint->next;
    return endpoint != NULL;
}

static bool has_public_child(cdns_tf *work, const cdns_tf_zone *zone, const char *name)
{
    cdns_list *holders = &work->cycle.run.zones;
    cdns_sites_holding(&work->cycle.sync->sites, name, holders);
    CDNS_EACH (const cdns_site, site, holders)
        if (!site->zone->is_private && strlen(site->name) > strlen(zone->blank.name))
            return !zone->blank.zone->is_private;
    return false;
}

/* A parent zone answers for a name until it delegates the child. Its record there must stay until
 * then, which the planner sees to if it finds a claim of ours. */
static bool claim_in_parent(cdns_tf *work, cdns_tf_zone *zone, const clouddns_record *set)
{
    if (set->type == CDNS_OTHER ||
        (zone->in_state &&
         !cdns_tf_state_has(work, zone->cloud->record_type, cdns_tf_set_label(work, zone, set))))
        return true;
    char name[CDNS_NAME_SIZE];
    char sum[CDNS_SUM_LENGTH + 1];
    cdns_marker_name(set->name, zone->blank.name, name);
    cdns_marker_sum(set, sum);
    cdns_buf text = {0};
    cdns_marker_format(&(cdns_marker){set->name, NULL, work->cycle.sync->rules.owner, sum,
                                      CDNS_FILE_SOURCE, .rev = 1, .type = set->type},
                       &text);
    cdns_buf_add_char(&text, '\0');
    cdns_record_parts parts = {name, CDNS_TXT, CDNS_MARKER_TTL, cdns_packed_view(&text)};
    const clouddns_record *marker =
        text.failed ? NULL : cdns_record_make(&work->cycle.arena, &parts);
    cdns_buf_free(&text);
    return marker && cdns_snapshot_put(&zone->blank.snapshot, marker);
}

/* Other people's delegations decide where a name belongs, and their addresses what an alias is. */
static bool seed(cdns_tf *work, cdns_tf_zone *zone)
{
    const cdns_node *node;
    for (size_t at = 0; (node = cdns_table_next(&zone->live->site.snapshot.nodes, &at));) {
        const clouddns_endpoint *wanted = cdns_table_get(&work->wanted->names, node->name);
        for (const clouddns_record *set = node->sets; set; set = set->next) {
            bool matters = set->type == CDNS_NS ? !wants_delegation(wanted)
                                                : set->type <= CDNS_AAAA && !wanted;
            if (matters && !cdns_snapshot_put(&zone->blank.snapshot, set))
                return false;
            if (wanted && !matters && !node->claims && has_public_child(work, zone, node->name) &&
                !claim_in_parent(work, zone, set))
                return false;
        }
    }
    return true;
}

static clouddns_status run_planner(cdns_cycle *cycle, clouddns_error **err)
{
    for (unsigned round = 0; round < MOST_LOOKUP_ROUNDS; round++) {
        CDNS_TRY(cdns_planning_run(&cycle->run, err));
        if (!cycle->run.lacking)
            return CLOUDDNS_OK;
        CDNS_TRY(cdns_resolve_references(cycle, err));
    }
    return cdns_fail(err, CLOUDDNS_ERR_RETRY, "the lookups kept leading to further ones");
}

static clouddns_status plan_for_blank_zones(cdns_tf *work, clouddns_error **err)
{
    cdns_planning *run = &work->cycle.run;
    cdns_rules rules = *run->rules;
    rules.registry = CDNS_TOOL_CLOUDDNS;
    rules.adoptions = (cdns_list){0};
    rules.policy = CDNS_POLICY_SYNC;
    cdns_sites blanks = {0};
    bool whole = true;
    CDNS_EACH (cdns_tf_zone, zone, &work->zones)
        whole =
            whole && cdns_list_push(&blanks.all, zone) && (zone->blank.failure || seed(work, zone));
    run->rules = &rules;
    run->sites = &blanks;
    run->endpoints = work->wanted;
    clouddns_status status = whole && cdns_sites_index(&blanks, &rules)
                                 ? run_planner(&work->cycle, err)
                                 : cdns_no_memory(err);
    run->rules = &work->cycle.sync->rules;
    run->sites = &work->cycle.sync->sites;
    cdns_sites_clear(&blanks);
    return status;
}

static bool add_set(cdns_tf *work, const clouddns_change *change)
{
    cdns_arena *arena = &work->cycle.arena;
    cdns_tf_zone *zone = (cdns_tf_zone *)change->unit->site;
    cdns_tf_set set = {change->unit->name, change->after, change->source,
                       cdns_tf_set_label(work, zone, change->after)};
    if (!cdns_table_get(&zone->names, set.name)) {
        name_start *start = cdns_table_obtain(&zone->names, arena, set.name, sizeof *start);
        if (!start)
            return false;
        start->first = zone->sets.count;
    }
    return cdns_list_push(&zone->sets, cdns_arena_copy(arena, &set, sizeof set));
}

clouddns_status cdns_tf_find_wanted(cdns_tf *work, clouddns_error **err)
{
    clouddns_plan *plan = work->cycle.run.plan;
    if (work->cycle.run.endpoints->incomplete)
        cdns_tf_stop(work, "a source that cannot be read");
    CDNS_TRY(cdns_tf_take_endpoints(work, err));
    if (work->wanted->nameless.count)
        cdns_tf_stop(work, "an endpoint without a valid name");
    CDNS_TRY(plan_for_blank_zones(work, err));
    cdns_plan_sort(plan);
    CDNS_EACH (const clouddns_change, change, &plan->changes)
        if (change->after && !add_set(work, change))
            return cdns_no_memory(err);
    for (size_t i = 0; i < plan->verdict_count; i++)
        if (plan->verdicts[i].outcome >= CLOUDDNS_OUTCOME_HELD)
            CDNS_TRY(cdns_list_add(&work->doubted, plan->verdicts[i].name, err));
    return CLOUDDNS_OK;
}

size_t cdns_tf_first_set(const cdns_tf_zone *zone, const char *name)
{
    const name_start *start = cdns_table_get(&zone->names, name);
    return start ? start->first : zone->sets.count;
}
