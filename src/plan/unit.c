/* From the fates of a name's sets to its writes, and to the changes that people see. */
#include "base/text.h"
#include "plan/batching.h"
#include "plan/registry.h"

/* Deeper chains of aliases are legal, but then take more than one sync to build. */
enum {
    DEEPEST_ALIAS = 16,
    LAST_RANK = 2 * DEEPEST_ALIAS + 1
};

static bool rewrites_record(const cdns_slot *slot)
{
    return slot->fate == CDNS_DELETE ||
           (slot->fate == CDNS_WRITE && !(slot->live && cdns_record_same(slot->live, slot->want)));
}

/* A folded set is one record to the provider, so touching one item rewrites them all. */
static bool shares_a_rewrite(const cdns_holding *holding, const cdns_slot *slot)
{
    for (const cdns_slot *other = holding->slots;
         holding->site->capabilities.folded_sets && slot->set_id && other; other = other->next)
        if (other->type == slot->type && rewrites_record(other))
            return true;
    return false;
}

static int compare_by_set_id(const void *left, const void *right)
{
    const clouddns_record *a = *(const clouddns_record *const *)left;
    const clouddns_record *b = *(const clouddns_record *const *)right;
    return a->type != b->type ? a->type - b->type
                              : cdns_compare(cdns_record_set_id(a), cdns_record_set_id(b));
}

static void add_sorted(cdns_holding *holding, cdns_list *sets, cdns_chain *into)
{
    cdns_list_sort(sets, compare_by_set_id);
    CDNS_EACH (const clouddns_record, set, sets)
        cdns_chain_add(holding, into, set);
    holding->run->failed |= sets->failed;
    cdns_list_free(sets);
}

/* Returns whether a folded set is among them. */
static bool add_record_writes(cdns_holding *holding)
{
    cdns_list deletes = {0};
    cdns_list creates = {0};
    bool folded = false;
    for (const cdns_slot *slot = holding->slots; slot; slot = slot->next) {
        bool shared = shares_a_rewrite(holding, slot);
        const clouddns_record *after = slot->fate == CDNS_WRITE ? slot->want : slot->live;
        folded |= shared;
        if (!shared && !rewrites_record(slot))
            continue;
        if (slot->stored)
            cdns_list_push(&deletes, slot->stored);
        if (after && slot->fate != CDNS_DELETE)
            cdns_list_push(&creates, after);
    }
    add_sorted(holding, &deletes, &holding->deletes);
    add_sorted(holding, &creates, &holding->creates);
    return folded;
}

static const char *add_marker_writes(cdns_holding *holding)
{
    const cdns_rules *rules = holding->run->rules;
    const char *flaw = NULL;
    for (cdns_tool tool = 0; !flaw && tool < CDNS_TOOL_NONE; tool++)
        if (tool == CDNS_TOOL_CLOUDDNS || tool == rules->registry ||
            cdns_rules_adopt_from(rules, tool))
            flaw = cdns_registries[tool]->write(holding);
    return flaw;
}

/* Whether a set goes while one that this write does not touch is trusted to serve in its place. */
static bool leans_on_sibling(const cdns_holding *holding, const cdns_slot *slot)
{
    for (const cdns_slot *other = holding->slots; slot->fate == CDNS_DELETE && other;
         other = other->next)
        if (other->want && other->fate == CDNS_KEEP &&
            cdns_type_class(other->type) == cdns_type_class(slot->type))
            return true;
    return false;
}

/* A write proves what we read only of the sets that it deletes or creates. A listing is no
 * snapshot, so whatever else it rests on is read again first. */
static bool rests_on_unproven(const cdns_holding *holding)
{
    for (const cdns_slot *slot = holding->slots; slot; slot = slot->next) {
        bool orphan = !slot->live && slot->tenure.tool != CDNS_TOOL_NONE && !slot->want;
        if (orphan || (slot->fate != CDNS_KEEP && !rewrites_record(slot)) ||
            leans_on_sibling(holding, slot))
            return true;
    }
    return false;
}

static const char *alias_target_in_zone(const cdns_site *site, const clouddns_record *set)
{
    const char *zone = set ? cdns_trait_of(set->traits, CDNS_ALIAS_ZONE) : NULL;
    return zone && (cdns_equal(zone, site->zone->id) || cdns_equal(zone, CDNS_OWN_ZONE))
               ? set->targets
               : NULL;
}

static int wanted_depth(const cdns_planning *run, const char *target)
{
    int depth = 0;
    for (; target && depth < DEEPEST_ALIAS; depth++) {
        const clouddns_endpoint *endpoint = cdns_table_get(&run->endpoints->names, target);
        while (endpoint && !(endpoint->kinds & CDNS_TARGET_HOST))
            endpoint = endpoint->next;
        target = endpoint ? endpoint->targets : NULL;
    }
    return depth;
}

static int live_depth(const cdns_site *site, const char *target)
{
    int depth = 0;
    for (; target && depth < DEEPEST_ALIAS; depth++) {
        const cdns_node *node = cdns_snapshot_find(&site->snapshot, target);
        target = NULL;
        for (const clouddns_record *set = node ? node->sets : NULL; set && !target; set = set->next)
            target = alias_target_in_zone(site, set);
    }
    return depth;
}

