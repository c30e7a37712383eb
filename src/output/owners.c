#include "output/owners.h"

#include "base/text.h"
#include "model/marker.h"
#include "ownership/view.h"

typedef struct {
    cdns_owners *owners;
    const cdns_plan_request *request;
    const clouddns_plan *plan;
    cdns_missing *missing;
    cdns_scope scope;
    cdns_table changed; /* a key for each set that the plan changes */
    cdns_arena scratch;
} collector;

static cdns_listed_owner *obtain_owner(cdns_owners *owners, const char *id)
{
    size_t known = owners->by_id.count;
    cdns_listed_owner *owner = cdns_table_obtain(&owners->by_id, &owners->arena, id, sizeof *owner);
    if (owner && owners->by_id.count > known)
        cdns_list_push(&owners->owners, owner);
    owners->arena.failed |= !owner;
    return owner;
}

static const char *key_of(cdns_arena *arena, const cdns_zone_state *zone,
                          const clouddns_record *set)
{
    const char *set_id = cdns_record_set_id(set);
    return cdns_arena_printf(arena, "%zu %s %u %s", zone->position, set->name, set->type,
                             set_id ? set_id : "");
}

static void note_changed_sets(collector *work)
{
    cdns_arena *arena = &work->owners->arena;
    CDNS_EACH (const clouddns_change, change, &work->plan->changes) {
        const char *key = change->before
                              ? key_of(&work->scratch, change->name_change->state, change->before)
                              : NULL;
        arena->failed |= key && !cdns_table_intern(&work->changed, arena, key);
    }
}

/* In a shared set, a shared endpoint speaks only for the contributor that is its own source. */
static bool is_wanted(const collector *work, const clouddns_endpoint *wanted,
                      const cdns_rrset_state *rrset, const cdns_owner *owner)
{
    for (; wanted; wanted = wanted->next)
        if (cdns_endpoint_class(wanted) == cdns_type_class(rrset->type) &&
            cdns_equal(cdns_attribute_of(wanted->options->attributes, CDNS_SET_ID),
                       rrset->set_id) &&
            (!rrset->contributors || !wanted->options->shared ||
             cdns_equal(cdns_scope_source_tag(&work->scope, wanted), owner->source)))
            return true;
    return false;
}

/* For a set of ours that is in scope and not wanted. The order is that of the safety check. */
static cdns_kept_by why_kept(collector *work, const cdns_name_state *state,
                             const cdns_rrset_state *rrset, const cdns_owner *owner,
                             const clouddns_endpoint *wanted)
{
    const char *key = key_of(&work->scratch, state->zone, rrset->live);
    bool changed = !key || cdns_table_get(&work->changed, key);
    /* A shared set may change for the sake of another contributor. */
    if (changed && !rrset->contributors)
        return CDNS_NO_ORPHAN;
    if (cdns_scope_excludes(&work->scope, wanted, owner))
        return CDNS_KEPT_BY_SOURCE;
    if (cdns_scope_is_other_cluster(&work->scope, owner->cluster))
        return CDNS_KEPT_BY_CLUSTER;
    if (state->config->policy != CDNS_POLICY_SYNC)
        return CDNS_KEPT_BY_POLICY;
    if (changed)
        return CDNS_NO_ORPHAN;
    return work->plan->removal_counts[state->zone->position].held ? CDNS_KEPT_BY_HOLD
                                                                  : CDNS_KEPT_BY_INPUT;
}

static clouddns_status find_orphan(collector *work, const cdns_name_state *state,
                                   const cdns_rrset_state *rrset, const cdns_owner *owner,
                                   cdns_kept_by *out, clouddns_error **err)
{
    const clouddns_endpoint *wanted = cdns_table_get(&work->request->endpoints->names, state->name);
    bool in_scope = cdns_config_includes_name(state->config, state->name);
    bool is_wanted_here = is_wanted(work, wanted, rrset, owner);
    if (is_wanted_here && in_scope)
        CDNS_TRY(cdns_plan_uses_zone(work->request, state->name, state->zone, work->missing,
                                     &is_wanted_here, err));
    if (!is_wanted_here)
        *out = in_scope ? why_kept(work, state, rrset, owner, wanted) : CDNS_KEPT_BY_SCOPE;
    return CLOUDDNS_OK;
}

