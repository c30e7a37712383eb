/* The whole desired state: what the planner would create if no wanted name existed yet. */
#include "output/terraform/desired.h"

#include "base/text.h"
#include "output/terraform/labels.h"
#include "output/terraform/references.h"

typedef struct {
    const char *name;
    size_t first;
} name_start;

static bool has_public_child(const cdns_tf *work, const cdns_tf_zone *zone, const char *name)
{
    for (; !zone->live->zone->is_private && strlen(name) > strlen(zone->live->name);
         name = cdns_name_parent(name))
        for (const cdns_zone_state *child = cdns_table_get(&work->cycle.zones.by_name, name); child;
             child = child->next)
            if (!child->zone->is_private && !child->not_selected)
                return true;
    return false;
}

static bool may_be_terraforms(cdns_tf *work, const cdns_tf_zone *zone, const cdns_node *node,
                              const clouddns_record *set)
{
    return !node->entries && set->type != CDNS_OTHER &&
           (!zone->in_state ||
            cdns_tf_state_has(work, zone->cloud->record_type, cdns_tf_set_label(work, zone, set)));
}

/* Other people's delegations decide where a name belongs, and their addresses decide the types of
 * an alias. A parent zone answers for a name until it delegates the child, so Terraform's record
 * there must stay until then. */
static bool fill_context(cdns_tf *work, cdns_tf_zone *zone)
{
    const cdns_node *node;
    for (size_t at = 0; (node = cdns_table_next(&zone->live->snapshot->nodes, &at));) {
        bool wanted = cdns_table_get(&work->wanted->names, node->name);
        for (const clouddns_record *set = node->sets; set; set = set->next) {
            bool decides = set->type == CDNS_NS
                               ? !cdns_endpoints_have_type(work->wanted, node->name, CDNS_NS)
                               : cdns_type_is_address(set->type) && !wanted;
            if (decides && !cdns_snapshot_put(&zone->context, set))
                return false;
            if (wanted && !decides && has_public_child(work, zone, node->name) &&
                may_be_terraforms(work, zone, node, set) &&
                !cdns_table_put(&zone->owned_names, node))
                return false;
        }
    }
    return true;
}

/* The positions in the index are those in `work->zones`. */
static bool index_contexts(cdns_tf *work, const cdns_config *config, cdns_zone_index *index)
{
    CDNS_EACH (cdns_tf_zone, zone, &work->zones) {
        const cdns_zone_state *live = zone->live;
        zone->context =
            (cdns_snapshot){live->name, config->owner, .markers_read = true, .complete = true};
        cdns_zone_state *state =
            cdns_zone_index_add(index, live->zone, live->provider, &zone->context);
        if (!state || (!live->failure && !live->unused && !fill_context(work, zone)))
            return false;
        state->existence = live->existence;
        state->failure = live->failure;
        state->declared = live->declared;
        state->unused = live->unused;
        state->owned_names = &zone->owned_names;
    }
    return cdns_zone_index_build(index, config);
}

static bool add_set(cdns_tf *work, const clouddns_change *change)
{
    cdns_arena *arena = &work->cycle.arena;
    cdns_tf_zone *zone = work->zones.items[change->name_change->state->position];
    cdns_tf_set set = {change->name_change->name, change->after, change->source,
                       cdns_tf_set_label(work, zone, change->after)};
    if (!cdns_table_get(&zone->names, set.name)) {
        name_start *start = cdns_table_obtain(&zone->names, arena, set.name, sizeof *start);
        if (!start)
            return false;
        start->first = zone->sets.count;
    }
    return cdns_list_push(&zone->sets, cdns_arena_copy(arena, &set, sizeof set));
}

static clouddns_status plan_wanted_sets(cdns_tf *work, clouddns_error **err)
{
    cdns_cycle *cycle = &work->cycle;
    cdns_config config = cycle->sync->config;
    config.registry = CDNS_REGISTRY_CLOUDDNS;
    config.adoptions = (cdns_list){0};
    config.policy = CDNS_POLICY_SYNC;
    cdns_zone_index index = {0};
    cdns_plan_request request = {&config, &index, work->wanted, .lookups = &cycle->lookups};
    clouddns_status status = index_contexts(work, &config, &index)
                                 ? cdns_cycle_plan_names(cycle, &request, err)
                                 : cdns_no_memory(err);
    if (!status)
        cdns_plan_sort(cycle->plan);
    CDNS_EACH (const clouddns_change, change, &cycle->plan->changes)
        if (!status && change->after && !add_set(work, change))
            status = cdns_no_memory(err);
    cdns_zone_index_free(&index);
    return status;
}

clouddns_status cdns_tf_plan_desired(cdns_tf *work, clouddns_error **err)
{
    clouddns_plan *plan = work->cycle.plan;
    if (work->cycle.request.endpoints->incomplete)
        cdns_tf_mark_incomplete(work, "a source that cannot be read");
    CDNS_TRY(cdns_tf_copy_endpoints(work, err));
    if (work->wanted->nameless.count)
        cdns_tf_mark_incomplete(work, "an endpoint without a valid name");
    CDNS_TRY(plan_wanted_sets(work, err));
    for (size_t i = 0; i < plan->verdict_count; i++)
        if (plan->verdicts[i].outcome >= CLOUDDNS_OUTCOME_HELD)
            CDNS_TRY(cdns_list_add(&work->incomplete_names, plan->verdicts[i].name, err));
    return CLOUDDNS_OK;
}

size_t cdns_tf_first_set(const cdns_tf_zone *zone, const char *name)
{
    const name_start *start = cdns_table_get(&zone->names, name);
    return start ? start->first : zone->sets.count;
}