/* Targets are made before their aliases; then aliases are removed before their targets. */
static int rank_of(const cdns_holding *holding)
{
    int made = -1;
    int removed = 0;
    for (const cdns_slot *slot = holding->slots; slot; slot = slot->next) {
        int depth =
            slot->want ? wanted_depth(holding->run, alias_target_in_zone(holding->site, slot->want))
                       : live_depth(holding->site, alias_target_in_zone(holding->site, slot->live));
        if (slot->fate == CDNS_WRITE && depth > made)
            made = depth;
        if (slot->fate == CDNS_DELETE && depth > removed)
            removed = depth;
    }
    return made >= 0 ? made : LAST_RANK - removed;
}

static const clouddns_record **keep_chain(cdns_arena *arena, const cdns_chain *chain)
{
    const clouddns_record **records = cdns_arena_alloc(arena, (chain->count + 1) * sizeof(void *));
    size_t at = 0;
    for (const cdns_link *link = chain->first; records && link; link = link->next)
        records[at++] = cdns_record_copy(arena, link->record);
    return records;
}

/* Most of a change's sets are in its unit already. */
static const clouddns_record *keep_side(cdns_arena *arena, const clouddns_record *side,
                                        const cdns_chain *chain, const clouddns_record *const *kept)
{
    for (const cdns_link *link = chain->first; link; link = link->next, kept++)
        if (link->record == side)
            return *kept;
    return cdns_record_copy(arena, side);
}

static void add_change(const cdns_holding *holding, const cdns_unit *unit, const cdns_slot *slot)
{
    cdns_planning *run = holding->run;
    cdns_arena *arena = &run->plan->arena;
    clouddns_change change = {unit, CLOUDDNS_ACTION_UPDATE, slot->type,
                              cdns_arena_strdup(arena, slot->set_id)};
    if (slot->fate != CDNS_WRITE)
        change.action =
            slot->fate == CDNS_DELETE ? CLOUDDNS_ACTION_DELETE : CLOUDDNS_ACTION_RELEASE;
    else if (!slot->live || slot->adopted)
        change.action = slot->live ? CLOUDDNS_ACTION_ADOPT : CLOUDDNS_ACTION_CREATE;
    change.before = keep_side(arena, slot->live, &holding->deletes, unit->deletes);
    change.after = keep_side(arena, slot->want, &holding->creates, unit->creates);
    change.source =
        cdns_arena_strdup(arena, cdns_source_origin(run, slot->offer ? slot->offer->from : NULL));
    const cdns_offer *offer = slot->want ? slot->offer : NULL;
    change.from_object = offer && !cdns_equal(cdns_source_key(run, offer->from), CDNS_FILE_SOURCE);
    change.merged = offer && offer->merged;
    cdns_list_push(&run->plan->changes, cdns_arena_copy(arena, &change, sizeof change));
}

static cdns_unit *keep_unit(cdns_holding *holding, bool folded)
{
    cdns_planning *run = holding->run;
    cdns_site *site = holding->site;
    cdns_arena *arena = &run->plan->arena;
    cdns_chain bystanders = {0};
    for (const clouddns_record *set = holding->node ? holding->node->sets : NULL; set;
         set = set->next)
        if (!cdns_chain_has_key(&holding->deletes, set))
            cdns_chain_add(holding, &bystanders, set);
    site->copy = site->copy ? site->copy : cdns_zone_copy(arena, site->zone);
    cdns_unit unit = {cdns_arena_strdup(arena, run->name),
                      site->copy,
                      site,
                      keep_chain(arena, &holding->deletes),
                      keep_chain(arena, &holding->creates),
                      keep_chain(arena, &bystanders),
                      rank_of(holding),
                      holding->removes,
                      .after_copy = holding->removes && run->wanted && run->zones.count > 1,
                      .folded = folded};
    unit.has_alias = unit.rank != 0 && unit.rank != LAST_RANK;
    unit.source = cdns_arena_strdup(
        arena, cdns_source_origin(run, holding->offers ? holding->offers->from : NULL));
    return arena->failed ? NULL : cdns_arena_copy(arena, &unit, sizeof unit);
}

void cdns_write_unit(cdns_holding *holding)
{
    cdns_planning *run = holding->run;
    const cdns_slot *first = holding->slots;
    while (first && first->fate == CDNS_KEEP)
        first = first->next;
    if (!first)
        return;
    const clouddns_endpoint *from = holding->offers ? holding->offers->from : NULL;
    bool folded = add_record_writes(holding);
    const char *flaw = add_marker_writes(holding);
    if (!flaw && run->writing && holding->node && !holding->node->fresh &&
        rests_on_unproven(holding))
        cdns_planning_miss(run, holding->site, run->name);
    if (run->missed || run->scratch.failed)
        return;
    cdns_unit *unit = flaw ? NULL : keep_unit(holding, folded);
    if (unit && cdns_units_fitting(&unit, 1, &holding->site->capabilities) == 0)
        flaw = "its old and new records together are more than the provider takes in one batch; "
               "change it in smaller steps";
    if (flaw)
        cdns_report(run, CLOUDDNS_SEVERITY_ERROR, "invalid", from, "%s", flaw);
    if (flaw || !cdns_list_push(&run->plan->units, unit) || !unit)
        return;
    for (const cdns_slot *slot = first; slot; slot = slot->next)
        if (slot->fate != CDNS_KEEP)
            add_change(holding, unit, slot);
    cdns_raise_outcome(run, CLOUDDNS_OUTCOME_CHANGED);
}