static void add_set(cdns_owners *owners, const char *id, cdns_owned_set item)
{
    cdns_arena *arena = &owners->arena;
    cdns_listed_owner *owner = obtain_owner(owners, id);
    if (!owner)
        return;
    item.set = cdns_record_copy(arena, item.set);
    item.owner = (cdns_owner){
        item.owner.registry, owner->id, cdns_arena_strdup(arena, item.owner.source),
        .modified = item.owner.modified, .cluster = cdns_arena_strdup(arena, item.owner.cluster)};
    arena->failed |= !cdns_list_push(&owner->sets, cdns_arena_copy(arena, &item, sizeof item));
    const char *cluster = item.owner.cluster;
    if (cluster && !cdns_strings_have(cdns_list_strings(&owner->clusters), cluster))
        arena->failed |= !cdns_list_push(&owner->clusters, cluster);
}

static bool belongs_to_the_zone_itself(const cdns_name_state *state, const clouddns_record *set)
{
    return cdns_equal(set->name, state->zone->name) &&
           (set->type == CDNS_NS || cdns_equal(clouddns_record_type(set), "SOA"));
}

/* The live set with only one contributor's values, which may be none. NULL if memory ran out. */
static const clouddns_record *values_of(const cdns_contributor *contributor,
                                        const clouddns_record *live, cdns_arena *arena)
{
    cdns_buf targets = {0};
    CDNS_EACH_PACKED (target, cdns_record_targets(live))
        if (cdns_values_have(contributor->values, target))
            cdns_packed_add(&targets, target);
    cdns_record_parts parts = {live->name, live->type, live->ttl, cdns_packed_view(&targets),
                               .attributes = live->attributes};
    const clouddns_record *part = targets.failed ? NULL : cdns_record_make(arena, &parts);
    cdns_buf_free(&targets);
    return part;
}

static clouddns_status collect_contributors(collector *work, const cdns_name_state *state,
                                            const cdns_rrset_state *rrset, clouddns_error **err)
{
    for (const cdns_contributor *each = rrset->contributors; each; each = each->next) {
        cdns_owned_set item = {state->zone->zone, values_of(each, rrset->live, &work->scratch),
                               each->owner, .shared = true};
        if (!item.set)
            return cdns_no_memory(err);
        if (work->plan && each->ours)
            CDNS_TRY(find_orphan(work, state, rrset, &each->owner, &item.kept_by, err));
        if (item.kept_by || cdns_config_includes_name(state->config, state->name))
            add_set(work->owners, each->owner.id, item);
    }
    return CLOUDDNS_OK;
}

static clouddns_status collect_name(collector *work, const cdns_zone_state *zone, const char *name,
                                    clouddns_error **err)
{
    const cdns_config *config = work->request->config;
    cdns_name_state state = cdns_name_state_read(config, zone, name, &work->scratch, work->missing);
    for (const cdns_rrset_state *rrset = state.rrsets; rrset; rrset = rrset->next) {
        if (!rrset->live || cdns_rrset_is_marker(&state, rrset) ||
            belongs_to_the_zone_itself(&state, rrset->live))
            continue;
        if (rrset->contributors) {
            CDNS_TRY(collect_contributors(work, &state, rrset, err));
            continue;
        }
        cdns_owned_set item = {zone->zone, rrset->live, cdns_owner_of(&state, rrset)};
        bool ours = work->plan && rrset->ours;
        if (ours)
            CDNS_TRY(find_orphan(work, &state, rrset, &rrset->owner, &item.kept_by, err));
        if (!item.kept_by && !cdns_config_includes_name(config, name))
            continue;
        if (ours || item.owner.id)
            add_set(work->owners, ours ? config->owner : item.owner.id, item);
        else
            work->owners->unowned_sets++;
    }
    return CLOUDDNS_OK;
}

static void collect_holds(collector *work, const cdns_zone_state *zone, const cdns_node *node)
{
    const clouddns_record *set = cdns_node_set(node, CDNS_TXT, NULL);
    for (size_t i = 0; i < clouddns_record_target_count(set); i++) {
        const char *text = clouddns_record_target(set, i);
        const char *start = cdns_after(strstr(text, " owner="), " owner=");
        const char *id =
            start ? cdns_arena_strndup(&work->scratch, start, strcspn(start, " ")) : NULL;
        cdns_listed_hold item = {zone->zone};
        if (!id || cdns_hold_record(zone->snapshot, id) != set ||
            !cdns_hold_parse(text, id, &item.hold))
            continue;
        cdns_arena *arena = &work->owners->arena;
        cdns_listed_owner *owner = obtain_owner(work->owners, id);
        arena->failed |=
            !owner || !cdns_list_push(&owner->holds, cdns_arena_copy(arena, &item, sizeof item));
    }
}

static int compare_nodes(const void *left, const void *right)
{
    return cdns_name_order((*(const cdns_node *const *)left)->name,
                           (*(const cdns_node *const *)right)->name);
}

static clouddns_status collect_zone(collector *work, const cdns_zone_state *zone,
                                    clouddns_error **err)
{
    cdns_list nodes = {0};
    const cdns_node *found;
    for (size_t at = 0; (found = cdns_table_next(&zone->snapshot->nodes, &at));)
        cdns_list_push(&nodes, found);
    cdns_list_sort(&nodes, compare_nodes);
    clouddns_status status = nodes.failed ? cdns_no_memory(err) : CLOUDDNS_OK;
    for (size_t i = 0; !status && i < nodes.count; i++) {
        const cdns_node *node = nodes.items[i];
        cdns_arena_reuse(&work->scratch);
        if (cdns_name_is_reserved(node->name))
            collect_holds(work, zone, node);
        else
            status = collect_name(work, zone, node->name, err);
    }
    cdns_list_free(&nodes);
    return status;
}

static int compare_owners(const void *left, const void *right)
{
    return strcmp((*(const cdns_listed_owner *const *)left)->id,
                  (*(const cdns_listed_owner *const *)right)->id);
}

clouddns_status cdns_owners_collect(cdns_owners *owners, const cdns_plan_request *request,
                                    const clouddns_plan *plan, cdns_missing *missing,
                                    clouddns_error **err)
{
    collector work = {owners, request, plan, missing, {request->config, request->endpoints}};
    clouddns_status status = cdns_scope_init(&work.scope, request->zones, err);
    if (plan)
        note_changed_sets(&work);
    CDNS_EACH (const cdns_zone_state, zone, &request->zones->all)
        if (!status && cdns_zone_is_usable(zone))
            status = collect_zone(&work, zone, err);
    cdns_list_sort(&owners->owners, compare_owners);
    CDNS_EACH (cdns_listed_owner, owner, &owners->owners)
        cdns_list_sort_unique(&owner->clusters);
    bool failed = owners->arena.failed || owners->owners.failed || work.scratch.failed;
    cdns_scope_free(&work.scope);
    cdns_table_free(&work.changed);
    cdns_arena_free(&work.scratch);
    return failed && !status ? cdns_no_memory(err) : status;
}

void cdns_owners_clear(cdns_owners *owners)
{
    /* The table also has an owner that could not be added to the list. */
    cdns_listed_owner *owner;
    for (size_t at = 0; (owner = cdns_table_next(&owners->by_id, &at));) {
        cdns_list_free(&owner->sets);
        cdns_list_free(&owner->holds);
        cdns_list_free(&owner->clusters);
    }
    cdns_list_free(&owners->owners);
    cdns_table_free(&owners->by_id);
    cdns_arena_free(&owners->arena);
    *owners = (cdns_owners){0};
}
